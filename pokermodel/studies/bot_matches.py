"""Helpers for the studies of bots: the list of players, and comparing an improved bot with its original."""

from collections.abc import Iterator

from pokermodel.experiments.matches.match import match, play_matches
from pokermodel.experiments.matches.plan import plan_match
from pokermodel.experiments.matches.result import MatchResult
from pokermodel.studies.claims import Claim, Estimate, above
from pokermodel.studies.study import Finding, ResultTable, StudyOptions

REGRESSION = "advanced(model=regression)"
LOG_WEALTH = "utility(function=log-wealth, learn=true)"
STYLE_NODE = "bayesian(style_node=true)"
# Every bot, its improved version, and simple players to compare them with.
FIELD = (
    *("medium", "basic", "advanced", REGRESSION, "utility", LOG_WEALTH),
    *("bayesian", STYLE_NODE, "medium(aversion=low)", "medium(aversion=high)"),
    *("rational", "bluffer", "wheel-spin-random", "always-call"),
)
QUICK_FIELD = ("medium", "basic", LOG_WEALTH, STYLE_NODE)
_RIVALS = ("medium", "basic", "always-call", "medium(aversion=low)", "rational", "always-raise")


def winnings(result: MatchResult, player: int = 0) -> Estimate:
    """A player's big blinds a hand."""
    row = result.players.iloc[player]
    return Estimate(row["bb_per_hand"], row["low"], row["high"])


def compare_with_original(options: StudyOptions, improved: str, original: str) -> Iterator[Finding]:
    """Test whether an improved bot beats its original, and tabulate both against other players."""
    hands, rivals = options.size((40_000, _RIVALS), quick=(2_000, _RIVALS[:1]))
    seed = options.unseen().seed
    duel = match(
        improved, original, game="limit", hands=hands, seed=seed, progress=options.stage("the improved bot")
    )
    mean, stderr = duel.players.iloc[0][["bb_per_hand", "stderr"]]
    yield Claim(
        f"{improved} beats {original}",
        f"its lead in standard errors, over {hands:,} duplicate hands of heads-up limit (seed {seed})",
        Estimate.exact(mean / stderr),
        above(3),
        shown=f"{mean / stderr:.1f} ({mean:+.3f} big blinds a hand)",
        ours=True,
    )
    columns = [(player, game) for game in ("limit", "no-limit") for player in (original, improved)]
    plans = [
        plan_match([player, rival], {"game": game, "seed": seed}, hands=hands)
        for rival in rivals
        for player, game in columns
    ]
    results = iter(play_matches(plans, options.workers, options.stage("against others")))
    yield ResultTable(
        f"Big blinds a hand against other players, in {hands:,} duplicate hands heads-up",
        [
            "opponent",
            *(f"{'improved' if player == improved else 'original'}, {game}" for player, game in columns),
        ],
        [[rival, *(winnings(next(results)).text("+.2f") for _ in columns)] for rival in rivals],
    )
