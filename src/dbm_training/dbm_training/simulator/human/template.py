"""The Anny body model, thinned to the detail that a small picture can show."""

import warnings
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import anny
import cv2
import numpy as np
import torch
from scipy import sparse

from dbm_perception.arrays import Array
from dbm_training.simulator.graphics.mesh import vertex_normals

_TO_CABIN_FRAME = np.array([[0, -1, 0], [1, 0, 0], [0, 0, 1]], dtype=np.float32)
_TONGUE_VERTICES, _EYEBALL_VERTICES = range(13380, 13606), range(14598, 14742)  # in MakeHuman's base mesh
_ADULT = {"age": 0.75}
# In the order of `Pose.expression`.
_EXPRESSIONS = (("jawOpen",), ("eyeBlinkLeft", "eyeBlinkRight"), ("mouthSmileLeft", "mouthSmileRight"))


class Template:
    """What all bodies share: triangles, bones, skinning weights, regions and facial expressions."""

    def __init__(self) -> None:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            # Anny's SMPL topologies would download data that is for non-commercial use only.
            model = anny.Anny(topology="anny", phenotypes="all", facial_actions="all", skinning_method="lbs")
        self._model = model.to(dtype=torch.float32)
        self.bones: list[str] = list(model.bone_labels)
        self.parents = {
            bone: self.bones[parent] if parent >= 0 else None
            for bone, parent in zip(self.bones, model.bone_parents, strict=True)
        }

        positions, _ = self._evaluate(_ADULT)
        faces = model.faces.numpy()
        expressions = np.array([self._evaluate(_ADULT, units)[0] - positions for units in _EXPRESSIONS])
        base_vertices = model.base_mesh_vertex_indices.numpy()
        eyeballs = np.isin(base_vertices, _EYEBALL_VERTICES)
        weights = np.zeros((len(positions), len(self.bones)), dtype=np.float32)
        rows = np.arange(len(positions))[:, None]
        np.add.at(weights, (rows, model.vertex_bone_indices.numpy()), model.vertex_bone_weights.numpy())

        clusters = self._cluster(positions, faces, weights, expressions, eyeballs)
        count = clusters.max() + 1
        self._thin = _row_means(clusters, np.arange(len(clusters)), (count, len(clusters)))
        self.faces = _surviving(clusters[faces])
        self.edges = np.unique(self.faces[:, [0, 1, 1, 2, 2, 0, 1, 0, 2, 1, 0, 2]].reshape(-1, 2), axis=0)
        self.neighbour_mean = _row_means(self.edges[:, 0], self.edges[:, 1], (count, count))
        self.weights = sparse.csr_matrix(self._thin @ weights)
        self.expressions = np.array([self._thin @ offsets for offsets in expressions])

        self.eyeballs = self._thin @ eyeballs.astype(np.float32)
        self.tongue = self._thin @ np.isin(base_vertices, _TONGUE_VERTICES).astype(np.float32)
        self.lips, self.ears, self.eyelids, self.inside_mouth = (
            self._thin @ self._painted_region(name) for name in ("lips", "ears", "eyelids", "inside-mouth")
        )
        self.head = self._moved_by("head", "eye")
        self.neck = self._moved_by("neck")
        self.hands = self._moved_by("wrist", "metacarpal", "finger")
        self.arms = self._moved_by("upperarm", "lowerarm") + self.hands

    def shape(self, phenotype: Mapping[str, float]) -> tuple[Array, Array]:
        """The vertices and joints of a standing body."""
        positions, joints = self._evaluate(phenotype)
        return self._thin @ positions, joints

    def _evaluate(self, phenotype: Mapping[str, float], face: tuple[str, ...] = ()) -> tuple[Array, Array]:
        with torch.no_grad():
            rest = self._model(phenotype_kwargs=dict(phenotype), facial_actions=dict.fromkeys(face, 1.0))
        positions, joints = (rest[key][0].numpy() for key in ("rest_vertices", "rest_bone_heads"))
        return positions @ _TO_CABIN_FRAME.T, joints @ _TO_CABIN_FRAME.T

    def _bones_named(self, *prefixes: str) -> Array:
        return np.array([bone.startswith(prefixes) for bone in self.bones], dtype=np.float32)

    def _moved_by(self, *prefixes: str) -> Array:
        return np.asarray(self.weights @ self._bones_named(*prefixes))

    def _painted_region(self, name: str) -> Array:
        """One of MakeHuman's masks, read at each vertex."""
        path = Path(anny.__file__).parent / "data" / "mpfb2" / "textures" / f"mpfb_{name}.jpg"
        mask = np.asarray(cv2.imread(str(path), cv2.IMREAD_GRAYSCALE))[::-1]
        corners = self._model.texture_coordinates[self._model.face_texture_coordinate_indices.ravel()]
        columns, rows = (corners.numpy() * (np.array(mask.shape[::-1]) - 1)).astype(int).T
        region = np.zeros(self._thin.shape[1], dtype=np.float32)
        region[self._model.faces.numpy().ravel()] = mask[rows, columns] / 255
        return region

    def _cluster(self, positions: Array, faces: Array, weights: Array, expressions: Array, eyeballs: Array) -> Array:
        """Numbers the groups of vertices that can be merged: near each other, and moving alike."""
        cell = np.full(len(positions), 0.03)
        cell[weights @ self._bones_named("head", "wrist", "metacarpal", "finger") > 0.5] = 0.015
        eye_level = positions[eyeballs].mean(axis=0)
        face = (np.abs(positions - eye_level + (0, 0, 0.04)) < (0.06, 0.05, 0.07)).all(axis=1)
        cell[face] = 0.007
        feet = weights @ self._bones_named("foot", "toe") > 0.5
        cell[feet] = 0.06
        # Neighbouring fingers, the two sides of a finger, lips and eyelids must not be welded together.
        finger = np.column_stack([weights @ self._bones_named(f"finger{n}") > 0.5 for n in range(1, 6)])
        facing = (vertex_normals(positions, faces) > 0) & (finger.any(axis=1) | face)[:, None]
        motion = np.linalg.norm(expressions[:2], axis=2).T // (0.012, 0.003)
        keys = np.column_stack([positions // cell[:, None], finger, facing[:, ::2], motion, eyeballs, cell])
        return np.unique(keys, axis=0, return_inverse=True)[1].ravel()


def _row_means(rows: Array, columns: Array, size: tuple[int, int]) -> sparse.csr_matrix:
    """The matrix that gives each row the mean of its columns."""
    shares = 1 / np.bincount(rows)[rows]
    return sparse.csr_matrix((shares.astype(np.float32), (rows, columns)), shape=size)


def _surviving(faces: Array) -> Array:
    return np.asarray(faces[(faces != np.roll(faces, 1, axis=1)).all(axis=1)], dtype=np.int32)


@cache
def shared_template() -> Template:
    return Template()
