//! Hexagons, triangles and balls.

use gavotte::tiling::Encoding;

use crate::support::{count, distinct_count, puzzle, total};

/// The regular hexagon of triangles with this side.
fn hexagon(side: usize) -> String {
    // The top row starts with a triangle that points up, and so in an even column.
    let margin = (side - 1) % 2;
    let row = |from_middle: usize| {
        ".".repeat(margin + from_middle) + &"#".repeat(4 * side - 1 - 2 * from_middle) + "\n"
    };
    let rows: String = (0..side).rev().chain(0..side).map(row).collect();
    format!("grid triangle\nboard\n{rows}")
}

#[test]
fn the_samples_have_their_published_counts() {
    let tetrahexes = puzzle(include_str!("../../puzzles/tetrahexes.tile"));
    assert_eq!((total(&tetrahexes), distinct_count(&tetrahexes)), (18, 9));
    assert_eq!(distinct_count(&puzzle(include_str!("../../puzzles/hexiamonds.tile"))), 156);
    assert_eq!(distinct_count(&puzzle(include_str!("../../puzzles/pyramid.tile"))), 306);
}

#[test]
fn the_tetrahexes_make_no_triangle() {
    let rows: String = (1..=7).map(|row| " ".repeat(7 - row) + &"# ".repeat(row) + "\n").collect();
    let encoding = Encoding::new(&puzzle(&format!("grid hex\nboard\n{rows}pieces tetrahexes")));
    assert_eq!((encoding.obstacle(), count(encoding.problem())), (None, 0));
}

/// These are MacMahon's numbers of plane partitions in a cube, and their classes under symmetry.
#[test]
fn lozenges_fill_a_hexagon_as_often_as_cubes_stack_in_a_corner() {
    for (side, all, distinct) in [(1, 2, 1), (2, 20, 6), (3, 980, 113)] {
        let lozenges = puzzle(&(hexagon(side) + "piece L any\n##"));
        assert_eq!((total(&lozenges), distinct_count(&lozenges)), (all, distinct));
    }
}

#[test]
fn a_triangle_does_not_slide_upside_down() {
    let held =
        |board| puzzle(&format!("grid triangle\nboard\n{board}\npiece T\n#")).with_turns(false);
    assert_eq!([total(&held("#")), total(&held(".#")), total(&held("..#"))], [1, 0, 1]);
}

#[test]
fn hexagons_read_the_same_however_they_are_indented() {
    let text = "grid hex\nboard\n A A #\n# # ?\n\npiece A 2\n# #\npiece B 0..1\n #\n";
    let dlx = |text: &str| Encoding::new(&puzzle(text)).to_dlx();
    for variant in [
        text.replace('\n', "\r\n"),
        text.replace('\n', "\n   "),
        text.replace('\n', " \t\n\t"),
        text.replace("# # ?", "#.#.? // a comment"),
        text.replace("\n A", "\n.A").replace("grid hex", "// Hexagons.\n\nGRID Hex"),
    ] {
        assert_eq!(dlx(&variant), dlx(text), "{variant}");
    }
}

#[test]
fn a_tiling_prints_as_its_board_was_drawn() {
    let solved = |text: &str| puzzle(text).solve().unwrap().to_string();
    assert_eq!(solved("grid hex\nboard\n A #\nA\npiece A\n# #\npiece B\n#"), " A B\nA .");
    let copies = "grid hex\nboard\nD D\n D D\n  #\npiece A\n#\npiece D 2\n# #";
    assert_eq!(solved(copies), "D1  D1\n  D2  D2\n.   A");
    assert_eq!(
        solved("grid balls\nboard\n##|#.\n##|..\npiece O\n##\n##\npiece A\n#"),
        "OO|A.\nOO|.."
    );
}

#[test]
fn the_best_packing_counts_every_covered_cell() {
    let score = |text: &str| {
        let encoding = Encoding::packing(&puzzle(text));
        let best = encoding.problem().search().maximize().unwrap().complete().unwrap();
        let solution = best.solution()?;
        let tiling = encoding.tiling(solution);
        let covered: usize = tiling.placements().iter().map(|piece| piece.cells().len()).sum();
        assert_eq!(solution.cost(), covered as i64);
        Some(covered)
    };
    assert_eq!(score("board\nDD?\n???\n???\npiece D any\n##"), Some(8));
    // A big triangle has more cells that point up than down, and a lozenge takes one of each.
    assert_eq!(score("grid triangle\nboard\n..?\n.???\n?????\npiece L any\n##"), Some(6));
    assert_eq!(score("board\n#.?\npiece D 0..1\n##"), None);
}
