//! Grids as queries on the empty grid's problem, whose option `cell * side + digit - 1` places a
//! digit.

use super::{Listed, QuickAnswer, Sink};
use crate::api::Fanout;
use crate::engine::{Questions, Reply};
use crate::search::MethodId;
use crate::sudoku::Grid;
use crate::sudoku::units::Digits;

pub(super) struct GridQueries<'a, 's> {
    fanout: &'a Fanout<'a>,
    grids: &'a [Listed<'a>],
    sink: &'a mut Sink<'s>,
    /// The digits that each clue leaves in its cell. A blank leaves all.
    allowed_by: [Digits; 256],
    /// Each solution is written over the last, so that none needs memory of its own.
    solution: Grid,
}

impl<'a, 's> GridQueries<'a, 's> {
    /// The grids have the same rules, and there is one at least.
    pub(super) fn new(fanout: &'a Fanout, grids: &'a [Listed<'a>], sink: &'a mut Sink<'s>) -> Self {
        let first = grids[0].grid;
        let mut allowed_by = [first.shape().all_digits(); 256];
        for bit in 0..first.shape().side() {
            allowed_by[bit + 1] = 1 << bit;
        }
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
        let grid = self.grids[query].grid;
        match grid.shape().side() {
            9 => self.pack_grid(9, grid, options),
            side => self.pack_grid(side, grid, options),
        }
    }

    fn reply(&mut self, query: usize, Reply { count, solution: options, nodes, work }: Reply) {
        let mut solution = None;
        if !options.is_empty() {
            match self.solution.shape().side() {
                9 => unpack(9, options, &mut self.solution.digits),
                side => unpack(side, options, &mut self.solution.digits),
            }
            solution = Some(&self.solution);
        }
        let answer = QuickAnswer { method: MethodId::Bitsliced, count, solution, work, nodes };
        (self.sink)(query, &answer);
    }

    fn is_stopped(&mut self) -> bool {
        self.fanout.is_stopped()
    }
}

/// The number of cells that are packed and unpacked together.
#[inline(always)]
fn cells_in_word(side: usize) -> usize {
    u64::BITS as usize / side
}

/// Writes the cells' digits end to end, `side` bits each, into words that are empty.
#[inline(always)]
fn pack(side: usize, digits_of: impl Fn(usize) -> Digits, words: &mut [u64]) {
    let mut put = |start: usize, length: usize| {
        let field = (0..length).rfold(0, |field, index| field << side | digits_of(start + index));
        let word = start * side / 64;
        // The field may reach into the next word.
        let shifted = u128::from(field) << (start * side % 64);
        words[word] |= shifted as u64;
        if let Some(next) = words.get_mut(word + 1) {
            *next |= (shifted >> 64) as u64;
        }
    };
    let cells = side * side;
    let step = cells_in_word(side);
    for index in 0..cells / step {
        put(index * step, step);
    }
    let left_over = cells % step;
    if left_over > 0 {
        put(cells - left_over, left_over);
    }
}

/// Reads each cell's only digit.
#[inline(always)]
fn unpack(side: usize, words: &[u64], digits: &mut [u8]) {
    let get = |start: usize, digits: &mut [u8]| {
        let word = start * side / 64;
        let shift = start * side % 64;
        let next = words.get(word + 1).copied().unwrap_or(0);
        let field = ((u128::from(next) << 64 | u128::from(words[word])) >> shift) as u64;
        for (index, digit) in digits.iter_mut().enumerate() {
            // The extra bit spares the CPU a test for zero.
            let from_cell = field >> (index * side) | 1 << side;
            *digit = from_cell.trailing_zeros() as u8 + 1;
        }
    };
    let step = cells_in_word(side);
    let (whole, rest) = digits[..side * side].split_at_mut(side * side / step * step);
    for (index, digits) in whole.chunks_exact_mut(step).enumerate() {
        get(index * step, digits);
    }
    if !rest.is_empty() {
        get(whole.len(), rest);
    }
}
