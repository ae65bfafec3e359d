//! Writes a puzzle's problem in Knuth's format.

use super::matrix::{Matrix, Role};
use super::placements::Placements;
use super::puzzle::Puzzle;
use crate::formats::Writer;

/// Knuth's own programs take no longer names.
const MAX_NAME: usize = 8;

/// Only a problem without colours is written: one with them counts each tiling more than once.
pub(super) fn write(puzzle: &Puzzle, placements: &Placements, matrix: &Matrix) -> Option<String> {
    let mut text = String::new();
    let mut name = |role: &Role| match *role {
        Role::Case => Some("_case".into()),
        Role::Area => Some("_area".into()),
        Role::Misplaced(_) => Some("_drawn".into()),
        Role::Cell(cell) => Some(puzzle.board.cell(cell).to_string()),
        Role::Copies { kind, .. } => {
            let Some(&piece) = placements.kinds[kind].pieces.first() else {
                return Some("_empty".into());
            };
            let name = &*puzzle.pieces[piece].name;
            if is_safe(name) {
                return Some(name.into());
            }
            text += &format!("| _{} is the piece {name}\n", piece + 1);
            Some(format!("_{}", piece + 1))
        }
        Role::Switch => None,
    };
    let names: Vec<String> = matrix.roles.iter().map(&mut name).collect::<Option<_>>()?;
    Some(text + &Writer::new(&matrix.problem).item_names(names).to_dlx())
}

/// Whether a piece's name is one that every reader takes, and that no other item has.
fn is_safe(name: &str) -> bool {
    let is_like_a_cell =
        name.strip_prefix('r').is_some_and(|rest| rest.starts_with(char::is_numeric));
    name.len() <= MAX_NAME && name.chars().all(|c| c.is_ascii_alphanumeric()) && !is_like_a_cell
}
