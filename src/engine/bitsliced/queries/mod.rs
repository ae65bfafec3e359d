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
    /// With a limit of one, the options of the solution. It depends on nothing but the query.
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
    propagator: Propagator,
    /// The passes of a round. Were it to depend on the other lanes, so would a lane's search.
    passes: usize,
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
        let propagator = Propagator::new(&columns, &overlaps, &wiring);
        assert!(propagator.plane_count <= 1 << u16::BITS, "the limits keep planes few");

        let passes = if is_sparse { 4 } else { 2 };
        let mut culprits = propagator.visits.repeat(passes);
        culprits.extend(0..table.needy as u16);
        culprits.truncate(1 << LIFETIME_BITS);
        Self { cpu, table, usable, homes, columns, propagator, passes, culprits }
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
        20 + (self.passes as u64 + 1) * self.columns.work() / 128
    }

    /// Counts the solutions of so many queries, each up to `limit`, which is not zero.
    pub(crate) fn answer(&self, count: usize, limit: u64, questions: &mut dyn Questions) {
        let mut lanes = Lanes::new(self, count, limit);
        while !questions.is_stopped() && lanes.fill(questions) {
            lanes.judge();
            with_simd!(self.cpu, simd => lanes.advance(simd, questions));
        }
    }
}
