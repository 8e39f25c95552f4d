"""The Hands page's charts of the betting."""

import pytest
from pytest import approx

from pokermodel.base.errors import InputError
from pokermodel.charts.hands import MOVE_COLOURS, betting_chart
from pokermodel.charts.saving import chart_bytes
from pokermodel.charts.theme import chart_spec
from pokermodel.dashboard.pages.hands import betting as lines
from pokermodel.dashboard.pages.hands.betting import summary
from pokermodel.dashboard.pages.hands.page import from_query, to_query


def point(strategies, line, depth=20, game="preflop"):
    return lines.point_at(strategies, line, depth, game, lambda *_: None)


def test_a_line_is_told_in_words():
    assert lines.story(lines.position_after("call 6 40", 20)) == (
        "The small blind calls. The big blind raises to 6. The small blind goes all-in. "
        "The big blind is to act, with 34 to call."
    )


def test_a_line_of_leduc_has_a_board_card():
    here = point(["always-raise", "equilibrium"], "2 call ks check", game="leduc")
    assert lines.line_of(here.position) == "2 call Ks call"
    assert lines.story(here.position).endswith(
        "The board is Ks. The first player checks. The second player is to act, and may check."
    )
    assert here.charts["equilibrium"].chances[4]["K"] == approx(1, abs=0.01)  # The best hand, last to act.
    assert not point(["equilibrium"], "2 call", game="leduc").charts


def test_four_streets_are_charted_as_far_as_the_flop():
    assert point(["always-raise"], "4", game="limit").charts["always-raise"].chances[6]["72o"] == 1
    assert lines.next_steps(lines.position_after("4", 20, "limit")) == [6]


def test_another_game_keeps_the_strategies_that_can_play_it():
    assert lines.strategies_for("limit", ["equilibrium", "bluffer"]) == "bluffer"
    assert lines.strategies_for("leduc", ["rational"]) == "equilibrium;always-call"


def test_the_summary_counts_combinations():
    here = point(["threshold(push=0.5) as half", "always-call"], "")
    pushed = [hand for hand, chance in here.charts["half"].chances[40].items() if chance]
    combos = sum(6 if len(hand) == 2 else 4 if "s" in hand else 12 for hand in pushed)
    assert lines.action_shares(here.charts["half"])[40] == approx(combos / 1326, abs=0.01)
    assert combos / 1326 == approx(0.5, abs=0.01)
    assert summary(here.charts["always-call"], here.position).endswith("and then calls 100.0%.")


def test_the_painted_area_is_the_chance_of_coming_here():
    play = point(["equilibrium"], "call 6").charts["equilibrium"]
    cells = chart_spec(chart := betting_chart(play, 40, ""))["datasets"]["cells"]
    assert b">AKs<" in chart_bytes(chart, ".svg")
    area = sum(cell["full"] * sum(cell[move] for move in MOVE_COLOURS) for cell in cells)
    assert area == approx(sum(play.reach.values()) / max(play.reach.values()), rel=1e-3)


def test_a_strategy_with_no_chart_leaves_the_others_theirs():
    charts = point(["maximin", "advanced", "always-call"], "6 18").charts
    assert "cannot play preflop" in charts["maximin"]
    assert charts["advanced"].learns
    assert not any(charts["always-call"].reach.values())


def test_an_address_comes_back_whole():
    query = {"strategies": "bluffer(probability=0.3) as sly;equilibrium", "depth": "20", "line": "call 6"}
    assert to_query(from_query(query, None)) == {"format": 1, **query}


@pytest.mark.parametrize(
    "query",
    [
        *({"line": line} for line in ("2", "101", "6 call", "call call", "fold", "100 200")),
        *({"strategies": listed} for listed in ("", "nobody", "rational;Rational")),
        {"depth": "101"},
        {"game": "limit", "line": "call call"},
    ],
)
def test_a_bad_link_is_refused(query):
    with pytest.raises(InputError):
        from_query(query, None)
