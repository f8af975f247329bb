"""The Fast DDS profiles: one that a publisher of large frames needs, and one for the nodes."""

import os
from pathlib import Path

from dbm_perception.bundled_files import CONFIG_FOLDER

PROFILE = CONFIG_FOLDER / "fastdds_large_frames.xml"
NODE_PROFILE = CONFIG_FOLDER / "fastdds_nodes.xml"
# Fast DDS 2 reads the first, Fast DDS 3 the second.
_VARIABLES = ("FASTRTPS_DEFAULT_PROFILES_FILE", "FASTDDS_DEFAULT_PROFILES_FILE")
FIX = f"start the camera driver with {_VARIABLES[0]}={PROFILE}"


def profile_environment(profile: Path = PROFILE) -> dict[str, str]:
    """The variables that select our profile; none if the user has chosen one."""
    return {} if any(map(os.environ.get, _VARIABLES)) else dict.fromkeys(_VARIABLES, str(profile))
