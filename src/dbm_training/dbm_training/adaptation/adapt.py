"""From a model folder and a few labelled frames to a new model folder."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from operator import add
from pathlib import Path
from typing import Any

import numpy as np
from msgspec import structs

from dbm_perception.model.actions import Kind
from dbm_perception.model.backbone import Backbone
from dbm_perception.model.folder import ModelFolder, heads_file, write_model_folder
from dbm_perception.model.manifest import Precision
from dbm_perception.model.probability import safe_log
from dbm_training.adaptation.adapter import Adapter, Judged
from dbm_training.adaptation.folds import Plan
from dbm_training.adaptation.heads import scaled_caring
from dbm_training.analysis.mapping import LabelMapping
from dbm_training.calibration.scores import stored_scores
from dbm_training.calibration.temperature import fit_temperature
from dbm_training.data.manifest import Sample
from dbm_training.export.edgetpu import COMPILED_NAME, compiled_model, compiler_installed
from dbm_training.training.recipe import Recipe

# A few held-out frames with hardly an error must not make the model much bolder.
_LEAST_TEMPERATURE_FACTOR = 0.8
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Adaptation:
    source: ModelFolder
    actions: dict[str, Kind]
    """The source's, and after them any new ones."""
    mapping: LabelMapping
    plan: Plan
    empty_seats: Sequence[str]
    recipe: Recipe
    full: bool

    def _backbones(self, rows: list[Sample]) -> tuple[dict[Precision, bytes], dict[str, bytes]]:
        from dbm_training.adaptation.backbone import tuned_backbones  # the quick mode does without PyTorch

        return tuned_backbones(self.source, rows, self.empty_seats, self.recipe)

    def _adapters(self, backbones: dict[Precision, bytes]) -> dict[Precision, Adapter]:
        preprocessing = self.source.manifest.preprocessing
        return {
            precision: Adapter(Backbone(model, preprocessing), self.plan.fitted, self.empty_seats, self.recipe)
            for precision, model in backbones.items()
        }

    def _fold_adapters(self, fold: list[Sample], final: dict[Precision, Adapter]) -> dict[Precision, Adapter]:
        rest = sorted(set(self.plan.fitted) - set(fold), key=lambda row: row.path)
        return self._adapters(self._backbones(rest)[0]) if self.full else final

    def _scores(self, judged: Judged) -> dict[str, Any]:
        probabilities = np.pad(judged.probabilities, ((0, 0), (0, len(self.actions) - judged.probabilities.shape[1])))
        return stored_scores(judged.samples, probabilities, judged.familiar, self.mapping)

    def _temperature_factor(self, judged: Judged) -> float:
        logits = self.mapping.summed_logits(safe_log(judged.probabilities))
        return max(_LEAST_TEMPERATURE_FACTOR, fit_temperature(logits, self.mapping.labels(judged.samples)))

    def write(self, notes: dict[str, Any], out: Path) -> ModelFolder:
        source, plan, mapping = self.source, self.plan, self.mapping
        files, variants = source.files(), dict(source.manifest.variants)
        backbones = {precision: files[variant.backbone] for precision, variant in variants.items()}
        originals = adapters = self._adapters(backbones)
        if self.full:
            backbones, weights = self._backbones(plan.fitted)
            adapters, files = self._adapters(backbones), files | weights
        by_fold = [(fold, self._fold_adapters(fold, adapters)) for fold in plan.folds]
        for precision, adapter in adapters.items():
            _log.info("Fitting the %s heads", precision)
            old, variant, scores = source.heads(precision), variants[precision], {}
            heads = adapter.fit(old, mapping)
            unseen = [own[precision].judge(own[precision].fit(old, mapping, fold), fold) for fold, own in by_fold]
            unseen += [adapter.judge(heads, plan.val)] if plan.val else []
            if unseen:
                judged = reduce(add, unseen)
                factor = self._temperature_factor(judged)
                heads, judged = replace(heads, caring=scaled_caring(heads.caring, factor)), judged.tempered(factor)
            if plan.held_out:
                after = adapter.judge(heads, plan.test) if plan.test else judged
                before = originals[precision].judge(old, after.samples)
                scores = {"before": self._scores(before), "after": self._scores(after)}
            files |= {variant.heads: heads_file(heads), variant.backbone: backbones[precision]}
            if self.full and variant.edgetpu_backbone:  # it was compiled from the old backbone
                del files[variant.edgetpu_backbone]
                variant = structs.replace(variant, edgetpu_backbone=None)
            if self.full and precision == "int8" and compiler_installed():
                files[COMPILED_NAME] = compiled_model(backbones[precision])
                variant = structs.replace(variant, edgetpu_backbone=COMPILED_NAME)
            variants[precision] = structs.replace(variant, scores=scores)
        record = {
            "from_model": source.manifest.model_id,
            "mode": "full" if self.full else "quick",
            "frames": len(plan.fitted),
            "scored_on": plan.held_out or "not validated",
            **notes,
        }
        training = source.manifest.training
        training = training | {"adaptations": [*training.get("adaptations", []), record]}
        changes = {"actions": self.actions, "variants": variants, "training": training}
        return write_model_folder(out, structs.replace(source.manifest, **changes), files)
