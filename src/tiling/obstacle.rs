//! Simple reasons why a puzzle has no tiling.

use super::placements::Placements;
use super::puzzle::{Piece, Puzzle};
use super::stock::{Quota, Stock, Supply};

pub(super) fn find(puzzle: &Puzzle, placements: &Placements) -> Option<String> {
    let misfit = homeless_piece(puzzle, placements).or_else(|| unreached_cell(puzzle, placements));
    match (wrong_area(puzzle), misfit) {
        (Some(area), Some(misfit)) => Some(format!("{area}; and {misfit}")),
        (area, misfit) => area.or(misfit),
    }
}

fn wrong_area(puzzle: &Puzzle) -> Option<String> {
    let supply = |piece: &Piece| Supply { size: piece.size(), quota: piece.quota };
    let (stock, area) = (Stock(puzzle.pieces.iter().map(supply).collect()), puzzle.board.area());
    let pieces = match stock.area() {
        _ if stock.may_cover(area) => return None,
        Quota { low, high } if low == high => format!("the pieces have {low}"),
        Quota { low, .. } if low > area => format!("the pieces have at least {low}"),
        Quota { high, .. } if high < area => format!("the pieces have at most {high}"),
        _ => "no choice of the pieces has that many".into(),
    };
    let cells = if area == 1 { "cell" } else { "cells" };
    Some(format!("the areas differ: the board has {area} {cells}, and {pieces}"))
}

fn homeless_piece(puzzle: &Puzzle, placements: &Placements) -> Option<String> {
    let homeless = placements.kinds.iter().filter(|kind| kind.placements.is_empty());
    let pieces = homeless.flat_map(|kind| &kind.pieces).map(|&piece| &puzzle.pieces[piece]);
    let is_needed = |piece: &&Piece| piece.quota.low > 0 || placements.count() == 0;
    let Piece { name, shape, .. } = pieces.into_iter().find(is_needed)?;
    let orientations = shape.orientations(true);
    Some(match orientations.iter().any(|shape| puzzle.board.fits(shape).next().is_some()) {
        true => format!("the piece `{name}` fits only when turned over"),
        false => format!("the piece `{name}` fits nowhere"),
    })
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
