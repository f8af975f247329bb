from collections import Counter

import cv2
import numpy as np
import pytest

from dbm_training.data.importers.drive_and_act import read_chunks

HEADER = "participant_id,file_id,annotation_id,frame_start,frame_end,activity,chunk_id\n"
STEP = 8


def write_video(path, frames):
    """Each frame's brightness tells its number, up to 30."""
    path.parent.mkdir(parents=True, exist_ok=True)
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), 15, (16, 16))
    for number in range(frames):
        writer.write(np.full((16, 16, 3), number % 31 * STEP, np.uint8))
    writer.release()


def frame_number(sample):
    return round((cv2.imread(sample.path).mean() + 1) / STEP)


@pytest.fixture
def annotate(source):
    def write(view, split, *rows):
        table = source / "activities_3s" / view / f"midlevel.chunks_90.split_0.{split}.csv"
        table.parent.mkdir(parents=True, exist_ok=True)
        table.write_text(HEADER + "\n".join(rows))

    write_video(source / "inner_mirror" / "vp1" / "run1.ids_1.mp4", 30)
    write("inner_mirror", "train", "1,vp1/run1.ids_1,1,20,28,eating,0", "1,vp1/run1.ids_1,0,4,12,sitting_still,0")
    return write


def test_frames_are_spread_over_their_chunks(annotate, imported):
    data = imported("drive-and-act", "--frames-per-chunk", 2)
    assert [(frame_number(sample), sample.action) for sample in data.samples] == [
        (6, "sitting_still"),
        (10, "sitting_still"),
        (22, "eating"),
        (26, "eating"),
    ]
    assert {(row.view, row.driver, row.split, row.recording) for row in data.samples} == {
        ("inner_mirror", "vp1", "train", "vp1_run1")
    }


def test_cameras_share_moments_and_may_be_absent(annotate, source, imported, capsys):
    write_video(source / "kinect_color" / "vp1" / "run1.kinect_color.mp4", 15)
    annotate("kinect_color", "train", "1,vp1/run1.kinect_color,1,10,14,eating,0")
    annotate("ceiling", "train", "1,vp1/run1.ids_3,1,20,28,eating,0")
    first, second = imported("drive-and-act", "--action", "eating=eating_drinking", "--built-in-only").samples
    assert (frame_number(first), frame_number(second)) == (24, 12)
    assert first.moment == second.moment != ""
    assert "without videos: ids_3" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("split", "row", "cause"),
    [
        ("test", "1,vp1/run1.ids_1,2,0,4,eating,0", "driver 'vp1' is in two splits"),
        ("test", "2,vp2/run1.ids_1,0,0,4,eating,0", "annotated videos missing: 1"),
        ("train", "1,vp1/run1.ids_1,0,40,50,eating,0", "ends after 30 frames"),
        ("train", "1,vp1/run1.ids_1,0,9,4,eating,0", "line 2: frame_end 4 is before"),
        ("train", "1,vp1/run1.ids_1,0,1.000,1.045,eating,0", "line 2: frame_start must be plain digits"),
        ("train", "1,vp1/other.ids_1,0,0,4,eating,0", "holds no annotated video"),
    ],
)
def test_bad_annotations_leave_nothing_behind(annotate, refusal, split, row, cause):
    annotate("inner_mirror", split, row)
    assert cause in refusal("drive-and-act")


def test_a_broken_video_and_a_missing_fold_are_named(annotate, source, refusal):
    assert "split_1" in refusal("drive-and-act", "--fold", 1)
    (source / "inner_mirror" / "vp1" / "run1.ids_1.mp4").write_text("half a download")
    assert "cannot be read as a video" in refusal("drive-and-act")


def test_the_real_annotations(shared_data, source, imported):
    (table,) = (shared_data / "drive_and_act").glob("*.csv")
    chunks = list(read_chunks(table, "test"))
    assert len(chunks) == 2222
    assert {chunk.driver for chunk in chunks} == {"vp5", "vp11", "vp13"}
    assert len({chunk.action for chunk in chunks}) == 34

    # One stand-in video of the six, as each is tens of thousands of frames long.
    own = [chunk for chunk in chunks if chunk.recording.startswith("vp11_run2")]
    write_video(source / "kinect_color" / f"{own[0].file_id}.mp4", max(chunk.frames.stop for chunk in own))
    data = imported("drive-and-act", "--annotations", table.parent, "--skip-missing")
    assert Counter(sample.action for sample in data.split("test")) == Counter(chunk.action for chunk in own)
