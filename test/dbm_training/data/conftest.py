import pytest

from dbm_training.cli.main import main
from dbm_training.data.manifest import read_manifest


@pytest.fixture
def source(tmp_path):
    (tmp_path / "source").mkdir()
    return tmp_path / "source"


@pytest.fixture
def touch(source):
    """Makes empty files in the source: an importer that only lists pictures never opens them."""

    def make(*names):
        for name in names:
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            (source / name).touch()

    return make


@pytest.fixture
def imported(source, tmp_path_factory):
    def run(data_format, *options, folder=source):
        out = tmp_path_factory.mktemp("imported") / "out"
        assert main(["import", data_format, str(folder), "--out", str(out), *map(str, options)]) == 0
        return read_manifest(out / "manifest.csv" if out.is_dir() else out)

    return run


@pytest.fixture
def refusal(source, tmp_path_factory, capsys):
    def run(data_format, *options):
        parent = tmp_path_factory.mktemp("refused")
        assert main(["import", data_format, str(source), "--out", str(parent / "out"), *map(str, options)]) == 1
        assert not any(parent.iterdir())
        return capsys.readouterr().err.splitlines()[-1]

    return run
