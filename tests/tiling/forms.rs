//! Cells that may stay empty, pieces in place, sets of pieces, and cells taken off.

use gavotte::OptionId;
use gavotte::tiling::{Encoding, Puzzle};

use crate::support::{distinct_count, puzzle, total};

#[test]
fn sets_are_the_pieces_that_people_draw() {
    for (set, drawn) in [
        ("pentominoes", include_str!("../../puzzles/pentominoes.tile")),
        ("soma", include_str!("../../puzzles/soma.tile")),
    ] {
        let named = format!("{}\npieces {set}", &drawn[..drawn.find("\npiece").unwrap()]);
        assert_eq!(Encoding::new(&puzzle(&named)).to_dlx(), Encoding::new(&puzzle(drawn)).to_dlx());
    }
    assert_eq!(total(&puzzle("board\n####\n####\n####\n####\npieces Tetrominoes any")), 117);
    let both = puzzle("board\n#########\npieces pentominoes 0..1\npieces tetrominoes 0..1");
    assert_eq!(both.solve().unwrap().labels(), ["I", "I4"]);
}

#[test]
fn a_piece_in_place_gives_scotts_count() {
    // With the square in the middle of a chessboard, the pentominoes fill the rest in 65 ways.
    let rows = ["########\n".repeat(3), "###OO###\n".repeat(2), "########\n".repeat(3)].concat();
    let scott = puzzle(&format!("board\n{rows}pieces pentominoes\npiece O\n##\n##"));
    assert_eq!(distinct_count(&scott), 65);
    assert_eq!(scott.solve().unwrap().to_string().lines().nth(3).unwrap().find("OO"), Some(3));
}

#[test]
fn copies_in_place_may_touch_and_fill_the_board() {
    let full = puzzle("board\nDDD\nDDD\npiece D 3\n##");
    assert_eq!((total(&full), distinct_count(&full)), (1, 1));
    assert_eq!(full.solve().unwrap().placements().len(), 3);
    let board = ("D".repeat(30) + "\n").repeat(28);
    let mutilated = format!("board\n.{}\n{board}{0}\npiece D any\n##", "D".repeat(29));
    assert!(mutilated.parse::<Puzzle>().unwrap_err().message().contains("too many cells"));
}

#[test]
fn marks_on_the_board_and_fixed_turns_have_their_reasons_for_no_tiling() {
    for (text, reason) in [
        ("board\nD##\nD##\npiece D 3\n##", "drawn on the board in a way that it may not lie"),
        ("board\n#\n#\npiece D\n##", "fits only when turned"),
        ("board\n###?\npiece D\n##", "the board has 3 to 4 cells, and the pieces have 2"),
        ("board\nDD#\npiece D 2\n##", "in place, the board has 1 cell, and the pieces have 2"),
    ] {
        let puzzle = puzzle(text).with_turns(false);
        let given = Encoding::new(&puzzle).obstacle().unwrap();
        assert!(given.contains(reason) && puzzle.solve().is_none(), "{given}");
    }
}

#[test]
fn each_option_is_found_by_its_piece_and_cells() {
    for text in [
        "board\nDD#|##?\n###|##?\npiece D any\n##\npiece E 0..1\n##\npiece L 0..2\n##\n#.",
        include_str!("../../puzzles/tetrahexes.tile"),
    ] {
        let encoding = Encoding::new(&puzzle(text));
        let mut found = 0;
        for option in (0..encoding.problem().option_count()).map(OptionId::new) {
            let Some(placement) = encoding.placement(option) else { continue };
            let backwards = placement.cells().iter().rev();
            let cells = Vec::from_iter(backwards.map(|at| (at.layer(), at.row(), at.column())));
            assert_eq!(encoding.option(placement.name(), cells.clone()), Some(option));
            assert_eq!(encoding.option("no piece", cells.clone()), None);
            assert_eq!(encoding.option(placement.name(), cells[1..].to_vec()), None);
            let items = encoding.problem().items_of(option).unwrap();
            assert_eq!(items.filter_map(|item| encoding.cell(item)).count(), cells.len());
            found += 1;
        }
        assert!(found > 50, "{found}");
    }
    let dominoes = puzzle("board\n##\n##\npiece D any\n##");
    assert_eq!(Encoding::new(&dominoes).option("D", []), None);
    assert_eq!(Encoding::new(&dominoes).option("D", [(0, 0, 0), (0, 0, usize::MAX)]), None);
    assert_eq!(Encoding::distinct(&dominoes).unwrap().option("D", [(0, 0, 0), (0, 0, 1)]), None);
}

#[test]
fn a_cell_taken_off_is_as_one_not_drawn() {
    let christmas = include_str!("../../puzzles/calendar.tile");
    let year = puzzle(&christmas.replace("#####..", "######.").replace("###.###", "#######"));
    let dlx = |puzzle: &Puzzle| Encoding::new(puzzle).to_dlx();
    assert_eq!(dlx(&year.without([(1, 5), (5, 3)]).unwrap()), dlx(&puzzle(christmas)));
    for cell in [(0, 6), (7, 0), (usize::MAX, 0), (1 << 32, 0)] {
        assert!(year.without([cell]).unwrap_err().to_string().contains("no free cell"));
    }
    assert!(puzzle("board\n#|#\npiece D\n##").without([(0, 0)]).is_err());
}
