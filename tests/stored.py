"""Looking into a study's folder."""

import pytest

FINAL_FILES = ("summary.json", "summary.csv", "details.json", "games.parquet", "manifest.json")


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def final_files(folder):
    assert not (folder / "unfinished.json").exists()
    return {name: (folder / name).read_bytes() for name in FINAL_FILES}


def chunk_files(folder):
    return sorted(folder.glob("chunks/*.zip"))


@pytest.fixture
def no_pictures(monkeypatch):
    """A report's charts are made, but not rendered, which takes most of its time."""

    def unrendered(results, name, folder):
        return results.plot(name).get_suptitle(), ""

    monkeypatch.setattr("nwsim.api.report._saved", unrendered)
