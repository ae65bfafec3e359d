//! Simple reasons why a puzzle has no tiling.

use super::lattice::Moves;
use super::placements::Placements;
use super::puzzle::{Piece, Puzzle};
use super::stock::{Quota, Stock, Supply};

pub(super) fn find(puzzle: &Puzzle, placements: &Placements) -> Option<String> {
    if let Some(piece) = placements.misplaced {
        let name = &puzzle.pieces[piece].name;
        return Some(format!(
            "the piece `{name}` is drawn on the board in a way that it may not lie"
        ));
    }
    let misfit = homeless_piece(puzzle, placements).or_else(|| unreached_cell(puzzle, placements));
    match (wrong_area(puzzle), misfit) {
        (Some(area), Some(misfit)) => Some(format!("{area}; and {misfit}")),
        (area, misfit) => area.or(misfit),
    }
}

/// How to redraw a puzzle whose pieces cover too few cells, or too many.
pub(super) fn advice(puzzle: &Puzzle) -> Option<&'static str> {
    let covered = covered_if_wrong(puzzle)?;
    Some(if covered.low > puzzle.board.area() {
        "give a piece that may stay unused a count like `0..1`, and draw a cell that may stay empty as `?`"
    } else {
        "draw a cell that may stay empty as `?`"
    })
}

/// The least and the most cells that the pieces cover, if no choice of them suits the board's area.
fn covered_if_wrong(puzzle: &Puzzle) -> Option<Quota> {
    let board = &puzzle.board;
    let supply = |piece: &Piece| Supply { size: piece.size(), quota: piece.quota, is_gap: false };
    let mut stock = Stock(puzzle.pieces.iter().map(supply).collect());
    let covered = stock.area();
    stock.add_gaps(board.area(), board.optional.len());
    if stock.may_cover(board.area()) { None } else { Some(covered) }
}

fn wrong_area(puzzle: &Puzzle) -> Option<String> {
    let area = puzzle.board.area();
    let optional = puzzle.board.optional.len();
    let pieces = match covered_if_wrong(puzzle)? {
        Quota { low, high } if low == high => format!("the pieces have {low}"),
        Quota { low, .. } if low > area => format!("the pieces have at least {low}"),
        Quota { high, .. } if high < area => format!("the pieces have at most {high}"),
        _ => "no choice of the pieces has that many".into(),
    };
    let cells = match (area, optional) {
        (1, 0) => "1 cell".into(),
        (_, 0) => format!("{area} cells"),
        _ => format!("{} to {area} cells", area - optional),
    };
    let has_copies = puzzle.points_in_place().next().is_some();
    let besides = if has_copies { "besides the pieces in place, " } else { "" };
    Some(format!("the areas differ: {besides}the board has {cells}, and {pieces}"))
}

fn homeless_piece(puzzle: &Puzzle, placements: &Placements) -> Option<String> {
    let homeless = placements.kinds.iter().filter(|kind| kind.placements.is_empty());
    let mut pieces = homeless.flat_map(|kind| &kind.pieces).map(|&piece| &puzzle.pieces[piece]);
    let nothing_fits = placements.count() == 0 && puzzle.board.area() > 0;
    let Piece { name, shape, .. } = pieces.find(|piece| piece.quota.low > 0 || nothing_fits)?;
    let fits = |flips| {
        let orientations = shape.orientations(puzzle.lattice(), Moves { turns: true, flips });
        orientations.iter().any(|shape| puzzle.board.fits(shape).next().is_some())
    };
    let fault = if fits(puzzle.board.is_solid() || puzzle.moves().flips) {
        "fits only when turned"
    } else if fits(true) {
        "fits only when turned over"
    } else {
        "fits nowhere"
    };
    Some(format!("the piece `{name}` {fault}"))
}

fn unreached_cell(puzzle: &Puzzle, placements: &Placements) -> Option<String> {
    let mut is_reached = vec![false; puzzle.board.area()];
    for placement in 0..placements.count() {
        for &cell in placements.cells(placement) {
            is_reached[cell as usize] = true;
        }
    }
    let unreached = (0..is_reached.len()).filter(|&cell| !is_reached[cell]);
    let cell = unreached.map(|cell| puzzle.board.cell(cell as u32)).min()?;
    Some(format!("no piece can reach the cell {cell}"))
}
