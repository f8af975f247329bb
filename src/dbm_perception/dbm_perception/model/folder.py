"""Reading and writing model folders."""

import hashlib
import io
import json
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from msgspec import structs

from dbm_perception.atomic import atomic_folder
from dbm_perception.bundled_files import BUNDLED_MODEL
from dbm_perception.errors import DbmError, one_line
from dbm_perception.model.heads import Heads
from dbm_perception.model.manifest import FORMAT_VERSION, ModelManifest, Precision
from dbm_perception.schema import checked, plain

MANIFEST_NAME = "model.json"


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    manifest: ModelManifest

    @classmethod
    def open(cls, path: Path | str | None = None) -> "ModelFolder":
        """Read the manifest of a model folder; with no path, the bundled one's."""
        folder = Path(path).expanduser() if path else BUNDLED_MODEL
        file = folder / MANIFEST_NAME
        if not folder.is_dir():
            raise DbmError(f"model {folder}: there is no such folder")
        if not file.is_file():
            raise DbmError(f"model {folder}: not a model folder, as it has no {MANIFEST_NAME}")
        try:
            content = json.loads(file.read_bytes())
            version = content["format_version"]
            if version == FORMAT_VERSION:
                return cls(folder, checked(ModelManifest, content))
        except (DbmError, OSError, ValueError, KeyError, TypeError) as error:
            raise DbmError(f"{file} is corrupt or unreadable: {one_line(error)}") from error
        raise DbmError(f"model {folder}: format version {version!r} needs a newer DBM (this one reads 1)")

    def read(self, name: str) -> bytes:
        """One file's content, checked against the manifest."""
        try:
            content = (self.path / name).read_bytes()
        except OSError as error:
            raise DbmError(f"model {self.path}: cannot read {name}: {error.strerror}") from error
        if hashlib.sha256(content).hexdigest() != self.manifest.checksums.get(name):
            raise DbmError(f"model {self.path}: {name} is corrupt (its checksum does not match)")
        return content

    def files(self) -> dict[str, bytes]:
        return {name: self.read(name) for name in self.manifest.checksums}

    def heads(self, precision: Precision) -> Heads:
        name = self.manifest.variants[precision].heads
        try:
            with np.load(io.BytesIO(self.read(name)), allow_pickle=False) as arrays:
                heads = Heads.from_arrays(dict(arrays))
        except (ValueError, TypeError, OSError, EOFError, zipfile.BadZipFile) as error:
            raise DbmError(f"model {self.path}: {name} is corrupt: {one_line(error)}") from error
        outputs, actions = heads.action.action_bias.size, len(self.manifest.actions)
        if outputs != actions:
            raise DbmError(f"model {self.path}: {name} has {outputs} outputs for {actions} actions")
        return heads

    def verify(self) -> None:
        """Raise unless every file is whole, so that a bad model stops the start and not a respawning node."""
        self.files()
        for precision, variant in self.manifest.variants.items():
            self.heads(precision)
            if variant.backbone not in self.manifest.checksums:
                raise DbmError(f"model {self.path}: the manifest has no checksum of {variant.backbone}")


def heads_file(heads: Heads) -> bytes:
    stream = io.BytesIO()
    np.savez(stream, **heads.to_arrays())  # type: ignore[arg-type]
    return stream.getvalue()


def write_model_folder(folder: Path, manifest: ModelManifest, files: Mapping[str, bytes]) -> ModelFolder:
    checksums = {name: hashlib.sha256(content).hexdigest() for name, content in sorted(files.items())}
    manifest = structs.replace(manifest, checksums=checksums)
    with atomic_folder(folder) as draft:
        for name, content in files.items():
            (draft / name).write_bytes(content)
        (draft / MANIFEST_NAME).write_text(json.dumps(plain(manifest), indent=2) + "\n", encoding="utf-8")
    return ModelFolder(folder, manifest)
