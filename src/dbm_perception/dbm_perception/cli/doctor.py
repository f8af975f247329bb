"""`dbm doctor`."""

import argparse
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from PIL import Image
from rich.console import Console
from rich.text import Text

from dbm_perception.arrays import Array
from dbm_perception.cli import options
from dbm_perception.config_file import CabinConfig, load_config
from dbm_perception.errors import DbmError
from dbm_perception.finding import Finding, Severity
from dbm_perception.model.edgetpu import DeviceBusyError
from dbm_perception.model.folder import ModelFolder
from dbm_perception.monitor.health import alerts_finding
from dbm_perception.pipeline import open_pipelines

_STYLES = {Severity.OK: "green", Severity.WARN: "yellow", Severity.ERROR: "bold red"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_config_and_model(parser)
    options.add_namespace(parser)
    parser.add_argument("--seconds", type=options.positive_number, default=3.0, help="to listen for (default: 3)")
    parser.add_argument("--save", type=Path, metavar="DIR", help="save what the model sees of each camera")
    parser.epilog = "The exit status is 1 if anything is an error."


def _backend_findings(config: CabinConfig) -> Iterator[Finding]:
    for settings in config.classifiers.values():
        try:
            backend, _ = open_pipelines(settings)
            if isinstance(backend.fallback, DeviceBusyError):
                raise backend.fallback
        except DeviceBusyError as busy:
            yield Finding("backend", Severity.OK, f"{busy}, as it should be while the classifier runs")
        except DbmError as error:
            yield Finding("backend", Severity.ERROR, str(error))
        else:
            yield backend.finding()
            backend.close()


def _findings(arguments: argparse.Namespace) -> Iterator[Finding]:
    def save(camera: str, picture: Array) -> None:
        if arguments.save:
            arguments.save.mkdir(parents=True, exist_ok=True)
            Image.fromarray(picture).save(arguments.save / f"{camera}.png")

    try:
        config = load_config(arguments.config, arguments.model)
    except DbmError as error:
        yield Finding("parameters and model", Severity.ERROR, str(error))
        return
    folder = ModelFolder.open(config.monitor.model)
    yield Finding("parameters and model", Severity.OK, f"{folder.path}, id {folder.manifest.model_id}")
    yield alerts_finding(config.monitor.kinds_for(folder.manifest))
    yield from _backend_findings(config)
    for module in ("rclpy", "dbm_msgs"):
        if not find_spec(module):
            yield Finding("ROS 2", Severity.ERROR, f"no {module}: build the workspace, and source it in this shell")
            return

    from dbm_perception.ros.checkup import check_live

    yield from check_live(config, arguments.namespace, arguments.seconds, save)


def run(arguments: argparse.Namespace) -> int:
    console, worst = Console(soft_wrap=True, highlight=False), Severity.OK
    for finding in _findings(arguments):
        level = Text(f"{finding.severity.name:6}", _STYLES[finding.severity])
        console.print(level + Text(f"{finding.subject}: {finding.message}", "default"))
        worst = max(worst, finding.severity)
    return int(worst == Severity.ERROR)
