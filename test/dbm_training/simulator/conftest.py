from importlib.util import find_spec

import numpy as np
import pytest

from dbm_perception.errors import DbmError


def pytest_pycollect_makemodule():
    for package in ("anny", "moderngl", "scipy"):
        if find_spec(package) is None:
            pytest.skip(f"the simulator needs the Python package {package}")


@pytest.fixture(scope="session")
def renderer():
    from dbm_training.simulator.graphics.renderer import shared_renderer

    try:
        return shared_renderer()
    except DbmError as missing_mesa:
        pytest.skip(str(missing_mesa))


@pytest.fixture(scope="session")
def seated_drivers():
    """A dozen bodies, each with a cabin adjusted to it."""
    from dbm_training.simulator.human.body import Body
    from dbm_training.simulator.vehicle.layout import Layout

    rng = np.random.default_rng(0)
    bodies = [Body(rng) for _ in range(12)]
    return [(body, Layout.sample(rng, body)) for body in bodies]
