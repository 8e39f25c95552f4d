import pickle

import pytest

from pokermodel import PokerModel, Scenario, simulate
from pokermodel.base.errors import InputError

STILL = Scenario(
    population="rational=20, always-call as caller=10, bluffer(probability=0.3)=0",
    learning="none",
    reset_stacks=True,
    rounds=12,
    seed=1,
)
COMING = STILL.replace(arrivals="8: Caller=4, 5: bluffer(probability=0.3)=6")


def alive(scenario, **options):
    return simulate(scenario, runs=1, **options).pivot(index="round", columns="strategy", values="alive")


def test_just_so_many_switch_just_after_the_round():
    counts = alive(COMING)
    assert list(counts["bluffer(probability=0.3)"][:9]) == [0] * 6 + [6] * 3
    assert counts["caller"][9] == counts["caller"][8] + 4
    assert set(counts.sum(axis=1)) == {30}
    assert counts.iloc[[0, 12]].equals(alive(COMING, every=12))


def test_more_than_are_left_to_switch_switches_them_all():
    assert alive(STILL.replace(arrivals="1: rational=30"))["rational"][2] == 30


def test_the_rounds_before_are_untouched():
    before, after = (simulate(each, runs=1).query("round <= 5") for each in (STILL, COMING))
    assert before["chips"].equals(after["chips"])


@pytest.mark.parametrize("learning", ["weighted-complete", "urn-complete", "q-learning"])
def test_a_model_a_copy_and_plain_python_agree_with_simulate(learning):
    scenario = COMING.replace(learning=learning)
    model = PokerModel(scenario, compiled=False)
    for _ in range(5):
        model.step()
    model = pickle.loads(pickle.dumps(model))
    model.run_model()
    last = simulate(scenario, runs=1).query("round == 12")
    assert list(model._run.census()["share"]) == list(last["share"])


def test_a_saved_file_holds_them(tmp_path):
    COMING.save(tmp_path / "coming.toml")
    assert Scenario.load(tmp_path / "coming.toml").arrivals == "5: bluffer(probability=0.3)=6, 8: Caller=4"


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("5: equilibrium=1", "not in the population"),
        ("rational=5", "Write round: strategy=count"),
        ("5: bluffer(probability=0.3)", "Write round: strategy=count"),
        (5, "Write round: strategy=count"),
        ("0: rational=5", "round in arrivals"),
        ("5: rational=0", "count in arrivals"),
        ("5: rational=20, 5: caller=11", "31 agents at round 5"),
        ("5: rational=1," * 1001, "1,000"),
    ],
    ids=range(8),
)
def test_bad_arrivals_are_refused(given, cause):
    with pytest.raises(InputError, match=cause):
        STILL.replace(arrivals=given)
