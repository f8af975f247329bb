"""The DBMNet paper's augmentation. Apart from the rotation, it gives no strengths: these are ours."""

import numpy as np
import torch
from numpy.random import Generator
from torchvision.transforms import v2

from dbm_perception.arrays import Array

_CHANGES = v2.Compose(
    [
        v2.RandomRotation(30, v2.InterpolationMode.BILINEAR),
        v2.RandomPerspective(0.2),
        v2.ColorJitter(contrast=0.3, saturation=0.3, hue=0.05),
        v2.RandomApply([v2.GaussianBlur(5)]),
        v2.RandomErasing(0.25, (0.02, 0.15)),
    ]
)


def paper_augment(picture: Array, rng: Generator) -> Array:
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(int(rng.integers(1 << 62)))
        changed = _CHANGES(torch.from_numpy(picture).permute(2, 0, 1))
    return np.ascontiguousarray(changed.permute(1, 2, 0).numpy())
