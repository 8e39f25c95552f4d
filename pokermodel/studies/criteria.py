"""A study of decision criteria in Kuhn poker: Vieira da Costa Cunha's answers, and three open questions."""

from collections.abc import Iterable, Iterator, Sequence

from pokermodel.base.text import TextTable
from pokermodel.cards.cards import mask_of, parse_cards
from pokermodel.cards.strength import strength_counts
from pokermodel.decisions.deciding import CRITERIA, FORMS, decide
from pokermodel.decisions.poker_trees import (
    ANSWERS,
    OPPONENTS,
    PLAN_NUMBERS,
    THESIS_GAME,
    criterion_policy,
    kuhn_tree,
    river_tree,
)
from pokermodel.population.scenario.scenario import Scenario
from pokermodel.reports.page import Figure
from pokermodel.solving.kuhn import exploitability, first_seat_payoff, kuhn_equilibrium, payoff
from pokermodel.studies.methods import final, leads, play, shares_chart
from pokermodel.studies.study import Claim, Finding, StudyOptions, exactly

_IGNORE_ODDS = ("maximax", "maximin", "hurwicz", "minimax-regret")
_BOARD, _HANDS = "Qh9c5h4s2d", ("6c3d", "AdQc", "5c6d", "AcKd", "KcJd", "Tc8d")
_CONTESTS = ((3, "extensive"), (3, "normal"), (5, "extensive"))
_LEARNING = ("weighted-complete", "imitation")
_AGENTS, _STACK = 20, 30
_WINNER = "hodges-lehmann"  # It led every population in the runs of seed 1.


def run(options: StudyOptions) -> Iterator[Finding]:
    yield (
        "All but the populations is exact. The game is kuhn-two-raises, α and λ are 1/2, and the prior "
        "gives the opponent's raise, check and fold a third each, unless a claim says otherwise. Plans are "
        "numbered as in the thesis. Its answers were recomputed from its payoffs, as its tables have slips."
    )
    yield from _thesis_answers()
    yield from _five_cards()
    yield _rivers()
    yield from (_payoffs(deck, form) for deck, form in _CONTESTS)
    yield from _populations(options)


def _guess(text: str, agree: Sequence[bool], note: str = "") -> Claim:
    """One of the thesis's guesses about five cards, and how many of its criteria bear it out."""
    counts = str(sum(agree)), str(len(agree))
    return exactly(f"With five cards, {text}", "criteria that do", *counts, "a guess")._replace(note=note)


def _numbers(numbers: Iterable[int]) -> str:
    return ", ".join(map(str, sorted(numbers)))


def _thesis_answers() -> Iterator[Claim]:
    trees = [kuhn_tree(prior=prior) for prior in OPPONENTS.values()]
    for name, answers in ANSWERS.items():
        for form, answer in zip(FORMS, answers, strict=True):
            found = {_numbers(PLAN_NUMBERS[plan] for plan in decide(t, name, form=form).best) for t in trees}
            measure = "best plans, under all three priors"
            yield exactly(f"{name}, {form} form", measure, " or ".join(sorted(found)), _numbers(answer))
    values = ", ".join(str(decide(tree, "bernoulli").value) for tree in trees)
    yield exactly("bernoulli's best value", "under each prior", values, "2/3, 2/3, 9/10")
    value = first_seat_payoff(kuhn_equilibrium(), kuhn_equilibrium())
    yield exactly("The value of Kuhn's own game", "to the first player", str(value), "-1/18")


def _by_card(name: str, deck: int) -> dict[str, str]:
    """What a criterion does with each card in the first seat, in the extensive form."""
    hands = kuhn_tree(deck=deck).branches.items()
    return {card: " or ".join(decide(tree, name, form="extensive").best) for card, tree in hands}  # type: ignore[arg-type]


