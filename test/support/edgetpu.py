"""Builds and steers libedgetpu.c."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from dbm_perception.model.edgetpu import LIBRARY


class StandInTpu:
    def __init__(self, folder):
        if not shutil.which("gcc"):
            pytest.skip("needs gcc")
        self.folder, self.library = folder, folder / LIBRARY
        subprocess.run(
            ["gcc", "-shared", "-fPIC", "-o", self.library, Path(__file__).with_name("libedgetpu.c")], check=True
        )
        search_path = os.pathsep.join(filter(None, (str(folder), os.environ.get("LD_LIBRARY_PATH"))))
        # TMPDIR keeps the locks apart from those of a real device on this computer.
        self.environment = {"LD_LIBRARY_PATH": search_path, "STAND_IN_TPU": str(folder), "TMPDIR": str(folder)}
        self.set()

    def set(self, mode="work", devices="u"):
        for name, content in {"mode": mode, "devices": devices, "log": ""}.items():
            (self.folder / name).write_text(content)

    def events(self, here):
        """Of this process, or of the others."""
        lines = (line.split(" ", 1) for line in (self.folder / "log").read_text().splitlines())
        return [event for pid, event in lines if (int(pid) == os.getpid()) == here]
