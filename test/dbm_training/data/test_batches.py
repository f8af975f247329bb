from collections import Counter

import pytest
import torch

from dbm_perception.errors import DbmError
from dbm_training.data.batches import Batches
from dbm_training.data.manifest import read_manifest
from dbm_training.training.recipe import load_recipe
from support.tinted_data import QUICK, write_manifest


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return read_manifest(write_manifest(tmp_path_factory.mktemp("data")))


def batches(data, name=None, rank=0, of=1, **changes):
    return Batches(data, [], load_recipe(name, QUICK | {"epochs": 1} | changes), rank, of)


def drawn(every):
    return Counter(action for step in range(len(every)) for action in every[step].actions.tolist())


def test_an_epoch_holds_each_row_once_unless_some_are_emphasised(data):
    assert drawn(batches(data)) == {0: 16, 1: 16, 2: 16}
    assert drawn(batches(data, emphasis={"normal_driving": 4})) == pytest.approx({0: 32, 1: 8, 2: 8}, abs=4)
    with pytest.raises(DbmError, match="'normal' is neither"):
        batches(data, emphasis={"normal": 2})


@pytest.mark.parametrize("name", [None, "paper"])
def test_a_batch_depends_only_on_its_step(data, name):
    first = batches(data, name)
    first[0]

    assert torch.equal(first[2].pictures, batches(data, name)[2].pictures)
    assert not torch.equal(first[1].pictures, first[2].pictures)


def test_processes_share_each_batch(data):
    whole = batches(data)[1].actions

    assert torch.equal(batches(data, rank=0, of=2)[1].actions, whole[0::2])
    assert torch.equal(batches(data, rank=1, of=2)[1].actions, whole[1::2])


def test_the_papers_triplets_share_the_view_or_the_action(data):
    batch = batches(data, "paper")[0]
    (action, same_view_action, same_action), (view, same_view, same_action_view) = (
        batch.actions.chunk(3),
        batch.views.chunk(3),
    )

    assert len(batch.pictures) == 3 * QUICK["batch_size"]
    assert ((same_view == view) & (same_view_action != action)).all()
    assert ((same_action == action) & (same_action_view != view)).all()
