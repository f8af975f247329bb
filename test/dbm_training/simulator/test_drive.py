from collections import defaultdict

import cv2
import numpy as np
import pytest
from rosbags.highlevel import AnyReader

from dbm_perception.errors import DbmError
from dbm_training.simulator.drive import SPEED_TOPIC, camera_topic, write_drive

pytestmark = pytest.mark.usefixtures("renderer")
SHORT = {"seconds": 2, "seed": 0, "rate": 5, "cameras": ["side", "front"], "size": (160, 120)}


def read_back(bag):
    """For each topic, its messages by seconds from the bag's start."""
    topics = defaultdict(dict)
    with AnyReader([bag]) as reader:
        for connection, time, raw in reader.messages():
            topics[connection.topic][(time - reader.start_time) / 1e9] = reader.deserialize(raw, connection.msgtype)
    return topics


def pictures(bag, camera):
    return [cv2.imdecode(frame.data, cv2.IMREAD_COLOR) for frame in read_back(bag)[camera_topic(camera)].values()]


@pytest.fixture(scope="module")
def bag(renderer, tmp_path_factory):
    out = tmp_path_factory.mktemp("drives") / "scripted"
    return write_drive(out, script=[(0.8, 1.6, "reaching_behind")], dropouts={"front": (0.4, 1.6)}, **SHORT)


def test_the_folder_is_an_mcap_bag_with_labels_for_all_of_it(bag):
    assert {path.name for path in bag.iterdir()} == {"scripted.mcap", "metadata.yaml", "labels.csv"}
    assert (bag / "labels.csv").read_text().split() == [
        "start,end,action",
        "0.000,0.800,normal_driving",
        "0.800,1.600,reaching_behind",
        "1.600,2.000,normal_driving",
    ]


def test_only_the_camera_that_drops_out_falls_silent(bag):
    topics = read_back(bag)
    assert list(topics[camera_topic("side")]) == pytest.approx(np.arange(10) / 5)
    assert list(topics[camera_topic("front")]) == pytest.approx([0, 0.2, 1.6, 1.8])


def test_a_scripted_drive_is_fast_enough_for_every_alert(bag):
    assert min(message.twist.linear.x for message in read_back(bag)[SPEED_TOPIC].values()) > 50 / 3.6


def test_no_frame_repeats_and_the_action_shows(bag):
    frames = pictures(bag, "side")
    assert frames[0].shape == (120, 160, 3)
    assert len({frame.tobytes() for frame in frames}) == len(frames)
    assert cv2.absdiff(frames[0], frames[6]).mean() > 3 * cv2.absdiff(frames[0], frames[1]).mean()


def test_night_is_monochrome_and_a_seed_repeats(tmp_path):
    first, second = (write_drive(tmp_path / name, night=True, **SHORT | {"seconds": 0.4}) for name in "ab")
    assert np.array_equal(pictures(first, "side"), pictures(second, "side"))
    assert np.ptp(pictures(first, "side"), axis=-1).max() <= 1


def test_an_existing_bag_is_never_overwritten(bag):
    with pytest.raises(DbmError, match="never overwritten"):
        write_drive(bag, **SHORT)


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        ({"seconds": 0}, "above 0"),
        ({"rate": float("nan")}, "above 0"),
        ({"jpeg_quality": 0}, "JPEG quality"),
        ({"dropouts": {"overhead": (0, 1)}}, "none of side, front"),
        ({"dropouts": {"side": (1, 0)}}, "end after"),
    ],
)
def test_bad_settings_are_named_and_leave_nothing(tmp_path, mistake, cause):
    with pytest.raises(DbmError, match=cause):
        write_drive(tmp_path / "drive", **SHORT | mistake)
    assert not any(tmp_path.iterdir())
