"""What both nodes share: checked parameters, a lifecycle that starts by itself, a watchdog and diagnostics."""

import traceback
from abc import ABC, abstractmethod

from rcl_interfaces.msg import SetParametersResult
from rclpy.lifecycle import LifecycleNode, LifecycleState, TransitionCallbackReturn
from rclpy.parameter import Parameter

from dbm_perception.errors import DbmError
from dbm_perception.finding import Finding, Severity
from dbm_perception.ros.diagnostics import Diagnostics
from dbm_perception.settings import Settings
from dbm_perception.watchdog import Watchdog

_UPKEEP_PERIOD = 0.1
# Loading a model and probing an Edge TPU block the executor for far longer than any frame.
_CONFIGURE_TIMEOUT = 60.0


class BaseNode(LifecycleNode, ABC):
    """Subclasses give `configure`, `activate`, `deactivate`, `clean_up`, `upkeep` and `findings`."""

    def __init__(self, name: str) -> None:
        super().__init__(name, automatically_declare_parameters_from_overrides=True)
        given = {name: parameter.value for name, parameter in self.get_parameters_by_prefix("").items()}
        self.settings = Settings.from_flat(given)
        self.declare_parameters("", [item for item in self.settings.to_flat().items() if item[0] not in given])
        self.add_on_set_parameters_callback(_refuse_changes)
        self.active = False
        self._watchdog = Watchdog()
        self._diagnostics = Diagnostics(self)
        self._next_upkeep = 0.0

    def start(self) -> bool:
        """Configure and activate. False if that failed, which has been logged."""
        return all(
            trigger() == TransitionCallbackReturn.SUCCESS for trigger in (self.trigger_configure, self.trigger_activate)
        )

    def stop(self) -> None:
        self._watchdog.feed(self.settings.hang_timeout + _UPKEEP_PERIOD)
        self._wind_down()
        self.destroy_node()
        self._watchdog.disarm()

    @abstractmethod
    def configure(self) -> None:
        """Load what is slow to load. May raise DbmError."""

    @abstractmethod
    def activate(self) -> None: ...

    @abstractmethod
    def deactivate(self) -> None: ...

    @abstractmethod
    def clean_up(self) -> None:
        """Undo `configure`, if it was done."""

    @abstractmethod
    def upkeep(self, steady: float) -> None:
        """Called ten times a second while active."""

    @abstractmethod
    def findings(self, steady: float) -> list[Finding]:
        """The system's health while active; never the driver's state."""

    def tick(self, steady: float) -> None:
        if steady < self._next_upkeep:
            return
        self._next_upkeep = max(self._next_upkeep + _UPKEEP_PERIOD, steady)
        self._watchdog.feed(self.settings.hang_timeout)
        if self.active:
            self.upkeep(steady)
        if self._diagnostics.due(steady):
            idle = [Finding("lifecycle", Severity.ERROR, "not active: the driver is not monitored")]
            running = [Finding("lifecycle", Severity.OK, "active")]
            self._diagnostics.publish(running + self.findings(steady) if self.active else idle, steady)

    def _wind_down(self) -> None:
        if self.active:
            self.active = False
            self.deactivate()
        self.clean_up()

    def on_configure(self, state: LifecycleState) -> TransitionCallbackReturn:
        self._watchdog.feed(_CONFIGURE_TIMEOUT)
        try:
            self.configure()
        except Exception as error:  # rclpy would swallow it
            self.get_logger().fatal(str(error) if isinstance(error, DbmError) else traceback.format_exc())
            return TransitionCallbackReturn.FAILURE
        return TransitionCallbackReturn.SUCCESS

    def on_activate(self, state: LifecycleState) -> TransitionCallbackReturn:
        self.active = True
        self.activate()
        return TransitionCallbackReturn.SUCCESS

    def on_deactivate(self, state: LifecycleState) -> TransitionCallbackReturn:
        self.active = False
        self.deactivate()
        return TransitionCallbackReturn.SUCCESS

    def on_cleanup(self, state: LifecycleState) -> TransitionCallbackReturn:
        self._wind_down()
        return TransitionCallbackReturn.SUCCESS

    on_shutdown = on_cleanup


def _refuse_changes(parameters: list[Parameter]) -> SetParametersResult:
    if all(parameter.name == "use_sim_time" for parameter in parameters):
        return SetParametersResult(successful=True)
    return SetParametersResult(successful=False, reason="DBM reads its parameters at the start: restart the node")
