import copy
import hashlib
import re
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from phrasescope.errors import Cancelled, CorpusError, SettingError
from phrasescope.samples import catalogue as samples
from phrasescope.samples.catalogue import DEFAULT_SAMPLE, get_samples, load_sample
from tests.support.file_builders import build_zip

FILES = {
    "europarl_raw.zip": build_zip(
        {
            "europarl_raw/README": "Not corpus text.",
            "europarl_raw/german/": "",
            "europarl_raw/german/ep-1.de": " \nEins . Zwei .\nDrei .\n",
            "europarl_raw/greek/ep-1.el": "Ένα .\n",
        }
    ),
    "24264-0.txt": "下雨了．我們回家．".encode(),
}


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Serve every download in the catalog from a loopback HTTP server."""
    directory = tmp_path / "served"
    directory.mkdir()
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=directory))
    server.directory = directory
    catalog_data = copy.deepcopy(samples._load_catalog())
    for download in catalog_data["downloads"].values():
        name = download["file"]
        (directory / name).write_bytes(FILES[name])
        download["url"] = f"http://127.0.0.1:{server.server_port}/{name}"
        download["sha256"] = hashlib.sha256(FILES[name]).hexdigest()
    monkeypatch.setattr(samples, "_load_catalog", lambda: catalog_data)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    stop_server(server)


def stop_server(server):
    server.shutdown()
    server.server_close()


@pytest.fixture(scope="module")
def default():
    return load_sample(DEFAULT_SAMPLE)


def test_the_default_sample_has_metadata(default):
    assert default.name == get_samples()[DEFAULT_SAMPLE].title
    first = default.documents.iloc[0]
    assert (first.year, first.party) == ("1950", "Democratic")
    assert "Truman" in first.president
    assert default.checksum.startswith("8fda7320a0")  # the storage key of users' shortlists


def test_default_sample_has_no_transcript_annotations(default):
    assert not re.search(r"(?i)[\[(] ?(applause|laughter|inaudible|at this point)", default.text)
    assert not re.search(r"Audience members?\.|\nThe President\.|\nRep\. |\0|  ", default.text)
    assert "I have to stay home.\nWe've got to work something out here." in default.text


@pytest.mark.slow
def test_period_samples_concatenate_to_the_full_sample(default):
    early_corpora = [load_sample(key) for key in ("sotu-before-1900", "sotu-1900-1949")]
    assert (
        "".join(corpus.text for corpus in [*early_corpora, default]) == load_sample("sotu-all").text
    )
    assert load_sample("sotu-after-1980").documents.year.min() == "1981"


@pytest.mark.slow
def test_the_sample_without_spaces_differs_in_nothing_else(default):
    assert load_sample("sotu-no-spaces").text == default.text.replace(" ", "")


@pytest.mark.parametrize("key", ["teaching-english", "teaching-german", "teaching-chinese"])
def test_teaching_texts_are_small_and_marked_as_model_written(key):
    assert 80 <= len(set(load_sample(key).sentences)) <= 120
    assert "model-written" in get_samples()[key].description
    assert not get_samples()[key].needs_download


def test_unknown_sample_error_lists_the_choices():
    with pytest.raises(SettingError, match=DEFAULT_SAMPLE):
        load_sample("sotu")


def test_one_download_is_cached_for_all_languages(server):
    assert get_samples()["europarl-greek"].needs_download
    stages = set()
    corpus = load_sample("europarl-german", lambda progress: stages.add(progress.stage))
    assert corpus.sentences == ["Eins . Zwei .", "Drei ."]
    assert stages == {"Downloading", "Reading"}
    stop_server(server)
    assert not get_samples()["europarl-greek"].needs_download
    assert load_sample("europarl-greek").sentences == ["Ένα ."]


def test_offline_error_gives_the_path_for_a_manual_download(server, tmp_path):
    stop_server(server)
    with pytest.raises(CorpusError, match="offline") as error_info:
        load_sample("hong-lou-meng")
    path = tmp_path / "phrasescope-data/downloads/24264-0.txt"
    assert str(path) in str(error_info.value)
    path.write_bytes(FILES[path.name])
    assert load_sample("hong-lou-meng").sentences == ["下雨了．", "我們回家．"]


def test_download_with_a_wrong_checksum_is_rejected_and_not_cached(server):
    (server.directory / "24264-0.txt").write_text("Something else.")
    with pytest.raises(CorpusError, match="checksum"):
        load_sample("hong-lou-meng")
    assert get_samples()["hong-lou-meng"].needs_download


def test_a_missing_download_names_the_server_error(server):
    (server.directory / "24264-0.txt").unlink()
    with pytest.raises(CorpusError, match="404"):
        load_sample("hong-lou-meng")


def test_canceled_download_leaves_no_files(server, tmp_path):
    def cancel_download(progress):
        if progress.fraction:
            raise Cancelled

    with pytest.raises(Cancelled):
        load_sample("hong-lou-meng", cancel_download)
    assert not list((tmp_path / "phrasescope-data/downloads").iterdir())
