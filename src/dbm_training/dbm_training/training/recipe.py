"""Everything that decides how a model is trained. The defaults are the default recipe."""

from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from dbm_perception.arrays import Size
from dbm_perception.errors import DbmError, first_problem
from dbm_perception.yaml_file import read_yaml


class Recipe(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    backbone: str = "mobilenetv4_conv_small.e2400_r224_in1k"
    """A timm model name."""
    start_from: str = "imagenet"
    """`bundled`, `imagenet`, `random`, or the path of a model folder with the same backbone."""
    width: int = Field(176, ge=32, le=1024)
    """Of the network's input, in pixels."""
    height: int = Field(128, ge=32, le=1024)
    """Of the network's input, in pixels."""
    frozen_stride: int = Field(4, ge=0)
    """The layers down to this stride keep their starting weights. 0: every layer learns."""

    seed: int = Field(0, ge=0)
    """Decides the starting heads, the order of the pictures and their augmentation."""
    epochs: int = Field(30, ge=1)
    """Passes over the training rows."""
    batch_size: int = Field(48, ge=2)
    """Labelled pictures in a step."""
    optimiser: Literal["muon", "adamw"] = "muon"
    """`muon` moves the convolutions by Muon, and the rest by AdamW."""
    learning_rate: float = Field(1e-3, gt=0)
    """The peak rate, between a short warm-up and a cosine decay."""
    weight_decay: float = Field(0.05, ge=0)
    """On weight matrices only."""
    label_smoothing: float = Field(0.1, ge=0, lt=1)
    """Of the action loss."""
    remounting: float = Field(1.0, ge=0, le=3)
    """How far augmentation turns, moves and zooms the camera."""
    splice_share: float = Field(0.4, ge=0, le=1)
    """The share of pictures joined with another of the same action and view."""
    strays_per_batch: int = Field(3, ge=0)
    """Pictures without a proper driver added to each step, for the familiarity gate."""

    view_weight: float = Field(0.1, ge=0)
    """Of the view head's cross-entropy."""
    action_triplet_weight: float = Field(1.0, ge=0)
    """Of the triplet loss that gathers the disentangled features by action."""
    view_triplet_weight: float = Field(0.1, ge=0)
    """Of the triplet loss that gathers the backbone's features by view."""
    triplet_margin: float = Field(0.2, ge=0)
    """Between features of unit length."""

    unfamiliar_share: float = Field(0.01, ge=0, lt=0.5)
    """The share of validation pictures that each of the familiarity gate's two limits refuses."""

    @property
    def size(self) -> Size:
        return self.width, self.height


def load_recipe(path: Path | None, **overrides: Any) -> Recipe:
    """The defaults, then the YAML file's settings, then the overrides that are not None."""
    settings = read_yaml(path) if path else {}
    try:
        return Recipe(**settings | {name: value for name, value in overrides.items() if value is not None})
    except ValidationError as error:
        raise DbmError(f"recipe{f' {path}' if path else ''}: {first_problem(error)}") from error
