"""Small manifests of pictures whose action is their tint."""

from support.pictures import encoded, picture_of

ACTIONS = ("normal_driving", "texting_left", "texting_right")
DRIVERS = {"a": "train", "b": "train", "c": "val", "d": "test"}
# A run of seconds, which downloads nothing.
QUICK = {"start_from": "random", "width": 64, "height": 64, "frozen_stride": 0, "batch_size": 12, "epochs": 2}
# What it takes, on top of that, to learn the tints.
LEARNING = {"start_from": "bundled", "epochs": 25, "learning_rate": 0.003, "keep": "last"}


def write_manifest(folder, views=("side", "front"), drivers=DRIVERS, actions=ACTIONS, frames=4, picture=picture_of):
    """`picture(action, seed)` gives each RGB frame."""
    folder.mkdir(parents=True, exist_ok=True)
    lines = ["path,action,view,driver,split,moment"]
    for driver, split in drivers.items():
        for action in actions:
            for view in views:
                for frame in range(frames):
                    name = f"{len(lines)}.jpg"
                    (folder / name).write_bytes(encoded(picture(action, len(lines))))
                    lines.append(f"{name},{action},{view},{driver},{split},{action}{frame}")
    (folder / "manifest.csv").write_text("\n".join(lines) + "\n")
    return folder / "manifest.csv"


def settings(**changes):
    """QUICK, with these changes, as command-line words."""
    return ["--set", *(f"{name}={value}" for name, value in (QUICK | changes).items())]
