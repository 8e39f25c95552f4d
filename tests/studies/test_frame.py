import math

import pandas as pd
import pytest
from scipy import stats

from pokermodel.base.text import TextTable
from pokermodel.studies.methods import leads
from pokermodel.studies.study import (
    STUDIES,
    Claim,
    Estimate,
    Study,
    StudyOptions,
    StudyReport,
    above,
    below,
    exactly,
    near,
)
from tests.studies.running import quick_claims, verdicts


def test_the_interval_is_students():
    samples = [1.0, 4.0, 2.5, 8.0, 3.0]
    assert Estimate.of(samples)[1:] == pytest.approx(stats.ttest_1samp(samples, 0).confidence_interval())
    assert Estimate.from_stderr(0, 1).high == pytest.approx(1.959964)


@pytest.mark.parametrize(
    ("result", "expected", "verdict"),
    [
        (Estimate(2, 1, 3), above(0), "holds"),
        (Estimate(2, 1, 3), above(1.5), "undecided"),
        (Estimate(2, 1, 3), below(1), "fails"),
        (Estimate(2, 1, 3), near(2, 1), "holds"),
        (Estimate(2, 1, 3), near(2, 0.5), "undecided"),
        (Estimate.exact(0), above(0), "fails"),
        (Estimate.of([5]), above(0), "undecided"),
        (Estimate.exact(math.nan), above(0), "undecided"),
    ],
)
def test_the_verdict_follows_from_the_interval(result, expected, verdict):
    assert Claim("", "", result, expected).verdict == verdict


def test_an_exact_claim_can_fail():
    assert [exactly("", "", found, "6, 8").verdict for found in ("6, 8", "6")] == ["holds", "fails"]


def test_text_stays_text_in_a_report():
    report = StudyReport("x", Study("T", "S"), StudyOptions(), [TextTable("t", ["a"], [["<img src=x>|"]])])
    assert "&lt;img src=x&gt;|" in report.html()
    assert r"| <img src=x>\| |" in report.markdown()


def test_studies_are_listed_and_a_wrong_name_is_refused(cli):
    listed = cli("study").out
    assert all(name in listed for name in STUDIES)
    refused = cli("study", "dynamic")
    assert refused.code == 2
    assert "Did you mean 'dynamics'?" in refused.err


def test_the_command_writes_a_report(cli, tmp_path):
    finished = cli("study", "Roth Erev", "--quick", "--out", tmp_path / "new")
    assert finished.code == 0
    assert "Verdict" in finished.out
    assert "--seed 1 --quick" in (tmp_path / "new/results.md").read_text(encoding="utf-8")
    assert (tmp_path / "new/roth-erev-two.png").read_bytes().startswith(b"\x89PNG")
    assert "<script src" not in (tmp_path / "new/report.html").read_text(encoding="utf-8")


def test_dynamics_finds_the_known_winners():
    found = verdicts(quick_claims("dynamics", (60, 500)))
    assert found == ["holds", "holds", "undecided", *["holds"] * 7]  # As in docs/results/dynamics.md.


def test_a_claim_of_a_leader_can_fail():
    shares = pd.DataFrame({"a": [0.3, 0.31, 0.29], "b": [0.6, 0.59, 0.6], "c": [0.1, 0.1, 0.11]})
    assert [leads(name, shares, "").verdict for name in "abc"] == ["fails", "holds", "fails"]
    assert StudyOptions().unseen().seed > 1000


def test_the_interval_of_a_share_stays_within_0_and_1():
    assert Estimate.of_shares([0, 0, 1]) == pytest.approx((1 / 3, 0, 1))
    assert Estimate.of_shares([0.5]).text() == "0.500"


def test_our_findings_stand_apart_from_published_claims():
    claims = [
        Claim("mine", "", Estimate.exact(1), above(0), ours=True),
        Claim("theirs", "", Estimate.exact(1), above(0)),
    ]
    report = StudyReport("x", Study("T", "S"), StudyOptions(), claims)
    tables = [(block.title, block.rows[0][:2]) for block in report.blocks() if isinstance(block, TextTable)]
    assert tables == [("Published claims", ("1", "theirs")), ("Our own findings", ("2", "mine"))]
