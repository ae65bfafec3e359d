//! Grids as queries on the empty grid's problem, whose option `cell * side + digit - 1` places a digit.

use crate::Outcome;
use crate::api::Fanout;
use crate::engine::{Questions, Reply};
use crate::search::MethodId;
use crate::sudoku::Grid;
use crate::sudoku::units::Digits;

/// Takes a grid's place in its list, and its solutions: their number, and one if that was wanted.
pub(super) type Sink<'a> = dyn FnMut(usize, Outcome<(u64, Option<&Grid>)>) + 'a;

pub(super) struct GridQueries<'a, 's> {
    fanout: &'a Fanout<'a>,
    grids: &'a [(&'a Grid, bool)],
    sink: &'a mut Sink<'s>,
    /// What each digit allows in its cell, and so a blank everything.
    allowed_by: [Digits; 256],
    solution: Grid,
}

impl<'a, 's> GridQueries<'a, 's> {
    /// The grids have the same rules, and there is one at least.
    pub(super) fn new(
        fanout: &'a Fanout,
        grids: &'a [(&'a Grid, bool)],
        sink: &'a mut Sink<'s>,
    ) -> Self {
        let first = grids[0].0;
        let mut allowed_by = [first.shape().all_digits(); 256];
        (0..first.shape().side()).for_each(|bit| allowed_by[bit + 1] = 1 << bit);
        Self { fanout, grids, sink, allowed_by, solution: first.filled(first.digits.clone()) }
    }

    /// It is inlined, so that side 9 has its own copy.
    #[inline(always)]
    fn pack_grid(&self, side: usize, grid: &Grid, options: &mut [u64]) {
        let digits = &grid.digits[..side * side];
        let of_clue = |cell: usize| self.allowed_by[usize::from(digits[cell])];
        match grid.marks.as_ref().map(|marks| &marks.sets()[..side * side]) {
            Some(marks) => pack(side, |cell| of_clue(cell) & marks[cell], options),
            None => pack(side, of_clue, options),
        }
    }
}

impl Questions for GridQueries<'_, '_> {
    fn allow(&mut self, query: usize, options: &mut [u64]) {
        let grid = self.grids[query].0;
        match grid.shape().side() {
            9 => self.pack_grid(9, grid, options),
            side => self.pack_grid(side, grid, options),
        }
    }

    fn reply(&mut self, query: usize, reply: Reply) {
        let has_solution = !reply.solution.is_empty();
        match self.solution.shape().side() {
            _ if !has_solution => {}
            9 => unpack(9, reply.solution, &mut self.solution.digits),
            side => unpack(side, reply.solution, &mut self.solution.digits),
        }
        let answer = (reply.count, has_solution.then_some(&self.solution));
        (self.sink)(
            query,
            Outcome::proved_by(MethodId::Bitsliced, reply.work, reply.nodes, answer),
        );
    }

    fn is_stopped(&mut self) -> bool {
        self.fanout.is_stopped()
    }
}

/// The cells of a row that are handled as one word.
#[inline(always)]
fn cells_in_word(side: usize) -> usize {
    u64::BITS as usize / side
}

/// Writes the cells' digits end to end, `side` bits each, into words that are empty.
#[inline(always)]
fn pack(side: usize, digits_of: impl Fn(usize) -> Digits, words: &mut [u64]) {
    let mut put = |start: usize, length: usize| {
        let field = (0..length).rfold(0, |field, index| field << side | digits_of(start + index));
        let (word, shifted) = (start * side / 64, u128::from(field) << (start * side % 64));
        words[word] |= shifted as u64;
        if let Some(next) = words.get_mut(word + 1) {
            *next |= (shifted >> 64) as u64;
        }
    };
    let (cells, step) = (side * side, cells_in_word(side));
    (0..cells / step).for_each(|index| put(index * step, step));
    if cells % step > 0 {
        put(cells - cells % step, cells % step);
    }
}

/// Reads each cell's only digit.
#[inline(always)]
fn unpack(side: usize, words: &[u64], digits: &mut [u8]) {
    let get = |start: usize, digits: &mut [u8]| {
        let (word, shift) = (start * side / 64, start * side % 64);
        let next = words.get(word + 1).copied().unwrap_or(0);
        let field = ((u128::from(next) << 64 | u128::from(words[word])) >> shift) as u64;
        for (index, digit) in digits.iter_mut().enumerate() {
            *digit = (field >> (index * side) | 1 << side).trailing_zeros() as u8 + 1;
        }
    };
    let step = cells_in_word(side);
    let (whole, rest) = digits[..side * side].split_at_mut(side * side / step * step);
    whole.chunks_exact_mut(step).enumerate().for_each(|(index, digits)| get(index * step, digits));
    if !rest.is_empty() {
        get(whole.len(), rest);
    }
}
