import os
from pathlib import Path

import pytest
from hypothesis import settings

from dbm_perception.process import stay_on_this_computer
from support.models import write_colour_model

# Never the user's own domain, where a vehicle may be listening.
os.environ.pop("ROS_DOMAIN_ID", None)
stay_on_this_computer(domain=70 + os.getpid() % 30)
# The tests start dozens of processes, and each would spend half its start compiling the same libraries.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

settings.register_profile("dbm", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("dbm")


@pytest.fixture(scope="session")
def colour_model(tmp_path_factory):
    return write_colour_model(tmp_path_factory.mktemp("models") / "colour")


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(os.environ.get("DBM_TEST_DATA") or Path(__file__).resolve().parents[2] / "shared" / "data")
    if not folder.is_dir():
        pytest.skip("the real data is research-only and not shipped: point DBM_TEST_DATA to it")
    return folder
