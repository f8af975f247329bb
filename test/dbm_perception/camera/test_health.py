import cv2
import numpy as np
import pytest

from dbm_perception.camera.geometry import shrink
from dbm_perception.camera.health import blockage
from dbm_perception.camera.picture import brightened, picture_from_file
from support.pictures import picture_of

SIZE, FULL = (176, 128), (640, 480)
SCENE = picture_of("texting_left", size=FULL).astype(np.float32)
INFRARED = SCENE.mean(axis=2, keepdims=True).repeat(3, axis=2)
NOISE = np.random.default_rng(0).normal(size=(480, 640, 1))
RAMP = np.linspace(0, 1, 640)[:, None]


def filmed(scene, noise=2.0):
    return shrink(np.clip(scene + noise * NOISE + np.zeros(3), 0, 255).astype(np.uint8), SIZE)


@pytest.mark.parametrize(
    ("picture", "cause"),
    [
        pytest.param(filmed(0, noise=0), "covered", id="black"),
        pytest.param(filmed(128), "covered", id="tape"),
        pytest.param(filmed(20, noise=15), "covered", id="dark, with the gain turned up"),
        pytest.param(filmed(RAMP * [160, 30, 20]), "covered", id="light through a finger"),
        pytest.param(filmed(cv2.blur(SCENE, (301, 301))), "covered", id="fogged"),
        pytest.param(filmed(255), "blinded", id="white"),
        pytest.param(filmed(SCENE * 6), "blinded", id="low sun"),
    ],
)
def test_nothing_can_be_seen(picture, cause):
    assert blockage(picture).startswith(cause)


@pytest.mark.parametrize(
    "picture",
    [
        pytest.param(filmed(SCENE), id="day"),
        pytest.param(filmed(SCENE * 1.8), id="bright"),
        pytest.param(filmed(INFRARED * 0.1), id="dim infrared"),
        pytest.param(filmed(INFRARED * 0.2, noise=5), id="noisy infrared"),
    ],
)
def test_something_can_be_seen(picture):
    assert blockage(picture) is None


def test_real_cabins_are_not_covered_even_as_dim_infrared(shared_data):
    files = sorted(shared_data.glob("state_farm/**/*.jpg"))[::50]
    assert files
    for file in files:
        picture = picture_from_file(file, SIZE)
        dim = cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY) // 10, cv2.COLOR_GRAY2RGB)
        assert (blockage(picture), blockage(dim)) == (None, None), file


def test_only_a_dim_picture_is_brightened():
    day, dim = filmed(SCENE), filmed(INFRARED * 0.1)
    assert brightened(day) is day
    assert brightened(dim).mean() > 3 * dim.mean()
