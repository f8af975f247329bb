"""Each action, posed on a dozen drivers, puts the hands and the head where its name says."""

from dataclasses import dataclass

import numpy as np
import pytest

from dbm_perception.model.actions import DRIVER_100_ACTIONS
from dbm_training.simulator.behaviour.actions import MANNERS, sample_pose
from dbm_training.simulator.behaviour.pose import Pose
from dbm_training.simulator.behaviour.skeleton import Skeleton
from dbm_training.simulator.geometry import FORWARD, LEFT, RIGHT, length
from dbm_training.simulator.human.body import Body
from dbm_training.simulator.vehicle.layout import Layout

SIDES = pytest.mark.parametrize(("name", "side"), [("left", LEFT), ("right", RIGHT)])
NEAR = 0.12  # metres: about a hand, which is how far a short arm may stay from a far control


@dataclass
class Driver:
    body: Body
    layout: Layout
    pose: Pose
    skeleton: Skeleton

    def grip(self, side):
        return self.skeleton.hands[side][0]

    def from_rim(self, side):
        along, *across = (self.grip(side) - self.layout.wheel) @ self.layout.wheel_turn
        return np.hypot(along, np.hypot(*across) - self.layout.wheel_radius)

    def from_face(self, side, landmark):
        return length(self.grip(side) - self.skeleton.on_head(landmark))

    @property
    def gaze(self):
        return self.skeleton.head_turn @ FORWARD


@pytest.fixture
def doing(seated_drivers):
    def pose_all(action):
        rng, drivers = np.random.default_rng(1), []
        for body, layout in seated_drivers:
            pose = sample_pose(rng, action, body, layout)
            skeleton = Skeleton(body, layout.recline, pose.torso, pose.head)
            skeleton.place_limbs(pose)
            drivers.append(Driver(body, layout, pose, skeleton))
        return drivers

    return pose_all


def test_the_table_has_exactly_the_actions_of_100_driver():
    assert set(MANNERS) == set(DRIVER_100_ACTIONS)


@pytest.mark.parametrize("action", sorted(set(DRIVER_100_ACTIONS) - {"hands_off_wheel"}))
def test_one_hand_steers(doing, action):
    gaps = [min(driver.from_rim(LEFT), driver.from_rim(RIGHT)) for driver in doing(action)]
    assert max(gaps) < NEAR
    assert np.median(gaps) < 0.01


def test_hands_off_the_wheel_are_empty_and_mostly_far_from_it(doing):
    drivers = doing("hands_off_wheel")
    gaps = [min(driver.from_rim(LEFT), driver.from_rim(RIGHT)) for driver in drivers]
    assert np.median(gaps) > 0.1  # not all: a hand on the lap can lie just under a low rim
    assert all(driver.pose.left.prop is None and driver.pose.right.prop is None for driver in drivers)


@SIDES
@pytest.mark.parametrize("activity", ["phone_call", "texting", "smoking", "eating_drinking"])
def test_only_the_named_hand_holds_something(doing, activity, name, side):
    for driver in doing(f"{activity}_{name}"):
        holding = (driver.pose.left.prop is not None, driver.pose.right.prop is not None)
        assert holding == (side == LEFT, side == RIGHT)


@SIDES
def test_a_call_is_at_the_ear_and_a_text_is_not(doing, name, side):
    def from_ear(action):
        return [driver.from_face(side, driver.body.left_ear * (1, side, 1)) for driver in doing(action)]

    assert max(from_ear(f"phone_call_{name}")) < 0.15 < min(from_ear(f"texting_{name}"))


@SIDES
@pytest.mark.parametrize("activity", ["smoking", "eating_drinking"])
def test_cigarettes_and_drinks_reach_the_mouth(doing, activity, name, side):
    assert min(driver.from_face(side, driver.body.mouth) for driver in doing(f"{activity}_{name}")) < NEAR


@pytest.mark.parametrize(("action", "control"), [("adjusting_radio", "radio"), ("operating_gps", "screen")])
def test_the_right_hand_works_the_console(doing, action, control):
    gaps = [length(driver.grip(RIGHT) - getattr(driver.layout, control)) for driver in doing(action)]
    assert np.median(gaps) < NEAR


def test_reaching_behind_passes_the_seat_back(doing):
    assert all(driver.grip(RIGHT)[0] < -0.2 for driver in doing("reaching_behind"))


def test_grooming_raises_a_hand_to_the_head(doing):
    for driver in doing("hair_makeup"):
        chin = driver.skeleton.on_head(driver.body.mouth)[2] - 0.1
        assert max(driver.grip(LEFT)[2], driver.grip(RIGHT)[2]) > chin


@pytest.mark.parametrize(
    ("action", "direction"),
    [
        ("looking_left", (0, 1, 0)),
        ("looking_right", (0, -1, 0)),
        ("talking_to_passenger", (0, -1, 0)),
        ("looking_up", (0, 0, 1)),
        ("looking_down", (0, 0, -1)),
    ],
)
def test_looking_away_goes_further_than_any_glance_of_normal_driving(doing, action, direction):
    widest_glance = max(driver.gaze @ direction for driver in doing("normal_driving"))
    assert min(driver.gaze @ direction for driver in doing(action)) > widest_glance


def test_the_face_shows_sleep_yawns_and_smoking(doing):
    assert all(driver.pose.expression[1] > 0.9 for driver in doing("sleeping"))
    assert all(driver.pose.expression[0] > 0.8 for driver in doing("yawning"))
    assert all(driver.pose.mouth_prop is not None for driver in doing("smoking_mouth"))
