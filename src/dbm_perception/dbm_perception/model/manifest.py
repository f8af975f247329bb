"""model.json: what a model folder holds. The format is in docs/model-folder.md."""

import hashlib
from typing import Annotated, Any, Literal, TypeAlias

from msgspec import Meta, Struct, field

from dbm_perception.model.actions import Kind
from dbm_perception.schema import Count, Positive

FORMAT_VERSION = 1
Precision: TypeAlias = Literal["float", "int8"]
WheelSide: TypeAlias = Literal["left", "right"]
_FileName: TypeAlias = Annotated[str, Meta(pattern=r"^\w[\w.-]*$")]


class Preprocessing(Struct, frozen=True):
    """The network takes `(rgb / 255 - mean) / std`, for a picture stretched to this size."""

    width: Count
    height: Count
    mean: tuple[float, float, float]
    std: tuple[Positive, Positive, Positive]

    @property
    def size(self) -> tuple[int, int]:
        return self.width, self.height


class Variant(Struct, frozen=True):
    """One backbone file, with the heads and calibration fitted on its outputs."""

    backbone: _FileName
    heads: _FileName
    edgetpu_backbone: _FileName | None = None
    pooling_temperatures: list[Positive] = field(default_factory=list)
    """For 1, 2, ... fused views, as far as synchronised validation data went."""
    scores: dict[str, dict[str, Any]] = field(default_factory=dict)
    """Measured, for each split."""


class ModelManifest(Struct, frozen=True, kw_only=True):
    format_version: int = FORMAT_VERSION
    actions: dict[str, Kind]
    """In the order of the model's outputs."""
    views: list[str]
    wheel_side: WheelSide = "left"
    """Of the vehicles in the training pictures."""
    preprocessing: Preprocessing
    variants: dict[Precision, Variant]
    training: dict[str, Any] = field(default_factory=dict)
    """The data, its terms, and the recipe."""
    checksums: dict[_FileName, str] = field(default_factory=dict)
    """SHA-256 of every other file."""

    def __post_init__(self) -> None:
        if len(self.actions) < 2 or not self.variants:
            raise ValueError("a model needs two actions or more, and a variant")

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
