"""The American University in Cairo's Distracted Driver data sets. Neither version names its drivers."""

import logging
from dataclasses import replace
from pathlib import Path, PurePosixPath

from dbm_perception.errors import DbmError
from dbm_perception.tables import read_table
from dbm_training.data.importers.files import present
from dbm_training.data.importers.folders import Layout, labelled, pictures_in, with_splits
from dbm_training.data.importers.names import TEN_CLASS_FOLDERS, Vocabulary, slug
from dbm_training.data.importers.splits import HeldOut
from dbm_training.data.manifest import Sample

_V1_TEST_LIST = "Test_data_list.csv"
_V1_VIEW = "camera_1"
_log = logging.getLogger(__name__)


def _version_1(source: Path, skip_missing: bool) -> list[Sample]:
    if not (source / _V1_TEST_LIST).exists():
        return pictures_in(source, Layout(view=_V1_VIEW))
    _log.warning("AUC v1 was split at random, with the same people on both sides, so only its test list is taken")
    listed = (PurePosixPath(row["image"]) for _, row in read_table(source / _V1_TEST_LIST, ["image"]))
    samples = [
        Sample(str(source / file.parent.name / file.name), slug(file.parent.name), _V1_VIEW, "", "") for file in listed
    ]
    return present(samples, skip_missing)


def import_auc(source: Path, vocabulary: Vocabulary, test_as_val: bool, skip_missing: bool) -> list[Sample]:
    if any(source.glob("Camera*/t*")):
        samples = pictures_in(source, Layout("view/split/action"))
        if test_as_val:
            samples = [replace(sample, split="val") if sample.split == "test" else sample for sample in samples]
    elif not (source / "Drive Safe").is_dir():
        raise DbmError(
            f"{source} holds neither 'Drive Safe' (AUC v1) nor 'Camera 1/train' (v2): give the one that does"
        )
    elif test_as_val:
        raise DbmError("--test-as-val is for AUC v2: v1's training and test pictures show the same people")
    else:
        samples = _version_1(source, skip_missing)
    # Its publishers say that v2 is split by driver.
    return with_splits(labelled(samples, vocabulary, TEN_CLASS_FOLDERS), HeldOut(), trust_splits=True)
