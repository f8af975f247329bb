"""The driver monitor and its classifiers, checked first and respawned if they die."""

from pathlib import Path

from launch import Action, LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, ExecuteProcess, OpaqueFunction
from launch.conditions import IfCondition
from launch_ros.actions import Node

from dbm_perception.config_file import load_config
from dbm_perception.errors import DbmError
from dbm_perception.launch_plan import RESPAWN_DELAY, plan_nodes, player_command
from dbm_perception.ros.arguments import check_ros_arguments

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
    config = load_config(given["config"], given["model"])
    check_ros_arguments(["-r", f"__ns:=/{given['namespace'].strip('/')}"])
    use_sim_time = IfCondition(given["use_sim_time"]).evaluate(context) or config.use_sim_time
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
        for plan in plan_nodes(config, given["nodes"].replace(",", " ").split(), use_sim_time)
    ]
    if given["bag"]:
        bag = Path(given["bag"]).expanduser()
        if not bag.exists():
            raise DbmError(f"bag {bag}: there is no such file or folder")
        actions.append(ExecuteProcess(cmd=player_command(bag, use_sim_time), name="dbm_play", output="screen"))
    return actions


def generate_launch_description() -> LaunchDescription:
    declared = [
        DeclareLaunchArgument(name, default_value=value, description=text) for name, (value, text) in ARGUMENTS.items()
    ]
    return LaunchDescription([*declared, OpaqueFunction(function=processes)])
