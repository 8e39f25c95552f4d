import json
import shutil
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pokermodel.base.errors import InputError
from pokermodel.base.text import command_line

WORDS = [
    "bluffer(probability=0.3, aggression=10)",
    "a;b",
    "it's",
    "22+,AKs",
    "a&b|c>d",
    "70%",
    "*",
    "#",
    "zoë",
]


@pytest.mark.skipif(not shutil.which("sh"), reason="needs a POSIX shell")
def test_a_shell_reads_the_words_back():
    echo = [sys.executable, "-c", "import sys, json; print(json.dumps(sys.argv[1:]))"]
    assert json.loads(subprocess.check_output(["sh", "-c", command_line([*echo, *WORDS])])) == WORDS


@given(st.text("ab '\"$`%\\(),;&", min_size=1))
def test_only_double_quotes_are_added(word):
    try:
        assert command_line([word]) == (word if word.isalpha() else f'"{word}"')
    except InputError:
        assert set(word) & set('"$`%\\')


@pytest.mark.parametrize("word", ["$(ls)", "`ls`", 'a" & dir "', "%PATH%", "a!b", "a\nb", "a\\", "a” b"])
def test_text_that_a_shell_would_act_on_is_refused(word):
    with pytest.raises(InputError, match="cannot go in a command"):
        command_line(["pokermodel", word])
