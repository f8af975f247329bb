"""What `dbm` and `dbm-train` share: subcommands, and errors as one line."""

import argparse
import keyword
import logging
import os
import signal
import sys
from collections.abc import Mapping, Sequence
from importlib import import_module

from dbm_perception.errors import DbmError, missing_module, one_line


def dispatch(program: str, package: str, commands: Mapping[str, str], arguments: Sequence[str] | None) -> int:
    """Run the module of `package` that the first argument names; it has `add_arguments` and `run`.

    Only that module is imported, so no command waits for, or needs, another's libraries.
    """
    words = list(sys.argv[1:] if arguments is None else arguments)
    parser = argparse.ArgumentParser(prog=program)
    subparsers = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    parsers = {name: subparsers.add_parser(name, help=text, description=text) for name, text in commands.items()}
    name = parser.parse_args(words[:1]).command
    log = logging.getLogger(package.partition(".")[0])
    log.handlers, log.propagate = [logging.StreamHandler()], False
    log.setLevel(logging.INFO)
    try:
        module = import_module(f"{package}.{name}{'_' * keyword.iskeyword(name)}")
        module.add_arguments(parsers[name])
        return int(module.run(parser.parse_args(words)))
    except ModuleNotFoundError as error:
        problem = missing_module(error)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit fails again
        return 128 + signal.SIGPIPE
    except (DbmError, OSError) as error:
        problem = one_line(error)
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    print(f"{program} {name}: error: {problem}", file=sys.stderr)
    return 1
