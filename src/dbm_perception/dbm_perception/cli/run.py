"""`dbm run`."""

import argparse
import contextlib
import signal

from dbm_perception.cli import options
from dbm_perception.launch_plan import Request, plan_nodes
from dbm_perception.supervisor import Supervisor


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_config_and_model(parser)
    options.add_namespace(parser)
    parser.add_argument("--use-sim-time", action="store_true", help="follow /clock")
    parser.add_argument("--nodes", nargs="+", default=[], metavar="NAME", help="those to run here (default: all)")
    parser.add_argument("--remap", action="append", default=[], metavar="FROM:=TO", help="a ROS remapping rule")


def run(arguments: argparse.Namespace) -> int:
    rules = [f"__ns:={arguments.namespace}", *arguments.remap]
    ros_arguments = [word for rule in rules for word in ("-r", rule)]
    config, model = (str(path or "") for path in (arguments.config, arguments.model))
    plans = plan_nodes(Request(config, model, arguments.nodes, arguments.use_sim_time, ros_arguments))
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt), Supervisor(plans, ros_arguments) as supervisor:
        supervisor.run_forever()
    return 0
