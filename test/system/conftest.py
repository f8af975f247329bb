import pytest

from support.bags import write_config


@pytest.fixture
def cabin(tmp_path):
    from support.system import Cabin

    cabin = Cabin(tmp_path)
    yield cabin
    cabin.close()


@pytest.fixture
def config(tmp_path, colour_model):
    """Writes a parameter file. Unless a test is about hangs, a node that a busy computer holds up must live."""
    defaults = {"model": colour_model, "hang_timeout": 30}
    return lambda nodes=None, **parameters: write_config(tmp_path / "cabin.yaml", nodes, **defaults | parameters)
