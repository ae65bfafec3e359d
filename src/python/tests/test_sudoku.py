import itertools
import re

import pytest

from gavotte import sudoku

# Arto Inkala's puzzle of 2012.
HARD = "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4.."
SOLVED = "812753649943682175675491283154237896369845721287169534521974368438526917796318452"
EMPTY = [[0] * 4] * 4


def rows(line):
    return [[int(c) for c in line.replace(".", "0")[at : at + 9]] for at in range(0, 81, 9)]


def test_an_answer_has_the_form_of_its_puzzle():
    assert sudoku.solve(HARD) == SOLVED
    assert sudoku.solve(rows(HARD)) == rows(SOLVED)
    assert sudoku.solve("AB--\nC-A-\nB--C\n---A") == "ABCD\nCDAB\nBADC\nDCBA"
    assert sudoku.solve("wx..y.w.x..y...w", symbols="wxyz") == "wxyzyzwxxwzyzyxw"


def test_published_counts():
    assert sudoku.count(HARD) == 1
    assert sudoku.count(EMPTY) == len(set(sudoku.solutions("." * 16, box=(2, 2)))) == 288
    assert sudoku.count(EMPTY, diagonal=True) == 48
    assert sudoku.count([[1, 2, 3, 4, 5, 6]] + [[0] * 6] * 5) == 28200960 // 720


def test_boxes_take_the_shape_that_is_asked_for():
    puzzle = [[1, 0, 0, 0, 0, 0], [0, 0, 1, 0, 0, 0]] + [[0] * 6] * 4
    assert sudoku.solve(puzzle, box=(2, 3)) is None
    assert sudoku.solve(puzzle, box=(3, 2)) is not None


def test_clashing_clues_have_no_solution():
    clash = "11" + "." * 79
    assert (sudoku.solve(clash), sudoku.count(clash), sudoku.target(clash)) == (None, 0, None)


def test_the_first_sample_of_noip_2009():
    puzzle = "700900001100005900000200080005020003000000648413000000007002090201060804080504012"
    score, grid = sudoku.target(puzzle)
    assert score == 2829
    assert sudoku.target(rows(grid)) == (2829, rows(grid))


def test_the_target_is_the_best_of_all_completions():
    weights = [[3, 1, 4, 1], [5, 9, 2, 6], [5, 3, 5, 8], [9, 7, 9, 3]]

    def score(grid):
        cells = zip(itertools.chain(*grid), itertools.chain(*weights), strict=True)
        return sum(digit * weight for digit, weight in cells)

    best = sudoku.target(EMPTY, weights=weights)
    assert best.score == score(best.grid) == max(map(score, sudoku.solutions(EMPTY)))


def test_an_alphabet_in_doubt_is_a_warning_but_never_a_score():
    puzzle = "123456789ABCDEF" + "." * 241
    with pytest.warns(UserWarning, match="neither 0 nor G"):
        assert sudoku.solve(puzzle).startswith("123456789ABCDEFG")
    with pytest.raises(ValueError, match="symbols="):
        sudoku.target(puzzle)


