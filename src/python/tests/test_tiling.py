import pickle
import runpy
from pathlib import Path
from xml.etree import ElementTree

import pytest

from gavotte.tiling import Puzzle

PUZZLES = Path(__file__).parents[3] / "puzzles"
STRIP = "board\n" + ("#" * 20 + "\n") * 3 + "pieces pentominoes\n"


def test_published_counts():
    strip = Puzzle(STRIP)
    assert (strip.count(), strip.count(distinct=True)) == (8, 2)
    assert strip.count(distinct=True, limit=1) == 1
    assert len(set(strip.tilings())) == 8
    assert set(strip.sample(20, seed=1)) <= set(strip.tilings())
    soma = Puzzle((PUZZLES / "soma.tile").read_text())
    assert soma.count(distinct=True) == 240
    assert {len(cell) for piece in soma.first().pieces for cell in piece.cells} == {3}


def test_a_limit_on_distinct_tilings_may_be_too_large_to_multiply():
    strip = Puzzle("board\n" + ("#" * 100 + "\n") * 2 + "piece D any\n##")
    assert strip.count(distinct=True) > 2**62
    assert strip.count(distinct=True, limit=2**62) == 2**62


def test_pieces_may_be_held_still():
    text = "board\n##\n##\npiece D 2\n##"
    assert (Puzzle(text).count(), Puzzle(text, turn=False).count()) == (2, 1)
    mirrored = "board\n.##\n##.\npiece S\n##.\n.##"
    assert (Puzzle(mirrored).count(), Puzzle(mirrored, flip=False).count()) == (1, 0)


def test_cells_are_left_out():
    puzzle = Puzzle("board\n###\n###\n###\npiece D any\n##")
    assert (puzzle.first(), puzzle.sample(3), puzzle.count(without={(1, 1)})) == (None, [], 2)
    covered = {cell for piece in puzzle.first(without=[(0, 2)]).pieces for cell in piece.cells}
    assert covered == {(r, c) for r in range(3) for c in range(3)} - {(0, 2)}
    for cells, kind in ([(3, 0)], ValueError), ([(0, 0, 0)], ValueError), ((0, 0), TypeError):
        with pytest.raises(kind):
            puzzle.count(without=cells)


def test_a_tiling_prints_draws_and_pickles():
    tiling = pickle.loads(pickle.dumps(Puzzle(STRIP).first()))
    assert len(str(tiling).splitlines()) == 3
    assert ElementTree.fromstring(tiling._repr_svg_()).tag.endswith("svg")


def test_a_bad_drawing_is_placed():
    with pytest.raises(ValueError, match="line 2, column 2"):
        Puzzle("board\n#%\npiece D\n##")


def test_every_date_has_a_tiling(capsys):
    runpy.run_path(str(PUZZLES / "every_date.py"))
    dates = capsys.readouterr().out.strip().split("\n\n")
    assert [len(text.splitlines()) for text in dates] == [8] * 366


def test_other_lattices():
    hexagons = Puzzle((PUZZLES / "tetrahexes.tile").read_text())
    assert (hexagons.count(), hexagons.count(distinct=True)) == (18, 9)
    cells = {cell for piece in hexagons.first().pieces for cell in piece.cells}
    assert cells == {(row, row + 2 * n) for row in range(4) for n in range(7)}
    for name in "hexiamonds", "pyramid":
        tiling = Puzzle((PUZZLES / f"{name}.tile").read_text()).first()
        assert len(tiling.pieces) == 12
        assert ElementTree.fromstring(tiling._repr_svg_()).tag.endswith("svg")
    with pytest.raises(ValueError, match="line 3, column 2: this cell is off the lattice"):
        Puzzle("grid hex\nboard\n##\npiece A\n#")


def test_the_best_packing():
    puzzle = Puzzle("board\n???\n???\n???\npiece D any\n##")
    assert pickle.loads(pickle.dumps(puzzle.maximize())).score == 8
    assert puzzle.maximize(without=[(0, 1)]).score == 6
    assert Puzzle("board\n#.?\npiece D 0..1\n##").maximize() is None