def _five_cards() -> Iterator[Claim | TextTable]:
    three, five = ({name: _by_card(name, deck) for name in CRITERIA} for deck in (3, 5))
    guesses = {
        "the king and the 9 are played like the king and the jack of three": (CRITERIA, {"K": "K", "9": "J"}),
        "the jack is played like the queen of three": (CRITERIA, {"J": "Q"}),
        "the four criteria that ignore odds play the queen and the 10 like the queen of three": (
            _IGNORE_ODDS,
            {"Q": "Q", "T": "Q"},
        ),
    }
    for guess, (names, alike) in guesses.items():
        yield _guess(guess, [all(five[n][new] == three[n][old] for new, old in alike.items()) for n in names])
    others = [five[name] for name in CRITERIA if name not in _IGNORE_ODDS]
    yield _guess(
        "the other three raise with the queen and check with the 10",
        [plans["Q"].startswith("raise") and plans["T"].startswith("check") for plans in others],
        "hodges-lehmann checks with both. It is still bolder with the queen, with which it calls a raise.",
    )
    rows = [[name, *five[name].values()] for name in CRITERIA]
    yield TextTable("Five cards: the first seat, in the extensive form", ["criterion", *"KQJT9"], rows, 6)


def _rivers() -> TextTable:
    rows = []
    for hand in _HANDS:
        tree = river_tree(hand, _BOARD)
        counts = strength_counts(mask_of(parse_cards(hand)), mask_of(parse_cards(_BOARD)))
        plans = (" or ".join(decide(tree, name, form="extensive").best) for name in CRITERIA)
        rows.append([hand, f"{counts[0] / sum(counts):.0%}", *plans])
    title = f"A river on {_BOARD}: the first seat, in the extensive form"
    return TextTable(title, ["hand", "wins", *CRITERIA], rows, 2 + len(CRITERIA))


def _payoffs(deck: int, form: str) -> TextTable:
    policies = {name: criterion_policy(name, THESIS_GAME, deck, form=form) for name in CRITERIA}
    rivals = {**policies, "equilibrium": kuhn_equilibrium(THESIS_GAME, deck)}
    rows = [
        [
            name,
            *(f"{float(payoff(own, rival)):+.3f}" for rival in rivals.values()),
            f"{float(exploitability(own)):.3f}",
        ]
        for name, own in policies.items()
    ]
    title = f"Chips a hand that the row wins from the column: {deck} cards, {form} form"
    return TextTable(title, ["criterion", *rivals, "exploitability"], rows)


def _populations(options: StudyOptions) -> Iterator[Finding]:
    options = options.unseen()
    runs, rounds = options.size((200, 2000), quick=(4, 300))
    yield (
        f"A population has {_AGENTS} agents for each criterion, with {_STACK} chips each, and is run {runs} "
        f"times for {rounds:,} rounds. Without learning, an agent dies when it is broke. With learning, "
        "stacks are restored before each hand. The thesis makes no prediction here, so the claims are ours. "
        f"Their winner was chosen from other runs, and is tested on those of seed {options.seed}."
    )
    ways = {"no learning": Scenario(learning="none", stack=_STACK)}
    ways |= {rule: Scenario(learning=rule, stack=_STACK, reset_stacks=True) for rule in _LEARNING}
    frames = {}
    for way, base in ways.items():
        for deck, form in _CONTESTS:
            population = {f"{name}(form={form})": _AGENTS for name in CRITERIA}
            scenario = base.replace(population=population, game=THESIS_GAME, deck=deck, rounds=rounds)
            frame = play(options, label := f"{deck} cards, {form}, {way}", scenario, runs)
            frames[label] = frame.assign(strategy=frame["strategy"].astype(str).str.partition("(")[0])
    shares = {label: final(frame) for label, frame in frames.items()}
    for label, share in shares.items():
        yield leads(_WINNER, share, f"{_WINNER} wins: {label}")
    rows = [[label, *(f"{share[name].mean():.2f}" for name in CRITERIA)] for label, share in shares.items()]
    yield TextTable("Mean final shares", ["population", *CRITERIA], rows)
    yield Figure("Which criteria survive", shares_chart(frames), "criteria-shares")
