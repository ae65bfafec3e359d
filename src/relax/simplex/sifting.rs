//! Solves the root's program on a working set of columns, and admits others as the prices ask.

use std::sync::Arc;

use super::basis::Simplex;
use super::cuts::Separator;
use super::dual::Ending;
use super::program::{Cut, Program, RowKind};
use crate::engine::Matrix;
use crate::relax::gains::Gains;
use crate::relax::root::Root;
use crate::search::Next;

/// Each pass admits the best column of each row, and beyond those this many columns a row.
const ADMITTED: usize = 2;
/// With no more columns than this for each row, all are admitted at once.
const NARROW: usize = 6;

/// Cuts are added until this many rounds in a row have been idle.
const IDLE_ROUNDS: u32 = 2;
/// A round of cuts is idle unless it lowers the bound by this many typical costs for each time that
/// it takes the work of the program without cuts.
const LEAST_PROGRESS: f64 = 0.1;
/// Beyond that, it must lower the bound by this many steps.
const LEAST_FALL: f64 = 0.01;
/// A program counts as at least this much work.
const LEAST_WORK: u64 = 2_000_000;
/// In one round, each search for cliques gets this much work.
const BASE_CLIQUE_WORK: u64 = 4_000_000;
/// It also gets the work of this many looks at the program.
const CLIQUE_LOOKS: u64 = 4;
/// It never gets more than this in all.
const MOST_CLIQUE_WORK: u64 = 100_000_000;
/// A column that helps an infeasible program by less than this does so by rounding errors.
const LEAST_HELP: f64 = 1e-7;
/// After this many pivots for each row and column, rounding errors are taken to have won.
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
    /// The work before the first round of cuts.
    first_work: u64,
    latest_round: Option<RoundStart>,
    idle_rounds: u32,
    /// The typical cost of the root, in steps.
    typical_cost: f64,
}

/// How things stood before a round of cuts.
#[derive(Clone, Copy)]
struct RoundStart {
    work: u64,
    value: f64,
}

impl Sifting {
    /// Starts from the prices that scaling has reached, and from the options that they favour.
    pub(in crate::relax) fn new(matrix: &Matrix, root: &Root) -> Self {
        let Root { gains, typical_cost, prices, reduced_costs, .. } = root;
        let whole = Arc::new(Program::of(matrix));
        let is_narrow = whole.options().len() <= NARROW * whole.row_count();
        let mut is_admitted = vec![is_narrow; whole.options().len()];
        let guesses = whole.options().iter().map(|&option| reduced_costs[option as usize].into());
        admit(&whole, guesses.enumerate().collect(), &mut is_admitted);
        let of_items = prices.of_items(matrix.model().item_count());
        let price = |row: &RowKind| match *row {
            RowKind::Item(item) => of_items[item as usize] as f64 / f64::from(gains.one()),
            _ => 0.0,
        };
        let prices = whole.kinds().iter().map(price).collect();
        let working_set = Arc::new(whole.select(|column| is_admitted[column]));
        let mut simplex = Simplex::new(working_set, prices, matrix, gains);
        simplex.work += 4 * whole.size() as u64;
        Self {
            whole,
            is_admitted,
            simplex,
            first_work: 0,
            latest_round: None,
            idle_rounds: 0,
            typical_cost: f64::from(typical_cost / gains.one()),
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
            Ending::Infeasible if self.simplex.refutes(matrix, gains) => gains.scale.floor - 1,
            _ => return Next::Retire,
        };
        let mut simplex = self.simplex.clone();
        Next::Found(RootProgram { work: simplex.take_work(), simplex, bound })
    }

