"""Trying a classifier's models before its node starts, as a node that cannot run them is respawned for ever.

The trial is a process of its own, so that the long-lived parent holds neither LiteRT's memory nor the Edge TPU.
"""

import subprocess
import sys

from dbm_perception.errors import DbmError
from dbm_perception.process import avoid_thread_pools
from dbm_perception.settings import Settings


def require_runnable(settings: Settings) -> None:
    if settings.backend == "auto":  # it can always fall back on the CPU
        settings = settings.model_copy(update={"backend": "cpu"})
    avoid_thread_pools()
    command = [sys.executable, "-m", __name__]
    trial = subprocess.run(command, input=settings.model_dump_json(), capture_output=True, text=True, check=False)
    if trial.returncode:
        last_line = trial.stderr.strip().rpartition("\n")[2]
        raise DbmError(last_line if trial.returncode > 0 else f"the model crashed LiteRT (signal {-trial.returncode})")


if __name__ == "__main__":
    from dbm_perception.pipeline import open_pipelines

    try:
        open_pipelines(Settings.model_validate_json(sys.stdin.read()))[0].close()
    except DbmError as error:
        sys.exit(str(error))
