//! A search for 16x16 sudoku with the usual rules, which needs no matrix.
//!
//! The whole position fits in a few registers, so a node costs a fraction of the learner's. It
//! learns nothing but which items fail, and so it leaves the rare long search to the learner.

mod board;
mod tally;

use self::board::{Board, any, board_of, digits_of, in_pairs, of_empty_items, propagate};
use self::tally::{Rows, Tally};
use crate::simd::{Cpu, Select, Simd, SimdBase, SimdMask, mask16x32, with_simd};

/// A grid that fails so often is worth a look for a pigeonhole, which no search refutes.
const FAILURES_BEFORE_MATCHING: u32 = 12;
/// The work of one node.
const NODE_WORK: u64 = 400;

/// What a search for the completions of a grid has found.
#[derive(Default)]
pub(crate) struct Completions {
    pub count: u64,
    /// The digits of the first one, row by row and counted from 1.
    pub first: Option<Vec<u8>>,
    /// Whether there are no others.
    pub is_exhausted: bool,
    pub nodes: u64,
    pub work: u64,
}

/// Searches until it has `limit` completions or has opened `max_nodes`. Each of the `cells` has a
/// bit for each digit that it may hold. `has_pigeonhole` is asked at most once.
pub(crate) fn search(
    cpu: Cpu,
    cells: &[u64],
    limit: u64,
    max_nodes: u64,
    has_pigeonhole: &dyn Fn() -> bool,
) -> Completions {
    let found = with_simd!(cpu, simd => search_with(simd, cells, limit, max_nodes, has_pigeonhole));
    Completions { work: NODE_WORK * found.nodes, ..found }
}

#[inline(always)]
fn search_with<S: Simd>(
    simd: S,
    cells: &[u64],
    limit: u64,
    max_nodes: u64,
    has_pigeonhole: &dyn Fn() -> bool,
) -> Completions {
    let mut board = board_of(simd, cells);
    let mut stack = Vec::with_capacity(32);
    let mut weights = Weights(Vec::new());
    let mut found = Completions::default();
    let mut failures = 0;
    while found.nodes < max_nodes && found.count < limit {
        found.nodes += 1;
        if let Some(filled) = propagate(&mut board) {
            if let Some((vector, option)) = weights.choose(&board, filled) {
                // Now with the option, as the only place of its digit in its row, and later
                // without.
                let mut without = board;
                without[vector] ^= option;
                stack.push(without);
                board[vector] = option.simd_eq(0).select(board[vector], option);
                continue;
            }
            found.count += 1;
            if found.first.is_none() {
                found.first = Some(digits_of(&board));
            }
        } else {
            weights.raise(of_empty_items(&board));
            failures += 1;
            if failures == FAILURES_BEFORE_MATCHING && has_pigeonhole() {
                stack.clear();
            }
        }
        let Some(next) = stack.pop() else {
            found.is_exhausted = true;
            break;
        };
        board = next;
    }
    found
}

/// How often each option has lain in an item that failed: a board for each binary digit.
struct Weights<S: Simd>(Vec<Board<S>>);

impl<S: Simd> Weights<S> {
    /// Adds one to the weight of each option in `carry`.
    #[inline(always)]
    fn raise(&mut self, mut carry: Board<S>) {
        for digit in &mut self.0 {
            for (digit, carry) in digit.iter_mut().zip(&mut carry) {
                let old = *digit;
                *digit = old ^ *carry;
                *carry &= old;
            }
        }
        if !is_empty(&carry) {
            self.0.push(carry);
        }
    }

    /// The heaviest open option, from an item of two if there is one, as its vector and its bit.
    #[inline(always)]
    fn choose(&self, board: &Board<S>, filled: Board<S>) -> Option<(usize, Rows<S>)> {
        let simd = board[0].simd;
        let mut open = *board;
        for (rows, filled) in open.iter_mut().zip(filled) {
            *rows &= !filled;
        }
        let paired = in_pairs(board, &open);
        let mut best = if is_empty(&paired) { open } else { paired };
        // From the highest digit down, keep the options that have it, unless none does.
        for digit in self.0.iter().rev() {
            let mut heavy = Rows::splat(simd, 0);
            for (best, digit) in best.iter().zip(digit) {
                heavy |= *best & *digit;
            }
            let keep_all = u16::from(any(heavy)).wrapping_sub(1);
            for (best, digit) in best.iter_mut().zip(digit) {
                *best &= *digit | keep_all;
            }
        }
        let mut occupied = 0_u32;
        for (vector, &rows) in best.iter().enumerate() {
            occupied |= u32::from(any(rows)) << vector;
        }
        let vector = occupied.trailing_zeros() as usize;
        let rows = *best.get(vector)?;
        let none = Rows::splat(simd, 0);
        let lanes = !rows.simd_eq(0).to_bitmask();
        let first_lane = mask16x32::from_bitmask(simd, lanes & lanes.wrapping_neg());
        let lowest_bits = rows & (none - rows);
        Some((vector, first_lane.select(lowest_bits, none)))
    }
}

#[inline(always)]
fn is_empty<S: Simd>(board: &Board<S>) -> bool {
    !any(Tally::down(board).one)
}
