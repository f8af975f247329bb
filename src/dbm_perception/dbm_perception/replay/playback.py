"""A bag through the monitor, as the live nodes would take it, with the receive time for both clocks."""

import math
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Any, NamedTuple

from dbm_perception.errors import DbmError
from dbm_perception.monitor.monitor import HEARTBEAT, Monitor
from dbm_perception.monitor.outputs import Snapshot
from dbm_perception.monitor.speed import Band, Speedometer, number_in, speed_in
from dbm_perception.replay.bag import Bag
from dbm_perception.replay.cabin import Cabin
from dbm_perception.replay.classifiers import Classified, classified_messages
from dbm_perception.replay.decoding import decoder
from dbm_perception.replay.storage import Message

_HEARTBEAT = round(HEARTBEAT * 1e9)
_CLOCK_JUMP = 3600 * 10**9
"""A longer silence is a clock that was set, as on a computer that starts in 1970."""


class Step(NamedTuple):
    """One decision of the monitor."""

    received: int
    time: float
    """Seconds from the bag's start."""
    seconds: float
    """Since the step before."""
    snapshot: Snapshot
    frames: list[Classified]
    """Those that arrived at this time; none for a heartbeat."""
    band: Band
    inhibited: bool


class Playback:
    def __init__(self, bag: Bag, cabin: Cabin, note: Callable[[str], None]) -> None:
        self._bag, self._cabin, self._note = bag, cabin, note
        self._monitor = Monitor(cabin.monitor, cabin.manifest)
        self._speedometer, self._inhibited_until = Speedometer(cabin.monitor.speed), -math.inf
        self._stepped = bag.start
        self._signals: list[tuple[str, str, Callable[[Any, float], None]]] = []
        for name, take in (("speed", self._take_speed), ("inhibit", self._take_inhibit)):
            topic = cabin.resolved(getattr(cabin.monitor, name).topic)
            if topic in bag.topics:
                self._signals.append((name, topic, take))
            elif topic:
                self._note_unknown(name, f"the bag has no messages on {topic}")

    def steps(self) -> Iterator[Step]:
        messages = classified_messages(self._bag, self._cabin, [topic for _, topic, _ in self._signals])
        for received, simultaneous in groupby(messages, key=lambda pair: pair[0].received):
            yield from self._heartbeats(received)
            time, frames = self._bag.seconds(received), []
            for message, classified in simultaneous:
                frames += classified
                self._take_signals(message, time)
            for frame in frames:
                self._monitor.observe(frame.camera, frame.prediction, frame.stamp, received / 1e9, time)
            if frames:
                yield self._step(received, frames)
        yield from self._heartbeats(self._bag.end)
        if self._stepped < self._bag.end:
            yield self._step(self._bag.end, [])

    def _heartbeats(self, until: int) -> Iterator[Step]:
        if until - self._stepped > _CLOCK_JUMP:
            start, end = self._bag.seconds(self._stepped), self._bag.seconds(until)
            self._note(f"the clock jumps from {start:.1f} to {end:.1f} s; that time is not counted")
            self._stepped = until
        while until - self._stepped > _HEARTBEAT:
            yield self._step(self._stepped + _HEARTBEAT, [])

    def _step(self, received: int, frames: list[Classified]) -> Step:
        time, seconds, self._stepped = self._bag.seconds(received), (received - self._stepped) / 1e9, received
        snapshot = self._monitor.step(received / 1e9, time)
        band, inhibited = self._speedometer.band(time), time < self._inhibited_until
        return Step(received, time, seconds, snapshot, frames, band, inhibited)

    def _take_signals(self, message: Message, time: float) -> None:
        for name, topic, take in self._signals:
            if topic == message.topic:
                try:
                    take(decoder(self._bag.types[topic])(message.data), time)
                except DbmError as error:
                    self._note_unknown(name, str(error))

    def _take_speed(self, message: Any, time: float) -> None:
        speed = speed_in(message, self._cabin.monitor.speed)
        self._monitor.set_speed(speed, time)
        self._speedometer.update(speed, time)

    def _take_inhibit(self, message: Any, time: float) -> None:
        settings = self._cabin.monitor.inhibit
        active = settings.is_active(number_in(message, [settings.field]))
        self._monitor.set_inhibit(active, time)
        self._inhibited_until = time + settings.timeout if active else -math.inf

    def _note_unknown(self, signal: str, reason: str) -> None:
        self._note(f"{signal} is unknown, so the strictest alert times apply: {reason}")
