"""`dbm record`."""

import argparse
import logging
import shlex
import time
from pathlib import Path

from dbm_perception.atomic import require_unused
from dbm_perception.cli.options import positive_number
from dbm_perception.errors import DbmError
from dbm_perception.recording.prompts import Prompt, plan_prompts
from dbm_perception.recording.screen import PromptScreen
from dbm_perception.recording.take import Take, open_take
from dbm_perception.replay import options
from dbm_perception.replay.cabin import Cabin
from dbm_perception.replay.labels import known_action
from dbm_perception.ros.recorder import Recorder, open_recorder

_log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, required=True, metavar="BAG", help="a new or empty folder")
    parser.add_argument("--driver", default="", metavar="NAME", help="tells drivers apart; a pseudonym will do")
    options.add_cabin(parser)
    parser.add_argument("--actions", nargs="+", metavar="ACTION", help="besides normal driving (default: the model's)")
    for name, kind, default, text in (
        ("--seconds", positive_number, 8, "for which each action is held"),
        ("--prepare", options.non_negative_number, 5, "seconds to read a prompt and take up its action"),
        ("--rounds", options.count, 1, "times to go through the actions"),
        ("--rate", positive_number, 5, "frames a second to keep of each camera"),
        ("--wait", positive_number, 10, "seconds to wait for the cameras"),
    ):
        parser.add_argument(name, type=kind, default=default, metavar="N", help=f"{text} (default: {default})")
    parser.epilog = "Ctrl-C ends the recording and keeps what was recorded."


def _follow(prompts: list[Prompt], recorder: Recorder, take: Take) -> None:
    screen = PromptScreen(prompts)
    recorder.take = take
    while not recorder.interrupted and (prompt := take.prompt(time.monotonic())):
        screen.show(prompt, take.elapsed(time.monotonic()))
        recorder.listen()
    screen.end()


def _import_command(arguments: argparse.Namespace) -> str:
    words = ["dbm-train", "import", "bags", arguments.out, "--out", f"{arguments.out}_frames"]
    words += [
        word for name in ("config", "model") if (path := getattr(arguments, name)) for word in (f"--{name}", path)
    ]
    words += ["--namespace", arguments.namespace] if arguments.namespace != "/" else []
    words += [word for action in arguments.own_actions for word in ("--own-action", action)]
    return shlex.join(map(str, words))


def run(arguments: argparse.Namespace) -> int:
    require_unused(arguments.out)
    cabin = Cabin.load(arguments.config, arguments.model, arguments.namespace)
    known = [*cabin.kinds, *arguments.own_actions]
    actions = [known_action(action, known) for action in arguments.actions or cabin.manifest.actions]
    prompts = plan_prompts([*actions, *arguments.own_actions], arguments.seconds, arguments.prepare, arguments.rounds)

    with open_recorder(cabin) as recorder:
        print(f"Waiting for the cameras: {', '.join(cabin.cameras)}", flush=True)
        recorder.wait_for_cameras(arguments.wait)
        if recorder.interrupted:
            raise KeyboardInterrupt
        if not recorder.knows_speed:
            _log.warning("The speed is unknown, so it is up to you: the vehicle must be parked.")
        print(f"{len(prompts)} prompts, {prompts[-1].end:.0f} s in all. Ctrl-C keeps what was recorded.")
        try:
            with open_take(arguments.out, prompts, arguments.driver, arguments.rate) as take:
                _follow(prompts, recorder, take)
        except DbmError as error:
            raise DbmError(f"{error}; what was recorded until then is in {arguments.out}") from error
    print(f"Saved {len(take.labels)} of {len(prompts)} prompts, {take.frames.total()} frames, in {arguments.out}")
    print(f"Next: {_import_command(arguments)}")
    return 0
