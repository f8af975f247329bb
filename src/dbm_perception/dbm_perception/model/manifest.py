"""model.json: what a model folder holds. The format is in docs/model-folder.md."""

import hashlib
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from dbm_perception.model.actions import Kind

FORMAT_VERSION = 1
Precision: TypeAlias = Literal["float", "int8"]
WheelSide: TypeAlias = Literal["left", "right"]
_Positive: TypeAlias = Annotated[float, Field(gt=0)]
_FileName: TypeAlias = Annotated[str, StringConstraints(pattern=r"^\w[\w.-]*$")]


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Preprocessing(_Part):
    """The network takes `(rgb / 255 - mean) / std`, for a picture stretched to this size."""

    width: int = Field(gt=0)
    height: int = Field(gt=0)
    mean: tuple[float, float, float]
    std: tuple[_Positive, _Positive, _Positive]

    @property
    def size(self) -> tuple[int, int]:
        return self.width, self.height


class Variant(_Part):
    """One backbone file, with the heads and calibration fitted on its outputs."""

    backbone: _FileName
    heads: _FileName
    edgetpu_backbone: _FileName | None = None
    pooling_temperatures: list[_Positive] = []
    """For 1, 2, ... fused views, as far as synchronised validation data went."""
    scores: dict[str, dict[str, Any]] = {}
    """Measured, for each split."""


class ModelManifest(_Part):
    format_version: int = FORMAT_VERSION
    actions: dict[str, Kind] = Field(min_length=2)
    """In the order of the model's outputs."""
    views: list[str]
    wheel_side: WheelSide = "left"
    """Of the vehicles in the training pictures."""
    preprocessing: Preprocessing
    variants: dict[Precision, Variant] = Field(min_length=1)
    training: dict[str, Any] = {}
    """The data, its terms, and the recipe."""
    checksums: dict[_FileName, str] = {}
    """SHA-256 of every other file."""

    @property
    def model_id(self) -> str:
        """Changes with the weights, the heads and the calibration."""
        return _short_hash([*sorted(self.checksums.values()), *self.actions])

    @property
    def actions_id(self) -> str:
        """Equal for models whose views can be fused."""
        return _short_hash(list(self.actions))

    @property
    def finest_precision(self) -> Precision:
        return "float" if "float" in self.variants else "int8"


def _short_hash(parts: list[str]) -> str:
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:12]
