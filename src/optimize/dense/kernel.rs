//! A stack of nodes in vectors, behind an interface that names neither the side nor the CPU.

use super::board::{Board, in_column, undecided};
use super::bound::{Fixed, HIDDEN, ReducedGains};
use super::descent::{Descent, WHOLE, update_values};
use super::lanes::{Lanes, PerItem, PerOption, fraction, times};
use super::square::{Placement, Square};
use super::tuning::Tuning;
use crate::engine::kernel::Completions;
use crate::simd::{Cpu, Simd, SimdBase, SimdMask, vectorized};

/// The merit of an option that nothing is known about.
pub(super) const USUAL_MERIT: i16 = 2000;
/// A value counts as this at most, so that a whole option can still be branched on.
const HIGHEST_VALUE: i16 = WHOLE / 25 * 24;
/// The passes of a turn beside its steps: for setting out, for the bound, and for fixing.
const OTHER_PASSES_OF_A_TURN: u64 = 5;

/// One turn of the descent.
#[derive(Clone, Copy)]
pub(super) struct Turn {
    pub steps: u32,
    /// At least 1.
    pub coldness: i16,
    /// The part of the last turn's velocities that this one sets out with.
    pub speed_kept: f32,
}

/// Everything but [`push`](Self::push) and [`truncate`](Self::truncate) works on the node at the
/// top.
pub(super) trait Kernel: Send + Sync {
    /// A kernel whose one node is a copy of the top one.
    fn duplicate(&self) -> Box<dyn Kernel>;

    /// Puts a copy of the top node on the stack.
    fn push(&mut self);

    /// Drops all but the lowest `height` nodes.
    fn truncate(&mut self, height: usize);

    /// For each cell, a bit for each of its live digits.
    fn candidates(&self) -> Vec<u64>;

    fn take(&mut self, placement: Placement);

    fn hide(&mut self, placement: Placement);

    /// Makes the forced moves. Returns `None` if the node is dead, and otherwise the number of live
    /// options beyond one for each cell, which is zero if it is solved.
    fn propagate(&mut self) -> Option<usize>;

    /// The digits of a solved node, counted from 1.
    fn digits(&self) -> Vec<u8>;

    /// Searches with no bound, until it has `limit` completions or has opened `max_nodes`.
    fn complete(&self, limit: u64, max_nodes: u64) -> Completions;

    /// Gives the node a base, and these placements reduced gains that are not positive.
    fn set_gains(&mut self, base: i64, placements: &[Placement], gains: &[i16]);

    /// Improves the prices, and returns the bound that they prove.
    fn price(&mut self, turn: Turn) -> i64;

    /// After a turn: hides what falls more than `slack` short of its bound, and updates the values.
    fn fix(&mut self, slack: i64, coldness: i16) -> Fixed;

    /// It is [`HIDDEN`] for an option that was not live in the last turn.
    fn reduced_gain(&self, placement: Placement) -> i16;

    fn set_merit(&mut self, placement: Placement, merit: i16);

    /// The option to branch on at a node that is not solved, and its value from 0 to 1.
    fn choose(&mut self) -> (Placement, f32);

    fn work(&self) -> u64;
}

/// A kernel with one node, in which every option of the square is live.
pub(super) fn for_square(cpu: Cpu, square: &Square) -> Box<dyn Kernel> {
    fn on<S: Simd>(simd: S, square: &Square) -> Box<dyn Kernel> {
        match square.side() {
            9 => Box::new(Vectors::<S, 9>::new(simd, square)),
            _ => Box::new(Vectors::<S, 16>::new(simd, square)),
        }
    }
    // The vectors have 256 bits, so a copy of the code for AVX-512 would gain little.
    #[cfg(target_arch = "x86_64")]
    match cpu.0.as_avx2() {
        Some(avx2) => on(avx2, square),
        None => on(cpu.0.as_sse2().expect("x86-64 has SSE2"), square),
    }
    #[cfg(not(target_arch = "x86_64"))]
    crate::simd::with_simd!(cpu, simd => on(simd, square))
}

