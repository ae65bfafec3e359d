//! Solves the root's program on a working set of columns, and admits others as the prices ask.

use std::sync::Arc;

use super::basis::Simplex;
use super::cuts;
use super::dual::Ending;
use super::program::{Cut, Program, Row};
use crate::engine::Matrix;
use crate::relax::gains::Gains;
use crate::relax::sinkhorn::Prices;
use crate::search::Next;

/// Each pass admits the best column of each row, and so many more for each row.
const ADMITTED: usize = 2;
/// With no more columns than this for each row, all are admitted at once.
const NARROW: usize = 6;

/// Cuts are added until so many rounds in a row have been idle. One that takes the work of the
/// program itself is idle if it brings less than so many grains.
const IDLE_ROUNDS: u32 = 2;
const LEAST_PROGRESS: f64 = 0.1;
/// A program counts as at least this much work.
const LEAST_WORK: u64 = 2_000_000;
/// So many pivots for each row and column mean that rounding errors have won.
const MAX_PIVOTS: u64 = 50;

/// The root's program with all its columns, solved.
pub(crate) struct RootProgram {
    pub simplex: Simplex,
    /// No solution gains more. If there is no fractional one, this is below the floor.
    pub bound: i128,
    pub work: u64,
}

pub(crate) struct Sifting {
    whole: Arc<Program>,
    is_admitted: Vec<bool>,
    simplex: Simplex,
    /// The work before the first round of cuts, and the work and value before the latest.
    first_work: u64,
    latest_round: Option<(u64, f64)>,
    idle_rounds: u32,
    /// In steps.
    grain: f64,
}

impl Sifting {
    /// Starts from the prices that scaling has reached, and from the options that they favour.
    pub(in crate::relax) fn new(
        matrix: &Matrix,
        gains: &Gains,
        grain: f32,
        prices: &Prices,
        reduced_costs: &[f32],
    ) -> Self {
        let whole = Arc::new(Program::of(matrix));
        let is_narrow = whole.options().len() <= NARROW * whole.row_count();
        let mut is_admitted = vec![is_narrow; whole.options().len()];
        let guesses = whole.options().iter().map(|&option| reduced_costs[option as usize].into());
        admit(&whole, guesses.enumerate().collect(), &mut is_admitted);
        let of_items = prices.of_items(matrix.model().item_count());
        let price = |row: &Row| match *row {
            Row::Item(item) => of_items[item as usize] as f64 / f64::from(gains.one()),
            _ => 0.0,
        };
        let (working_set, prices) =
            (whole.select(|at| is_admitted[at]), whole.kinds().iter().map(price));
        let mut simplex = Simplex::new(Arc::new(working_set), prices.collect(), matrix, gains);
        simplex.work += 4 * whole.size() as u64;
        Self {
            whole,
            is_admitted,
            simplex,
            first_work: 0,
            latest_round: None,
            idle_rounds: 0,
            grain: f64::from(grain / gains.one()),
        }
    }

    pub(crate) fn work(&self) -> u64 {
        self.simplex.work
    }

    /// Works on for about `fuel` units, or to its end.
    pub(crate) fn run(&mut self, matrix: &Matrix, gains: &Gains, fuel: u64) -> Next<RootProgram> {
        let ending = self.simplex.solve(f64::MIN, u64::MAX, fuel.max(1));
        let variables = self.whole.row_count() + self.whole.options().len();
        let goes_on = match ending {
            Ending::OutOfFuel => true,
            Ending::Optimal => {
                self.add_columns(ending, matrix, gains) || self.add_cuts(matrix, gains)
            }
            Ending::Infeasible => self.add_columns(ending, matrix, gains),
            Ending::CutOff | Ending::TooDense => false,
        };
        if goes_on && self.simplex.pivots <= MAX_PIVOTS * variables as u64 {
            return Next::NotYet;
        }
        if ending == Ending::Optimal && self.latest_round.is_some() {
            self.change_rows(Vec::new(), matrix, gains);
        }
        self.simplex.move_to(Arc::clone(&self.whole), |_| true, matrix, gains);
        let bound = match ending {
            Ending::Optimal => self.simplex.certify(matrix, gains, &mut Vec::new()),
            Ending::Infeasible if self.simplex.refutes(matrix, gains) => gains.floor - 1,
            _ => return Next::Retire,
        };
        let mut simplex = self.simplex.clone();
        Next::Found(RootProgram { work: simplex.take_work(), simplex, bound })
    }

