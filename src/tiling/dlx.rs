//! Writes a puzzle's problem in Knuth's format.

use super::matrix::{Matrix, Role};
use super::placements::Placements;
use super::puzzle::Puzzle;
use super::stock::Quota;
use crate::OptionId;

/// Knuth's own programs take no longer names.
const MAX_NAME: usize = 8;

/// Only a problem without colours is written: one with them counts each tiling more than once.
pub(super) fn write(puzzle: &Puzzle, placements: &Placements, matrix: &Matrix) -> Option<String> {
    let mut text = String::new();
    let mut name = |role: &Role| match *role {
        Role::Case => Some("_case".into()),
        Role::Area => Some("_area".into()),
        Role::Cell(cell) => Some(puzzle.board.cell(cell).to_string()),
        Role::Copies { kind, .. } => {
            let piece = placements.kinds[kind].pieces[0];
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

    let items = || matrix.roles.iter().zip(&names);
    let primary = items().filter(|(role, _)| !role.is_secondary());
    let mut words: Vec<String> = primary.map(|(&role, name)| bounds(role) + name).collect();
    let mut secondary = items().filter(|(role, _)| role.is_secondary()).peekable();
    words.extend(secondary.peek().map(|_| "|".into()));
    words.extend(secondary.map(|(_, name)| name.clone()));
    text += &(words.join(" ") + "\n");
    for option in 0..matrix.problem.option_count() {
        let items = matrix.problem.items_of(OptionId::new(option))?;
        let words: Vec<&str> = items.map(|item| &*names[item.index()]).collect();
        text += &(words.join(" ") + "\n");
    }
    Some(text)
}

/// Whether a piece's name is one that every reader takes, and that no other item has.
fn is_safe(name: &str) -> bool {
    let is_like_a_cell =
        name.strip_prefix('r').is_some_and(|rest| rest.starts_with(char::is_numeric));
    name.len() <= MAX_NAME && name.chars().all(|c| c.is_ascii_alphanumeric()) && !is_like_a_cell
}

fn bounds(role: Role) -> String {
    match role {
        Role::Copies { quota: Quota { low, high }, .. } if low < high => format!("{low}:{high}|"),
        Role::Copies { quota: Quota { low: exact @ 2.., .. }, .. } => format!("{exact}|"),
        _ => String::new(),
    }
}