#[derive(Clone, Copy)]
struct Node<S: Simd, const N: usize> {
    board: Board<S, N>,
    gains: ReducedGains<S, N>,
    /// Each option's value in the fractional solution.
    values: PerOption<S, N>,
}

struct Vectors<S: Simd, const N: usize> {
    simd: S,
    /// The stack ends at `top`. The nodes after that are spare room.
    nodes: Vec<Node<S, N>>,
    top: usize,
    descent: Descent<S, N>,
    repairs: PerItem<S, N>,
    /// How far the bound tends to fall when each option is branched on.
    merits: PerOption<S, N>,
    /// Half of [`Tuning::taste_for_heavy`], as a fraction.
    half_taste: i16,
    /// The passes over the grid, which all take about as long.
    passes: u64,
}

impl<S: Simd, const N: usize> Vectors<S, N> {
    /// A pass takes about a nanosecond for each cell.
    const PASS_WORK: u64 = (N * N) as u64;

    fn new(simd: S, square: &Square) -> Self {
        let all = |value| [[Lanes::load_array(simd, [value; 16]); N]; N];
        let tuning = &Tuning::of_side(N);
        let root = Node {
            board: Board::of(simd, square.placements()),
            gains: ReducedGains { of_options: all(HIDDEN), base: 0 },
            values: all(WHOLE),
        };
        Self {
            simd,
            nodes: vec![root],
            top: 0,
            descent: Descent::new(simd, tuning),
            repairs: PerItem::filled(simd, 0),
            merits: all(USUAL_MERIT),
            half_taste: fraction(tuning.taste_for_heavy / 2.0),
            passes: 0,
        }
    }

    fn top(&self) -> &Node<S, N> {
        &self.nodes[self.top]
    }

    fn top_mut(&mut self) -> &mut Node<S, N> {
        &mut self.nodes[self.top]
    }

    #[inline(never)]
    fn settle(simd: S, board: &mut Board<S, N>, passes: &mut u64) -> Option<usize> {
        vectorized!(simd, if board.propagate(passes) { Some(board.surplus()) } else { None })
    }

    /// How good each option of a cell is to branch on. A value `x` promises falls of the bound in
    /// proportion to `x` and to `1 - x`. Heavy options are favoured, since they are taken first.
    #[inline(always)]
    fn promises(&self, row: usize, column: usize) -> Lanes<S> {
        vectorized!(self.simd, {
            const TO_FRACTION: u32 = 15 - WHOLE.ilog2();
            let node = self.top();
            let value = node.values[row][column].min(HIGHEST_VALUE) << TO_FRACTION;
            let rest = Lanes::splat(self.simd, i16::MAX) - value;
            let half_distaste = times(rest, Lanes::splat(self.simd, self.half_taste));
            let favor = (Lanes::splat(self.simd, fraction(0.5)) - half_distaste).max(0) << 1;
            let promise = times(times(times(value, rest) << 1, favor), self.merits[row][column]);
            (promise + 1) & in_column::<S, N>(undecided(node.board.rows[row]), column)
        })
    }

    fn most_promising(&self) -> Placement {
        vectorized!(self.simd, {
            let mut best_of_rows = [Lanes::splat(self.simd, 0); N];
            let mut best = Lanes::splat(self.simd, 0);
            for (row, best_of_row) in best_of_rows.iter_mut().enumerate() {
                for column in 0..N {
                    *best_of_row = best_of_row.max(self.promises(row, column));
                }
                best = best.max(*best_of_row);
            }
            let best = best.reduce_max();
            for (row, best_of_row) in best_of_rows.iter().enumerate() {
                if !best_of_row.simd_eq(best).any_true() {
                    continue;
                }
                for column in 0..N {
                    let digits = self.promises(row, column).simd_eq(best).to_bitmask();
                    if digits != 0 {
                        let digit = digits.trailing_zeros() as u8;
                        return Placement { row: row as u8, column: column as u8, digit };
                    }
                }
            }
            unreachable!("the best promise is that of some option")
        })
    }
}

