import numpy as np
import pytest

from dbm_perception.camera.framing import Framing
from dbm_perception.camera.geometry import shrink
from dbm_perception.camera.picture import picture_from_frame
from support.pictures import frame_of, picture_of

UPRIGHT = picture_of("texting_left", size=(64, 48))


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
@pytest.mark.parametrize("mirror", [False, True])
def test_crop_then_rotation_then_mirror_undo_the_mounting(rotation, mirror):
    mounted = np.rot90(UPRIGHT[:, ::-1] if mirror else UPRIGHT, rotation // 90)
    height, width = mounted.shape[:2]
    surrounded = np.pad(mounted, ((0, height), (width // 2, width // 2), (0, 0)))
    framing = Framing(crop=(0.25, 0, 0.75, 0.5), rotation=rotation, mirror=mirror)
    assert np.array_equal(picture_from_frame(frame_of(surrounded), framing, (64, 48)), UPRIGHT)


def test_shrinking_averages_noise_away():
    noise = np.random.default_rng(0).integers(0, 256, (480, 640), np.uint8)
    assert shrink(noise, (176, 128)).std() < 0.4 * noise.std()
