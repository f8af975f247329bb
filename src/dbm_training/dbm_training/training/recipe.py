"""Everything that decides how a model is trained. The defaults are the default recipe."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, PositiveFloat, PositiveInt, ValidationError

from dbm_perception.arrays import Size
from dbm_perception.errors import DbmError, first_problem
from dbm_perception.model.folder import ModelFolder
from dbm_perception.section import Section
from dbm_perception.yaml_file import read_yaml

RECIPES = Path(__file__).resolve().parent.parent / "recipes"
# An unfinished run goes on, or is packaged, whatever these are changed to.
AFTER_TRAINING = {"unfamiliar_share", "int8"}


class Recipe(Section):
    backbone: str = "mobilenetv4_conv_small.e2400_r224_in1k"
    """A timm model name, or `squeezenet1_1`."""
    start_from: str = "bundled"
    """`bundled`, `imagenet`, `random`, a model folder, or a file of the backbone's weights."""
    keep_head: bool = False
    """Keep the layers between the backbone's pooling and its ImageNet classifier."""
    width: int = Field(default=176, ge=32, le=1024)
    """Of the network's input, in pixels."""
    height: int = Field(default=128, ge=32, le=1024)
    """Of the network's input, in pixels."""
    frozen_stride: int = Field(default=8, ge=0)
    """The layers down to this stride keep their starting weights. 0: every layer learns."""
    queries: Literal["near_one", "normal", "none"] = "near_one"
    """How the view queries start. `normal` is the paper's N(0, 1); `none` turns disentanglement off."""

    seed: int = Field(default=0, ge=0)
    """Decides the starting heads, the order of the pictures and their augmentation."""
    epochs: int = Field(default=10, ge=1)
    """Passes over the training rows."""
    batch_size: int = Field(default=48, ge=2)
    """Training rows in a step, over all processes."""
    optimiser: Literal["muon", "adamw", "sgd"] = "muon"
    """`muon` moves the convolutions by Muon, and the rest by AdamW. `sgd` has momentum 0.9."""
    learning_rate: float = Field(default=1.5e-3, gt=0)
    """The highest rate."""
    rate_drops: tuple[PositiveInt, ...] = ()
    """The epochs after which the rate is divided by 10. Empty: a short warm-up, then a cosine decay."""
    weight_decay: float = Field(default=0.05, ge=0)
    """With `sgd` on all weights, otherwise on weight matrices only."""
    max_gradient_norm: float = Field(default=5.0, ge=0)
    """Larger gradients are scaled down to this. 0: none is."""
    keep: Literal["average", "last", "best"] = "average"
    """`average` keeps the mean of the steps' weights, and needs no cosine decay. `best` goes by validation top-1."""

    augmentation: Literal["dbm", "paper"] = "dbm"
    """`dbm` changes the mount, light, colour and sensor. `paper` is the paper's list."""
    remounting: float = Field(default=0.6, ge=0, le=3)
    """How far `dbm` augmentation turns, moves and zooms the camera."""
    splice_share: float = Field(default=0.4, ge=0, le=1)
    """The share of pictures joined with another of the same action and view."""
    emphasis: dict[str, PositiveFloat] = Field(default_factory=dict)
    """By action or view: how many times as often its rows are drawn."""
    strays_per_batch: int = Field(default=3, ge=0)
    """Pictures without a proper driver added to each step, for the familiarity gate."""

    label_smoothing: float = Field(default=0.1, ge=0, lt=1)
    """Of the action loss."""
    view_weight: float = Field(default=0.1, ge=0)
    """Of the view head's cross-entropy."""
    action_triplet_weight: float = Field(default=1.0, ge=0)
    """Of the triplet loss that gathers the disentangled features by action."""
    view_triplet_weight: float = Field(default=0.1, ge=0)
    """Of the triplet loss that gathers the backbone's features by view."""
    triplets: Literal["in_batch", "paper"] = "in_batch"
    """`in_batch` averages over a batch's own triplets, at unit length. `paper` draws one for each row, and sums."""
    triplet_margin: float = Field(default=0.2, ge=0)
    """In Euclidean distance."""

    int8: bool = True
    """Also export the full-integer backbone that an Edge TPU needs."""
    unfamiliar_share: float = Field(default=0.01, ge=0, lt=0.5)
    """The share of validation pictures that each of the familiarity gate's two limits refuses."""

    @property
    def size(self) -> Size:
        return self.width, self.height

    @property
    def draws_triplets(self) -> bool:
        return self.triplets == "paper" and bool(self.action_triplet_weight or self.view_triplet_weight)


def _settings(source: str, folder: Path, visited: tuple[Path, ...] = ()) -> dict[str, Any]:
    """Those of a YAML file or a shipped recipe, on top of what it `extends`."""
    shipped = {file.stem: file for file in sorted(RECIPES.glob("*.yaml"))}
    file = shipped.get(source, folder / source).resolve()
    if not file.is_file():
        raise DbmError(f"recipe {source}: it is neither a file nor one of {', '.join(shipped)}")
    if file in visited:
        raise DbmError(f"recipe {file} extends itself")
    settings = read_yaml(file)
    base = settings.pop("extends", None)
    return (_settings(str(base), file.parent, (*visited, file)) if base else {}) | settings


def load_recipe(source: str | None, overrides: Mapping[str, Any] | None = None) -> Recipe:
    """The defaults, then the settings of a file or a shipped recipe, then the overrides."""
    settings = _settings(source, Path()) if source else {}
    try:
        return Recipe.model_validate({**settings, **(overrides or {})})
    except ValidationError as error:
        raise DbmError(f"recipe{f' {source}' if source else ''}: {first_problem(error)}") from error


def folder_recipe(folder: ModelFolder) -> Recipe:
    if "recipe" not in folder.manifest.training:
        raise DbmError(f"model {folder.path} was not made by dbm-train: it holds no recipe and no weights to train on")
    return Recipe.model_validate(folder.manifest.training["recipe"])
