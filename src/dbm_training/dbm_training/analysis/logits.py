"""What calibration needs of any classifier: its logits and features on validation and on test data."""

import zipfile
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from dbm_perception.arrays import Array
from dbm_perception.errors import DbmError, one_line
from dbm_training.analysis.confidence import class_frequencies
from dbm_training.analysis.mapping import NO_LABEL, LabelMapping
from dbm_training.analysis.outputs import ExportedModel
from dbm_training.data.manifest import Dataset, Sample, plain_name

_SPLITS = ("val", "test")
_REQUIRED = [f"{split}_{name}" for split in _SPLITS for name in ("logits", "features", "labels")]
_OPTIONAL = ["val_drivers", "test_drivers", "val_views", "test_views", "classes", "train_counts"]
_DTYPE_KINDS = {"numbers": "fiu", "integers": "iu", "text or integers": "USiu"}


@dataclass(frozen=True)
class Logits:
    """Of one split, with a row for each picture or clip."""

    values: Array
    features: Array
    labels: Array
    drivers: Array | None = None
    views: Array | None = None
    own_probabilities: Array | None = None
    """From the calibration that a model folder already has."""


@dataclass(frozen=True)
class CalibrationData:
    val: Logits
    test: Logits
    classes: Sequence[str]
    frequencies: Array


def run_for_logits(
    model: ExportedModel,
    data: Dataset,
    splits: Sequence[Sequence[Sample]],
    mapping: LabelMapping,
    disentangled: bool,
) -> CalibrationData:
    """`splits` are the val and the test samples. The classifier to calibrate is the model after the mapping."""

    def logits(samples: Sequence[Sample]) -> Logits:
        kept = [sample for sample, label in zip(samples, mapping.labels(samples), strict=True) if label != NO_LABEL]
        outputs = model.run(kept, features_of=range(len(kept)))
        return Logits(
            mapping.summed_logits(outputs.logits),
            model.heads.action.disentangle(outputs.features) if disentangled else outputs.features,
            mapping.labels(kept),
            np.array([sample.driver for sample in kept]),
            outputs.views,
            mapping.summed(outputs.probabilities),
        )

    val, test = map(logits, splits)
    return CalibrationData(val, test, mapping.classes, class_frequencies(data, mapping.classes))


def read_logits(path: Path) -> CalibrationData:
    """From the .npz file that docs/analysis.md describes."""
    try:
        with path.open("rb") as stream, np.lib.npyio.NpzFile(stream, allow_pickle=False) as archive:
            return _checked({name: np.asarray(array) for name, array in archive.items()})
    except DbmError as error:
        raise DbmError(f"{path}: {error}") from error
    except (ValueError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise DbmError(f"{path}: not a .npz file of plain arrays: {one_line(error)}") from error


def _array(arrays: Mapping[str, Array], name: str, holding: str, *shape: int | None) -> Array:
    """None in `shape` stands for any length above 0."""
    array = arrays[name]
    fits = array.ndim == len(shape) and all(want in (None, got) for want, got in zip(shape, array.shape, strict=True))
    if not (fits and array.size and array.dtype.kind in _DTYPE_KINDS[holding]):
        wanted = ", ".join(str(length or "any") for length in shape)
        raise DbmError(f"{name} must be {holding} of shape ({wanted}), not {array.dtype} of shape {array.shape}")
    if holding == "numbers" and not np.isfinite(array := array.astype(np.float32)).all():
        raise DbmError(f"{name} holds NaN or infinity")
    return array


def _names(arrays: Mapping[str, Array], name: str, count: int) -> Array | None:
    return _array(arrays, name, "text or integers", count).astype(str) if name in arrays else None


def _split(arrays: Mapping[str, Array], split: str, classes: int | None = None, width: int | None = None) -> Logits:
    logits = _array(arrays, f"{split}_logits", "numbers", None, classes)
    rows, classes = logits.shape
    if classes < 2 or (logits.min() >= 0 and np.allclose(logits.sum(axis=1), 1, atol=1e-2)):
        raise DbmError(f"{split}_logits must be the scores before the softmax, of two classes or more")
    labels = _array(arrays, f"{split}_labels", "integers", rows).astype(np.int64)
    if labels.min() < 0 or labels.max() >= classes:
        raise DbmError(f"{split}_labels must lie from 0 to {classes - 1}, not from {labels.min()} to {labels.max()}")
    features = _array(arrays, f"{split}_features", "numbers", rows, width)
    drivers, views = (_names(arrays, f"{split}_{name}", rows) for name in ("drivers", "views"))
    return Logits(logits.astype(float), features, labels, drivers, views)


def _checked(arrays: Mapping[str, Array]) -> CalibrationData:
    if missing := [name for name in _REQUIRED if name not in arrays]:
        raise DbmError(f"lacks the array {', '.join(missing)}")
    if unknown := sorted(set(arrays) - {*_REQUIRED, *_OPTIONAL}):
        raise DbmError(f"the array '{unknown[0]}' is none of the optional {', '.join(_OPTIONAL)}")
    val = _split(arrays, "val")
    count = val.values.shape[1]
    test = _split(arrays, "test", count, val.features.shape[1])
    if val.drivers is not None and test.drivers is not None:
        shared = set(map(plain_name, val.drivers)) & set(map(plain_name, test.drivers))
        if shared:
            raise DbmError(f"driver '{min(shared)}' is in two splits, val and test")
    names = _names(arrays, "classes", count)
    classes = [str(index) for index in range(count)] if names is None else names.tolist()
    if len(set(classes)) < count:
        raise DbmError("classes has a name twice")
    if "train_counts" in arrays:
        return CalibrationData(val, test, classes, _array(arrays, "train_counts", "numbers", count))
    return CalibrationData(val, test, classes, np.bincount(val.labels, minlength=count))