impl<S: Simd, const N: usize> Kernel for Vectors<S, N> {
    fn duplicate(&self) -> Box<dyn Kernel> {
        let mut nodes = Vec::with_capacity(N);
        nodes.push(*self.top());
        Box::new(Self { nodes, top: 0, passes: 0, ..*self })
    }

    fn push(&mut self) {
        let below = self.top;
        self.top += 1;
        if self.top == self.nodes.len() {
            self.nodes.push(self.nodes[below]);
        } else {
            self.nodes.copy_within(below..=below, self.top);
        }
    }

    fn truncate(&mut self, height: usize) {
        self.top = self.top.min(height - 1);
    }

    fn candidates(&self) -> Vec<u64> {
        vectorized!(self.simd, self.top().board.candidates())
    }

    fn take(&mut self, placement: Placement) {
        self.top_mut().board.take(placement);
    }

    fn hide(&mut self, placement: Placement) {
        self.top_mut().board.hide(placement);
    }

    fn propagate(&mut self) -> Option<usize> {
        let node = &mut self.nodes[self.top];
        Self::settle(self.simd, &mut node.board, &mut self.passes)
    }

    fn digits(&self) -> Vec<u8> {
        self.top().board.digits()
    }

    fn complete(&self, limit: u64, max_nodes: u64) -> Completions {
        let mut found = Completions::default();
        let mut passes = 0;
        let mut waiting = vec![self.top().board];
        while found.count < limit
            && found.nodes < max_nodes
            && let Some(mut board) = waiting.pop()
        {
            found.nodes += 1;
            match Self::settle(self.simd, &mut board, &mut passes) {
                None => {}
                Some(0) => {
                    found.count += 1;
                    found.first.get_or_insert_with(|| board.digits());
                }
                Some(_) => {
                    let placement = vectorized!(self.simd, board.tightest());
                    let mut without = board;
                    without.hide(placement);
                    board.take(placement);
                    waiting.extend([without, board]);
                }
            }
        }
        Completions { is_exhausted: waiting.is_empty(), work: passes * Self::PASS_WORK, ..found }
    }

    fn set_gains(&mut self, base: i64, placements: &[Placement], gains: &[i16]) {
        let reduced = &mut self.top_mut().gains;
        reduced.base = base;
        for (&Placement { row, column, digit }, &gain) in placements.iter().zip(gains) {
            assert!(gain <= 0, "a reduced gain needs room to rise");
            reduced.of_options[usize::from(row)][usize::from(column)][usize::from(digit)] = gain;
        }
    }

    fn price(&mut self, Turn { steps, coldness, speed_kept }: Turn) -> i64 {
        self.passes += u64::from(steps) + OTHER_PASSES_OF_A_TURN;
        let Node { board, gains, values } = &mut self.nodes[self.top];
        self.descent.begin(board, &gains.of_options, values, coldness, fraction(speed_kept));
        self.descent.take_steps(self.simd, steps);
        self.descent.end(self.simd, coldness);
        gains.certify(board, &mut self.descent.moves, &mut self.repairs)
    }

    fn fix(&mut self, slack: i64, coldness: i16) -> Fixed {
        let Node { board, gains, values } = &mut self.nodes[self.top];
        update_values(values, &gains.of_options, coldness);
        gains.fix(board, &self.repairs, values, slack)
    }

    fn reduced_gain(&self, Placement { row, column, digit }: Placement) -> i16 {
        self.top().gains.of_options[usize::from(row)][usize::from(column)][usize::from(digit)]
    }

    fn set_merit(&mut self, Placement { row, column, digit }: Placement, merit: i16) {
        self.merits[usize::from(row)][usize::from(column)][usize::from(digit)] = merit;
    }

    fn choose(&mut self) -> (Placement, f32) {
        self.passes += 1;
        let placement = self.most_promising();
        let values = self.top().values[usize::from(placement.row)][usize::from(placement.column)];
        let value = values[usize::from(placement.digit)].min(HIGHEST_VALUE);
        (placement, f32::from(value) / f32::from(WHOLE))
    }

    fn work(&self) -> u64 {
        self.passes * Self::PASS_WORK
    }
}
