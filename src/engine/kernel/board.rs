//! The candidates of a 16x16 grid in eight vectors, and the moves that they force.
//!
//! Vector `v` holds rows `v` and `v + 8`. A lane is a digit and a bit is a column, so a nibble is
//! the width of a box. Only cells need shuffles: rows lie within lanes, and columns run down.

use super::tally::{Rows, Tally, of_vector};
use crate::simd::{BitSet, Bytes, Select, Simd, SimdBase, Vector, vectorized};

/// A bit for each place of each digit.
pub(super) type Board<S> = [Rows<S>; 8];

/// The board in which each cell may hold these digits.
#[inline(always)]
pub(super) fn board_of<S: Simd>(simd: S, cells: &[u64]) -> Board<S> {
    let mut lanes = [[[0_u16; 16]; 2]; 8];
    let digit_bits: [u16; 16] = std::array::from_fn(|digit| 1 << digit);
    for (row, cells) in cells.as_chunks::<16>().0.iter().enumerate() {
        for (column, &digits) in cells.iter().enumerate() {
            for (lane, bit) in lanes[row % 8][row / 8].iter_mut().zip(digit_bits) {
                *lane |= u16::from(digits as u16 & bit != 0) << column;
            }
        }
    }
    let mut board = [Rows::splat(simd, 0); 8];
    for (rows, lanes) in board.iter_mut().zip(&lanes) {
        *rows = Rows::from_slice(simd, lanes.as_flattened());
    }
    board
}

/// The digits of a board that is solved.
#[inline(always)]
pub(super) fn digits_of<S: Simd>(board: &Board<S>) -> Vec<u8> {
    let mut digits = vec![0; 256];
    for (vector, rows) in board.iter().enumerate() {
        for (lane, columns) in rows.to_array().into_iter().enumerate() {
            let row = vector + lane / 16 * 8;
            digits[16 * row + columns.trailing_zeros() as usize] = lane as u8 % 16 + 1;
        }
    }
    digits
}

#[inline(always)]
pub(super) fn any<S: Simd>(rows: Rows<S>) -> bool {
    !rows.bitcast::<Vector<S>>().is_empty()
}

/// Makes the moves that singles and locked candidates force, until a round fills no cell. Returns
/// the filled cells, or `None` if an item has run empty. Two moves that clash wipe each other out,
/// so a clash too shows as an empty item.
#[inline(always)]
pub(super) fn propagate<S: Simd>(board: &mut Board<S>) -> Option<Board<S>> {
    let mut filled = [Rows::splat(board[0].simd, !0); 8];
    while fill_cells(board, &mut filled)? {
        lock_columns(board, &filled)?;
        lock_rows(board)?;
    }
    Some(filled)
}

/// A digit with one place in its row clears that cell, and a cell with one digit clears its row.
/// Says whether `filled` changed.
#[inline(always)]
fn fill_cells<S: Simd>(board: &mut Board<S>, filled: &mut Board<S>) -> Option<bool> {
    let none = Rows::splat(board[0].simd, 0);
    let mut placed = *board;
    for rows in &mut placed {
        *rows = less_lowest(*rows).simd_eq(0).select(*rows, none);
    }
    let taken = Tally::of_cells(&placed).one;
    for vector in 0..8 {
        board[vector] = placed[vector] | (board[vector] & !of_vector(taken, vector));
    }
    let cells = Tally::of_cells(board);
    let clashes = cells.two & taken;
    if any(clashes | !cells.one) {
        for (vector, rows) in board.iter_mut().enumerate() {
            *rows &= !of_vector(clashes, vector);
        }
        return None;
    }
    let mut changed = none;
    for vector in 0..8 {
        let alone = board[vector] & !of_vector(cells.two, vector);
        changed |= alone ^ filled[vector];
        filled[vector] = alone;
        board[vector] = alone.simd_eq(0).select(board[vector], alone);
    }
    Some(any(changed))
}

/// Filled cells clear their columns. Then, where a column crosses a box: a crossing that is the
/// last of either clears the rest of both.
#[inline(always)]
fn lock_columns<S: Simd>(board: &mut Board<S>, filled: &Board<S>) -> Option<()> {
    let columns = Tally::of_columns(filled);
    for (rows, &filled) in board.iter_mut().zip(filled) {
        *rows &= columns.unopposed(filled);
    }
    let crossings = crossings(board);
    let columns = Tally::of_columns(&crossings);
    let boxes = occupied(crossings[0]) & occupied(crossings[1]);
    if any(!columns.one | (boxes ^ TOPS)) {
        return None;
    }
    let mut needed = crossings;
    for band in &mut needed {
        // No nibble is empty, so none borrows from the next.
        let box_has_others = whole_nibbles(occupied(*band & (*band - ONES)));
        *band &= !(columns.two & box_has_others);
    }
    let claims = Tally::of_columns(&needed);
    for (band, needed) in board.as_chunks_mut::<4>().0.iter_mut().zip(needed) {
        let kept = claims.unopposed(needed) & (needed | !whole_nibbles(occupied(needed)));
        for rows in band {
            *rows &= kept;
        }
    }
    Some(())
}

