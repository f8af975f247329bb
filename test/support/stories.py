"""Drives told to the ROS-free monitor, stepped as the node steps it."""

import itertools
import math

import numpy as np

from dbm_perception.model.actions import DRIVER_100_ACTIONS
from dbm_perception.model.prediction import Prediction
from dbm_perception.monitor.monitor import HEARTBEAT, Monitor
from dbm_perception.monitor.outputs import Level
from dbm_perception.schema import checked
from dbm_perception.settings import Settings
from dbm_perception.status import Status
from support.models import colour_manifest

NORMAL, TEXTING, PHONE, GLANCE = "normal_driving", "texting_right", "phone_call_right", "looking_left"
SLEEPING, YAWNING = "sleeping", "yawning"
COVERED, SILENT = Prediction(Status.BLOCKED), None
FLAT = Prediction(Status.OK, np.full(len(DRIVER_100_ACTIONS), 1 / len(DRIVER_100_ACTIONS)))
EPOCH = 1_700_000_000.0


def settings_for(cameras=("side",), **parameters):
    topics = {camera: {"topic": f"/{camera}"} for camera in cameras}
    return checked(Settings, {"cameras": cameras, "camera": topics} | parameters)


def seeing(actions=DRIVER_100_ACTIONS, **shares):
    """A prediction with these probabilities, and the rest spread evenly."""
    rest = (1 - sum(shares.values())) / (len(actions) - len(shares))
    return Prediction(Status.OK, np.array([shares.get(action, rest) for action in actions], np.float32))


class Drive:
    """Stories change `kmh`, `indicator`, `stamp`, `clock_offset` and `clock_runs` as they go."""

    def __init__(self, rate=10, kmh=100, cameras=("side",), actions=DRIVER_100_ACTIONS, **parameters):
        self.settings = settings_for(cameras, **parameters)
        self.monitor = Monitor(self.settings, colour_manifest(actions))
        self.kmh, self.indicator = kmh, False
        self.stamp = lambda camera, now: now
        self.clock_offset, self.clock_runs = EPOCH, True
        self.time, self._now, self.history = 0.0, 0.0, []
        self._sure = {action: seeing(actions, **{action: 0.97}) for action in actions}
        self._steps_per_frame = math.ceil(1 / rate / HEARTBEAT)
        self._step = 1 / rate / self._steps_per_frame
        self._steps = itertools.count()
        self.slack = 1 / rate + 2 * self._step
        """By how much the frame rate blurs a time."""

    @property
    def last(self):
        return self.history[-1][1]

    @property
    def alert(self):
        return self.last.alert

    def do(self, shown, seconds, **by_camera):
        """`shown` is an action, a prediction, SILENT, or an iterator of those. Gives the snapshots of this stretch."""
        first = len(self.history)
        for _ in range(round(seconds / self._step)):
            now = self._now = self.time + self.clock_offset if self.clock_runs else self._now
            if next(self._steps) % self._steps_per_frame == 0:
                for camera in self.settings.cameras:
                    self._show(camera, by_camera.get(camera, shown), now)
            if self.kmh is not None:
                self.monitor.set_speed(self.kmh / 3.6, self.time)
            if self.indicator is not None:
                self.monitor.set_inhibit(self.indicator, self.time)
            self.history.append((self.time, self.monitor.step(now, self.time)))
            self.time += self._step
            if not self.clock_runs:
                self.clock_offset -= self._step
        return Stretch(self.history[first:])

    def repeat(self, times, *parts):
        first = len(self.history)
        for shown, seconds in parts * times:
            self.do(shown, seconds)
        return Stretch(self.history[first:])

    def _show(self, camera, shown, now):
        shown = next(shown) if hasattr(shown, "__next__") else shown
        if shown is not SILENT:
            prediction = self._sure[shown] if isinstance(shown, str) else shown
            self.monitor.observe(camera, prediction, round(self.stamp(camera, now) * 1e9), now, self.time)


class Stretch:
    def __init__(self, history):
        self.timed = [(time - history[0][0], snapshot) for time, snapshot in history]
        self.states = {snapshot.state for _, snapshot in history}
        self.availabilities = {snapshot.availability for _, snapshot in history}
        self.levels = {snapshot.alert.level for _, snapshot in history}
        self.causes = {cause for _, snapshot in history for cause in snapshot.alert.active_causes}

    def until(self, condition):
        """Seconds into the stretch; infinite if it never held."""
        return next((time for time, snapshot in self.timed if condition(snapshot)), math.inf)

    def raised(self, cause):
        return self.until(lambda snapshot: cause in snapshot.alert.active_causes)

    def cleared(self):
        return self.until(lambda snapshot: snapshot.alert.level == Level.NONE)
