"""`dbm-train import`."""

import argparse
import logging
import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from dbm_perception.atomic import atomic_folder
from dbm_perception.errors import DbmError
from dbm_perception.model.actions import BUILT_IN_KINDS
from dbm_training.cli import import_bags
from dbm_training.cli.pairs import pair, pairs_to_dict
from dbm_training.data.importers.auc import import_auc
from dbm_training.data.importers.drive_and_act import import_drive_and_act
from dbm_training.data.importers.driver_100 import CAMERAS, import_driver_100
from dbm_training.data.importers.folders import Layout, labelled, pictures_in, with_splits
from dbm_training.data.importers.names import TEN_CLASS_FOLDERS, Vocabulary, slug
from dbm_training.data.importers.splits import HeldOut
from dbm_training.data.importers.state_farm import import_state_farm
from dbm_training.data.manifest import SPLITS, Sample, require_new_file, write_manifest

_log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    formats = parser.add_subparsers(dest="format", required=True, metavar="FORMAT")

    def add(name: str, text: str, read: Callable[[argparse.Namespace], list[Sample]] | None) -> argparse.ArgumentParser:
        own: argparse.ArgumentParser = formats.add_parser(name, help=text, description=text)
        own.add_argument("source", type=Path, metavar="SOURCE", help="the data set's folder")
        metavar, out = ("CSV", "the manifest to make") if read else ("DIR", "for the frames and their manifest.csv")
        own.add_argument("--out", type=Path, required=True, metavar=metavar, help=out)
        own.set_defaults(importer=partial(_import_in_place, read) if read else _import_drive_and_act)
        return own

    driver_100 = add("100-driver", "100-Driver, on its official driver splits", _read_driver_100)
    driver_100.add_argument("--splits", type=Path, metavar="DIR", help="holds data-splits (default: SOURCE)")
    driver_100.add_argument("--time", choices=("day", "night", "both"), default="day")
    driver_100.add_argument("--cameras", type=int, nargs="+", choices=CAMERAS, default=CAMERAS)
    for time in ("day", "night"):
        driver_100.add_argument(f"--{time}-folder", type=Path, metavar="DIR", help=f"default: SOURCE/{time.title()}*")

    state_farm = add("state-farm", "State Farm, as Kaggle packs it", _read_state_farm)
    auc = add("auc", "AUC Distracted Driver, v1 or v2", _read_auc)
    auc.add_argument("--test-as-val", action="store_true", help="v2 has no val split, and training needs one")

    ezz = add("ezz2021", "EZZ2021, or any other folders c0 to c9 of State Farm's classes", _read_folders)
    folders = add("folders", "pictures in a folder for each action", _read_folders)
    for own, layout, classes in ((ezz, "**/action", TEN_CLASS_FOLDERS), (folders, "action", None)):
        own.set_defaults(classes=classes)
        _add_layout(own, layout)

    drive_and_act = add("drive-and-act", "frames from Drive&Act's videos, on its official splits", None)
    drive_and_act.add_argument("--annotations", type=Path, metavar="DIR", help="default: SOURCE")
    drive_and_act.add_argument("--fold", type=int, choices=range(3), default=0, help="which of its three splits")
    drive_and_act.add_argument("--frames-per-chunk", type=int, choices=range(1, 91), default=1, metavar="1..90")

    text = "frames from labelled bags, such as `dbm record` makes"
    bags = formats.add_parser("bags", help=text, description=text)
    import_bags.add_arguments(bags)
    bags.set_defaults(importer=import_bags.run)

    for own in (state_farm, ezz, folders):
        _add_held_out(own)
    for own in (state_farm, auc, ezz, folders, drive_and_act):
        own.add_argument(
            "--action", type=pair, action="append", default=[], metavar="CLASS=ACTION", help="rename or merge classes"
        )
        own.add_argument("--built-in-only", action="store_true", help="leave out classes that are no built-in action")
    for own in (driver_100, state_farm, auc, drive_and_act):
        own.add_argument("--skip-missing", action="store_true", help="leave out listed files that are not there")


