import json
import os
import socket
import subprocess
import sys

import pandas as pd
import pytest

import phrasescope as ps
from phrasescope.cli import main

pytestmark = pytest.mark.slow


@pytest.fixture
def mine_output(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "text.txt").write_text(
        "\n".join(ps.load_sample("teaching-english").sentences), "utf-16"
    )
    (tmp_path / "empty.txt").touch()
    assert main(["mine", "text.txt", "empty.txt", "-o", "saved"]) == 0
    return capsys.readouterr()


def test_mine_prints_a_summary_and_warns_of_a_bad_file(mine_output):
    assert f"{len(ps.load('saved').phrases):,}  phrases" in mine_output.out
    assert "␣the␣" in mine_output.out
    assert "empty.txt" in mine_output.err


def test_every_table_exports(mine_output):
    for name in ps.list_tables(ps.load("saved")):
        assert main(["export", "saved", name, "-o", name]) == 0
    exported = pd.read_excel("phrases.xlsx", engine="openpyxl", keep_default_na=False)
    assert exported.equals(ps.load("saved").phrases)


def test_export_applies_command_line_options(mine_output, tmp_path):
    analysis = ps.load("saved")
    main(
        [
            "export",
            "saved",
            "gravity-units",
            "-o",
            "u.JSON",
            "--gravity-level",
            "4",
            "--law",
            "none",
        ]
    )
    expected = ps.lexical_units(analysis.corpus, "gravity", 4, "none").table
    assert json.loads((tmp_path / "u.JSON").read_bytes()) == expected.to_dict("records")
    main(["export", "saved", "function_words", "-o", "w.parquet", "--selection", "overlap"])
    assert pd.read_parquet("w.parquet").equals(analysis.select("overlap").function_words)


@pytest.mark.parametrize(
    ("arguments", "start"),
    [
        ("export saved corpus -o out.jsonl", b'{"sentence": 1'),
        ("export saved convergence -o out.png", b"\x89PNG"),
        ("export saved comparison --against saved -o out.csv", b'\xef\xbb\xbf"text"'),
        ("report saved -o out.html", b"<!doctype html>"),
    ],
)
def test_output_file_starts_with_its_format_signature(mine_output, tmp_path, arguments, start):
    assert main(arguments.split()) == 0
    assert (tmp_path / arguments.split()[-1]).read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("mine empty.txt -o x", "no text"),
        ("mine absent.txt -o x", "absent.txt"),
        ("mine text.txt -o text.txt", "would be lost"),
        ("mine . -o text.txt", "would be lost"),
        ("export saved phrases -o .", "regular file"),
        ("report saved -o x.pdf", "html"),
        ("mine text.txt -o absent/x", "directory that exists"),
        ("export text.txt phrases -o x.csv", "not a saved analysis"),
        ("export saved frases -o x.csv", "phrases"),
        ("export saved phrases -o x.doc", "xlsx"),
        ("export saved lexicon -o x.png", "For a chart"),
        ("export saved comparison -o x.csv", "--against"),
        ("--share text.txt", "not a saved analysis"),
    ],
)
def test_invalid_arguments_print_an_error_and_change_no_file(
    mine_output, tmp_path, capsys, arguments, cause
):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert main(arguments.split()) == 1
    assert cause in capsys.readouterr().err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_port_in_use_is_reported(capsys):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        assert main(["--port", str(listener.getsockname()[1])]) == 1
    assert "in use" in capsys.readouterr().err


@pytest.mark.skipif(sys.platform != "linux", reason="needs `ulimit -v`")
@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        ("a" * 1_000_000, "too repetitive"),
        ("word " * 200_000, "too repetitive"),
        (None, "Expressions: Thank you"),
    ],
    ids=["letter", "word", "speeches"],
)
def test_mine_does_not_crash_under_a_2_gb_address_space_limit(
    tmp_path, sotu_analysis, text, outcome
):
    (tmp_path / "text.txt").write_text(text or sotu_analysis.corpus.text, "utf-8")
    command = ["bash", "-c", 'ulimit -v 2000000; "$0" -m phrasescope mine text.txt', sys.executable]
    result = subprocess.run(
        command,
        cwd=tmp_path,
        capture_output=True,
        text=True,
        env=os.environ | {"PHRASESCOPE_THREADS": "2"},
    )
    assert outcome in result.stdout + result.stderr
    assert "Traceback" not in result.stderr


def test_searches_groups_and_trends_are_exported(sotu_analysis, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sotu_analysis.save("speeches.phrasescope", with_index=True)
    corpus, query = sotu_analysis.corpus, ps.Query("{take} *", where={"year": range(1950, 1970)})
    search = ["--find", query.pattern, "--where", "year", "1950-1969"]
    sides = [ps.Side.group(sotu_analysis, "party", party) for party in ("Democratic", "Republican")]
    for arguments, expected in (
        (["lines", *search, "--sort", "R1", "year"], query.hits(corpus).lines(["R1", "year"])),
        (["fillers", *search], query.hits(corpus).all_fillers()),
        (["collocates", *search, "--window", "0", "2"], ps.collocates(corpus, query, 0, 2)),
        (["frames", "--length", "3"], ps.frames(corpus, 3)),
        (["trends", "--step", "decade"], ps.trends(sotu_analysis, step="decade")),
        (
            ["comparison", "--groups", "party", "Democratic", "Republican", "--compare", "words"],
            ps.compare_corpora(*sides, "words"),
        ),
    ):
        assert main(["export", "speeches.phrasescope", *arguments, "-o", "out.parquet"]) == 0
        pd.testing.assert_frame_equal(pd.read_parquet("out.parquet"), expected)
    assert main(["report", "speeches.phrasescope", *search, "-o", "out.html"]) == 0
    page = (tmp_path / "out.html").read_text("utf-8")
    for heading in ("Search: {take} *", "Bundles and frames of four words", "Trends"):
        assert f"<h2>{heading}</h2>" in page
    assert "year: 1950 to 1969" in page
