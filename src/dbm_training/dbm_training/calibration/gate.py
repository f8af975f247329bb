"""Fitting the familiarity gate."""

from dataclasses import replace

import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression

from dbm_perception.arrays import Array
from dbm_perception.model.heads import Gate

_DIMENSIONS = 64
_PROTOTYPES = 128
_SHRINKAGE = 10
"""Features this much smaller make the regression's default penalty 100 times stronger."""


def prototypes(gate: Gate, known: Array, at_most: int) -> Array:
    clusters = KMeans(min(at_most, max(1, len(known) // 8)), n_init=1, random_state=0).fit(gate.embed(known))
    return np.asarray(clusters.cluster_centers_)


def fit_gate(known: Array, strays: Array, validation: Array, refused_share: float) -> Gate:
    """From the features of training pictures and of strays.

    Each of the gate's two limits is set to refuse that share of the validation drivers' pictures.
    """
    both = np.concatenate([known, strays])
    components = PCA(min(_DIMENSIONS, *both.shape), random_state=0).fit(both).components_
    spread = _SHRINKAGE * (float(known.std()) + 1e-6)
    is_stray = np.arange(len(both)) >= len(known)
    stray_model = LogisticRegression(max_iter=300).fit((both - both.mean(axis=0)) / spread, is_stray)
    stray_weights = stray_model.coef_[0] / spread
    gate = Gate(
        projection=components,
        offset=components @ known.mean(axis=0),
        prototypes=np.empty(0),
        min_similarity=np.array(-1.0),
        stray_weights=stray_weights,
        max_stray_score=np.quantile(validation @ stray_weights, 1 - refused_share),
    )
    gate = replace(gate, prototypes=prototypes(gate, known, _PROTOTYPES))
    return replace(gate, min_similarity=np.asarray(np.quantile(gate.similarity(validation), refused_share)))
