"""Every layout of sensor_msgs/Image, against a clean bgr8 frame and against the conversions of cv_bridge."""

from array import array
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dbm_perception.camera.encodings import LAYOUTS
from dbm_perception.camera.framing import Framing
from dbm_perception.camera.picture import WHOLE_FRAME, picture_from_frame
from dbm_perception.errors import BadFrameError
from support.pictures import difference, frame_of, picture_of

SIZE, FULL = (88, 64), (320, 240)
SCENE = picture_of("texting_left", size=FULL) // 2 + picture_of("sleeping", size=FULL) // 2 + np.uint8([20, 0, 0])
# The codes by which cv_bridge converts each encoding to rgb8.
CV_BRIDGE = {
    **{f"bgr{bits}": cv2.COLOR_BGR2RGB for bits in (8, 16)},
    **{f"rgb{bits}": None for bits in (8, 16)},
    **{f"rgba{bits}": cv2.COLOR_RGBA2RGB for bits in (8, 16)},
    **{f"bgra{bits}": cv2.COLOR_BGRA2RGB for bits in (8, 16)},
    **{f"mono{bits}": cv2.COLOR_GRAY2RGB for bits in (8, 16)},
    **{f"bayer_rggb{bits}": cv2.COLOR_BayerBG2RGB for bits in (8, 16)},
    **{f"bayer_bggr{bits}": cv2.COLOR_BayerRG2RGB for bits in (8, 16)},
    **{f"bayer_gbrg{bits}": cv2.COLOR_BayerGR2RGB for bits in (8, 16)},
    **{f"bayer_grbg{bits}": cv2.COLOR_BayerGB2RGB for bits in (8, 16)},
    "yuv422": cv2.COLOR_YUV2RGB_UYVY,
    "yuv422_yuy2": cv2.COLOR_YUV2RGB_YUY2,
}
SAME_AS = {"8UC1": "mono8", "8UC3": "bgr8", "8UC4": "bgra8", "16UC1": "mono16", "yuyv": "yuv422_yuy2", "uyvy": "yuv422"}
ENCODINGS = [*CV_BRIDGE, *SAME_AS, "nv12", "nv21"]


