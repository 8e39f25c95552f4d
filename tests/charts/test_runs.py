import numpy as np
import pandas as pd
import pytest
from scipy import stats

from pokermodel import InputError
from pokermodel.charts import run_chart, save_chart
from pokermodel.charts.runs import summarise


def table(runs, rounds, strategies=("rational", "bluffer")):
    index = pd.MultiIndex.from_product(
        [range(runs), range(rounds), strategies], names=["run", "round", "strategy"]
    )
    values = np.random.default_rng(0).random((len(index), 4))
    return pd.DataFrame(values, index, ["share", "alive", "deaths", "chips"]).reset_index()


def test_the_bands_agree_with_scipy_and_pandas():
    frame = table(40, 3)
    shares = frame.query("round == 2 and strategy == 'bluffer'")["share"]
    last = {band: summarise(frame, "share", band=band).iloc[-1] for band in ("runs", "mean")}
    assert last["runs"]["value"] == pytest.approx(shares.mean())
    assert list(last["runs"][["low", "high"]]) == pytest.approx(list(shares.quantile([0.025, 0.975])))
    assert tuple(last["mean"][["low", "high"]]) == pytest.approx(
        stats.ttest_1samp(shares, 0).confidence_interval()
    )


def test_the_line_is_the_mean_and_the_band_lies_around_it():
    band, line = (layer["encoding"] for layer in run_chart(table(3, 2), measures="share").to_dict()["layer"])
    assert (band["y"]["field"], line["y"]["field"], band["y2"]["field"]) == ("low", "value", "high")


def test_a_run_that_ends_early_keeps_its_last_values():
    rows = [(0, 0, 0.5), (0, 3, 1.0), (1, 0, 0.5), (1, 10, 0.0)]
    frame = pd.DataFrame(rows, columns=["run", "round", "share"]).assign(strategy="a")
    assert list(summarise(frame, "share")["value"]) == [0.5, 0.75, 0.5]


def test_a_long_run_is_thinned_and_passes_altairs_row_limit():
    spec = run_chart(table(1, 3000, list("abcdefghijklmn")), measures="share").to_dict()
    (rows,) = spec["datasets"].values()
    assert 5000 < len(rows) < 6000
    assert (rows[0]["round"], rows[-1]["round"]) == (0, 2999)


@pytest.mark.parametrize(
    ("frame", "options", "message"),
    [
        (table(1, 2), {"measures": ["shares"]}, "Did you mean 'share'"),
        (table(1, 2).drop(columns="chips"), {}, "no column 'chips'"),
        (table(0, 2), {}, "nothing to draw"),
        (pd.concat([table(1, 2)] * 2), {}, "more than one scenario"),
    ],
)
def test_bad_input(frame, options, message):
    with pytest.raises(InputError, match=message):
        run_chart(frame, **options)


def test_saving(tmp_path):
    chart = run_chart(table(3, 5, ["rational", "</script><b>"]))
    for name in ("a.png", "a.SVG", "a.pdf", "a.html"):
        save_chart(chart, tmp_path / name)
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    pdf = (tmp_path / "a.pdf").read_bytes()
    assert pdf.startswith(b"%PDF")
    assert b"/FontFile" in pdf  # Journals ask for embedded fonts.
    assert "&lt;/script&gt;&lt;b&gt;" in (tmp_path / "a.SVG").read_text()
    assert (tmp_path / "a.html").read_text(encoding="utf-8").count("</script>") == 2
    with pytest.raises(InputError, match=r"\.png or \.svg or \.pdf or \.html"):
        save_chart(chart, tmp_path / "a.jpg")
    assert len(list(tmp_path.iterdir())) == 4


@pytest.mark.parametrize(("strategies", "top"), [(5, 1), (25, 0.04)])
def test_the_shares_axis_fits_the_small_shares_of_many_strategies(strategies, top):
    frame = table(1, 2, [f"s{n}" for n in range(strategies)]).assign(share=1 / strategies)
    (line,) = run_chart(frame, measures="share").to_dict()["layer"]
    assert line["encoding"]["y"]["scale"]["domain"] == pytest.approx([0, top])
