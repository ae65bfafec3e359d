//! Signs that programs and people put before a cell, and that say nothing of its digits.
//!
//! | Sign | Meaning | Stands |
//! |---|---|---|
//! | `+` | a digit that the player has placed (HoDoKu) | before any digit |
//! | `u` | the same (SudoCue) | before a cell of a pencil grid |
//! | `*`, `#` | a cell of the step that a forum's post explains | before a cell of a pencil grid |

use std::ops::Range;

use super::alphabet::{is_in_some_alphabet, is_set, symbol_of};

/// Whether the glyph at `at` is a `+` before a digit.
pub(super) fn is_plus(glyphs: &[u8], at: usize) -> bool {
    let is_digit = |&glyph: &u8| matches!(symbol_of(glyph), 1..=9);
    glyphs[at] == b'+' && glyphs.get(at + 1).is_some_and(is_digit)
}

/// The `words` of a pencil grid without their signs. Returns `None` if no word has a sign, or if
/// the words are not a row or a whole grid of pencil marks.
pub(super) fn pencil_cells(
    glyphs: &[u8],
    words: &[Range<usize>],
    side: usize,
) -> Option<Vec<Range<usize>>> {
    let is_sign = |glyph| b"u*#".contains(&glyph) && !is_in_some_alphabet(symbol_of(glyph), side);
    let has_sign = |word: &Range<usize>| word.len() > 1 && is_sign(glyphs[word.start]);
    if ![side, side * side].contains(&words.len()) || !words.iter().any(has_sign) {
        return None;
    }
    // These are the packed rows of a whole puzzle, in which `*` is a blank.
    if words.iter().all(|word| word.len() == side && glyphs[word.start] != b'u') {
        return None;
    }
    let bare = |word: &Range<usize>| word.start + usize::from(has_sign(word))..word.end;
    let cells: Vec<_> = words.iter().map(bare).collect();
    let are_sets = cells.iter().all(|cell| is_set(&glyphs[cell.clone()], side));
    // `#1 2 3 4` is a comment.
    let is_comment = glyphs[words[0].start] == b'#' && cells.iter().all(|cell| cell.len() == 1);
    (are_sets && !is_comment).then_some(cells)
}
