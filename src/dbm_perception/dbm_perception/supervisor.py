"""Runs nodes as child processes and respawns them, where launch_ros is not installed."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from types import TracebackType
from typing import IO

from dbm_perception.launch_plan import RESPAWN_DELAY, NodePlan
from dbm_perception.process import end_with_parent

_GRACE = 5.0


class Supervisor:
    def __init__(
        self, plans: Sequence[NodePlan], ros_arguments: Sequence[str] = (), log: IO[bytes] | None = None
    ) -> None:
        self._plans, self._ros_arguments, self._log = plans, ros_arguments, log
        self.processes = {plan.name: self._spawn(plan) for plan in plans}

    def _spawn(self, plan: NodePlan) -> "subprocess.Popen[bytes]":
        # A session of their own, so that Ctrl-C reaches the nodes once, through us.
        return subprocess.Popen(
            plan.command(self._ros_arguments),
            env=os.environ | plan.environment,
            stdout=self._log,
            stderr=self._log,
            start_new_session=True,
            preexec_fn=end_with_parent,
        )

    def respawn_dead(self) -> None:
        for plan in self._plans:
            status = self.processes[plan.name].poll()
            if status is not None:
                print(f"{plan.name} ended with status {status}; starting it again", file=sys.stderr)
                self.processes[plan.name] = self._spawn(plan)

    def run_forever(self) -> None:
        while True:
            time.sleep(RESPAWN_DELAY)
            self.respawn_dead()

    def __enter__(self) -> "Supervisor":
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        for process in self.processes.values():
            process.send_signal(signal.SIGINT)
        for process in self.processes.values():
            try:
                process.wait(_GRACE)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()