/// The same where a row crosses a box. A crossing is one bit of the box's nibble: the top one in
/// the first band of vectors, and the next in the second.
#[inline(always)]
fn lock_rows<S: Simd>(board: &mut Board<S>) -> Option<()> {
    let mut crossings = [board[0]; 4];
    for (row, crossings) in crossings.iter_mut().enumerate() {
        *crossings = occupied(board[row]) | occupied(board[row + 4]) >> 1;
    }
    let box_has_others = Tally::down(&crossings).two;
    let mut needed = crossings;
    for row in &mut needed {
        *row &= !(box_has_others & other_nibbles(*row));
    }
    let claims = Tally::down(&needed);
    let mut empty_rows = Rows::splat(board[0].simd, 0);
    for row in 0..4 {
        let kept = crossings[row] & claims.unopposed(needed[row]) & !other_nibbles(needed[row]);
        empty_rows |= !(kept | other_nibbles(kept));
        board[row] &= whole_nibbles(kept & TOPS);
        board[row + 4] &= whole_nibbles((kept << 1) & TOPS);
    }
    if any(empty_rows & FIRST_CROSSINGS) {
        return None;
    }
    Some(())
}

/// The options that lie in an item that has run empty.
#[inline(always)]
pub(super) fn of_empty_items<S: Simd>(board: &Board<S>) -> Board<S> {
    let cells = Tally::of_cells(board).one;
    let columns = Tally::of_columns(board).one;
    let crossings = crossings(board);
    let mut options = *board;
    for (vector, rows) in options.iter_mut().enumerate() {
        let others =
            of_vector(cells, vector) & columns & whole_nibbles(occupied(crossings[vector / 4]));
        *rows = rows.simd_eq(0).select(!*rows, !others);
    }
    options
}

/// The open options that lie in a cell, a row or a column of two.
#[inline(always)]
pub(super) fn in_pairs<S: Simd>(board: &Board<S>, open: &Board<S>) -> Board<S> {
    let cells = Tally::of_cells(board).three;
    let columns = Tally::of_columns(board).three;
    let mut options = *open;
    for (vector, rows) in options.iter_mut().enumerate() {
        let row_has_two = less_lowest(less_lowest(board[vector])).simd_eq(0);
        *rows = row_has_two.select(*rows, *rows & !(of_vector(cells, vector) & columns));
    }
    options
}

/// For each band of four vectors, where a digit has a place in the crossing of a column and a box.
#[inline(always)]
fn crossings<S: Simd>(board: &Board<S>) -> [Rows<S>; 2] {
    [Tally::down(&board[..4]).one, Tally::down(&board[4..]).one]
}

/// The lowest and the highest bit of each nibble.
const ONES: u16 = 0x1111;
const TOPS: u16 = 0x8888;
/// The bits that [`lock_rows`] uses in the first nibble, one for each band.
const FIRST_CROSSINGS: u16 = 0b1100;

/// Each lane without its lowest bit.
#[inline(always)]
fn less_lowest<S: Simd>(rows: Rows<S>) -> Rows<S> {
    vectorized!(rows.simd, { rows & (rows - 1) })
}

/// The top bit of each nibble that is not empty.
#[inline(always)]
fn occupied<S: Simd>(rows: Rows<S>) -> Rows<S> {
    vectorized!(rows.simd, { (((rows & !TOPS) + !TOPS) | rows) & TOPS })
}

/// Fills the nibbles whose top bits these are.
#[inline(always)]
fn whole_nibbles<S: Simd>(tops: Rows<S>) -> Rows<S> {
    vectorized!(tops.simd, { (tops + tops) - (tops >> 3) })
}

/// In each nibble, the union of the other three.
#[inline(always)]
fn other_nibbles<S: Simd>(rows: Rows<S>) -> Rows<S> {
    vectorized!(rows.simd, {
        let opposite = rows << 8 | rows >> 8;
        let both = rows | opposite;
        opposite | both << 4 | both >> 4
    })
}
