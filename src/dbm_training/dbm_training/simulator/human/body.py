"""One person's build, standing at rest with the hips at the origin."""

import numpy as np
from numpy.random import Generator

from dbm_perception.arrays import Array
from dbm_training.simulator.chance import chance
from dbm_training.simulator.geometry import length, smoothstep, unit
from dbm_training.simulator.graphics.mesh import vertex_normals
from dbm_training.simulator.human.template import shared_template


class Body:
    def __init__(self, rng: Generator) -> None:
        self.template = template = shared_template()
        self.female = chance(rng, 0.5)
        weight = rng.uniform(0.3, 1)
        african, asian, caucasian = rng.dirichlet([0.5, 0.5, 0.8]) + 0.01
        positions, joints = template.shape(
            {
                "gender": abs(self.female - rng.uniform(0, 0.2)),
                "age": rng.uniform(0.62, 0.98),
                "muscle": rng.uniform(0.1, 0.6),
                "weight": weight,
                "height": rng.uniform(0.15, 0.45),
                "proportions": rng.uniform(0.2, 0.9),
                "cupsize": rng.uniform(0.35, 0.8),
                "african": african,
                "asian": asian,
                "caucasian": caucasian,
            }
        )
        scale = rng.normal(1.65 if self.female else 1.77, 0.055) / np.ptp(positions[:, 2])
        hips = joints[template.bones.index("upperleg01.L")] * (1, 0, 1)
        self.joints: dict[str, Array] = dict(zip(template.bones, (joints - hips) * scale, strict=True))
        self.positions: Array = (positions - hips) * scale

        shoulder, elbow, wrist = (self.joints[f"{bone}.L"] for bone in ("upperarm01", "lowerarm01", "wrist"))
        self.arm_length = length(elbow - shoulder) + length(wrist - elbow)
        self.along_arm = self._along_arm(shoulder, elbow, wrist)
        # Anny's heaviest body is lighter than many drivers.
        self.girth = rng.uniform(0.01, 0.05) if weight > 0.78 else rng.uniform(0, 0.008)
        self._add_girth()
        self.normals = vertex_normals(self.positions, template.faces)

        self.eyes: Array = self.positions[template.eyeballs > 0.5].mean(axis=0)
        self.mouth: Array = self.positions[template.lips > 0.5].mean(axis=0)
        self.left_ear: Array = self.positions[(template.ears > 0.5) & (self.positions[:, 1] > 0)].mean(axis=0)
        self.crown = int(self.positions[:, 2].argmax())  # a vertex that moves with the skull alone

    def nearest_vertices(self, points: Array, among: Array) -> Array:
        candidates = np.flatnonzero(among)
        distances = np.linalg.norm(self.positions[candidates] - points[:, None], axis=2)
        return np.asarray(candidates[distances.argmin(axis=1)])

    def _along_arm(self, shoulder: Array, elbow: Array, wrist: Array) -> Array:
        """Each vertex's distance down the arm from the shoulder; 0 off the arms."""
        mirrored = self.positions.copy()
        mirrored[:, 1] = np.abs(mirrored[:, 1])
        upper = (mirrored - shoulder) @ unit(elbow - shoulder)
        lower = length(elbow - shoulder) + (mirrored - elbow) @ unit(wrist - elbow)
        along = np.where((mirrored - elbow) @ unit(wrist - shoulder) < 0, upper, lower)
        return np.asarray(along * smoothstep(0.2, 0.7, self.template.arms))

    def _add_girth(self) -> None:
        template = self.template
        limb_taper = 1 - smoothstep(-0.35, self.arm_length + 0.05, self.along_arm) * template.arms
        belly = np.exp(-(((self.positions[:, 2] - 0.17) / 0.15) ** 2)) * (self.positions[:, 0] > 0)
        share = (1 - template.head) * (1 - 0.6 * template.neck) * (1 - template.hands) * limb_taper
        swelling = vertex_normals(self.positions, template.faces) * share[:, None]
        swelling[:, 2] = np.minimum(swelling[:, 2], 0.3 * swelling[:, 2])
        swelling[:, 0] += belly * (1 - template.arms)
        for _ in range(3):
            swelling = template.neighbour_mean @ swelling
        self.positions = self.positions + self.girth * swelling
