import pandas as pd
import pytest

from pokermodel import InputError
from pokermodel.files.reading import decode, parse_toml, read_text
from pokermodel.files.writing import replacing, table_bytes, write_file


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_text_is_read_as_it_was_saved(encoding, end):
    assert decode(f"Pólya{end}urn{end}".encode(encoding), "file") == "Pólya\nurn\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_short_text_with_any_one_western_letter_or_sign_is_read_exactly(encoding):
    letters = bytes(range(128, 256)).decode("cp1252", "ignore")
    texts = [form.format(letter) for letter in letters for form in ("{}", "a{}", "caf{},5\n", "5 {}")]
    for text in ["", "„groß“", *texts]:
        assert decode(text.encode(encoding), "file") == text


def test_no_other_code_page_is_guessed():
    with pytest.raises(InputError, match="Save it as UTF-8"):
        decode("晴れ、雨、曇り".encode("shift-jis"), "file")


def test_unreadable_files_are_named(tmp_path):
    with pytest.raises(InputError, match=r"Cannot read .*missing.toml: No such file"):
        read_text(tmp_path / "missing.toml")
    with pytest.raises(InputError, match="picture: this is not a text file"):
        decode(b"\x89PNG\r\n\x1a\n\0\0\0\0\0\0", "picture")


def test_deep_nesting_is_refused_but_brackets_in_text_are_not_counted():
    with pytest.raises(InputError, match="levels of nesting"):
        parse_toml("a = " + "[" * 10_000, "file")
    assert parse_toml(f'a = "{"[" * 100}" # {"{" * 100}', "file") == {"a": "[" * 100}


def test_a_failed_write_leaves_the_earlier_file_and_nothing_else(tmp_path):
    target = tmp_path / "out.csv"
    write_file(target, "earlier")
    with pytest.raises(InputError, match="No space left"), replacing(target) as draft:
        draft.write_text("half")
        raise OSError(28, "full")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("out.csv", "earlier")]


def test_names_stay_text_in_a_spreadsheet():
    frame = pd.DataFrame({"=name": ["=1+1", "@cmd", "plain"], "gain": [-1, -2, 3]})
    assert table_bytes(frame, ".csv").decode().split() == ["'=name,gain", "'=1+1,-1", "'@cmd,-2", "plain,3"]
