//! A problem, made ready for any number of queries.

use crate::engine::Scope;
use crate::engine::bitsliced::columns::Columns;
use crate::engine::bitsliced::overlaps::Overlaps;
use crate::engine::bitsliced::propagate::{LIFETIME_BITS, Propagator, Wiring};
use crate::engine::sets::{clear, contains, set, subtract};
use crate::engine::subproblem::Subproblem;
use crate::engine::table::{Numbering, Table};
use crate::problem::Model;
use crate::simd::Cpu;

/// Each node costs a lane as much as the whole problem, which larger ones do not repay.
const MAX_OPTIONS: usize = 4096;
const MAX_ITEMS: usize = 8192;
const MAX_ENTRIES: usize = 40_000;
/// With larger items than this on average, forced moves are few and overlaps many.
const SPARSE_ITEM_SIZE: usize = 16;
/// With longer options than this on average, the same holds.
const SHORT_OPTION: usize = 8;
/// With more partitions or groups than this for each item, locked candidates cost more than they
/// find.
const MAX_OVERLAPS_PER_ITEM: usize = 4;
/// Singles are not kept between rounds, so only a stage's second pass can tell which are new.
pub(super) const PASSES_A_STAGE: usize = 2;

/// A problem as a program on planes. Its options keep their numbers.
pub(crate) struct Compiled {
    pub(super) cpu: Cpu,
    pub(super) table: Table,
    pub(super) usable: Vec<u64>,
    /// For each usable option, one of its needy items.
    pub(super) homes: Vec<u16>,
    pub(super) columns: Columns,
    /// The programs of a round, the largest last. Every round runs them all, so that no lane's
    /// search depends on the other lanes.
    pub(super) stages: Vec<Propagator>,
    /// The item of each step of a round.
    pub(super) culprits: Vec<u16>,
}

impl Compiled {
    /// Whether a problem is small enough, has neither colours nor multiplicities, and needs an
    /// option.
    pub(crate) fn can_hold(model: &Model) -> bool {
        (1..=MAX_OPTIONS).contains(&model.option_count())
            && model.item_count() <= MAX_ITEMS
            && model.entry_count() <= MAX_ENTRIES
            && !model.has_colors()
            && !model.has_multiplicities()
            && model.items().any(|item| model.demand(item).primary)
    }

    pub(crate) fn new(cpu: Cpu, model: &Model) -> Self {
        debug_assert!(Self::can_hold(model));
        let Subproblem { options, quotas } = Subproblem::whole(model, None);
        let whole = Subproblem { options: model.options().collect(), quotas };
        let table = Table::new(model, whole, &mut Numbering::default());
        let mut usable = vec![0; table.column_words];
        for option in options {
            set(&mut usable, option as usize);
        }
        let home = |option| table.cells(option).iter().map(|cell| cell.item as u16).min();
        let homes = (0..table.options.len()).map(|option| home(option).unwrap_or(0)).collect();

        // After the options come an empty plane and a full one.
        let empty = 64 * table.column_words;
        let open = |item| empty + usize::from(item < table.needy);
        let wiring =
            Wiring { option_count: table.options.len(), open, empty, first_free: empty + 2 };
        let columns = Columns::new(&table, empty, |_| true);
        let stages: Vec<_> = overlaps_of_stages(&table, &columns)
            .iter()
            .map(|overlaps| Propagator::new(&columns, overlaps, &wiring))
            .collect();

        let mut culprits = Vec::new();
        for stage in &stages {
            culprits.extend(stage.visits.repeat(PASSES_A_STAGE));
        }
        culprits.extend(0..table.needy as u16);
        culprits.truncate(1 << LIFETIME_BITS);
        Self { cpu, table, usable, homes, columns, stages, culprits }
    }

    /// Its planes hold those of the other stages.
    pub(super) fn last_stage(&self) -> &Propagator {
        self.stages.last().expect("a round has a stage")
    }

    /// Writes the options that a scope allows.
    pub(crate) fn allow(&self, scope: &Scope, options: &mut [u64]) {
        options.copy_from_slice(&self.usable);
        for &option in &scope.forbidden {
            clear(options, option as usize);
        }
        for option in scope.required.iter().map(|&option| option as usize) {
            if !contains(options, option) {
                options.fill(0);
                return;
            }
            for cell in self.table.cells(option) {
                subtract(options, self.table.column(cell.item as usize));
            }
            set(options, option);
        }
    }

    /// A lane's share of the work of a round.
    pub(super) fn node_work(&self) -> u64 {
        20 + (PASSES_A_STAGE * self.stages.len() + 1) as u64 * self.columns.work() / 128
    }
}

/// The overlaps that each stage of a round makes use of.
fn overlaps_of_stages(table: &Table, columns: &Columns) -> Vec<Overlaps> {
    let cells = table.needy_cell_count();
    let is_sparse =
        cells <= SPARSE_ITEM_SIZE * table.needy && cells <= SHORT_OPTION * table.options.len();
    if !is_sparse {
        return vec![Overlaps::ignored(columns.len())];
    }
    let mut overlaps = Overlaps::new(table, columns);
    let limit = MAX_OVERLAPS_PER_ITEM * table.needy;
    if overlaps.partition_count() > limit || overlaps.most_groups() > limit {
        overlaps = Overlaps::ignored(columns.len());
    }
    // Locked candidates nearly double the cost of a pass, and find little before the singles.
    vec![overlaps.without_groups(), overlaps]
}
