import pytest

from pokermodel.dashboard.pages.sweep.page import (
    Swept,
    first_form,
    from_query,
    play,
    playable_grid,
    suggest,
    sweepable,
    to_query,
)


@pytest.mark.parametrize(
    ("labels", "names"),
    [
        (["rational", "bluffer(aggression=3)"], ["bluffer.probability", "population.bluffer"]),
        (["rational", "bluffer as liar"], ["liar.probability", "population.liar"]),
        (["rational", "bluffer", "bluffer(aggression=3)"], ["bluffer.probability", "population.bluffer"]),
        (["bluffer"], ["bluffer.probability", "population.bluffer"]),
        (["rational"], ["population.rational", ""]),
    ],
)
def test_swept_names_follow_an_edit_of_the_population(labels, names):
    form = first_form()._replace(second=Swept("population.bluffer", "10, 20"))
    form = form.with_settings({**form.settings, "population": dict.fromkeys(labels, 20)})
    assert [form.first.name, form.second.name] == names
    assert all(form.grid().size()) and len(form.grid()) > 1


def test_an_empty_seed_is_drawn_into_the_form_and_its_file():
    form = first_form().with_settings({**first_form().settings, "seed": None})
    assert f"seed = {form.settings['seed']:d}\n" in form.grid().dumps()


def test_a_rules_parameter_is_offered_and_is_dropped_with_the_rule():
    settings = {**first_form().settings, "learning": "q-learning", "rounds": 5}
    assert {"learning.rate", "learning.temperature"} <= set(sweepable(settings))
    form = first_form()._replace(settings=settings, first=suggest("learning.temperature", settings), runs=1)
    assert from_query(to_query(form) | {"format": "1"}) == form
    shares = play(form.grid(), lambda *_: None).summary
    assert set(shares["learning.temperature"]) == {2, 4, 8}
    assert form.with_settings({**settings, "learning": "none"}).first.name == "bluffer.probability"


def test_a_comma_between_brackets_does_not_split_a_value():
    rules = ["q-learning(rate=0.5, temperature=2)", "imitation", "q-learning(rate=0.25,temperature=1)"]
    for comma in (",", ", ", ";"):
        (axis,) = first_form()._replace(first=Swept("learning", comma.join(rules))).grid().axes
        assert [value.replace(" ", "") for value in axis.values] == [rule.replace(" ", "") for rule in rules]


@pytest.mark.parametrize("changes", [{}, {"game": "kuhn", "population": {"always-call": 9, "hurwicz": 9}}])
def test_every_suggestion_can_be_played(changes):
    settings = first_form().settings | changes
    for name in sweepable(settings):
        playable_grid(first_form()._replace(settings=settings, first=suggest(name, settings), runs=1))
