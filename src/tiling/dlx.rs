//! Writes a puzzle's problem in Knuth's format.

use super::matrix::{ItemRole, Matrix};
use super::placements::Placements;
use super::puzzle::Puzzle;
use crate::formats::Writer;

/// Knuth's own programs take no longer names.
const MAX_NAME: usize = 8;

/// Only a problem without colours is written: one with them counts each tiling more than once.
pub(super) fn write(puzzle: &Puzzle, placements: &Placements, matrix: &Matrix) -> Option<String> {
    let mut legend = String::new();
    let mut names = Vec::new();
    for &role in &matrix.roles {
        names.push(match role {
            ItemRole::Case => "_case".into(),
            ItemRole::Area => "_area".into(),
            ItemRole::Misplaced(_) => "_drawn".into(),
            ItemRole::InPlace => "_placed".into(),
            ItemRole::Cell(cell) => puzzle.board.cell(cell).to_string(),
            ItemRole::Copies { kind, .. } => match placements.kinds[kind].first_piece() {
                Some(piece) => name_of_piece(puzzle, piece, &mut legend),
                None => "_empty".into(),
            },
            ItemRole::Switch => return None,
        });
    }
    Some(legend + &Writer::new(&matrix.problem).item_names(names).to_dlx())
}

/// The piece's own name, or else a number that a comment in `legend` explains.
fn name_of_piece(puzzle: &Puzzle, piece: usize, legend: &mut String) -> String {
    let name = &*puzzle.pieces[piece].name;
    if is_safe(name) {
        return name.into();
    }
    let number = format!("_{}", piece + 1);
    *legend += &format!("| {number} is the piece {name}\n");
    number
}

/// Whether a piece's name is one that every reader takes, and that no other item has.
fn is_safe(name: &str) -> bool {
    let is_like_a_cell =
        name.strip_prefix('r').is_some_and(|rest| rest.starts_with(char::is_numeric));
    name.len() <= MAX_NAME && name.chars().all(|c| c.is_ascii_alphanumeric()) && !is_like_a_cell
}
