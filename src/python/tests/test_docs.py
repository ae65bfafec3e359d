"""The examples of the manual and of the docstrings are true."""

import doctest
import inspect
from pathlib import Path

import pytest

import gavotte

MANUAL = Path(__file__).parents[3] / "docs" / "python.md"


def check(examples):
    runner = doctest.DocTestRunner()
    for example in examples:
        runner.run(example)
    assert runner.tries > 0
    assert runner.failures == 0


def test_the_manual(client, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # A closing fence would be read as more output.
    text = MANUAL.read_text(encoding="utf-8").replace("```", "")
    check([doctest.DocTestParser().get_doctest(text, {"client": client}, MANUAL.name, None, 0)])


@pytest.mark.parametrize(
    "name", sorted(set(gavotte.__all__) - {"Conflict", "Estimate", "Solution"})
)
def test_the_docstrings(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    entry = getattr(gavotte, name)
    finder = doctest.DocTestFinder()
    if inspect.ismodule(entry):
        check(finder.find(entry))
    else:
        check(finder.find(entry, name, module=False, globs={**vars(gavotte), "Path": Path}))


def test_the_front_page():
    check(doctest.DocTestFinder(recurse=False).find(gavotte, globs={}))
