"""Which of a model's backbones a CPU runs."""

from functools import cache
from pathlib import Path
from typing import Literal, TypeAlias

from dbm_perception.errors import DbmError
from dbm_perception.model.folder import ModelFolder
from dbm_perception.model.manifest import ModelManifest, Precision

PrecisionChoice: TypeAlias = Literal["auto", "float", "int8"]
# Without 8-bit dot products, int8 is no faster than float. The flags are x86's and Arm's.
_DOT_PRODUCT_FLAGS = {"avx512_vnni", "avx_vnni", "asimddp"}
_MAX_INT8_LOSS = 0.01
_VALIDATION_SCORES = ("val", "after")


@cache
def cpu_flags() -> frozenset[str]:
    return frozenset(Path("/proc/cpuinfo").read_text().split())


def _int8_is_as_good(manifest: ModelManifest) -> bool:
    as_float, as_int8 = manifest.variants["float"].scores, manifest.variants["int8"].scores
    splits = (split for split in _VALIDATION_SCORES if split in as_float and split in as_int8)
    return all(as_float[split]["accuracy"] - as_int8[split]["accuracy"] <= _MAX_INT8_LOSS for split in splits)


def cpu_precision(folder: ModelFolder, choice: PrecisionChoice, runtime: str) -> Precision:
    """Decided by the CPU's instructions and not by a timing, so that one computer always gives the same answers."""
    variants = folder.manifest.variants
    if choice != "auto":
        if choice not in variants:
            raise DbmError(f"precision {choice}: model {folder.path} has no such backbone")
        return choice
    # tflite_runtime's int8 kernels are many times slower than its float ones.
    int8_is_faster = runtime == "ai_edge_litert" and not _DOT_PRODUCT_FLAGS.isdisjoint(cpu_flags())
    if len(variants) > 1 and int8_is_faster and _int8_is_as_good(folder.manifest):
        return "int8"
    return folder.manifest.finest_precision
