"""The driver monitor and its classifiers, checked first and respawned if they die."""

from pathlib import Path

from launch import Action, LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, ExecuteProcess, OpaqueFunction
from launch.conditions import IfCondition
from launch_ros.actions import Node

from dbm_perception.errors import DbmError
from dbm_perception.launch_plan import RESPAWN_DELAY, Request, plan_nodes, player_command

# The one on the PATH, as for the nodes: `ros2` itself runs on the system's, outside any virtual environment.
PYTHON = "python3"
ARGUMENTS = {
    "config": ("", "Parameter file. Default: the package's cabin.yaml."),
    "model": ("", "Model folder. Default: the parameter file's, or else the bundled model."),
    "bag": ("", "A bag to play once the nodes listen."),
    "namespace": ("", "Of the nodes and their topics."),
    "use_sim_time": ("false", "Follow /clock. With bag:=, the bag's time is published there."),
    "nodes": ("", "The nodes to run on this computer, separated by commas. Default: all."),
}


def processes(context: LaunchContext) -> list[Action]:
    given = {name: context.launch_configurations[name] for name in ARGUMENTS}
    only, use_sim_time = given["nodes"].replace(",", " ").split(), IfCondition(given["use_sim_time"]).evaluate(context)
    namespace_rule = ["-r", f"__ns:=/{given['namespace'].strip('/')}"]
    plans = plan_nodes(Request(given["config"], given["model"], only, use_sim_time, namespace_rule), PYTHON)
    actions: list[Action] = [
        Node(
            package="dbm_perception",
            executable=plan.executable,
            name=plan.name,
            namespace=given["namespace"] or None,
            ros_arguments=plan.parameter_arguments(),
            additional_env=plan.environment,
            respawn=True,
            respawn_delay=RESPAWN_DELAY,
            output="screen",
        )
        for plan in plans
    ]
    if given["bag"]:
        bag = Path(given["bag"]).expanduser()
        if not bag.exists():
            raise DbmError(f"bag {bag}: there is no such file or folder")
        command = player_command(bag, plans[0].parameters["use_sim_time"], PYTHON)
        actions.append(ExecuteProcess(cmd=command, name="dbm_play", output="screen"))
    return actions


def generate_launch_description() -> LaunchDescription:
    declared = [
        DeclareLaunchArgument(name, default_value=value, description=text) for name, (value, text) in ARGUMENTS.items()
    ]
    return LaunchDescription([*declared, OpaqueFunction(function=processes)])
