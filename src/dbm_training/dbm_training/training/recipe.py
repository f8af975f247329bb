"""Everything that decides how a model is trained. The defaults are the default recipe."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, field

from dbm_perception.arrays import Size
from dbm_perception.errors import DbmError
from dbm_perception.model.folder import ModelFolder
from dbm_perception.schema import Count, NotNegative, Positive, checked
from dbm_perception.section import Section
from dbm_perception.yaml_file import read_yaml

RECIPES = Path(__file__).resolve().parent.parent / "recipes"
# An unfinished run goes on, or is packaged, whatever these are changed to.
AFTER_TRAINING = {"unfamiliar_share", "int8"}


class Recipe(Section, frozen=True):
    backbone: str = "mobilenetv4_conv_small.e2400_r224_in1k"
    """A timm model name, or `squeezenet1_1`."""
    start_from: str = "bundled"
    """`bundled`, `imagenet`, `random`, a model folder, or a file of the backbone's weights."""
    keep_head: bool = False
    """Keep the layers between the backbone's pooling and its ImageNet classifier."""
    width: Annotated[int, Meta(ge=32, le=1024)] = 176
    """Of the network's input, in pixels."""
    height: Annotated[int, Meta(ge=32, le=1024)] = 128
    """Of the network's input, in pixels."""
    frozen_stride: Annotated[int, Meta(ge=0)] = 8
    """The layers down to this stride keep their starting weights. 0: every layer learns."""
    queries: Literal["near_one", "normal", "none"] = "near_one"
    """How the view queries start. `normal` is the paper's N(0, 1); `none` turns disentanglement off."""

    seed: Annotated[int, Meta(ge=0)] = 0
    """Decides the starting heads, the order of the pictures and their augmentation."""
    epochs: Count = 10
    """Passes over the training rows."""
    batch_size: Annotated[int, Meta(ge=2)] = 48
    """Training rows in a step, over all processes."""
    optimiser: Literal["muon", "adamw", "sgd"] = "muon"
    """`muon` moves the convolutions by Muon, and the rest by AdamW. `sgd` has momentum 0.9."""
    learning_rate: Positive = 1.5e-3
    """The highest rate."""
    rate_drops: tuple[Count, ...] = ()
    """The epochs after which the rate is divided by 10. Empty: a short warm-up, then a cosine decay."""
    weight_decay: NotNegative = 0.05
    """With `sgd` on all weights, otherwise on weight matrices only."""
    max_gradient_norm: NotNegative = 5.0
    """Larger gradients are scaled down to this. 0: none is."""
    keep: Literal["average", "last", "best"] = "average"
    """`average` keeps the mean of the steps' weights, and needs no cosine decay. `best` goes by validation top-1."""

    augmentation: Literal["dbm", "paper"] = "dbm"
    """`dbm` changes the mount, light, colour and sensor. `paper` is the paper's list."""
    remounting: Annotated[float, Meta(ge=0, le=3)] = 0.6
    """How far `dbm` augmentation turns, moves and zooms the camera."""
    splice_share: Annotated[float, Meta(ge=0, le=1)] = 0.4
    """The share of pictures joined with another of the same action and view."""
    emphasis: dict[str, Positive] = field(default_factory=dict)
    """By action or view: how many times as often its rows are drawn."""
    strays_per_batch: Annotated[int, Meta(ge=0)] = 3
    """Pictures without a proper driver added to each step, for the familiarity gate."""

    label_smoothing: Annotated[float, Meta(ge=0, lt=1)] = 0.1
    """Of the action loss."""
    view_weight: NotNegative = 0.1
    """Of the view head's cross-entropy."""
    action_triplet_weight: NotNegative = 1.0
    """Of the triplet loss that gathers the disentangled features by action."""
    view_triplet_weight: NotNegative = 0.1
    """Of the triplet loss that gathers the backbone's features by view."""
    triplets: Literal["in_batch", "paper"] = "in_batch"
    """`in_batch` averages over a batch's own triplets, at unit length. `paper` draws one for each row, and sums."""
    triplet_margin: NotNegative = 0.2
    """In Euclidean distance."""

    int8: bool = True
    """Also export the full-integer backbone that an Edge TPU needs."""
    unfamiliar_share: Annotated[float, Meta(ge=0, lt=0.5)] = 0.01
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
        return checked(Recipe, {**settings, **(overrides or {})})
    except DbmError as error:
        raise DbmError(f"recipe{f' {source}' if source else ''}: {error}") from error


def folder_recipe(folder: ModelFolder) -> Recipe:
    if "recipe" not in folder.manifest.training:
        raise DbmError(f"model {folder.path} was not made by dbm-train: it holds no recipe and no weights to train on")
    return checked(Recipe, folder.manifest.training["recipe"], f"model {folder.path}: recipe")
