"""The part of `dbm record` that needs no ROS."""

from dbm_perception.model.actions import BUILT_IN_KINDS, DRIVER_100_ACTIONS
from dbm_perception.recording.prompts import INSTRUCTIONS, plan_prompts
from dbm_perception.recording.take import open_take
from dbm_perception.replay.bag import open_bag
from dbm_perception.replay.labels import own_labels


def test_every_action_is_prompted_with_normal_driving_in_between():
    actions = [prompt.action for prompt in plan_prompts(DRIVER_100_ACTIONS, 8, 5)]

    assert set(INSTRUCTIONS) == set(BUILT_IN_KINDS)
    assert set(actions) == set(DRIVER_100_ACTIONS)
    assert [index for index, action in enumerate(actions) if action == "normal_driving"] == [0, 8, 16]


def test_a_take_thins_the_frames_and_labels_what_was_followed(tmp_path):
    def labels():
        return [label[:4] for label in own_labels(tmp_path, BUILT_IN_KINDS).spans]

    with open_take(tmp_path, plan_prompts(["sleeping", "yawning"], 2, 1), "=ann", rate=5) as take:
        for steady in (100 + frame / 30 for frame in range(150)):
            if take.prompt(steady) and take.wants("/camera", steady):
                take.add("/camera", "sensor_msgs/msg/Image", b"frame", steady)
        assert labels() == [(1, 3, "normal_driving", "=ann")]  # already on disk, should the power fail

    with open_bag(tmp_path) as bag:
        assert len(list(bag.messages(["/camera"]))) == 26
        assert labels()[1:] == [(4, round(bag.seconds(bag.end), 3), "sleeping", "=ann")]
