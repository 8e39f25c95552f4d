from pokermodel.charts.theme import chart_spec
from pokermodel.studies.report import StudyReport
from pokermodel.studies.study import Claim, Figure, StudyOptions, load_study


def quick_claims(name):
    """Run a study small, check that its report can be made, and return its claims."""
    study, setup = load_study(name), StudyOptions(quick=True)
    report = StudyReport(name, study, setup, list(study.run(setup)))
    assert report.markdown().startswith(f"# {study.title}")
    figures = [finding for finding in report.findings if isinstance(finding, Figure)]
    assert len({figure.name for figure in figures}) == len(figures)
    assert all(chart_spec(figure.chart) for figure in figures)
    return [finding for finding in report.findings if isinstance(finding, Claim)]
