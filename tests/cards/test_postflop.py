import random
import threading
from itertools import combinations

import numpy as np
import pytest

from pokermodel import equity, match
from pokermodel.cards import postflop
from pokermodel.cards.cards import cards_text, mask_of, parse_cards
from pokermodel.cards.postflop import build_table, count_equities, holding_counts, look_up
from pokermodel.cards.ranges import RANDOM, parse_range
from pokermodel.cards.showdowns import sample_showdowns
from pokermodel.cards.strength import strength_counts
from tests.peers import evaluate_cards
from tests.positions import position


def view_of(cards):
    view = position(cards_text(cards[:2]), game="limit")
    view._hand.board_size = len(cards) - 2
    view._hand.board[: len(cards) - 2] = cards[2:]
    return view


def deals(board_size, count):
    draws = random.Random(board_size)
    return [draws.sample(range(52), 2 + board_size) for _ in range(count)]


@pytest.fixture(scope="module")
def table():
    return postflop.STORE.get(postflop.COUNTS_WORTH_A_TABLE)


@pytest.mark.parametrize(
    ("cards", "real", "strength"), [("9h3h 6sAh4h", 0.5087, 0.15), ("7d6d TdQc3h2d", 0.3098, 0.07)]
)
def test_a_draw_has_more_equity_than_strength(cards, real, strength):
    view = view_of(parse_cards(cards))
    assert (view.equity, view.strength) == (pytest.approx(real, abs=2e-4), pytest.approx(strength, abs=0.005))


@pytest.mark.parametrize("cards", [*deals(4, 4), *deals(5, 10)])
def test_heads_up_equity_agrees_with_a_peer(cards):
    rest, shares = [card for card in range(52) if card not in cards], []
    for runout in combinations(rest, 7 - len(cards)):
        board = [*cards[2:], *runout]
        ours = evaluate_cards(*cards[:2], *board)
        theirs = np.array(
            [evaluate_cards(*hole, *board) for hole in combinations(set(rest) - set(runout), 2)]
        )
        shares.append(np.mean((ours < theirs) + (ours == theirs) / 2))
    assert view_of(cards).equity == pytest.approx(np.mean(shares), abs=1e-4)


def test_heads_up_equity_on_the_flop_agrees_with_every_deal():
    for cards in deals(3, 40):
        exact = equity(cards_text(cards[:2]), board=cards_text(cards[2:]))
        assert exact.exact and view_of(cards).equity == pytest.approx(exact.hands[0].equity, abs=1e-4)


@pytest.mark.parametrize("opponents", [2, 5, 8])
@pytest.mark.parametrize("board_size", [3, 4, 5])
def test_equity_against_several_is_within_three_points(board_size, opponents):
    errors = []
    for cards in deals(board_size, 40):
        ranges = [parse_range(cards_text(cards[:2])), *[RANDOM] * opponents]
        by_winners = sample_showdowns(ranges, mask_of(cards[2:]), 0, [20_000], 1, lambda *_: None)[0, 0]
        real = (by_winners[1:] / np.arange(1, len(by_winners))).sum() / by_winners.sum()
        errors.append(abs(view_of(cards).equity_against(opponents) - real))
    assert np.quantile(errors, 0.95) < 0.03 and max(errors) < 0.05


def test_sure_wins_and_sure_splits():
    for opponents in range(1, 9):
        assert view_of(parse_cards("AsKs QsJsTs")).equity_against(opponents) == 1
        split = view_of(parse_cards("2c3d AsKsQsJsTs")).equity_against(opponents)
        assert split == pytest.approx(1 / (opponents + 1))


def test_the_table_holds_what_counting_gives(table):
    for cards in [*deals(3, 300), *deals(4, 3000)]:
        board = mask_of(cards[2:])
        assert look_up(table, *cards[:2], board) == count_equities(mask_of(cards[:2]), board)
    for cards in deals(5, 300):
        board = mask_of(cards[2:])
        assert holding_counts(table, *cards[:2], board) == strength_counts(mask_of(cards[:2]), board)
    cards = deals(4, 1)[0]
    hole, board = mask_of(cards[:2]), mask_of(cards[2:])
    assert count_equities.__wrapped__(hole, board) == count_equities(hole, board)


def test_a_change_of_content_has_a_new_version(table):
    assert (postflop.VERSION, postflop.checksum(table)) == (2, 3777701153)


@pytest.fixture
def builds(monkeypatch, tmp_path):
    """An empty cache, and a list of the tables that get built. Each has only one flop."""
    small, made = build_table(np.array([mask_of(parse_cards("As9s4s"))])), []
    monkeypatch.setattr(postflop, "build_table", lambda progress: made.append(small) or small)
    monkeypatch.setattr(postflop, "cache_folder", lambda: tmp_path / "cache")
    return made


def wanted():
    return postflop.TableStore().get(postflop.COUNTS_WORTH_A_TABLE)


def test_the_making_of_the_table_tells_its_progress():
    build_table(np.array([mask_of(parse_cards("As9s4s"))]), (shares := []).append)
    assert shares == sorted(shares) and 0 < shares[0] < shares[-1] == 1


def test_the_table_is_made_once_when_it_is_worth_it_and_says_so(builds, capsys):
    first = postflop.TableStore()
    assert first.get(postflop.COUNTS_WORTH_A_TABLE - 1) is None
    threads = [threading.Thread(target=first.get, args=[1]) for _ in range(4)]
    for step in (threading.Thread.start, threading.Thread.join):
        list(map(step, threads))
    assert np.array_equal(postflop.TableStore().get(), builds[0]) and len(builds) == 1
    out, err = capsys.readouterr()
    assert (out, err.count("Making the table")) == ("", 1)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-3],
        lambda data: data[:4096],
        lambda data: bytes(len(data)),
        lambda data: data[:9000] + bytes([data[9000] ^ 1]) + data[9001:],
    ],
)
def test_a_damaged_file_is_made_again(builds, damage):
    wanted()
    whole = postflop.table_path().read_bytes()
    postflop.table_path().write_bytes(damage(whole))
    assert postflop.TableStore().get() is None
    assert wanted() is builds[1] and postflop.table_path().read_bytes() == whole


def test_a_cache_that_cannot_be_written_costs_only_time(builds, capsys):
    postflop.table_path().parent.write_text("a file, where the folder should be")
    assert wanted() is builds[0]
    assert "POKERMODEL_CACHE" in capsys.readouterr().err


def test_play_is_the_same_with_the_table_and_without(table, monkeypatch):
    def chips(supplied):
        missed = []
        monkeypatch.setattr(postflop.STORE, "get", lambda counted: missed.append(counted) or supplied)
        result = match("rational", "always-call", "rational", game="limit", hands=150, seed=1)
        return result.players["chips"].tolist(), sum(missed) > 0

    (with_it, missed_with), (without, missed_without) = chips(table), chips(None)
    assert (with_it, missed_with, missed_without) == (without, False, True)
