"""What the demo shows: a line for each change, above a live table of the views."""

import time
from typing import Any

from rich.console import Console
from rich.table import Table

from dbm_perception.monitor.outputs import Availability, Cause, Level, State
from dbm_perception.status import Status

_STATE_STYLES = {State.UNKNOWN: "dim", State.ATTENTIVE: "green", State.DISTRACTED: "yellow", State.DROWSY: "yellow"}
_LEVEL_STYLES = {Level.NONE: "green", Level.NOTICE: "yellow", Level.WARNING: "bold red", Level.CRITICAL: "reverse red"}


def _guess(message: Any) -> str:
    return f"{message.action} {message.confidence:.0%}" if message.action else ""


def _state_text(message: Any) -> str:
    return f"[{_STATE_STYLES[State(message.state)]}]{State(message.state).name.lower()}[/]"


def _status_text(view: Any) -> str:
    return f"[{'green' if view.status == Status.OK else 'red'}]{Status(view.status).label}[/]"


class DemoScreen:
    def __init__(self, console: Console) -> None:
        self._console = console
        self._state: Any = None
        self._alert = "[green]none[/]"
        self._started: float | None = None
        self._shown: dict[str, str] = {}

    @property
    def saw_driver(self) -> bool:
        return self._started is not None

    def _tell(self, subject: str, text: str, detail: str = "") -> None:
        if self._started is not None and self._shown.get(subject) != text:
            self._shown[subject] = text
            self._console.print(f"{time.monotonic() - self._started:5.1f} s  {subject:20}{text}  {detail}".rstrip())

    def on_state(self, state: Any) -> None:
        self._state = state
        if self._started is None and state.availability == Availability.FULL:
            self._started = time.monotonic()
        for view in state.views:
            self._tell(f"camera {view.camera}", _status_text(view), _guess(view))
        self._tell("availability", Availability(state.availability).name.lower())
        self._tell("driver", _state_text(state), _guess(state) or state.reason)

    def on_alert(self, alert: Any) -> None:
        level, cause = Level(alert.level), Cause(alert.cause).name.lower() if alert.cause else ""
        self._alert = f"[{_LEVEL_STYLES[level]}]{f'{level.name.lower()} {cause}'.strip()}[/]"
        self._tell("alert", self._alert, _guess(alert))

    def __rich__(self) -> Table | str:
        state = self._state
        if state is None or self._started is None:
            return "Starting the nodes..."
        table = Table("view", "status", "sees", min_width=64)
        for view in state.views:
            table.add_row(view.camera, _status_text(view), _guess(view))
        table.add_section()
        table.add_row("[bold]fused[/]", _state_text(state), _guess(state))
        table.add_row("[bold]alert[/]", "", self._alert)
        return table