def yuv_samples(encoding, picture):
    height, width = picture.shape[:2]
    planes = cv2.cvtColor(picture, cv2.COLOR_RGB2YUV_I420)
    luma, (u, v) = planes[:height], planes[height:].reshape(2, height // 2, width // 2)
    chroma = np.dstack((v, u) if encoding == "nv21" else (u, v)).reshape(height // 2, width)
    if encoding.startswith("nv"):
        return np.vstack((luma, chroma))
    chroma = chroma.repeat(2, axis=0)
    return np.dstack((chroma, luma) if encoding == "yuv422" else (luma, chroma))


def samples(encoding, picture=SCENE, bits=16):
    """What a camera with this encoding makes of an RGB picture."""
    encoding = SAME_AS.get(encoding, encoding)
    if encoding.startswith(("yuv", "nv")):
        return yuv_samples(encoding, picture)
    name = encoding.rstrip("168")
    if name == "mono":
        pixels = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
    elif name.startswith("bayer"):
        pixels = np.empty(picture.shape[:2], np.uint8)
        for index, colour in enumerate(name[-4:]):
            cell = np.s_[index // 2 :: 2, index % 2 :: 2]
            pixels[cell] = picture[..., "rgb".index(colour)][cell]
    else:
        pixels = cv2.cvtColor(picture, cv2.COLOR_RGB2RGBA)[..., ["rgba".index(channel) for channel in name]]
    return np.round(pixels * ((2**bits - 1) / 255)).astype(np.uint16) if encoding.endswith("16") else pixels


def message(encoding, picture=SCENE, bits=16, big_endian=False, padding=0):
    pixels = samples(encoding, picture, bits)
    rows = np.ascontiguousarray(pixels.byteswap() if big_endian else pixels).reshape(len(pixels), -1).view(np.uint8)
    rows = np.pad(rows, ((0, 0), (0, padding)), constant_values=255)
    data = array("B", rows.tobytes())
    return frame_of(picture, encoding=encoding, is_bigendian=int(big_endian), step=rows.shape[1], data=data)


def seen(frame, framing=WHOLE_FRAME, size=SIZE):
    return picture_from_frame(frame, framing, size)


def clean(encoding, framing=WHOLE_FRAME, size=SIZE):
    grey = SAME_AS.get(encoding, encoding).startswith("mono")
    return seen(frame_of(np.dstack([samples("mono8")] * 3) if grey else SCENE), framing, size)


def test_every_layout_is_tested():
    assert {encoding.lower() for encoding in ENCODINGS} == set(LAYOUTS)


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_it_looks_like_a_clean_bgr8_frame_however_it_is_framed(encoding):
    turned = Framing(crop=(0.105, 0.21, 0.83, 0.97), rotation=90, mirror=True)
    for framing, size in ((WHOLE_FRAME, SIZE), (turned, SIZE), (WHOLE_FRAME, (87, 63)), (turned, (400, 300))):
        assert difference(seen(message(encoding), framing, size), clean(encoding, framing, size)) < 2


@pytest.mark.parametrize(("encoding", "code"), CV_BRIDGE.items())
def test_at_full_size_the_pixels_are_those_of_cv_bridge(encoding, code):
    pixels = np.ascontiguousarray(samples(encoding))
    expected = pixels if code is None else cv2.cvtColor(pixels, code)
    if expected.dtype == np.uint16:
        expected = cv2.convertScaleAbs(expected, alpha=255 / 65535)
    assert np.array_equal(seen(message(encoding), size=FULL), expected)


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_padded_rows_and_byte_order_change_no_pixel(encoding):
    plain = seen(message(encoding))
    for options in ({"padding": 64}, {"padding": 3}, {"big_endian": True}, {"big_endian": True, "padding": 1}):
        assert np.array_equal(seen(message(encoding, **options)), plain)


@pytest.mark.parametrize("encoding", ["mono16", "rgb16", "bgra16", "bayer_grbg16"])
@pytest.mark.parametrize(("bits", "setting"), [(10, 0), (12, 0), (8, 8), (14, 14)])
def test_data_that_fills_only_the_low_bits(encoding, bits, setting):
    frame = message(encoding, bits=bits, big_endian=True)
    assert difference(seen(frame, Framing(bit_depth=setting)), clean(encoding)) < 2


def test_nv12_whose_step_includes_the_chroma_plane():
    frame = message("nv12")
    frame.step = frame.width * 3 // 2
    assert np.array_equal(seen(frame), seen(message("nv12")))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"step": 0}, "step 0"),
        ({"step": 320}, "step 320 is less than a row"),
        ({"data": b""}, "short data: 0 bytes"),
        ({"data": bytes(320 * 240 * 3 - 1)}, "short data"),
        ({"encoding": "32FC1"}, "unknown encoding '32FC1'"),
        ({"encoding": ""}, "unknown encoding"),
        ({"width": 0}, "empty"),
        ({"width": 5000, "height": 5000, "step": 15000}, "past the limit"),
        ({"encoding": "yuyv", "width": 319}, "even size"),
        ({"encoding": "bayer_rggb8", "height": 239}, "even size"),
        ({"encoding": "nv12", "step": 320, "data": bytes(320 * 240)}, "short data"),
    ],
)
def test_a_bad_frame_is_refused_with_its_cause(changes, cause):
    with pytest.raises(BadFrameError, match=cause):
        seen(frame_of(SCENE, **changes))


@pytest.mark.parametrize("encoding", ["bgr8", "rgba16", "mono8", "yuyv", "nv12", "bayer_rggb16"])
@given(st.integers(0, 9), st.integers(0, 9), st.integers(0, 80), st.integers(0, 900), st.booleans())
def test_any_frame_gives_a_picture_or_is_refused(encoding, width, height, step, length, sliver):
    frame = SimpleNamespace(
        width=width, height=height, encoding=encoding, is_bigendian=0, step=step, data=bytes(length)
    )
    try:
        picture = seen(frame, Framing(crop=(0.99, 0.99, 1, 1)) if sliver else WHOLE_FRAME)
    except BadFrameError:
        return
    assert (picture.shape, picture.dtype) == ((64, 88, 3), np.uint8)
