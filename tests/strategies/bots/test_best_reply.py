import pytest

from pokermodel import InputError, Scenario, match, simulate
from pokermodel.analysis.heads_up import exploitability
from pokermodel.strategies import parameter, strategy_class
from pokermodel.strategies.registry import parse_strategy
from tests.positions import position


@pytest.mark.parametrize(
    ("target", "game", "stack"),
    [
        ("rational", "preflop", 20),
        ("bluffer(probability=0.3, aggression=9)", "preflop", 8),
        ("one-choice-random", "preflop", 4),
        ("wheel-spin-random", "preflop", 10),
        ("equilibrium", "preflop", 10),
        ("threshold(push=0.2)", "push-fold", 10),
        ("wheel-spin-random", "leduc", 50),
        ("always-raise", "leduc", 6),
        ("maximin", "kuhn-two-raises", 50),
    ],
)
def test_in_a_match_it_wins_what_was_computed(target, game, stack):
    won = match(f"best-reply(to={target})", target, game=game, buy_in_bb=stack, hands=400_000, seed=5).players
    computed = exploitability(target, game, stack_bb=stack).exploitability
    assert won["bb_per_hand"].iloc[0] == pytest.approx(computed, abs=3.5 * won["stderr"].iloc[0])


def test_it_invades_a_population_of_its_target():
    population = (
        "bluffer(probability=0.3)=90, best-reply(to=bluffer(probability=0.3, aggression=1)) as hunter=10"
    )
    frame = simulate(population=population, learning="none", buy_in_bb=10, rounds=300, seed=1)
    chips = frame[frame["round"] == 300].set_index("strategy")["chips"]
    assert chips["hunter"] > 1.1 * 10 * 1000


def test_its_label_is_the_same_however_it_is_written():
    label = "best-reply(to=best-reply(to=bluffer(probability=0.3, aggression=2)))"
    typed = "Best Reply(to = best-reply(to=Bluffer(aggression=2,probability=30%)))"
    assert repr(parse_strategy(typed)) == label
    assert Scenario(population=f"{typed}=1, rational=1").population == {label: 1, "rational": 1}
    made = strategy_class("best-reply")(to=strategy_class("bluffer")(probability=0.3))
    assert repr(parse_strategy(made)) == "best-reply(to=bluffer(probability=0.3))"


def test_it_explains_its_plan_and_when_it_has_none():
    strategy = strategy_class("best-reply")(to="bluffer")
    strategy.weights = [0.0] * 5
    strategy.prepare(position("AsAd").rules)

    def words(raised):
        view = position("AsAd", [raised])
        return strategy.explain(view, strategy.act(view)).text

    assert words(100).startswith(
        "Against the hands that bluffer holds here, AA has 85% equity. It does best to call"
    )
    assert words(7).startswith("Its plan against bluffer does not cover this hand. Holding AA")


@pytest.mark.parametrize(
    ("text", "game", "cause"),
    [
        ("best-reply(to=rationl)", "preflop", "Did you mean 'rational'"),
        ("best-reply(to=bluffer(probability=0.3)", "preflop", "Cannot read"),
        ("best-reply(to=rational)", "leduc", "rational cannot play leduc"),
        ("best-reply(to=equilibrium)", "limit", "cannot play limit"),
        ("best-reply(to=" * 2000 + "rational" + ")" * 2000, "preflop", "Too many levels"),
    ],
    ids=range(5),
)
def test_what_has_no_best_reply_is_refused(text, game, cause):
    with pytest.raises(InputError, match=cause):
        match(text, "always-call", game=game, hands=2)


def test_a_subclass_keeps_the_values_of_its_own_parameters():
    class _Shy(strategy_class("best-reply")):
        shyness: float = parameter(0.0)

    assert repr(_Shy(to="Rational", shyness=0.5)).endswith("(to=rational, shyness=0.5)")
