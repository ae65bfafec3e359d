//! Compile once, ask many: answers queries on one problem, with a search in each lane.
//!
//! A query is a set of live options, and so is every node below it. An option is taken by hiding
//! its rivals in one item, and a node is solved when each item is down to one option.

mod judge;
mod lanes;
mod weights;

use super::columns::Columns;
use super::overlaps::Overlaps;
use super::propagate::{LIFETIME_BITS, Propagator, Wiring};
use crate::engine::Scope;
use crate::engine::subproblem::Subproblem;
use crate::engine::table::{Numbering, Table, clear, contains, members, set};
use crate::problem::Model;
use crate::simd::{Cpu, with_simd};
use lanes::Lanes;

/// Each node costs a lane as much as the whole problem, which larger ones do not repay.
const MAX_OPTIONS: usize = 4096;
const MAX_ITEMS: usize = 8192;
const MAX_ENTRIES: usize = 40_000;
/// With larger items or longer options than these on average, forced moves are few and overlaps many.
const SPARSE_ITEM_SIZE: usize = 16;
const SHORT_OPTION: usize = 8;
/// Singles are not kept between rounds, so only a stage's second pass can tell which are new.
const PASSES_A_STAGE: usize = 2;

/// What is asked of each query.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Want {
    /// It depends on nothing but the query.
    Solution,
    /// Up to a limit, which is not zero.
    Count(u64),
}

impl Want {
    pub(crate) fn limit(self) -> u64 {
        match self {
            Self::Solution => 1,
            Self::Count(limit) => limit,
        }
    }
}

/// The queries of one call, and where their replies go. Sets of options are words of bits.
pub(crate) trait Questions {
    /// Writes the options that a query allows into an empty set. It may be asked again.
    fn allow(&mut self, query: usize, options: &mut [u64]);

    /// Takes the replies, in any order. A query that runs long gets none.
    fn reply(&mut self, query: usize, reply: Reply);

    /// Whether to leave the other queries without a reply.
    fn is_stopped(&mut self) -> bool;
}

pub(crate) struct Reply<'a> {
    /// Up to the limit.
    pub count: u64,
    /// The options of the solution, if one was wanted.
    pub solution: &'a [u64],
    pub nodes: u64,
    pub work: u64,
}

impl Reply<'_> {
    pub(crate) fn options(&self) -> impl Iterator<Item = usize> {
        members(self.solution)
    }
}

/// A problem as a program on planes. Its options keep their numbers.
pub(crate) struct Compiled {
    cpu: Cpu,
    table: Table,
    usable: Vec<u64>,
    /// For each usable option, one of its needy items.
    homes: Vec<u16>,
    columns: Columns,
    /// The programs of a round, the largest last. Were a round to depend on the other lanes, so
    /// would a lane's search.
    stages: Vec<Propagator>,
    /// The item of each step of a round.
    culprits: Vec<u16>,
}

impl Compiled {
    /// Whether a problem is small enough, has neither colours nor multiplicities, and needs an option.
    pub(crate) fn can_hold(model: &Model) -> bool {
        (1..=MAX_OPTIONS).contains(&model.option_count())
            && model.item_count() <= MAX_ITEMS
            && model.entry_count() <= MAX_ENTRIES
            && model.shade_count() == 0
            && !model.has_multiplicities()
            && model.items().any(|item| model.demand(item).primary)
    }

    pub(crate) fn new(cpu: Cpu, model: &Model) -> Self {
        debug_assert!(Self::can_hold(model));
        let Subproblem { options, quotas } = Subproblem::whole(model, None);
        let whole = Subproblem { options: model.options().collect(), quotas };
        let table = Table::new(model, whole, &mut Numbering::default());
        let mut usable = vec![0; table.column_words];
        options.iter().for_each(|&option| set(&mut usable, option as usize));
        let home = |option| table.cells(option).iter().map(|cell| cell.item as u16).min();
        let homes = (0..table.options.len()).map(|option| home(option).unwrap_or(0)).collect();

        // After the options come an empty plane and a full one.
        let empty = 64 * table.column_words;
        let open = |item| empty + usize::from(item < table.needy);
        let wiring =
            Wiring { option_count: table.options.len(), open, empty, first_free: empty + 2 };
        let columns = Columns::new(&table, empty, |_| true);
        let cells = table.needy_cell_count();
        let is_sparse =
            cells <= (SPARSE_ITEM_SIZE * table.needy).min(SHORT_OPTION * table.options.len());
        let overlaps = (is_sparse.then(|| Overlaps::new(&table, &columns)))
            .filter(|overlaps| overlaps.cut_count().max(overlaps.most_groups()) <= 4 * table.needy)
            .unwrap_or_else(|| Overlaps::ignored(columns.len()));
        // Locked candidates nearly double the cost of a pass, and find little before the singles.
        let singles_first = is_sparse.then(|| overlaps.without_groups());
        let stages = singles_first.iter().chain([&overlaps]);
        let stages = Vec::from_iter(stages.map(|stage| Propagator::new(&columns, stage, &wiring)));

        let mut culprits = Vec::new();
        stages.iter().for_each(|stage| culprits.extend(stage.visits.repeat(PASSES_A_STAGE)));
        culprits.extend(0..table.needy as u16);
        culprits.truncate(1 << LIFETIME_BITS);
        Self { cpu, table, usable, homes, columns, stages, culprits }
    }

    /// Its planes hold those of the other stages.
    fn last_stage(&self) -> &Propagator {
        self.stages.last().expect("a round has a stage")
    }

    /// Writes the options that a scope allows.
    pub(crate) fn allow(&self, scope: &Scope, options: &mut [u64]) {
        options.copy_from_slice(&self.usable);
        scope.forbidden.iter().for_each(|&option| clear(options, option as usize));
        for option in scope.required.iter().map(|&option| option as usize) {
            if !contains(options, option) {
                return options.fill(0);
            }
            for cell in self.table.cells(option) {
                let rivals = self.table.column(cell.item as usize);
                options.iter_mut().zip(rivals).for_each(|(word, rivals)| *word &= !rivals);
            }
            set(options, option);
        }
    }

    /// A lane's share of the work of a round.
    fn node_work(&self) -> u64 {
        20 + (PASSES_A_STAGE * self.stages.len() + 1) as u64 * self.columns.work() / 128
    }

    /// Answers so many queries.
    pub(crate) fn answer(&self, count: usize, want: Want, questions: &mut dyn Questions) {
        let mut lanes = Lanes::new(self, count, want);
        while !questions.is_stopped() && lanes.fill(questions) {
            lanes.judge();
            with_simd!(self.cpu, simd => lanes.advance(simd, questions));
        }
    }
}
