"""Real processes over real DDS, watched from a real node."""

import os
import signal
import subprocess
import sys
import threading
import time
from array import array
from collections import defaultdict
from pathlib import Path
from unittest import mock

import psutil
import pytest

rclpy = pytest.importorskip("rclpy", reason="needs ROS 2: run `make build` and source scripts/env.sh")
from dbm_msgs.msg import DistractionAlert, DriverState, ViewPrediction  # noqa: E402
from diagnostic_msgs.msg import DiagnosticArray  # noqa: E402
from rclpy.executors import SingleThreadedExecutor  # noqa: E402
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy  # noqa: E402
from sensor_msgs.msg import CompressedImage, Image  # noqa: E402

from support.pictures import encoded, image_fields, picture_of  # noqa: E402

PATIENCE = 40.0
QUICK_DISCOVERY = Path(__file__).with_name("quick_discovery.xml")
DBM = [sys.executable, "-m", "dbm_perception.cli.main"]


def wait_until(condition, what, timeout=PATIENCE):
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        assert time.monotonic() < deadline, f"timed out waiting for {what}"
        time.sleep(0.02)
    return result


class Program:
    """A command in a process group of its own, with its output in a file."""

    def __init__(self, command, log, environment=None):
        self._log = log
        with log.open("wb") as stream:
            self.process = subprocess.Popen(
                [str(word) for word in command],
                stdout=stream,
                stderr=subprocess.STDOUT,
                env=os.environ | (environment or {}),
                start_new_session=True,
            )

    @property
    def output(self):
        return self._log.read_text(errors="replace")

    def node(self, name):
        """The live child process that runs this node."""

        def find():
            for child in psutil.Process(self.process.pid).children():
                try:
                    if f"__node:={name}" in child.cmdline():
                        return child
                except psutil.NoSuchProcess:
                    continue
            return None

        return wait_until(find, f"the process of {name}")

    def wait_for(self, text, times=1):
        wait_until(lambda: self.output.count(text) >= times, f"'{text}' in the log, {times} times")

    def interrupt(self):
        """Ctrl-C, as a terminal sends it. Gives the exit status."""
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGINT)
        try:
            return self.process.wait(PATIENCE)
        finally:
            self.process.kill()


class Camera:
    """Publishes from a thread. Tests change `action`, `picture`, `stamp`, `changes` and `running` as it goes."""

    def __init__(self, node, topic, reliable=True, rate=15, size=(160, 120)):
        self.action, self.running, self.changes = "normal_driving", True, {}
        self.picture = lambda index: picture_of(self.action, index, size)
        self.stamp = time.time
        self._type = CompressedImage if topic.endswith("/compressed") else Image
        reliability = ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT
        self._node = node
        self._publisher = node.create_publisher(self._type, topic, QoSProfile(depth=2, reliability=reliability))
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._publish, args=(1 / rate,), daemon=True)
        self._thread.start()

    def _publish(self, period):
        index = 0
        while not self._closed.wait(period):
            index += 1
            if self.running:
                picture = self.picture(index)
                fields = image_fields(picture) if self._type is Image else {"format": "jpeg", "data": encoded(picture)}
                fields |= self.changes
                message = self._type(**fields | {"data": array("B", fields["data"])})
                message.header.stamp.sec, message.header.stamp.nanosec = divmod(round(self.stamp() * 1e9), 10**9)
                self._publisher.publish(message)

    def close(self):
        if not self._closed.is_set():
            self._closed.set()
            self._thread.join()
            self._node.destroy_publisher(self._publisher)


class Cabin:
    """The world around the product: its cameras, and whoever listens to it."""

    def __init__(self, folder):
        self.folder = folder
        self._context = rclpy.Context()
        self._context.init()
        with mock.patch.dict(os.environ, FASTRTPS_DEFAULT_PROFILES_FILE=str(QUICK_DISCOVERY)):
            self.node = rclpy.create_node("test_cabin", context=self._context)
        self.states, self.alerts, self.predictions = [], [], []
        self.state_arrivals = []
        self.diagnostics = defaultdict(list)
        self._cameras, self._programs = [], []
        self.node.create_subscription(DiagnosticArray, "/diagnostics", self._on_diagnostics, 10)
        self._executor = SingleThreadedExecutor(context=self._context)
        self._executor.add_node(self.node)
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._spin, daemon=True)
        self._thread.start()

    def _spin(self):
        while not self._closed.is_set():
            self._executor.spin_once(0.05)

    def _on_state(self, message):
        self.state_arrivals.append(time.monotonic())
        self.states.append(message)

    def _on_diagnostics(self, message):
        for status in message.status:
            self.diagnostics[status.name].append(status)

    def listen(self, namespace="", state_topic="driver_state"):
        latched = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        self.node.create_subscription(DriverState, f"{namespace}/{state_topic}", self._on_state, 1000)
        self.node.create_subscription(DistractionAlert, f"{namespace}/distraction_alert", self.alerts.append, latched)
        self.node.create_subscription(ViewPrediction, f"{namespace}/view_predictions", self.predictions.append, 1000)

    def camera(self, topic, **options):
        self._cameras.append(Camera(self.node, topic, **options))
        return self._cameras[-1]

    def start(self, *command, environment=None):
        self._programs.append(Program(command, self.folder / f"program_{len(self._programs)}.log", environment))
        return self._programs[-1]

    def doctor(self, config, *options):
        """Its exit status and output."""
        doctor = self.start(*DBM, "doctor", "--config", config, "--seconds", 1.5, *options)
        return doctor.process.wait(2 * PATIENCE), doctor.output

    def run_nodes(self, config, *options, environment=None):
        """`dbm run`, listened to."""
        self.listen()
        return self.start(*DBM, "run", "--config", config, *options, environment=environment)

    def _next(self, messages, what, matches):
        first = len(messages)
        return wait_until(lambda: next(filter(matches, messages[first:]), None), what)

    def next_state(self, views=None, **fields):
        """The first state from now on with these field values, and these statuses by camera."""

        def matches(state):
            statuses = {view.camera: view.status for view in state.views}
            return _has(state, fields) and (views or {}).items() <= statuses.items()

        return self._next(self.states, f"a state with {fields} {views}", matches)

    def next_alert(self, **fields):
        return self._next(self.alerts, f"an alert with {fields}", lambda alert: _has(alert, fields))

    def next_prediction(self, **fields):
        return self._next(self.predictions, f"a prediction with {fields}", lambda each: _has(each, fields))

    def next_diagnostic(self, name, text=""):
        return self._next(self.diagnostics[name], f"'{text}' in '{name}'", lambda status: text in status.message)

    def call(self, service_type, name, request):
        client = self.node.create_client(service_type, name)
        assert client.wait_for_service(PATIENCE), f"no service {name}"
        future = client.call_async(request)
        wait_until(future.done, f"an answer from {name}")
        return future.result()

    def close(self):
        for program in self._programs:
            program.interrupt()
            print(program.output)
        self._closed.set()
        self._thread.join()
        for camera in self._cameras:
            camera.close()
        self.node.destroy_node()
        self._context.shutdown()


def _has(message, fields):
    return all(getattr(message, name) == value for name, value in fields.items())


def seconds(stamp):
    return stamp.sec + stamp.nanosec / 1e9


def changes(values):
    """The values without their immediate repeats."""
    return [value for index, value in enumerate(values) if index == 0 or value != values[index - 1]]
