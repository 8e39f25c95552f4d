import os
import subprocess
import sys
import tomllib

import networkx as nx
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pokermodel import InputError, PokerModel, Scenario, simulate
from pokermodel.population.scenario.scenario import SETTINGS, preset_descriptions
from tests.conftest import ROOT

SAMPLE = ROOT / "tests/samples/scenario-1.toml"
BAD = [
    ({"population": "ratonal=5"}, "Unknown strategy 'ratonal'. Did you mean 'rational'?"),
    ({"learning": "urn-compete"}, "Unknown learning 'urn-compete'. Did you mean 'urn-complete'?"),
    ({"population": "rational=-5,bluffer=9"}, "The count of rational must be at least 0, not -5."),
    ({"small_blind": 5}, "small_blind (5) is above big_blind (2)."),
    ({"stack": 1}, "stack (1) is below the big blind (2)."),
    ({"population": "rational=1"}, "The population needs at least 2 agents, not 1."),
    ({"population": "rational=2,Rational=3"}, "rational is in the population twice."),
    ({"population": "rational"}, "'rational' in the population has no count."),
    (
        {"population": "bluffer(probabilty=1)=2"},
        "Unknown bluffer parameter 'probabilty'. Did you mean 'probability'?",
    ),
    ({"population": "bluffer(probability=2)=2"}, "bluffer: probability must be at most 1, not 2."),
    ({"population": "bluffer(probability=__import__('os'))=2"}, "probability must be a number"),
    ({"population": "forgetful-random(low=0.9, high=0.1)=2"}, "low (0.9) is above high (0.1)."),
    ({"game": "kuhn"}, "rational cannot play kuhn."),
    ({"game": "push-fold", "seats": 3}, "push-fold is played with 2 seats, not 3."),
    ({"rounds": "1,5"}, "rounds must be a whole number, not '1,5'. Write it without a comma."),
    ({"rake": "nan"}, "rake must be a number, not 'nan'."),
    ({"blind_schedule": "5: 9/3"}, "blind_schedule, at round 5: small_blind (9) is above big_blind (3)."),
    ({"blind_schedule": "5: 1/2000", "on_broke": "rebuy"}, "below the big blind (2,000) from round 5."),
    ({"stack": 10**12, "rounds": 10**6, "on_broke": "rebuy"}, "Too many chips that could enter one run"),
]


@pytest.mark.parametrize(("given", "message"), BAD)
def test_bad_input_gets_one_message_from_python_and_the_command_line(cli, given, message):
    with pytest.raises(InputError) as error:
        PokerModel(**given)
    assert message in str(error.value) and "\n" not in str(error.value)
    done = cli("run", *(f"--{name.replace('_', '-')}={value}" for name, value in given.items()))
    assert done == (2, "", f"Error: {error.value}\n")


values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text("rational=(),:/.- 0159e", max_size=16),
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.dictionaries(st.sampled_from(["nodes", "edges", "rational", 3]), inner)
    ),
    max_leaves=6,
)


@settings(max_examples=600)
@given(st.sampled_from([*SETTINGS, "population", "blind_schedule", "seating"]), values)
def test_any_value_gives_a_scenario_that_survives_saving_or_a_clear_error(name, value):
    try:
        scenario = Scenario(**{name: value})
    except InputError as error:
        assert len(str(error)) < 300
    else:
        assert Scenario(**scenario.to_dict()) == scenario


def test_names_match_whatever_their_case_and_separators():
    typed = Scenario(
        **{"Population": "One Choice_RANDOM = 2", "Big Blind": " 4 ", "learning": "Urn complete"}
    )
    assert typed == Scenario(population={"one-choice-random": 2}, big_blind=4, learning="urn-complete")


def test_a_schedule_may_be_text_a_dict_or_a_list():
    forms = ["9: 2/4/1", {9: (2, 4, 1)}, {"9": "2/4/1"}, [(9, 2, 4, 1)]]
    forms.append([{"round": 9, "small_blind": 2, "big_blind": 4, "ante": 1}])
    assert {Scenario(blind_schedule=form).blind_schedule for form in forms} == {((9, 2, 4, 1),)}


def test_a_graph_must_have_a_node_for_each_agent():
    with pytest.raises(InputError, match="4 nodes, for 100 agents"):
        Scenario(seating=nx.cycle_graph(4))


