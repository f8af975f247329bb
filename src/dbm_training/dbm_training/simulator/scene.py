"""A dressed driver in a cabin, and the cameras that film them."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
from numpy.random import Generator

from dbm_perception.arrays import Array, Size
from dbm_training.simulator.behaviour.actions import PASSENGER, adopt
from dbm_training.simulator.behaviour.pose import Pose
from dbm_training.simulator.behaviour.skeleton import Skeleton
from dbm_training.simulator.chance import chance, pick
from dbm_training.simulator.geometry import LEFT, RIGHT, vector
from dbm_training.simulator.graphics import colours
from dbm_training.simulator.graphics.mesh import Mesh, merge
from dbm_training.simulator.graphics.renderer import Renderer
from dbm_training.simulator.graphics.sensor import Sensor
from dbm_training.simulator.human.appearance import dress
from dbm_training.simulator.human.body import Body
from dbm_training.simulator.human.layers import Layer
from dbm_training.simulator.vehicle.cameras import Camera
from dbm_training.simulator.vehicle.interior import furnish, sun_visor
from dbm_training.simulator.vehicle.layout import CENTRE_LINE, Layout
from dbm_training.simulator.vehicle.shell import enclose

FRAME_SIZE = (320, 240)
_PASSENGER_SHARE = 0.2
_PASSENGER_SEATS = (vector(-0.15, 2 * CENTRE_LINE, 0), vector(-0.92, 0, 0), vector(-0.88, CENTRE_LINE, 0))


class Scene:
    def __init__(self, rng: Generator, body: Body, *, night: bool) -> None:
        self.body = body
        self.layout = Layout.sample(rng, body)
        self._driver = dress(rng, body)
        self._visor = sun_visor(self.layout, rng.normal(0, 22), colours.trim(rng))
        fixtures = furnish(rng, self.layout)
        if chance(rng, _PASSENGER_SHARE):
            passenger = self._seated(dress(rng, body), adopt(rng, PASSENGER, body, self.layout))
            fixtures.append(merge(passenger).moved(pick(rng, _PASSENGER_SEATS)))
        self._cabin = merge(fixtures + enclose(rng, self.layout, night=night))

    def meshes(self, pose: Pose | None) -> list[Mesh]:
        """Everything to draw. Without a pose, the driver's seat is empty."""
        if pose is None:
            return [self._cabin]
        return [*self._seated(self._driver, pose), *([self._visor] if pose.visor_down else []), self._cabin]

    def _seated(self, person: Layer, pose: Pose) -> list[Mesh]:
        skeleton = Skeleton(self.body, self.layout.recline, pose.torso, pose.head)
        skeleton.place_limbs(pose)
        held = [
            (pose.left.prop, skeleton.hands[LEFT]),
            (pose.right.prop, skeleton.hands[RIGHT]),
            (pose.mouth_prop, (skeleton.on_head(self.body.mouth), skeleton.head_turn)),
        ]
        props = [prop.moved(*place) for prop, place in held if prop is not None]
        return [*props, skeleton.skin(person, pose.expression)]


@dataclass(frozen=True)
class View:
    """One mounted camera with its sensor."""

    camera: Camera
    sensor: Sensor

    @classmethod
    def sample(cls, rng: Generator, name: str, layout: Layout, *, night: bool) -> View:
        return cls(Camera.sample(rng, name, layout), Sensor.sample(rng, night=night))

    def film(self, renderer: Renderer, rng: Generator, size: Size = FRAME_SIZE) -> Array:
        """A BGR picture of what the renderer has loaded."""
        return self.sensor.develop(renderer.draw(self.camera.eye, self.camera.view_projection(size), size), rng)


def encode_jpeg(picture: Array, quality: int) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()
