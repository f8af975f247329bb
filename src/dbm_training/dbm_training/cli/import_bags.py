"""`dbm-train import bags`."""

import argparse
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from dbm_perception.atomic import atomic_folder
from dbm_perception.cli.options import positive_number
from dbm_perception.errors import DbmError
from dbm_perception.progress import progress
from dbm_perception.replay import options
from dbm_perception.replay.cabin import Cabin, bag_names
from dbm_perception.replay.labels import LABELS_NAME, Labels, own_labels, read_labels
from dbm_training.data.importers.bags import Sampling, import_bag
from dbm_training.data.importers.names import slug
from dbm_training.data.importers.splits import HeldOut
from dbm_training.data.manifest import SPLITS, Sample, write_manifest


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_labelled_bags(parser)
    parser.add_argument(
        "--rate",
        type=positive_number,
        default=Sampling.rate,
        help="pictures a second from each camera (default: %(default)g)",
    )
    parser.add_argument(
        "--margin",
        type=options.non_negative_number,
        default=Sampling.margin,
        metavar="SECONDS",
        help="left out at both ends of a label (default: %(default)g)",
    )
    parser.add_argument("--driver", default=Sampling.driver, metavar="NAME", help="for labels that name no driver")
    for split in SPLITS[1:]:
        parser.add_argument(
            f"--{split}-drivers", type=slug, nargs="+", default=[], metavar="DRIVER", help="default: none"
        )


def _labels(arguments: argparse.Namespace, cabin: Cabin) -> dict[Path, Labels]:
    actions, bags = [*cabin.kinds, *arguments.own_actions], arguments.bags
    given = arguments.labels
    labels = read_labels(given, bags, actions) if given else {bag: own_labels(bag, actions) for bag in bags}
    for bag in bags:
        if bag.exists() and not labels[bag].spans:
            raise DbmError(f"bag {bag} has no labels: put a {LABELS_NAME} in its folder, or give it rows in --labels")
    return labels


def _recordings(bags: Sequence[Path]) -> dict[Path, str]:
    names = {bag: slug(name) for bag, name in bag_names(bags).items()}
    if len(set(names.values())) == len(names):
        return names
    return {bag: f"{name}_{index}" for index, (bag, name) in enumerate(names.items(), 1)}


def run(arguments: argparse.Namespace) -> int:
    cabin = Cabin.load(arguments.config, arguments.model, arguments.namespace)
    recordings, labels = _recordings(arguments.bags), _labels(arguments, cabin)
    sampling = Sampling(arguments.rate, arguments.margin, arguments.driver)
    held_out = HeldOut(arguments.val_drivers, arguments.test_drivers)
    samples: list[Sample] = []
    with atomic_folder(arguments.out) as draft:
        for bag in progress(arguments.bags, "bags"):
            samples += import_bag(bag, recordings[bag], labels[bag], cabin, sampling, draft)
        write_manifest(held_out.split(samples) if held_out.chosen else samples, draft / "manifest.csv")
    for action, count in Counter(sample.action for sample in samples).items():
        print(f"{count:8,} {action}")
    print(f"Wrote {arguments.out / 'manifest.csv'}")
    return 0