def test_a_version_1_file_opens_whole_and_saves_back(tmp_path):
    scenario, stored = Scenario.load(SAMPLE), tomllib.loads(SAMPLE.read_text())
    assert stored.items() <= {"format": 1, **scenario.to_dict()}.items()
    scenario.save(tmp_path / "again.toml")
    assert Scenario.load(tmp_path / "again.toml") == scenario


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("stak = 5", "Unknown setting 'stak'. Did you mean 'stack'?"),
        ("stack = 5\nSTACK = 6", "given twice"),
        ("format = 4\nnovelty = 1", "from a newer pokermodel"),
        ("learning = none", "not valid TOML"),
        ("[sweep]\nstack = [5]", "pokermodel sweep"),
        ("", "holds no settings"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(cli, tmp_path, text, message):
    (file := tmp_path / "bad.toml").write_text(text)
    done = cli("run", file)
    assert done.code == 2 and str(file) in done.err and message in done.err


@pytest.mark.parametrize("name", preset_descriptions())
def test_every_preset_runs(name):
    assert preset_descriptions()[name].endswith(".")
    assert simulate(Scenario.preset(name), rounds=2)["round"].max() == 2


@pytest.mark.parametrize(("suffix", "read"), [(".csv", pd.read_csv), (".parquet", pd.read_parquet)])
def test_run_writes_what_simulate_returns_and_flags_override_the_file(cli, tmp_path, suffix, read):
    out = tmp_path / f"out{suffix}"
    done = cli("run", SAMPLE, "--runs", 3, "--every", 7, "--rounds", 20, "--out", out)
    expected = simulate(Scenario.load(SAMPLE).replace(rounds=20), runs=3, every=7)
    assert list(expected) == ["run", "round", "strategy", "share", "alive", "deaths", "chips", "raked"]
    assert expected["round"].unique().tolist() == [0, 7, 14, 20]
    pd.testing.assert_frame_equal(read(out), expected)
    shares = expected.query("round == 20 and strategy == 'rational'").share
    assert f"{shares.mean():.3f} [{shares.mean() - 4.302653 * shares.sem():.3f}, 1.000]" in done.out
    assert "seed 7" in done.out


def test_run_plots(cli, tmp_path):
    assert cli("run", "--rounds", 20, "--plot", tmp_path / "plot.svg").code == 0
    assert "wheel-spin-random" in (tmp_path / "plot.svg").read_text()


def test_a_failed_run_leaves_an_earlier_file_as_it_was(cli, tmp_path):
    (out := tmp_path / "out.csv").write_text("earlier")
    assert cli("run", "--out", out, "--runs", 0).code == cli("run", "--out", out, "--plot", "a.gif").code == 2
    assert out.read_text() == "earlier"


@pytest.mark.skipif(sys.platform != "linux", reason="The memory cap is Linux's.")
def test_a_request_past_a_limit_is_refused_before_any_large_allocation(tmp_path):
    with (huge := tmp_path / "huge.toml").open("wb") as file:
        file.truncate(2**33)
    many = ",".join(f"bluffer(aggression={rank})=50000" for rank in range(1, 170))
    commands = [
        ["run", "--population", "rational=1000000000"],
        ["run", "--population", many],
        ["run", "--population", "rational=9000000", "--seating", "small-world", "--neighbours", "100"],
        ["run", "--rounds", "1000000000", "--out", "out.csv"],
        ["run", "--runs", "10000000", "--out", "out.csv"],
        *([command, str(huge)] for command in ("run", "replay", "decide")),
        ["sweep", str(huge), "--out", "folder"],
        ["analyze", "--matrix", str(huge)],
        ["match", "rational", "bluffer", "--sessions", "1000000000"],
        ["decide", "kuhn", "--deck", "13", "--form", "normal"],
    ]
    program = f"""
import resource
resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
from pokermodel.cli import main
for command in {commands!r}:
    try:
        main(command)
    except SystemExit as stop:
        print(stop.code)
"""
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert done.stdout.split() == ["2"] * len(commands), done.stderr
    assert sum(map(done.stderr.count, ("and the limit is", "at most"))) == len(commands), done.stderr


def test_a_share_may_be_a_percentage_or_a_fraction():
    assert Scenario(rake=" 5 % ", mutation="1/20") == Scenario(rake=0.05, mutation=0.05)
    for wrong in ({"rake": "1/0"}, {"rake": "1/2/3"}, {"rake": "%"}, {"small_blind": "2/2"}):
        with pytest.raises(InputError, match="number, not"):
            Scenario(**wrong)


def test_a_misspelt_flag_takes_two_lines(cli):
    finished = cli("run", "--round", 3)
    first, second = finished.err.splitlines()
    assert (finished.code, second) == (2, "See `pokermodel run --help`.")
    assert "--rounds" in first


def test_runs_in_a_scenario_file_is_not_taken_for_a_misspelt_rounds(cli, tmp_path):
    (tmp_path / "a.toml").write_text("runs = 3")
    assert "pass --runs" in cli("run", tmp_path / "a.toml").err
