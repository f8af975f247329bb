"""Publishing a bag's cameras and vehicle signals at their own pace."""

import logging
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rclpy.node import Node
from rosgraph_msgs.msg import Clock

from dbm_perception.camera import IMAGE_TYPES
from dbm_perception.dds_profile import profile_environment
from dbm_perception.replay.bag import Bag, open_bag
from dbm_perception.ros.conversions import set_stamp
from dbm_perception.ros.session import ros_session
from dbm_perception.ros.topic_follower import message_class

_NOT_REPLAYED = ("/clock", "/diagnostics", "/rosout", "/parameter_events")
_CLOCK_PERIOD = 0.02
_SETTLE = 0.7
_log = logging.getLogger(__name__)


class Player:
    def __init__(self, node: Node, bag: Bag, with_clock: bool) -> None:
        self._bag = bag
        self._publishers: dict[str, Any] = {}
        for topic, type_name in bag.topics.items():
            # Recorded states and alerts would mix with the live ones.
            if topic in _NOT_REPLAYED or type_name.startswith("dbm_msgs/"):
                continue
            try:
                self._publishers[topic] = node.create_publisher(message_class(type_name), topic, 2)
            except ImportError:
                _log.warning("Skipping %s: the package of %s is not sourced", topic, type_name)
        self._clock = node.create_publisher(Clock, "/clock", 1) if with_clock else None

    def wait_for_listeners(self, seconds: float) -> None:
        """So that the start of the bag is not played to nobody."""
        cameras = [each for topic, each in self._publishers.items() if self._bag.topics[topic] in IMAGE_TYPES]
        deadline = time.monotonic() + seconds
        while not any(camera.get_subscription_count() for camera in cameras):
            if time.monotonic() > deadline:
                if seconds:
                    _log.warning("Nobody listens to the bag's cameras; playing all the same")
                return
            time.sleep(0.02)
        time.sleep(_SETTLE)

    def play(self, rate: float) -> None:
        started, first, told = time.monotonic(), None, 0
        for topic, received, data in self._bag.messages(self._publishers):
            first = received if first is None else first
            while (wait := started + (received - first) / 1e9 / rate - time.monotonic()) > 0:
                self._tell_time(max(told, received - round(wait * rate * 1e9)))
                time.sleep(min(wait, _CLOCK_PERIOD) if self._clock else wait)
            self._tell_time(told := received)
            self._publishers[topic].publish(data)

    def _tell_time(self, nanoseconds: int) -> None:
        if self._clock:
            message = Clock()
            set_stamp(message.clock, nanoseconds)
            self._clock.publish(message)


@contextmanager
def open_player(path: Path, with_clock: bool) -> Iterator[Player]:
    os.environ.update(profile_environment())
    with open_bag(path) as bag:
        bag.require_camera()
        for damage in bag.damage:
            _log.warning("bag %s: %s", path, damage)
        with ros_session():
            node = Node("dbm_play")
            try:
                yield Player(node, bag, with_clock)
            finally:
                node.destroy_node()
