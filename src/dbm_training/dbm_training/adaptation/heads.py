"""Moving the action head, the calibration and the gate to new pictures."""

from dataclasses import replace

import numpy as np
from scipy.special import logsumexp

from dbm_perception.arrays import Array
from dbm_perception.model.heads import ActionHead, Caring, Gate
from dbm_training.adaptation.anchored import anchored_change
from dbm_training.calibration.gate import prototypes

_ACTION_ANCHOR = 4e-3
_GATE_ANCHOR = 2e-3
_NEW_PROTOTYPES = 48
_TOLERATED_REFUSALS = 0.02


def with_new_actions(head: ActionHead, features: Array, right: Array) -> ActionHead:
    """A row for each of `right`'s further columns, pointing from the other pictures to that action's."""
    disentangled, weights, bias = head.disentangle(features), list(head.action_weights), list(head.action_bias)
    usual_length, usual_logit = np.linalg.norm(head.action_weights, axis=1).mean(), np.median(head.logits(disentangled))
    for shown in right.T[len(bias) :]:
        direction = disentangled[shown].mean(axis=0) - disentangled.mean(axis=0) if shown.any() else 0 * weights[0]
        weights.append(direction * usual_length / (np.linalg.norm(direction) + 1e-9))
        bias.append(usual_logit - disentangled[~shown].mean(axis=0) @ weights[-1])
    return replace(head, action_weights=np.array(weights), action_bias=np.array(bias))


def adapted_action_head(head: ActionHead, features: Array, right: Array) -> ActionHead:
    head = with_new_actions(head, features, right)
    disentangled, recorded = head.disentangle(features), right.any(axis=0)
    before = head.logits(disentangled)
    weights, bias = anchored_change(before, disentangled, right, _ACTION_ANCHOR)
    after = before + disentangled @ weights.T + bias
    # The fit lifts all recorded actions above the others, which it never sees. Taking that back where they are
    # wrong leaves an action that was not recorded as strong against them as it was.
    rivals = recorded & ~right
    lift = np.mean(logsumexp(after, axis=1, b=rivals) - logsumexp(before, axis=1, b=rivals)) if rivals.any() else 0.0
    return replace(
        head, action_weights=head.action_weights + weights, action_bias=head.action_bias + bias - lift * recorded
    )


def scaled_caring(caring: Caring, factor: float) -> Caring:
    return replace(
        caring,
        output_weights=caring.output_weights * factor,
        output_bias=caring.output_bias * factor,
        floor=caring.floor * factor,
    )


def widened_gate(gate: Gate, known: Array, strays: Array) -> Gate:
    """The limits were set on many drivers, and a few would set them too tight: so they stay."""
    gate = replace(gate, prototypes=np.vstack([gate.prototypes, prototypes(gate, known, _NEW_PROTOTYPES)]))
    both = np.concatenate([known, strays])
    excess = both @ gate.stray_weights - gate.max_stray_score
    if np.mean(excess[: len(known)] > 0) <= _TOLERATED_REFUSALS:
        return gate
    is_stray = np.arange(len(both)) >= len(known)
    logits, right = np.column_stack([np.zeros(len(both)), excess]), np.column_stack([~is_stray, is_stray])
    weights, bias = anchored_change(logits, both, right, _GATE_ANCHOR)
    stray_weights = gate.stray_weights + weights[1] - weights[0]
    limit = max(gate.max_stray_score - bias[1] + bias[0], np.quantile(known @ stray_weights, 1 - _TOLERATED_REFUSALS))
    return replace(gate, stray_weights=stray_weights, max_stray_score=np.array(limit))
