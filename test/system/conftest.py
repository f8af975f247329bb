import pytest


@pytest.fixture
def cabin(tmp_path):
    from support.system import Cabin

    cabin = Cabin(tmp_path)
    yield cabin
    cabin.close()