@pytest.mark.parametrize(
    ("puzzle", "keywords", "message"),
    [
        (HARD[:40] + "Z" + HARD[41:], {}, "line 1, column 41"),
        (f"{HARD}\n{HARD}", {}, "line 2: expected one puzzle"),
        ("", {}, "no puzzle"),
        ("." * 16, {}, "give box=(2, 2)"),
        ([[0] * 4, [0] * 3, [0] * 5, [0] * 4], {}, "row 2 of the puzzle has 3 cells"),
        ([[0, 0, 5, 0], *EMPTY[1:]], {}, "r1c3 of the puzzle must be from 0 to 4, not 5"),
        ([[0] * 5] * 5, {}, "a 5x5 grid has no boxes, so it needs regions"),
        ("148 154 187 218 224 235 313 322 446 " * 3, {}, "row, column and digit"),
        ([[300] * 300] * 300, {}, "the puzzle"),
        (EMPTY, {"box": (2, 3)}, "36 cells, not 16"),
        (EMPTY, {"box": (2, 2, 2)}, "box must be (rows, columns)"),
        (EMPTY, {"weights": [[-1] * 4] * 4}, "r1c1 of weights must be from 0"),
        (HARD, {"weights": EMPTY}, "4x4"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input(puzzle, keywords, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        sudoku.target(puzzle, **keywords)


def test_nothing_that_could_change_an_answer_is_dropped():
    lowered = str.maketrans("123456789", "012345678")
    for call in sudoku.solve, sudoku.count, lambda text: sudoku.solve_many([HARD, text]):
        with pytest.raises(ValueError, match="symbols="):
            call(HARD.translate(lowered))
    assert sudoku.solve(HARD.translate(lowered), symbols="012345678") == SOLVED.translate(lowered)
    assert sudoku.solve_many([HARD, f"{HARD}:{SOLVED[1]}12"]) == [SOLVED, None]
    with pytest.raises(ValueError, match="line 3"):
        sudoku.solve_many(f"name,puzzle\neasy,{HARD}\nmedium,\nhard,{HARD}")


def test_a_side_without_boxes_is_solved_with_regions():
    first_row = [[1, 2, 3, 4, 5]] + [[0] * 5] * 4
    assert sudoku.count(first_row, regions=[[r] * 5 for r in range(5)]) == 161_280 // 120


def test_many_puzzles_get_the_answers_of_each():
    clash = "11" + "." * 79
    puzzles = [HARD, clash, HARD.replace(".", "0") + "\n", rows(HARD), "AB--\nC-A-\nB--C\n---A"]
    assert sudoku.solve_many(iter(puzzles)) == [sudoku.solve(puzzle) for puzzle in puzzles]
    assert sudoku.solve_many(f"# two\n{HARD}\n{clash}\n") == [SOLVED, None]
    assert sudoku.solve_many([]) == []
    easy = SOLVED[:40] + "." * 9 + SOLVED[49:]
    for threads in 1, 2:
        assert sudoku.solve_many([easy, clash] * 5000, threads=threads) == [SOLVED, None] * 5000
    with pytest.raises(ValueError, match="puzzle 1: line 1, column 81"):
        sudoku.solve_many([HARD, HARD[1:]])


def test_new_puzzles_are_minimal_and_repeat_with_their_seed():
    puzzles = sudoku.generate(5, seed=1)
    assert puzzles == sudoku.generate(5, seed=1, threads=2) != sudoku.generate(5)
    for puzzle in puzzles:
        assert sudoku.count(puzzle) == 1
        fewer = [puzzle[:at] + "." + puzzle[at + 1 :] for at in range(81) if puzzle[at] != "."]
        assert {sudoku.count(one, limit=2) for one in fewer} == {2}
    [turned] = sudoku.generate(side=6, symmetry="half-turn", clues=20)
    assert [c == "." for c in turned] == [c == "." for c in reversed(turned)]
    assert turned.count(".") <= 16


@pytest.mark.parametrize("grade", ["simple", "easy", "intermediate", "expert"])
def test_new_puzzles_have_the_grade_that_was_asked_for(grade):
    assert [sudoku.rate(puzzle) for puzzle in sudoku.generate(2, difficulty=grade)] == [grade] * 2


def test_what_has_no_grade():
    assert (sudoku.rate(EMPTY), sudoku.rate("11" + "." * 79)) == ("multiple", "none")
    with pytest.raises(ValueError, match="no easy puzzle turned up"):
        sudoku.generate(side=4, clues=15, difficulty="easy")
    with pytest.raises(ValueError, match="the grades are simple"):
        sudoku.generate(difficulty="hard")


def test_a_booklet_takes_only_puzzles_with_one_solution():
    html = sudoku.booklet([HARD, rows(SOLVED)], title="<b>")
    assert "Puzzle 1 · expert" in html
    assert "Answer 2" in html
    assert "<b>" not in html
    with pytest.raises(ValueError, match="puzzle 1 has several solutions"):
        sudoku.booklet([HARD, EMPTY])


def test_rules_and_regions_hold_everywhere():
    regions = ["aaab", "cabb", "ccdb", "cddd"]
    labels = "".join(regions)

    def obeys(grid):
        return len(set(zip(labels, grid, strict=True))) == 16

    latin = sudoku.count(EMPTY, regions=regions)
    assert latin == sudoku.count(EMPTY, regions="\n".join(regions)) > 0
    [puzzle] = sudoku.generate(regions=regions, seed=1)
    assert obeys(sudoku.solve(puzzle, regions=regions))
    assert obeys(sudoku.solve_many([puzzle], regions=regions)[0])
    assert obeys(sudoku.target(f"{puzzle} {labels}").grid)
    [puzzle] = sudoku.generate(rules=["windoku"], seed=1)
    assert sudoku.count(puzzle, rules="windoku") == 1 < sudoku.count(puzzle, limit=2)
    assert sudoku.why(HARD, rules=["anti-knight"]) is not None
    with pytest.raises(ValueError, match="anti-king"):
        sudoku.solve(HARD, rules=["anti-queen"])


def test_impossible_rules_are_named():
    with pytest.warns(UserWarning, match="no grid obeys"):
        assert sudoku.count(EMPTY, rules=["anti-king"]) == 0
    with pytest.raises(ValueError, match="no grid obeys"):
        sudoku.generate(side=4, rules=["anti-king"])


def test_candidates_are_the_digits_of_the_solutions():
    puzzle = SOLVED[:36] + HARD[36:].replace("1", ".").replace("8", ".")
    grids = list(sudoku.solutions(rows(puzzle)))
    digits = [[sorted({grid[r][c] for grid in grids}) for c in range(9)] for r in range(9)]
    assert sudoku.candidates(rows(puzzle)) == digits
    assert sudoku.count(sudoku.candidates(puzzle)) == len(grids) > 1
    assert sudoku.candidates("11" + "." * 79) is None


def test_a_mistyped_clue_is_among_the_mends():
    assert sudoku.why(HARD) is None
    cells, mends = sudoku.why("82" + HARD[2:])
    assert (0, 1) in mends
    kept = [
        [n * ((r, c) in cells) for c, n in enumerate(row)]
        for r, row in enumerate(rows("82" + HARD[2:]))
    ]
    assert sudoku.solve(kept) is None


def test_the_lowest_score():
    weights = [[3, 1, 4, 1], [5, 9, 2, 6], [5, 3, 5, 8], [9, 7, 9, 3]]
    scores = [sudoku.target(grid, weights=weights).score for grid in sudoku.solutions(EMPTY)]
    assert sudoku.target(EMPTY, weights=weights, minimize=True).score == min(scores)
