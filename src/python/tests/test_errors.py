"""Bad arguments are refused, in the user's own terms."""

import re

import pytest

from gavotte import Colored, Problem

ONE = [["a"]]

BAD_PROBLEMS = [
    ([["a"], [(1, 2), (1, 2)]], {}, ValueError, "option 1: item (1, 2) is listed twice"),
    ([["x", Colored("x", 1)]], {"secondary": ["x"]}, ValueError, "item 'x' is listed twice"),
    ([["a", Colored("b", 1)]], {}, ValueError, "option 0: item 'b' has a colour, but is not"),
    ([["a"], [["b"]]], {}, TypeError, "option 1: "),
    ([["a"], "bc"], {}, TypeError, "option 1 must be a list or the like, not a str"),
    ([{"x": "red"}], {}, TypeError, "option 0 must be a list or the like, not a dict"),
    ([1, 2], {}, TypeError, "option 0 must be a list or the like, not 1"),
    ({"name": "a"}, {}, TypeError, "option 'name' must be a list or the like, not a str"),
    ({("a",), ("b",)}, {}, TypeError, "options must be a list or the like, not a set"),
    (ONE, {"secondary": "room"}, TypeError, "secondary must be a list or the like, not a str"),
    (ONE, {"secondary": [Colored("x", 1)]}, TypeError, "declare 'x' itself"),
    (ONE, {"primary": ["a"], "secondary": ["a"]}, ValueError, "item 'a' is secondary, but also"),
    (ONE, {"multiplicities": {"a": 2}, "secondary": ["a"]}, ValueError, "'a' is secondary, but"),
    (ONE, {"multiplicities": [2]}, TypeError, "multiplicities must map items"),
    (ONE, {"multiplicities": {"a": (3, 2)}}, ValueError, "'a' has a multiplicity that allows no"),
    (ONE, {"multiplicities": {"a": 0}}, ValueError, "'a' has a multiplicity that allows no"),
    (ONE, {"multiplicities": {"a": -1}}, ValueError, "the multiplicity of 'a' must be from 0"),
    (ONE, {"multiplicities": {"a": range(1, 3)}}, TypeError, "multiplicity of 'a' must be an int"),
    (ONE, {"costs": [1, 2]}, ValueError, "there are 1 options, but 2 costs"),
    (ONE, {"costs": {0: 5}}, TypeError, "costs must be a list or the like, not a dict"),
    (ONE, {"costs": ["1"]}, TypeError, "the cost of option 0 must be an integer, a float or a"),
    (ONE, {"costs": [2**63]}, ValueError, "the cost of option 0 must be from"),
    ([["a"], ["b"]], {"costs": [2**62] * 2}, OverflowError, "could overflow"),
]

BAD_KEYWORDS = [
    ({"require": [1]}, ValueError, "an option to require must be from 0 to 0, not 1"),
    ({"forbid": [-1]}, ValueError, "an option to forbid must be from 0 to 0, not -1"),
    ({"require": 0}, TypeError, "require must be a list"),
    ({"limit": -1}, ValueError, "limit must be from 0"),
    ({"threads": 1.5}, TypeError, "threads must be an integer"),
    ({"time_limit": -1}, ValueError, "time_limit must be 0 or more"),
    ({"time_limit": float("nan")}, ValueError, "time_limit must be 0 or more"),
    ({"time_limit": "5s"}, TypeError, "time_limit must be a number"),
    ({"timeout": 5}, TypeError, "unexpected keyword argument 'timeout'"),
]


@pytest.mark.parametrize(("options", "keywords", "kind", "message"), BAD_PROBLEMS)
def test_a_bad_problem(options, keywords, kind, message):
    with pytest.raises(kind, match=re.escape(message)):
        Problem(options, **keywords)


@pytest.mark.parametrize("verb", [Problem.covers, Problem.count])
@pytest.mark.parametrize(("keywords", "kind", "message"), BAD_KEYWORDS)
def test_a_bad_keyword(verb, keywords, kind, message):
    with pytest.raises(kind, match=re.escape(message)):
        verb(Problem(ONE), **keywords)


def test_a_keyword_of_another_question(tmp_path):
    with pytest.raises(TypeError, match="'checkpoint'"):
        Problem(ONE).covers(checkpoint=tmp_path / "saved")
    with pytest.raises(TypeError, match="'limit'"):
        Problem(ONE).minimize(limit=1)


def test_none_of_the_best():
    with pytest.raises(ValueError, match="k must be from 1"):
        Problem(ONE).top(0)
