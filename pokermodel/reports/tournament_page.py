"""A tournament's leaderboard, with its payoff table and the class as an evolving population."""

from collections.abc import Iterator, Mapping
from html import escape
from urllib.parse import quote

import pandas as pd
from openpyxl.utils import get_column_letter

from pokermodel.base.tables import table_html
from pokermodel.charts.evolution import path_chart
from pokermodel.charts.saving import chart_html
from pokermodel.experiments.matches.plan import MatchPlan
from pokermodel.experiments.tournaments.records import Terms, count_faults
from pokermodel.experiments.tournaments.standings import Standing
from pokermodel.reports.entry_page import Table, origin_html, score_text
from pokermodel.reports.page import heading_html, paragraph_html, report_html

_MOST_LINES = 8
_EXPLOITABILITY = (
    "Exploitability is the {} a hand that a best reply wins from an entry, and ≥ marks a lower bound. "
    "Where it is missing, the entry's page says why."
)


def terms_text(plan: MatchPlan, terms: Terms) -> str:
    return (
        f"Each pair: {plan.hands:,} hands of {plan.game}, with stacks of {plan.stack:,} "
        f"and {terms.time_limit:g} s a decision (seed {terms.seed})."
    )


def leaderboard(standings: list[Standing], plan: MatchPlan) -> Table:
    """Its first three columns are text."""
    rows = []
    for each in standings:
        status = "" if each.is_bot else "faulty, withdrawn" if each.withdrawn else each.status
        value, bound = each.exploitability.value, "" if each.exploitability.exact else "≥ "
        faults = "" if each.is_bot or each.rejected else f"{count_faults(each.faults):,}"
        measured = "" if value is None else f"{bound}{value:.3f}"
        rows.append([str(each.place or ""), each.name, status, score_text(each), faults, measured])
    return Table(["place", "name", "status", f"{plan.unit} a hand", "faults", "exploitability"], rows)


def absences(standings: list[Standing]) -> Iterator[str]:
    for each in standings:
        if each.rejected:
            line = f" at line {each.rejected.line}" if each.rejected.line else ""
            yield f"{each.name} was rejected{line}. {each.rejected.message}"
        elif each.withdrawn:
            yield f"{each.name} was withdrawn. {each.withdrawn}"


def leaderboard_page(
    standings: list[Standing],
    payoffs: pd.DataFrame,
    population: pd.DataFrame,
    links: Mapping[str, str],
    plan: MatchPlan,
    terms: Terms,
) -> str:
    anchors = (f'<a href="{quote(link)}">{escape(name)}</a>' for name, link in sorted(links.items()))
    measured = any(each.exploitability.value is not None for each in standings)
    parts = [
        paragraph_html(
            f"{terms_text(plan, terms)} A score is the mean against all the others, with its 95% confidence "
            "interval. Matches against a withdrawn entry count for nobody."
        ),
        table_html(*leaderboard(standings, plan), 3),
        *([paragraph_html(_EXPLOITABILITY.format(plan.unit))] if measured else ()),
        *map(paragraph_html, absences(standings)),
        heading_html("Each entry's page"),
        f"<p>{' · '.join(anchors)}</p>",
        *(_payoff_parts(payoffs, plan) if len(payoffs) > 1 else ()),
        *(_population_parts(population) if len(population) else ()),
        origin_html(plan),
    ]
    return report_html("Leaderboard", parts)


def _payoff_parts(payoffs: pd.DataFrame, plan: MatchPlan) -> Iterator[str]:
    letters = [get_column_letter(number) for number in range(1, len(payoffs) + 1)]
    rows = [
        [f"{letter}: {name}", *("" if pd.isna(value) else f"{value:+z.2f}" for value in row)]
        for letter, name, row in zip(letters, payoffs.index, payoffs.to_numpy(), strict=True)
    ]
    yield heading_html("Payoffs")
    yield paragraph_html(f"The {plan.unit} a hand that each row won from each column.")
    yield table_html(["", *letters], rows)


def _population_parts(population: pd.DataFrame) -> Iterator[str]:
    shown = population.max().nlargest(_MOST_LINES).index
    some = f" The {_MOST_LINES} that grew largest are drawn." if len(shown) < population.shape[1] else ""
    yield heading_html("The class as a population")
    yield paragraph_html(
        "The entries start with equal shares, and each grows by what it wins against the present mix. An "
        f"entry that lives on weak ones fades when they do. The payoffs are taken as exact.{some}"
    )
    yield chart_html(path_chart(population[shown]))
