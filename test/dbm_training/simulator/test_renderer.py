import moderngl
import numpy as np
import pytest

from dbm_perception.errors import DbmError
from dbm_training.simulator.graphics.renderer import Renderer
from dbm_training.simulator.scene import FRAME_SIZE
from dbm_training.simulator.vehicle.cameras import MOUNTS, Camera


def test_missing_mesa_names_the_packages(monkeypatch):
    def no_library(**_):
        raise OSError("libEGL.so.1 not loaded")

    monkeypatch.setattr(moderngl, "create_context", no_library)
    with pytest.raises(DbmError, match=r"libEGL.*apt-get install libegl1"):
        Renderer()


@pytest.mark.parametrize("name", MOUNTS)
def test_every_camera_has_the_head_in_its_picture(seated_drivers, name):
    rng = np.random.default_rng(0)
    for _, layout in seated_drivers:
        *position, depth = Camera.sample(rng, name, layout).view_projection(FRAME_SIZE) @ [*layout.head, 1]
        assert np.abs(position).max() < depth
