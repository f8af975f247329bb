import pytest

from dbm_perception.errors import DbmError
from dbm_training.training.optimisers import learning_rate
from dbm_training.training.recipe import RECIPES, Recipe, load_recipe


@pytest.mark.parametrize("name", [file.stem for file in RECIPES.glob("*.yaml")])
def test_every_shipped_recipe_loads_by_name_and_by_path(name):
    assert load_recipe(name) == load_recipe(str(RECIPES / f"{name}.yaml")) != Recipe()


def test_the_papers_recipe_is_the_papers():
    recipe = load_recipe("paper_squeezenet")

    assert (recipe.size, recipe.batch_size, recipe.epochs, recipe.keep) == ((224, 224), 64, 50, "best")
    assert (recipe.optimiser, recipe.weight_decay, recipe.queries) == ("sgd", 5e-4, "normal")
    assert (
        recipe.view_weight == recipe.action_triplet_weight == recipe.view_triplet_weight == recipe.triplet_margin == 1
    )
    rates = [learning_rate(recipe, epoch / 50) for epoch in (0.01, 9.99, 10.01, 29.99, 30.01, 49.99)]
    assert rates == pytest.approx([1e-2, 1e-2, 1e-3, 1e-3, 1e-4, 1e-4])


def test_a_file_extends_its_neighbour_and_overrides_come_last(tmp_path):
    (tmp_path / "base.yaml").write_text("extends: plain\nepochs: 3\nseed: 4\n")
    (tmp_path / "mine.yaml").write_text("extends: base.yaml\nepochs: 5\nbatch_size: 6\n")

    recipe = load_recipe(str(tmp_path / "mine.yaml"), {"batch_size": 7})

    assert (recipe.optimiser, recipe.seed, recipe.epochs, recipe.batch_size) == ("adamw", 4, 5, 7)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("epoch: 3", "unknown field `epoch`"),
        ("epochs: 0", "epochs: .* >= 1"),
        ("epochs: true", "epochs: .* got `bool`"),
        ("learning_rate: .nan", "learning_rate: .*got nan"),
        ("extends: mine.yaml", "extends itself"),
        ("extends: papr", "neither a file nor one of .*paper"),
    ],
)
def test_a_bad_recipe_is_named(tmp_path, text, cause):
    (tmp_path / "mine.yaml").write_text(text)

    with pytest.raises(DbmError, match=cause):
        load_recipe(str(tmp_path / "mine.yaml"))
