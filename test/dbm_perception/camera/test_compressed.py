import io
import struct
import zlib
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from dbm_perception.camera.framing import Framing
from dbm_perception.camera.picture import MAX_FILE_BYTES, WHOLE_FRAME, picture_from_file, picture_from_frame
from dbm_perception.errors import BadFrameError
from support.pictures import difference, encoded, frame_of, picture_of

SIZE = (88, 64)
SCENE = picture_of("texting_left", size=(800, 600))
SMALL = picture_of("texting_left", size=(48, 32))
JPEG, PNG = encoded(SCENE), encoded(SCENE, ".png")


def seen(data, format_string="", framing=WHOLE_FRAME):
    return picture_from_frame(SimpleNamespace(data=data, format=format_string), framing, SIZE)


def clean(picture=SCENE, framing=WHOLE_FRAME):
    return picture_from_frame(frame_of(picture), framing, SIZE)


def saved(image, kind, **options):
    stream = io.BytesIO()
    image.save(stream, kind, **options)
    return stream.getvalue()


@pytest.mark.parametrize(
    "format_string",
    ["", "jpeg", "JPG", "png", "rgb8; jpeg compressed bgr8", "bgra8; png compressed bgr8", "yuv422; jpeg compressed "],
)
def test_the_data_decides_whatever_the_format_says(format_string):
    assert difference(seen(JPEG, format_string), clean()) < 2
    assert np.array_equal(seen(PNG, format_string), clean())


@pytest.mark.parametrize("crop", [(0, 0, 1, 1), (0.1, 0.2, 0.7, 0.9), (0.4, 0.4, 0.6, 0.6)])
def test_decoding_at_a_reduced_scale_keeps_the_framing(crop):
    framing = Framing(crop=crop, rotation=270, mirror=True)
    assert difference(seen(JPEG, framing=framing), clean(framing=framing)) < 2.5


@pytest.mark.parametrize(
    ("mode", "kind", "options"),
    [
        ("L", "JPEG", {}),
        ("CMYK", "JPEG", {}),
        ("RGB", "JPEG", {"progressive": True}),
        *[(mode, "PNG", {"compress_level": 1}) for mode in ("L", "LA", "P", "RGBA")],
    ],
)
def test_every_kind_of_file(mode, kind, options):
    image = Image.fromarray(SCENE).convert(mode)
    assert difference(seen(saved(image, kind, **options)), clean(np.array(image.convert("RGB")))) < 2.5


def test_a_sixteen_bit_png_with_twelve_bit_data():
    assert difference(seen(encoded(SCENE.astype(np.uint16) * 16, ".png"), "rgb16; png compressed bgr16"), clean()) < 1


def test_a_bayer_mosaic_in_a_png_is_demosaiced_and_one_already_made_grey_is_not():
    mosaic = SCENE[..., 1].copy()
    mosaic[::2, ::2], mosaic[1::2, 1::2] = SCENE[::2, ::2, 0], SCENE[1::2, 1::2, 2]
    assert difference(seen(cv2.imencode(".png", mosaic)[1], "bayer_rggb8; png compressed "), clean()) < 2
    grey = seen(cv2.imencode(".jpg", SCENE[..., 0])[1], "bayer_rggb8; jpeg compressed mono8")
    assert np.array_equal(grey[..., 0], grey[..., 2])


def test_a_grey_jpeg_is_not_taken_for_a_cut_one():
    assert (seen(encoded(np.full_like(SMALL, 128))) == 128).all()


def test_a_jpeg_in_a_padded_buffer():
    assert np.array_equal(seen(JPEG + bytes(1000)), seen(JPEG))


@pytest.mark.parametrize(
    ("data", "format_string", "cause"),
    [
        pytest.param(b"", "jpeg", "neither JPEG nor PNG", id="empty"),
        pytest.param(b"\0\0\0\1gibberish", "h264", "neither JPEG nor PNG", id="video"),
        pytest.param(JPEG[: len(JPEG) // 2], "jpeg", "cut off", id="half a JPEG"),
        pytest.param(JPEG[: len(JPEG) // 2] + JPEG[-2:], "jpeg", "cut off", id="half a JPEG with an end marker"),
        pytest.param(JPEG[:40], "jpeg", "header is damaged", id="half a header"),
        pytest.param(PNG[: len(PNG) // 2], "png", "cut off", id="half a PNG"),
        pytest.param(PNG, "16UC1; compressedDepth png", "depth image", id="depth"),
    ],
)
def test_a_bad_picture_is_refused_with_its_cause(data, format_string, cause):
    with pytest.raises(BadFrameError, match=cause):
        seen(data, format_string)


@pytest.mark.parametrize("side", [5000, 60000])
def test_a_small_file_that_claims_a_huge_picture_is_never_decoded(monkeypatch, side):
    jpeg, png = bytearray(encoded(SMALL)), bytearray(encoded(SMALL, ".png"))
    struct.pack_into(">HH", jpeg, jpeg.index(b"\xff\xc0") + 5, side, side)
    struct.pack_into(">II", png, 16, side, side)
    struct.pack_into(">I", png, 29, zlib.crc32(png[12:29]))
    monkeypatch.delattr(cv2, "imdecode")
    for data in (jpeg, png):
        with pytest.raises(BadFrameError, match="past the limit"):
            seen(data)


@pytest.mark.parametrize("extension", [".jpg", ".png"])
@given(st.lists(st.tuples(st.integers(0, 700), st.integers(0, 255)), min_size=1, max_size=4))
def test_any_damage_gives_a_picture_or_is_refused(extension, damage):
    data = bytearray(encoded(SMALL, extension))
    for position, value in damage:
        data[position] = value
    try:
        picture = seen(data)
    except BadFrameError:
        return
    assert picture.shape == (64, 88, 3)


def test_a_file_is_seen_as_the_message_is(tmp_path):
    (tmp_path / "a.jpg").write_bytes(JPEG)
    assert np.array_equal(picture_from_file(tmp_path / "a.jpg", SIZE), seen(JPEG))


def test_a_huge_file_is_not_read(tmp_path):
    with (tmp_path / "video.jpg").open("wb") as stream:
        stream.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(BadFrameError, match=r"video\.jpg: the file is past the limit"):
        picture_from_file(tmp_path / "video.jpg", SIZE)
