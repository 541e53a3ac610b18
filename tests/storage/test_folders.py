import pytest

from companion import InputError
from companion.storage.files import unused_path
from companion.storage.homebrew_folder import HomebrewFolder, examples
from companion.words import tidy_name


def test_removing_a_homebrew_lets_in_the_one_that_was_over_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr("companion.storage.homebrew_folder.MOST_GAMES", 2)
    folder = HomebrewFolder(tmp_path)
    first, _, last = (folder.add(name, examples()["d20 check"]) for name in "ABC")
    folder.refresh()
    assert list(folder.problems) == [last]
    first.unlink()
    folder.refresh()
    assert (list(folder.games), folder.problems) == (["homebrew:B", "homebrew:C"], {})


@pytest.mark.parametrize(("name", "stem"), [("Con", "Con_"), ("lpt1!", "lpt1_"), ("Conan", "Conan")])
def test_no_file_is_named_after_a_device_of_windows(tmp_path, name, stem):
    assert unused_path(tmp_path, name, ".sqlite").stem == stem


def test_a_name_must_show_something():
    assert tidy_name("Zo\u200de", "A name") == "Zo\u200de"
    with pytest.raises(InputError, match="cannot be empty"):
        tidy_name("\u200b \u200d\ufe0f", "A name")
