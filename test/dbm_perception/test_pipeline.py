import numpy as np
import pytest

from dbm_perception.pipeline import open_pipelines
from dbm_perception.status import Status
from support.models import write_colour_model
from support.pictures import ACTIONS, frame_of, picture_of
from support.stories import settings_for

STILL = frame_of(picture_of("sleeping"))


@pytest.fixture
def settings(colour_model):
    return settings_for(model=str(colour_model))


@pytest.fixture
def pipeline(settings):
    return open_pipelines(settings)[1]["side"]


def test_a_still_is_repeated_then_frozen_and_a_new_frame_ends_that(pipeline, settings):
    times = [0, 1.0, settings.frozen_after + 0.01]
    predictions = [pipeline.process(STILL, time) for time in times]
    predictions.append(pipeline.process(frame_of(picture_of("sleeping", seed=1)), 9))
    assert [(each.status, each.repeated) for each in predictions] == [
        (Status.OK, False),
        (Status.OK, True),
        (Status.FROZEN, True),
        (Status.OK, False),
    ]


def test_a_black_camera_stays_covered_and_is_never_frozen(pipeline):
    black = frame_of(np.zeros((120, 160, 3), np.uint8))
    assert {pipeline.process(black, time).status for time in range(5)} == {Status.BLOCKED}


def test_a_bad_frame_says_why_and_does_not_hide_a_freeze(pipeline):
    pipeline.process(STILL, 0)
    bad = pipeline.process(frame_of(picture_of("sleeping"), encoding="two\nlines"), 1)
    assert (bad.status, bad.detail) == (Status.BAD_FRAME, "unknown encoding 'two lines'")
    assert pipeline.process(STILL, 3).status == Status.FROZEN


def test_each_camera_has_its_own_framing_and_model(colour_model, tmp_path):
    own = write_colour_model(tmp_path / "own", action_bias=[0, 0, 0, 0, 99])
    cameras = {"plain": {}, "mirrored": {"mirror": True}, "adapted": {"model": str(own)}}
    blocks = {name: {"topic": name, **block} for name, block in cameras.items()}
    _, pipelines = open_pipelines(settings_for(list(cameras), camera=blocks, model=str(colour_model)))
    frame = frame_of(picture_of("texting_left"))
    actions = [ACTIONS[pipeline.process(frame, 0).probabilities.argmax()] for pipeline in pipelines.values()]
    assert actions == ["texting_left", "texting_right", "sleeping"]
