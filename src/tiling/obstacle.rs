//! Simple reasons why a puzzle has no tiling.

use super::placements::Placements;
use super::puzzle::{Piece, Puzzle};
use super::space::Moves;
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

fn wrong_area(puzzle: &Puzzle) -> Option<String> {
    let supply = |piece: &Piece| Supply { size: piece.size(), quota: piece.quota, is_gap: false };
    let mut stock = Stock(puzzle.pieces.iter().map(supply).collect());
    let (area, optional, covered) =
        (puzzle.board.area(), puzzle.board.optional.len(), stock.area());
    stock.add_gaps(area, optional);
    let pieces = match covered {
        _ if stock.may_cover(area) => return None,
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
    let has_copies = puzzle.pieces.iter().any(|piece| !piece.in_place.is_empty());
    let besides = if has_copies { "besides the pieces in place, " } else { "" };
    Some(format!("the areas differ: {besides}the board has {cells}, and {pieces}"))
}

fn homeless_piece(puzzle: &Puzzle, placements: &Placements) -> Option<String> {
    let homeless = placements.kinds.iter().filter(|kind| kind.placements.is_empty());
    let pieces = homeless.flat_map(|kind| &kind.pieces).map(|&piece| &puzzle.pieces[piece]);
    let is_needed = |piece: &&Piece| {
        piece.quota.low > 0 || (placements.count() == 0 && puzzle.board.area() > 0)
    };
    let Piece { name, shape, .. } = pieces.into_iter().find(is_needed)?;
    let fits = |flips| {
        let orientations = shape.orientations(Moves { turns: true, flips });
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
    for &cell in (0..placements.count()).flat_map(|placement| placements.cells(placement)) {
        is_reached[cell as usize] = true;
    }
    let unreached = (0..).zip(is_reached).filter(|&(_, is_reached)| !is_reached);
    let cell = unreached.map(|(cell, _)| puzzle.board.cell(cell)).min()?;
    Some(format!("no piece can reach the cell {cell}"))
}
