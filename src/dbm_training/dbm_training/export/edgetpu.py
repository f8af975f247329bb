"""Google's Edge TPU compiler."""

import logging
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from msgspec import structs

from dbm_perception.atomic import require_unused
from dbm_perception.errors import DbmError
from dbm_perception.model.folder import ModelFolder, write_model_folder

COMPILER = "edgetpu_compiler"
COMPILED_NAME = "backbone_edgetpu.tflite"
_log = logging.getLogger(__name__)


def compiler_installed() -> bool:
    return shutil.which(COMPILER) is not None


def compiled_model(int8_model: bytes) -> bytes:
    """Raises unless the whole graph is mapped: all after the first unmapped operator would run on the CPU."""
    if not compiler_installed():
        raise DbmError(f"{COMPILER} is not on the PATH")
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch) / "backbone.tflite"
        source.write_bytes(int8_model)
        command = [COMPILER, "--show_operations", "--out_dir", scratch, str(source)]
        run = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
        result = Path(scratch) / COMPILED_NAME
        if run.returncode or not result.exists():
            raise DbmError(f"{COMPILER} failed: {' '.join((run.stdout + run.stderr).split())[-300:]}")
        operators = re.findall(r"^([A-Z][A-Z0-9_]+) +\d+ +(.+?) *$", run.stdout, re.MULTILINE)
        unmapped = [f"{name} ({status})" for name, status in operators if status != "Mapped to Edge TPU"]
        if unmapped or not operators:
            raise DbmError(f"{COMPILER} did not map the whole graph: {', '.join(unmapped) or 'it listed no operator'}")
        streamed = re.search(r"^Off-chip memory used .*: ([\d.]+MiB)", run.stdout, re.MULTILINE)
        if streamed:
            _log.warning("%s of parameters are not cached on the Edge TPU, which slows every frame", streamed[1])
        return result.read_bytes()


def compile_folder(source: ModelFolder, out: Path) -> ModelFolder:
    """A copy of a model folder with the compiled backbone added."""
    require_unused(out)
    if "int8" not in source.manifest.variants:
        raise DbmError(f"model {source.path} has no int8 backbone, and the Edge TPU runs no other")
    files, variants = source.files(), dict(source.manifest.variants)
    files[COMPILED_NAME] = compiled_model(files[variants["int8"].backbone])
    variants["int8"] = structs.replace(variants["int8"], edgetpu_backbone=COMPILED_NAME)
    return write_model_folder(out, structs.replace(source.manifest, variants=variants), files)