    /// Adds cuts that the fractional solution breaks, while that pays. Returns whether it added
    /// any.
    fn add_cuts(&mut self, matrix: &Matrix, gains: &Gains) -> bool {
        let now = RoundStart { work: self.work(), value: self.simplex.value() };
        if let Some(then) = self.latest_round {
            let effort = (now.work - then.work) as f64 / self.first_work.max(LEAST_WORK) as f64;
            let is_idle =
                then.value - now.value < LEAST_PROGRESS * self.typical_cost * effort + LEAST_FALL;
            self.idle_rounds = if is_idle { self.idle_rounds + 1 } else { 0 };
        } else {
            self.first_work = now.work;
        }
        if self.idle_rounds >= IDLE_ROUNDS {
            return false;
        }
        let support: Vec<_> = self.simplex.support().collect();
        let budget =
            (BASE_CLIQUE_WORK + CLIQUE_LOOKS * self.whole.size() as u64).min(MOST_CLIQUE_WORK);
        let mut separator = Separator::new(matrix, &support);
        let mut cuts = separator.odd_sets();
        cuts.extend(separator.cliques(budget));
        cuts.extend(separator.all_but_one(budget));
        self.simplex.work += separator.work;
        if cuts.is_empty() {
            return false;
        }
        self.latest_round = Some(now);
        self.change_rows(cuts, matrix, gains);
        true
    }

    /// Drops the cuts that no longer bind, and adds these.
    fn change_rows(&mut self, cuts: Vec<Cut>, matrix: &Matrix, gains: &Gains) {
        let is_kept = |(at, row)| matches!(row, &RowKind::Item(_)) || !self.simplex.is_slack(at);
        let is_kept: Vec<bool> = self.whole.kinds().iter().enumerate().map(is_kept).collect();
        self.whole = Arc::new(self.whole.with_rows(&is_kept, cuts));
        self.simplex.work += 6 * self.whole.size() as u64;
        let working_set = Arc::new(self.whole.select(|at| self.is_admitted[at]));
        self.simplex.move_to(working_set, |row| is_kept[row], matrix, gains);
    }

    /// Admits columns that could change `ending`. Returns whether there were any.
    fn add_columns(&mut self, ending: Ending, matrix: &Matrix, gains: &Gains) -> bool {
        let Self { whole, is_admitted, simplex, .. } = self;
        let step = f64::from(gains.one()).recip();
        let reduced_cost =
            |at| whole.dot(at, simplex.prices()) - gains.of(whole.options()[at]) as f64 * step;
        let others = (0..is_admitted.len()).filter(|&at| !is_admitted[at]);
        let wanted: Vec<(usize, f64)> = if ending == Ending::Optimal {
            let priced = others.map(|at| (at, reduced_cost(at)));
            priced.filter(|&(_, cost)| cost < -simplex.tolerance).collect()
        } else {
            let helps = others.map(|at| (at, whole.dot(at, &simplex.ray)));
            let helpful = helps.filter(|&(_, help)| help > LEAST_HELP);
            helpful.map(|(at, help)| (at, reduced_cost(at) / help)).collect()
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

/// Admits the best of the `wanted` columns, each of which comes with a score. Lower is better.
fn admit(whole: &Program, mut wanted: Vec<(usize, f64)>, is_admitted: &mut [bool]) {
    let mut best_of_rows = vec![None; whole.row_count()];
    let mut best_scores = vec![f64::INFINITY; whole.row_count()];
    for &(column, score) in &wanted {
        let mut rows = whole.column(column).iter().map(|&row| row as usize);
        if let Some(row) = rows.find(|&row| score < best_scores[row]) {
            best_of_rows[row] = Some(column);
            best_scores[row] = score;
        }
    }
    // Each pass admits more, so that there are few passes even where a solution is long.
    let admitted_so_far = is_admitted.iter().filter(|&&is_admitted| is_admitted).count();
    let count = ADMITTED * whole.row_count() + admitted_so_far / 4 + 1;
    if count < wanted.len() {
        wanted.select_nth_unstable_by(count, |(_, a), (_, b)| a.total_cmp(b));
        wanted.truncate(count);
    }
    let best_of_rows = best_of_rows.into_iter().flatten();
    for column in best_of_rows.chain(wanted.into_iter().map(|(column, _)| column)) {
        is_admitted[column] = true;
    }
}