    /// Says whether it found any that the solution wants.
    fn add_cuts(&mut self, matrix: &Matrix, gains: &Gains) -> bool {
        let (work, value) = (self.work(), self.simplex.value());
        if let Some((work_then, value_then)) = self.latest_round {
            let price = (work - work_then) as f64 / self.first_work.max(LEAST_WORK) as f64;
            let is_idle = value_then - value < LEAST_PROGRESS * self.grain * price + 0.01;
            self.idle_rounds = if is_idle { self.idle_rounds + 1 } else { 0 };
        } else {
            self.first_work = work;
        }
        if self.idle_rounds >= IDLE_ROUNDS {
            return false;
        }
        let support: Vec<_> = self.simplex.support().collect();
        let budget = (4_000_000 + 4 * self.whole.size() as u64).min(100_000_000);
        let mut cuts = cuts::odd_sets(matrix, &support, &mut self.simplex.work);
        cuts.extend(cuts::cliques(matrix, &support, budget, &mut self.simplex.work));
        if cuts.is_empty() {
            return false;
        }
        self.latest_round = Some((work, value));
        self.change_rows(cuts, matrix, gains);
        true
    }

    /// Drops the cuts that no longer bind, and adds these.
    fn change_rows(&mut self, cuts: Vec<Cut>, matrix: &Matrix, gains: &Gains) {
        let is_kept = |(at, row)| matches!(row, &Row::Item(_)) || !self.simplex.is_slack(at);
        let is_kept: Vec<bool> = self.whole.kinds().iter().enumerate().map(is_kept).collect();
        self.whole = Arc::new(self.whole.with_rows(&is_kept, cuts));
        self.simplex.work += 6 * self.whole.size() as u64;
        let working_set = Arc::new(self.whole.select(|at| self.is_admitted[at]));
        self.simplex.move_to(working_set, |row| is_kept[row], matrix, gains);
    }

    /// Says whether it found any that would change the ending.
    fn add_columns(&mut self, ending: Ending, matrix: &Matrix, gains: &Gains) -> bool {
        let Self { whole, is_admitted, simplex, .. } = self;
        let step = f64::from(gains.one()).recip();
        let reduced_cost =
            |at| whole.dot(at, simplex.prices()) - gains.of(whole.options()[at]) as f64 * step;
        let others = (0..is_admitted.len()).filter(|&at| !is_admitted[at]);
        let wanted: Vec<(usize, f64)> = match ending {
            Ending::Optimal => {
                let priced = others.map(|at| (at, reduced_cost(at)));
                priced.filter(|&(_, cost)| cost < -simplex.tolerance).collect()
            }
            _ => {
                let helpful = others.map(|at| (at, whole.dot(at, &simplex.ray)));
                let helpful = helpful.filter(|&(_, help)| help > 1e-7);
                helpful.map(|(at, help)| (at, reduced_cost(at) / help)).collect()
            }
        };
        simplex.work += (whole.size() + 20 * wanted.len()) as u64;
        if wanted.is_empty() {
            return false;
        }
        admit(whole, wanted, is_admitted);
        simplex.move_to(Arc::new(whole.select(|at| is_admitted[at])), |_| true, matrix, gains);
        true
    }
}

/// Admits the best of these columns. Lower is better.
fn admit(whole: &Program, mut wanted: Vec<(usize, f64)>, is_admitted: &mut [bool]) {
    let mut best_of_rows = vec![(None, f64::INFINITY); whole.row_count()];
    for &(column, score) in &wanted {
        let mut rows = whole.column(column).iter().map(|&row| row as usize);
        if let Some(row) = rows.find(|&row| score < best_of_rows[row].1) {
            best_of_rows[row] = (Some(column), score);
        }
    }
    // Each pass admits more, so that there are few passes even where a solution is long.
    let count = ADMITTED * whole.row_count() + is_admitted.iter().filter(|&&is| is).count() / 4 + 1;
    if count < wanted.len() {
        wanted.select_nth_unstable_by(count, |a, b| a.1.total_cmp(&b.1));
        wanted.truncate(count);
    }
    let best_of_rows = best_of_rows.into_iter().filter_map(|(column, _)| column);
    for column in best_of_rows.chain(wanted.into_iter().map(|(column, _)| column)) {
        is_admitted[column] = true;
    }
}
