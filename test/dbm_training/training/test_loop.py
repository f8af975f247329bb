import pytest
import torch

from dbm_perception.errors import DbmError
from dbm_training.data.batches import Batches
from dbm_training.data.manifest import read_manifest
from dbm_training.network.weights import starting_network
from dbm_training.training import loop, validation
from dbm_training.training.checkpoint import Checkpoint, run_id
from dbm_training.training.cluster import Cluster
from dbm_training.training.recipe import load_recipe
from support.tinted_data import QUICK, write_manifest


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return read_manifest(write_manifest(tmp_path_factory.mktemp("data"), frames=2))


def trained(data, out, name=None, **changes):
    recipe = load_recipe(name, QUICK | changes)
    network = starting_network(recipe, data.actions, len(data.views))
    checkpoint = Checkpoint(out, run_id(data.split("train"), recipe))
    loop.train(network, data, [], recipe, checkpoint, Cluster(torch.device("cpu")))
    return network.state_dict()


def equal(first, second):
    return all(torch.equal(first[name], second[name]) for name in first)


def test_an_interrupted_run_ends_with_the_weights_of_a_whole_one(data, tmp_path, monkeypatch):
    whole = trained(data, tmp_path / "whole")
    loaded, load = [], Batches.__getitem__

    def interrupt_once(batches, step):
        loaded.append(step)
        if loaded == [0, 1, 2]:
            raise KeyboardInterrupt
        return load(batches, step)

    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(Batches, "__getitem__", interrupt_once)
    with pytest.raises(KeyboardInterrupt):
        trained(data, tmp_path / "resumed")

    assert equal(trained(data, tmp_path / "resumed"), whole)
    assert loaded == [0, 1, 2, 2, 3]
    assert not equal(trained(data, tmp_path / "other", seed=1), whole)


def test_another_runs_checkpoint_and_a_corrupt_one_are_refused(data, tmp_path):
    trained(data, tmp_path / "model", epochs=1)
    trained(data, tmp_path / "model", epochs=1, int8=False)
    with pytest.raises(DbmError, match="other data or settings"):
        trained(data, tmp_path / "model", epochs=2)

    (tmp_path / "model.checkpoint").write_bytes(b"half")
    with pytest.raises(DbmError, match="corrupt"):
        trained(data, tmp_path / "model", epochs=1)


def test_the_papers_recipe_keeps_the_best_epoch(data, tmp_path, monkeypatch):
    scores = iter([0.9, 0.5, 0.5])
    monkeypatch.setattr(validation, "accuracy", lambda *_: next(scores))

    first_of_two = trained(data, tmp_path / "two", "paper_squeezenet", learning_rate=1e-4)

    assert equal(first_of_two, trained(data, tmp_path / "one", "paper_squeezenet", learning_rate=1e-4, epochs=1))


def test_the_default_keeps_the_mean_of_the_steps(data, tmp_path, monkeypatch):
    steps, save = [], Checkpoint.save

    def note_the_weights(checkpoint, step, parts):
        steps.append(parts["network"].action_head.weight.detach().clone())
        save(checkpoint, step, parts)

    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(Checkpoint, "save", note_the_weights)

    kept = trained(data, tmp_path / "model")["action_head.weight"]

    assert len(steps) == 4
    torch.testing.assert_close(kept, torch.stack(steps).mean(dim=0))


def test_divergence_is_named(data, tmp_path):
    with pytest.raises(DbmError, match="diverged"):
        trained(data, tmp_path / "model", "paper_squeezenet", learning_rate=1e30)
