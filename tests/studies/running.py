from pokermodel.charts.theme import chart_spec
from pokermodel.reports.page import Figure
from pokermodel.studies.study import Claim, StudyOptions, run_study


def quick_claims(name, *sizes):
    """Run a study small, check that its report can be made, and return its claims.

    `sizes` replace the first quick sizes that it asks for, where those are too small to decide a claim.
    """
    left = iter(sizes)

    class Sized(StudyOptions):
        def size(self, full, *, quick):
            return next(left, quick)

    report = run_study(name, Sized(quick=True))
    assert report.markdown().startswith(f"# {report.study.title}")
    figures = [finding for finding in report.findings if isinstance(finding, Figure)]
    assert len({figure.name for figure in figures}) == len(figures)
    assert all(chart_spec(figure.chart) for figure in figures)
    return [finding for finding in report.findings if isinstance(finding, Claim)]


def verdicts(claims):
    return [claim.verdict for claim in claims]