def _pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except re.error as error:
        raise argparse.ArgumentTypeError(f"not a regular expression: {error}") from error


def _add_layout(parser: argparse.ArgumentParser, default: str) -> None:
    parser.add_argument(
        "--layout", default=default, help=f"the levels of folders, such as driver/view/action (default: {default})"
    )
    parser.add_argument("--view", default="camera", help="the camera's name, if the layout has none")
    parser.add_argument("--driver-pattern", type=_pattern, metavar="REGEX", help="finds the driver in a picture's path")
    parser.add_argument("--trust-splits", action="store_true", help="keep split folders that name no drivers")


def _add_held_out(parser: argparse.ArgumentParser) -> None:
    for split in SPLITS[1:]:
        parser.add_argument(f"--{split}-drivers", nargs="*", metavar="DRIVER", help="default: drawn by the seed")
    parser.add_argument("--seed", type=int, default=0)


def _held_out(arguments: argparse.Namespace) -> HeldOut:
    val, test = (names and list(map(slug, names)) for names in (arguments.val_drivers, arguments.test_drivers))
    return HeldOut(val, test, arguments.seed)


def _vocabulary(arguments: argparse.Namespace) -> Vocabulary:
    return Vocabulary(pairs_to_dict(arguments.action, slug), arguments.built_in_only)


def _read_driver_100(arguments: argparse.Namespace) -> list[Sample]:
    folders = {"day": arguments.day_folder, "night": arguments.night_folder}
    times = {time: folder for time, folder in folders.items() if arguments.time in (time, "both")}
    lists = arguments.splits or arguments.source
    return import_driver_100(arguments.source, lists, times, arguments.cameras, arguments.skip_missing)


def _read_state_farm(arguments: argparse.Namespace) -> list[Sample]:
    return import_state_farm(arguments.source, _vocabulary(arguments), _held_out(arguments), arguments.skip_missing)


def _read_auc(arguments: argparse.Namespace) -> list[Sample]:
    return import_auc(arguments.source, _vocabulary(arguments), arguments.test_as_val, arguments.skip_missing)


def _read_folders(arguments: argparse.Namespace) -> list[Sample]:
    pictures = pictures_in(arguments.source, Layout(arguments.layout, slug(arguments.view), arguments.driver_pattern))
    samples = labelled(pictures, _vocabulary(arguments), arguments.classes)
    return with_splits(samples, _held_out(arguments), arguments.trust_splits)


def _write(samples: Sequence[Sample], manifest: Path) -> None:
    if not samples:
        raise DbmError("no picture is left to list")
    write_manifest(samples, manifest)
    for split in SPLITS:
        rows = [sample for sample in samples if sample.split == split]
        counts = (f"{name}s {len({getattr(row, name) for row in rows})}" for name in ("driver", "view", "action"))
        print(f"{split:6}{len(rows):8,} pictures: {', '.join(counts)}")
    if own := sorted({sample.action for sample in samples} - set(BUILT_IN_KINDS)):
        _log.warning("Not built in, so rename them with --action or give `fit` their --kind: %s", ", ".join(own))


def _require_folder(source: Path) -> None:
    if not source.is_dir():
        raise DbmError(f"{source}: there is no such folder")


def _import_in_place(read: Callable[[argparse.Namespace], list[Sample]], arguments: argparse.Namespace) -> int:
    _require_folder(arguments.source)
    require_new_file(arguments.out)
    _write(read(arguments), arguments.out)
    print(f"Wrote {arguments.out}")
    return 0


def _import_drive_and_act(arguments: argparse.Namespace) -> int:
    _require_folder(arguments.source)
    with atomic_folder(arguments.out) as draft:
        samples = import_drive_and_act(
            arguments.source,
            arguments.annotations or arguments.source,
            arguments.fold,
            arguments.frames_per_chunk,
            _vocabulary(arguments),
            arguments.skip_missing,
            draft,
        )
        _write(samples, draft / "manifest.csv")
    print(f"Wrote {arguments.out / 'manifest.csv'}")
    return 0


def run(arguments: argparse.Namespace) -> int:
    return int(arguments.importer(arguments))
