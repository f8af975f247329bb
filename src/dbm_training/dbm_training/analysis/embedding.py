"""How much of the camera's view is in a set of features: DBMNet's two analyses of its disentanglement."""

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.manifold import TSNE

from dbm_perception.arrays import Array

MIN_TSNE_POINTS = 10
_PERPLEXITY = 30


def view_probe(features: Array, views: Array) -> float | None:
    """The mean recall of a nearest-class-mean classifier of the view. None without two views of two pictures each.

    Each half of a view's pictures is classified by the means of the other halves.
    """
    groups = [features[views == view] for view in np.unique(views)]
    groups = [group for group in groups if len(group) > 1]
    if len(groups) < 2:
        return None
    recalls = []
    for half in (0, 1):
        means = np.array([group[half::2].mean(axis=0) for group in groups])
        for view, group in enumerate(groups):
            recalls.append((cdist(group[1 - half :: 2], means).argmin(axis=1) == view).mean())
    return float(np.mean(recalls))


def tsne(features: Array) -> Array:
    # A random start, as the PCA one divides by zero where all pictures give the same features.
    method = TSNE(perplexity=min(_PERPLEXITY, (len(features) - 1) / 3), init="random", max_iter=500, random_state=0)
    points: Array = method.fit_transform(features)
    return points
