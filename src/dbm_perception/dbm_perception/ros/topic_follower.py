"""A subscription that takes its type and reliability from whoever publishes, and can say why nothing comes."""

import math
from collections.abc import Callable, Collection
from difflib import get_close_matches
from importlib import import_module
from typing import Any

from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy

from dbm_perception.camera import IMAGE_TYPES

try:
    from rclpy.event_handler import SubscriptionEventCallbacks, UnsupportedEventTypeError
except ImportError:  # Humble
    from rclpy.qos_event import SubscriptionEventCallbacks, UnsupportedEventTypeError

_RECHECK_PERIOD = 0.5


def message_class(type_name: str) -> Any:
    """Raises ImportError if the type's package is not sourced."""
    package, _, name = type_name.rpartition("/")
    try:
        return getattr(import_module(package.replace("/", ".")), name)
    except AttributeError as error:
        raise ImportError(type_name) from error


class TopicFollower:
    """Keeps only the newest message. `types` are those that are accepted; empty for any."""

    def __init__(
        self,
        node: Node,
        topic: str,
        callback: Callable[[Any], None],
        types: Collection[str] = (),
        qos: str = "auto",
    ) -> None:
        self._node, self._given_topic, self._callback, self._types, self._qos = (
            node,
            topic,
            callback,
            types,
            qos,
        )
        self.topic: str = node.resolve_topic_name(topic)
        self._subscription: Any = None
        self._subscribed_as: tuple[str, bool] | None = None
        self._checked = -math.inf
        self._problem = ""
        self.has_publisher = False
        self.lost = 0
        """Messages that were sent, but lost on the way."""

    @property
    def is_raw_image(self) -> bool:
        return self._subscribed_as is not None and self._subscribed_as[0] == IMAGE_TYPES[0]

    def problem(self) -> str:
        """What keeps messages from coming, as far as the ROS graph shows; empty if nothing does."""
        if self.has_publisher:
            return self._problem
        others = [
            name
            for name, types in self._node.get_topic_names_and_types()
            if name != self.topic and set(types) & set(self._types) and self._node.count_publishers(name)
        ]
        similar = get_close_matches(self.topic, others, n=3, cutoff=0)
        return f"no publisher on {self.topic}" + (f"; there are pictures on {', '.join(similar)}" if similar else "")

    def follow(self, steady: float) -> None:
        """Call often: subscribes once a publisher is there, and again if it comes back as another kind."""
        if self._subscription and steady - self._checked < _RECHECK_PERIOD:
            return
        self._checked = steady
        publishers = self._node.get_publishers_info_by_topic(self._given_topic)
        self.has_publisher, self._problem = bool(publishers), ""
        usable = [each for each in publishers if not self._types or each.topic_type in self._types]
        if publishers and not usable:
            self._problem = f"{self.topic} has the type {publishers[0].topic_type}, not {' or '.join(self._types)}"
        if not usable:
            return
        # A reliable reader gets lost fragments sent again, but hears nothing from a best-effort publisher.
        all_reliable = all(each.qos_profile.reliability == ReliabilityPolicy.RELIABLE for each in usable)
        if self._qos == "reliable" and not all_reliable:
            self._problem = f"incompatible QoS: {self.topic} is published best effort, but `qos` is reliable"
        types = {each.topic_type for each in usable}
        type_name = self._subscribed_as[0] if self._subscribed_as and self._subscribed_as[0] in types else min(types)
        wanted = type_name, all_reliable if self._qos == "auto" else self._qos == "reliable"
        if wanted != self._subscribed_as:
            self._subscribe(*wanted)

    def _subscribe(self, type_name: str, reliable: bool) -> None:
        self.close()
        try:
            message_type = message_class(type_name)
        except ImportError:
            self._problem = f"{self.topic} has the type {type_name}, whose package is not sourced here"
            return
        qos = QoSProfile(depth=1, reliability=ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT)
        arguments = message_type, self._given_topic, self._callback, qos
        try:
            events = SubscriptionEventCallbacks(message_lost=self._on_lost, use_default_callbacks=False)
            self._subscription = self._node.create_subscription(*arguments, event_callbacks=events)
        except UnsupportedEventTypeError:
            self._subscription = self._node.create_subscription(*arguments)
        self._subscribed_as = type_name, reliable

    def _on_lost(self, event: Any) -> None:
        self.lost += event.total_count_change

    def close(self) -> None:
        if self._subscription:
            self._node.destroy_subscription(self._subscription)
        self._subscription = self._subscribed_as = None
