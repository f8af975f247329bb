"""The checks before any node starts. As a program, it reads a request and prints the plans, both as JSON."""

import json
import os
import sys

from msgspec import structs

from dbm_perception.dds_profile import NODE_PROFILE, PROFILE, profile_environment
from dbm_perception.errors import DbmError, missing_module
from dbm_perception.launch_plan import NodePlan, Request
from dbm_perception.process import avoid_thread_pools


def checked_plans(request: Request) -> list[NodePlan]:
    from dbm_perception.config_file import CLASSIFIER, MONITOR, load_config
    from dbm_perception.pipeline import open_pipelines

    config = load_config(request.config, request.model)
    nodes, plans = {MONITOR: config.monitor, **config.classifiers}, []
    for name in dict.fromkeys(request.only or nodes):
        if name not in nodes:
            raise DbmError(f"there is no node '{name}' in this configuration (it has {', '.join(nodes)})")
        settings, executable = nodes[name], MONITOR if name == MONITOR else CLASSIFIER
        if executable == CLASSIFIER:
            backend = "cpu" if settings.backend == "auto" else settings.backend  # `auto` can always fall back
            open_pipelines(structs.replace(settings, backend=backend))[0].close()
        profile = PROFILE if executable == CLASSIFIER and settings.debug_image else NODE_PROFILE
        parameters = settings.to_flat(only_changed=True) | {"use_sim_time": request.use_sim_time or config.use_sim_time}
        plans.append(NodePlan(executable, name, parameters, profile_environment(profile)))
    return plans


def main() -> None:
    avoid_thread_pools()
    request = Request(*json.load(sys.stdin))
    try:
        plans = checked_plans(request)

        from dbm_perception.ros.arguments import check_ros_arguments

        check_ros_arguments(list(request.ros_arguments))
    except DbmError as error:
        sys.exit(str(error))
    except ModuleNotFoundError as error:
        sys.exit(missing_module(error))
    print(json.dumps(plans), flush=True)
    os._exit(0)  # the nodes are waiting, and unloading the libraries takes a while


if __name__ == "__main__":
    main()
