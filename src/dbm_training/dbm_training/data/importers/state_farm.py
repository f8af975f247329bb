"""State Farm Distracted Driver Detection, as Kaggle packs it."""

from pathlib import Path

from dbm_perception.tables import read_table
from dbm_training.data.importers.files import present
from dbm_training.data.importers.folders import labelled
from dbm_training.data.importers.names import TEN_CLASS_FOLDERS, Vocabulary, slug
from dbm_training.data.importers.splits import HeldOut
from dbm_training.data.manifest import Sample


def import_state_farm(source: Path, vocabulary: Vocabulary, held_out: HeldOut, skip_missing: bool) -> list[Sample]:
    """The competition's test pictures have no labels, so its training drivers are split."""
    pictures = source / "imgs" / "train"
    samples = [
        Sample(str(pictures / row["classname"] / row["img"]), slug(row["classname"]), "side", slug(row["subject"]), "")
        for _, row in read_table(source / "driver_imgs_list.csv", ("subject", "classname", "img"))
    ]
    return held_out.split(present(labelled(samples, vocabulary, TEN_CLASS_FOLDERS), skip_missing))
