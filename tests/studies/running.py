from pokermodel.charts.theme import chart_spec
from pokermodel.reports.page import Figure
from pokermodel.studies.report import run_study
from pokermodel.studies.study import Claim, StudyOptions


def quick_claims(name):
    """Run a study small, check that its report can be made, and return its claims."""
    report = run_study(name, StudyOptions(quick=True))
    assert report.markdown().startswith(f"# {report.study.title}")
    figures = [finding for finding in report.findings if isinstance(finding, Figure)]
    assert len({figure.name for figure in figures}) == len(figures)
    assert all(chart_spec(figure.chart) for figure in figures)
    return [finding for finding in report.findings if isinstance(finding, Claim)]
