"""The sweep page's address, which holds its form. Opening it fills in the form, and runs nothing."""

from pokermodel.base import limits
from pokermodel.base.names import choose
from pokermodel.base.settings import parse_number
from pokermodel.charts.runs import MEASURES
from pokermodel.dashboard.pages.sweep.form import MOST_RUNS, SweepForm, Swept, first_form, suggest, sweepable
from pokermodel.dashboard.widgets.address import changes, known_names
from pokermodel.experiments.sweeps.axes import plain_setting
from pokermodel.population.scenario.scenario import SETTINGS, parse_setting


def _values(form: SweepForm) -> dict[str, object]:
    swept = dict(zip(("vary", "values", "also_vary", "its_values"), (*form.first, *form.second), strict=True))
    settings = {name: plain_setting(name, value) for name, value in form.settings.items()}
    return {**swept, "runs": form.runs, **settings, "outcome": form.outcome, "strategy": form.strategy}


def to_query(form: SweepForm) -> dict[str, object]:
    first = _values(first_form())
    same_name = form.first.name == first["vary"]
    return changes(_values(form), first if same_name else first | {"values": None})


def from_query(query: dict[str, str], _: object = None) -> SweepForm:
    form = first_form()
    given = known_names(query, _values(form))
    settings = {name: parse_setting(name, given[name]) for name in SETTINGS if name in given}
    settings = {**form.settings, **settings}
    limits.LIVE_STRATEGIES.check(len(settings["population"]))

    def swept(name_key: str, values_key: str, usual: Swept) -> Swept:
        if name_key in given:
            usual = suggest(choose(given[name_key], sweepable(settings), "swept name"), settings)
        return usual._replace(values=given.get(values_key, usual.values))

    return SweepForm(
        settings,
        swept("vary", "values", form.first),
        swept("also_vary", "its_values", form.second),
        parse_number(given.get("runs", form.runs), "runs", minimum=1, maximum=MOST_RUNS),
        choose(given.get("outcome", form.outcome), MEASURES, "outcome"),
        given.get("strategy", ""),
    ).with_settings(settings)
