"""`dbm demo`."""

import argparse
import subprocess
import tempfile

from rich.console import Console
from rich.live import Live

from dbm_perception.bundled_files import BUNDLED_DRIVE, CONFIG_FOLDER
from dbm_perception.cli import options
from dbm_perception.cli.demo_screen import DemoScreen
from dbm_perception.errors import DbmError
from dbm_perception.launch_plan import Request, plan_nodes, player_command
from dbm_perception.process import end_with_parent, stay_on_this_computer
from dbm_perception.ros.listener import listening
from dbm_perception.supervisor import Supervisor

_OWN_DOMAIN = 42


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_model(parser)
    parser.epilog = f"It stays on this computer, and in ROS domain {_OWN_DOMAIN} unless ROS_DOMAIN_ID is set."


def run(arguments: argparse.Namespace) -> int:
    stay_on_this_computer(_OWN_DOMAIN)
    plans = plan_nodes(Request(str(CONFIG_FOLDER / "demo.yaml"), str(arguments.model or "")))
    console = Console(highlight=False)
    console.print("A simulated driver, four cameras, and the real nodes over ROS 2.\n")
    screen = DemoScreen(console)
    with (
        tempfile.TemporaryFile() as log,
        Supervisor(plans, log=log) as supervisor,
        listening(screen.on_state, screen.on_alert) as listen,
        subprocess.Popen(player_command(BUNDLED_DRIVE, with_clock=False), preexec_fn=end_with_parent) as player,
        Live(screen, console=console, refresh_per_second=8),
    ):
        try:
            while player.poll() is None:
                listen()
                supervisor.respawn_dead()
        finally:
            player.terminate()
        if player.returncode or not screen.saw_driver:
            log.seek(0)
            console.out(log.read().decode(errors="replace"))
            raise DbmError("the drive did not come through; the nodes' log is above")
    return 0
