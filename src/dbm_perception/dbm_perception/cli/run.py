"""`dbm run`."""

import argparse
import contextlib
import signal

from dbm_perception.cli import options
from dbm_perception.config_file import load_config
from dbm_perception.launch_plan import plan_nodes
from dbm_perception.ros.arguments import check_ros_arguments
from dbm_perception.supervisor import Supervisor


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_config_and_model(parser)
    options.add_namespace(parser)
    parser.add_argument("--use-sim-time", action="store_true", help="follow /clock")
    parser.add_argument("--nodes", nargs="+", default=[], metavar="NAME", help="those to run here (default: all)")
    parser.add_argument("--remap", action="append", default=[], metavar="FROM:=TO", help="a ROS remapping rule")


def run(arguments: argparse.Namespace) -> int:
    plans = plan_nodes(load_config(arguments.config, arguments.model), arguments.nodes, arguments.use_sim_time)
    rules = [f"__ns:={arguments.namespace}", *arguments.remap]
    ros_arguments = [word for rule in rules for word in ("-r", rule)]
    check_ros_arguments(ros_arguments)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt), Supervisor(plans, ros_arguments) as supervisor:
        supervisor.run_forever()
    return 0
