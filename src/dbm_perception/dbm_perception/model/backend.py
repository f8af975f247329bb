"""The choice between the Edge TPU and the CPU."""

import os
from collections.abc import Sequence
from pathlib import Path

from dbm_perception.errors import DbmError
from dbm_perception.finding import Finding, Severity
from dbm_perception.model.backbone import Backbone, installed_runtimes
from dbm_perception.model.classifier import Classifier
from dbm_perception.model.edgetpu import EdgeTpu
from dbm_perception.model.folder import ModelFolder
from dbm_perception.model.manifest import Precision, WheelSide
from dbm_perception.model.precision import PrecisionChoice, cpu_precision


def _compiled_name(folder: ModelFolder) -> str:
    variant = folder.manifest.variants.get("int8")
    if variant is None or variant.edgetpu_backbone is None:
        raise DbmError(f"model {folder.path} is not compiled for the Edge TPU: run `dbm-train compile`")
    return variant.edgetpu_backbone


class Backend:
    """Runs all the models of one process on one device. Models with the same backbone share it."""

    def __init__(
        self,
        folders: Sequence[ModelFolder],
        choice: str = "auto",
        device: str = "",
        precision: PrecisionChoice = "auto",
    ) -> None:
        self._backbones: dict[str, Backbone] = {}
        self._contents: dict[str, bytes] = {}
        self._tpu: EdgeTpu | None = None
        self._cpu_runtime = installed_runtimes()[0]
        self.fallback: DbmError | None = None
        """Why `auto` did not take the Edge TPU."""
        if choice != "cpu":
            try:
                names = [_compiled_name(folder) for folder in folders]
                self._tpu = EdgeTpu(device, folders[0].read(names[0]))
            except DbmError as error:
                if choice == "edgetpu":
                    raise type(error)(f"backend edgetpu: {error}") from error
                self.fallback = error
        self._precisions: dict[Path, Precision] = {
            folder.path: "int8" if self._tpu else cpu_precision(folder, precision, self._cpu_runtime)
            for folder in folders
        }

    def finding(self) -> Finding:
        if self._tpu:
            values = {"backend": "edgetpu", "device": self._tpu.device, "runtime": self._tpu.runtime}
            return Finding("backend", Severity.OK, f"the Edge TPU {self._tpu.device}", values)
        reason = f", not an Edge TPU: {self.fallback}" if self.fallback else ""
        precision = ", ".join(sorted(set(self._precisions.values())))
        values = {"backend": "cpu", "runtime": self._cpu_runtime, "precision": precision}
        return Finding("backend", Severity.OK, f"the CPU{reason}", values)

    def backbone_name(self, folder: ModelFolder) -> str:
        return _compiled_name(folder) if self._tpu else folder.manifest.variants[self._precisions[folder.path]].backbone

    def usable_threads(self, wanted: int) -> int:
        return 1 if self._tpu else min(wanted, len(os.sched_getaffinity(0)))

    def classifier(self, folder: ModelFolder, wheel_side: WheelSide = "left", thread: int = 0) -> Classifier:
        """An interpreter serves one thread, so each gets its own."""
        manifest = folder.manifest
        name = self.backbone_name(folder)
        key = f"{manifest.checksums.get(name)} {manifest.preprocessing} {thread}"
        if key not in self._backbones:
            load = self._tpu.backbone if self._tpu else Backbone
            content = self._contents.setdefault(manifest.checksums.get(name, ""), folder.read(name))
            try:
                self._backbones[key] = load(content, manifest.preprocessing)
            except DbmError as error:
                raise DbmError(f"model {folder.path}: {error}") from error
        return Classifier(folder, self._precisions[folder.path], self._backbones[key], wheel_side)

    def close(self) -> None:
        while self._backbones:
            self._backbones.popitem()[1].close()
        if self._tpu:
            self._tpu.close()
            self._tpu = None
