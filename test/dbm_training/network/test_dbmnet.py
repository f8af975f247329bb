import numpy as np
import pytest
import torch
import torchvision

from dbm_perception.errors import DbmError
from dbm_training.data.batches import Batch
from dbm_training.network.dbmnet import Outputs
from dbm_training.network.losses import dbmnet_loss, triplet_loss
from dbm_training.network.weights import starting_network
from dbm_training.training.recipe import load_recipe
from support.tinted_data import ACTIONS, QUICK


def network(name=None, actions=ACTIONS, **changes):
    return starting_network(load_recipe(name, QUICK | changes), list(actions), 3)


def test_the_hosts_heads_compute_what_pytorch_does():
    net = network(queries="normal").train()
    outputs = net(torch.randint(0, 256, (4, 64, 64, 3), dtype=torch.uint8))
    head = net.host_head()

    logits = head.logits(head.disentangle(outputs.features.detach().numpy()))

    np.testing.assert_allclose(logits, outputs.action_logits.detach().numpy(), atol=1e-4)


def test_the_papers_network_has_its_four_million_parameters():
    count = sum(weight.numel() for weight in network("paper", map(str, range(22))).parameters())

    assert count == pytest.approx(4.0e6, rel=0.02)


def test_frozen_stages_keep_their_weights_and_statistics():
    net = network(frozen_stride=4).train()
    before = {name: tensor.clone() for name, tensor in net.backbone.body.state_dict().items()}

    net(torch.randint(0, 256, (4, 64, 64, 3), dtype=torch.uint8)).action_logits.sum().backward()

    changed = [name for name, tensor in net.backbone.body.state_dict().items() if not torch.equal(tensor, before[name])]
    assert {name.rpartition(".bn")[0][:8] for name in changed if ".bn" in name} >= {"blocks.1", "blocks.4"}
    assert not [name for name in changed if name.startswith(("bn1", "blocks.0"))]
    assert net.backbone.body.conv_stem.weight.grad is None


def test_a_local_weight_file_is_loaded_and_a_wrong_one_is_named(tmp_path):
    source, file = torchvision.models.squeezenet1_1(), tmp_path / "weights.pth"
    torch.save(source.state_dict(), file)

    net = network("paper_squeezenet", start_from=str(file))

    assert torch.equal(net.backbone.body.features[0].weight, source.features[0].weight)
    with pytest.raises(DbmError, match="does not hold the weights of 'ghostnet"):
        network("paper", start_from=str(file))


def test_a_timm_weight_file_is_loaded(tmp_path):
    import timm

    source, file = timm.create_model("ghostnet_100"), tmp_path / "weights.pth"
    torch.save(source.state_dict(), file)

    assert torch.equal(network("paper", start_from=str(file)).backbone.body.conv_stem.weight, source.conv_stem.weight)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"backbone": "alexa"}, "neither a timm model"),
        ({"backbone": "test_vit"}, "gives no feature map"),
        ({"backbone": "resnet18", "start_from": "bundled"}, "that model's backbone is mobilenetv4"),
    ],
)
def test_an_unusable_backbone_is_named(changes, cause):
    with pytest.raises(DbmError, match=cause):
        network(**changes)


def test_in_batch_triplets_are_the_mean_hinge_at_unit_length():
    features = torch.tensor([[2.0, 0], [0, 5], [3, 0]])
    first = torch.tensor([[False, True, False], [False] * 3, [False] * 3])
    second = torch.tensor([[False, False, True], [False] * 3, [False] * 3])

    assert triplet_loss(features, first, second, 0.2).item() == pytest.approx(2**0.5 + 0.2, abs=2e-3)
    assert triplet_loss(features, second, first, 0.2).item() == 0
    assert triplet_loss(features, first, first & second, 0.2).item() == 0


def test_the_papers_loss_by_hand():
    # An anchor, the same view with another action 3 away, and the same action in another view 4 away.
    features = torch.tensor([[0.0, 0], [3, 0], [0, 4]])
    outputs = Outputs(2 * features, features, torch.zeros(3, 2), torch.zeros(3, 2), torch.zeros(3))
    batch = Batch(torch.zeros(3, 1, 1, 3), torch.tensor([0, 1, 0]), torch.tensor([0, 0, 1]))

    loss = dbmnet_loss(outputs, batch, load_recipe("paper"))

    assert loss.item() == pytest.approx(2 * np.log(2) + (4 - 3 + 1) + max(0, 6 - 8 + 1), abs=1e-4)
