import pytest

from pokermodel import league, match


@pytest.mark.parametrize("play", [match, league])
def test_a_result_prints_as_the_command_does(cli, play):
    result = play("always-fold", "always-raise", hands=100, seed=1)
    assert "-0.750 ± 0.000" in repr(result)
    flags = ["--hands", 100, "--seed", 1, *["--round-robin"] * (play is league)]
    printed = cli("match", "always-fold", "always-raise", *flags).out
    assert printed.replace("─", "").split() == str(result).split()


def test_a_notebook_gets_a_table_with_names_escaped():
    result = match("always-fold", "always-raise", hands=100, seed=1)
    result.players.index = ["<b>", "a & b"]
    page = result._repr_html_()
    assert '<td>&lt;b&gt;</td><td class="number">-0.750 ± 0.000</td>' in page
    assert "<b>" not in page
