"""Tests of which existing files the command line may overwrite."""

import shutil
import zipfile
from pathlib import Path

import pandas as pd
import pytest

import phrasescope as ps
from phrasescope.cli import main

pytestmark = pytest.mark.slow

SENTENCES = list(ps.load_sample("teaching-english").sentences)
TABLE = pd.DataFrame({"text": SENTENCES})
WRITERS = {
    ".txt": lambda path: path.write_text("\n".join(SENTENCES), "utf-8"),
    ".csv": lambda path: TABLE.to_csv(path, index=False),
    ".xlsx": lambda path: TABLE.to_excel(path, index=False),
    ".jsonl": lambda path: TABLE.to_json(path, orient="records", lines=True),
    ".html": lambda path: path.write_text("".join(f"<p>{s}</p>" for s in SENTENCES), "utf-8"),
}
COMMANDS = {
    ".txt": "export s corpus",
    ".csv": "export s phrases",
    ".xlsx": "export s phrases",
    ".jsonl": "export s corpus",
    ".html": "report s",
}


@pytest.fixture(autouse=True)
def enter_empty_directory(tmp_path, monkeypatch):
    (tmp_path / "work" / "texts").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "work")


@pytest.fixture
def run_rejected(capsys):
    def run_and_read_stderr(command):
        before = read_all_files()
        assert main(command.split()) == 1
        assert read_all_files() == before
        return capsys.readouterr().err

    return run_and_read_stderr


def read_all_files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def run_command(command):
    assert main(command.split()) == 0


def write_and_mine(name="speeches.txt", source=None):
    WRITERS[Path(name).suffix](Path(name))
    run_command(f"mine {source or name} -o s")
    return Path(name)


def remove_checksums():
    with (
        zipfile.ZipFile(shutil.move("s", "new")) as original,
        zipfile.ZipFile("s", "w") as rewritten,
    ):
        for name in original.namelist():
            rewritten.writestr(name, "[]" if name == "sources.json" else original.read(name))


@pytest.mark.parametrize("extension", WRITERS)
@pytest.mark.parametrize(
    "modification", ["untouched", "renamed", "edited", "saved without checksums"]
)
def test_a_source_file_is_never_overwritten(run_rejected, extension, modification):
    source = write_and_mine(f"texts/speeches{extension}", source=".")
    if modification == "renamed":
        source = source.rename(f"other{extension}")
    elif modification == "edited":
        source.write_bytes(source.read_bytes() + b"\n")
    elif modification == "saved without checksums":
        remove_checksums()
        source = source.rename(source.name)
    assert "source files" in run_rejected(f"{COMMANDS[extension]} -o {source}")


def test_a_source_is_not_overwritten_via_a_default_extension_or_symlink(run_rejected):
    Path("link.txt").symlink_to(write_and_mine())
    assert "source files" in run_rejected("export s corpus -o speeches")
    remove_checksums()
    assert "source files" in run_rejected("export s corpus -o link.txt")


def test_a_source_of_the_comparison_corpus_is_not_overwritten(run_rejected):
    write_and_mine("theirs.html").rename("moved.html")
    Path("s").rename("other")
    write_and_mine()
    assert "source files" in run_rejected("report s --against other -o moved.html")


def test_a_source_with_the_analysis_extension_is_not_overwritten(run_rejected):
    write_and_mine().rename("text.phrasescope")
    assert "source files" in run_rejected("mine text.phrasescope -o text.phrasescope")


def test_an_export_used_as_a_source_is_not_overwritten(run_rejected):
    write_and_mine()
    run_command("export s corpus -o marked")
    run_command("mine marked.txt -o s")
    assert "source files" in run_rejected("export s corpus -o marked")


def test_a_subcorpus_stores_source_checksums_but_not_paths(run_rejected, tmp_path):
    write_and_mine(source=Path("speeches.txt").resolve()).rename("moved.txt")
    ps.mine(ps.load("s").corpus.keep_documents([True]).renamed("Part")).save("s")
    assert "source files" in run_rejected("export s corpus -o moved.txt")
    with zipfile.ZipFile("s") as archive:
        assert not any(tmp_path.name.encode() in archive.read(name) for name in archive.namelist())


@pytest.mark.parametrize(
    ("command", "name"),
    [("export s corpus", "n.txt"), ("export s phrases", "n.xlsx"), ("report s", "n.html")],
)
def test_an_unrelated_file_is_overwritten_only_by_its_full_name(run_rejected, command, name):
    write_and_mine()
    Path(name).write_text("My notes")
    assert name in run_rejected(f"{command} -o n")
    run_command(f"{command} -o {name}")
    assert Path(name).read_bytes() != b"My notes"


@pytest.mark.parametrize("name", ["texts/speeches", "texts/speeches.txt", "out"])
def test_an_export_can_be_repeated_until_it_is_edited(run_rejected, name):
    write_and_mine()
    output_path = Path(name).with_suffix(".txt")
    run_command(f"export s corpus -o {name}")
    initial_files = read_all_files()
    run_command(f"export s corpus -o {name} --dice-level -2")
    assert read_all_files().keys() == initial_files.keys()
    assert output_path.read_bytes() != initial_files[output_path]
    output_path.write_bytes(output_path.read_bytes() + b"A remark")
    assert "would be lost" in run_rejected(f"export s corpus -o {name}")


@pytest.mark.parametrize("command", ["export s phrases -o out", "export s corpus -o out"])
def test_an_export_can_be_repeated_without_a_data_directory(monkeypatch, command):
    monkeypatch.setenv("PHRASESCOPE_DATA", str(write_and_mine() / "impossible"))
    run_command(command)
    run_command(command)
    assert len(read_all_files()) == 3


def test_mining_with_output_in_the_input_directory_can_be_repeated():
    write_and_mine(source=".")
    run_command("mine . -o s")
    assert ps.load("s").corpus.sentences == SENTENCES
