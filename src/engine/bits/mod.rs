//! The bit-parallel engine. A position is a bit set that is copied on descent, so that nearly
//! nothing has to be undone.
//!
//! It walks the same tree as the links, over a [`Table`]. Taking an option is one AND with the
//! option's conflict row, and the [`scan`] then sizes up all open items at once. Only the counts
//! of items with room for several options lie outside the set, and are undone one by one.

mod invariants;
mod scan;
pub(super) mod subsolve;

use super::failures::Failures;
use super::sets::{
    bits_of, clear, contains, count_common, first_common, intersect, members, size_of_set, subtract,
};
use super::subproblem::{Quota, Subproblem};
use super::table::{BLOCK, Numbering, Table};
use super::{Node, Scope};
use crate::problem::Model;
use crate::simd::{Cpu, Simd, compiled, with_simd};
use scan::{Scan, Scanner};

/// With more options than this, conflict rows would not stay in the cache, and are not kept.
const MAX_CACHED_ROWS: usize = 4096;
/// Most tables are left before they have this many open nodes.
const USUAL_DEPTH: usize = 16;

pub(super) struct Bits {
    cpu: Cpu,
    table: Table,
    scanner: Scanner,
    /// The words of a state.
    words: usize,
    /// For each option that has been taken before, the bits that survive it.
    rows: Vec<u64>,
    has_row: Vec<bool>,
    /// A state for each open node, then the present one.
    states: Vec<u64>,
    open_nodes: Vec<OpenNode>,
    /// How many options each item has had, if the table has counts.
    uses: Vec<u32>,
    /// The options behind those counts.
    counted: Vec<u32>,
    /// In the problem's numbering, after those chosen before this table was made.
    chosen: Vec<u32>,
    scope_fits: bool,
    /// As in [`Matrix::bulk`](super::Matrix::bulk), for the node just opened.
    bulk: usize,
    work: u64,
}

struct OpenNode {
    /// The item to branch on. With none open, there is a branch for each live option, and one
    /// that takes nothing more.
    item: Option<usize>,
    /// The lengths of [`Bits::chosen`] and [`Bits::counted`] at this node.
    chosen: usize,
    counted: usize,
}

impl Bits {
    pub(super) fn new(
        cpu: Cpu,
        model: &Model,
        subproblem: Subproblem,
        chosen: &[u32],
        numbering: &mut Numbering,
    ) -> Self {
        let table = Table::new(model, subproblem, numbering);
        let words = table.state_bits().div_ceil(64);
        let cached_rows =
            if table.options.len() <= MAX_CACHED_ROWS { table.options.len() } else { 0 };
        let mut bits = Self {
            cpu,
            scanner: Scanner::new(&table),
            words,
            rows: vec![0; cached_rows * words],
            has_row: vec![false; cached_rows],
            states: Vec::with_capacity(USUAL_DEPTH * words),
            open_nodes: Vec::with_capacity(USUAL_DEPTH),
            uses: vec![0; if table.has_counts { table.quotas.len() } else { 0 }],
            counted: Vec::new(),
            chosen: chosen.to_vec(),
            scope_fits: true,
            bulk: 0,
            work: table.work() + chosen.len() as u64,
            table,
        };
        bits.chosen.reserve(bits.table.needy);
        for item in 0..bits.table.needy {
            bits.scanner.set_need(item, bits.table.quotas[item].need);
        }
        bits.reset_state();
        bits
    }

    fn reset_state(&mut self) {
        self.states.clear();
        self.states.resize(self.words, 0);
        self.table.write_root(&mut self.states);
    }

    /// Brings the branching factors up to date.
    pub(super) fn learn_from(&mut self, failures: &Failures) {
        for (column, quota) in self.table.quotas[..self.table.needy].iter().enumerate() {
            self.scanner.set_factor(column, failures.factor(quota.item));
        }
    }

    /// Goes to the root of a scope. The table must be that of the whole problem.
    pub(super) fn start(&mut self, scope: &Scope) {
        self.uncount_to(0);
        self.open_nodes.clear();
        self.chosen.clear();
        self.reset_state();
        self.scope_fits = self.enter(scope);
    }

    /// Makes the moves of a scope, and returns whether its required options fit together.
    fn enter(&mut self, scope: &Scope) -> bool {
        let Some(&highest) = scope.required.iter().chain(&scope.forbidden).max() else {
            return true;
        };
        let mut place_in_table = vec![None; highest as usize + 1];
        for (place, &option) in self.table.options.iter().enumerate() {
            if option <= highest {
                place_in_table[option as usize] = Some(place);
            }
        }
        self.work += self.table.options.len() as u64;
        for &option in &scope.forbidden {
            if let Some(place) = place_in_table[option as usize] {
                clear(&mut self.states, place);
            }
        }
        for &option in &scope.required {
            match place_in_table[option as usize] {
                Some(place) if contains(&self.states, place) => self.take(place),
                _ => return false,
            }
        }
        true
    }

    pub(super) fn chosen(&self) -> &[u32] {
        &self.chosen
    }

    pub(super) fn work(&self) -> u64 {
        self.work
    }

    pub(super) fn depth(&self) -> usize {
        self.open_nodes.len()
    }

    /// The work of a node in this table, roughly.
    pub(super) fn node_work(&self) -> u64 {
        2 * self.scanner.work()
    }

    pub(super) fn root_bulk(&self) -> usize {
        self.table.options.len() + self.table.needy
    }

    pub(super) fn bulk(&self) -> usize {
        self.bulk
    }

    /// What is left at the node just opened.
    pub(super) fn subproblem(&self) -> Subproblem {
        let table = &self.table;
        let state = self.state(self.open_nodes.len() - 1);
        let live = members(state).take_while(|&bit| bit < table.options.len());
        let options = live.map(|option| table.options[option]).collect();

        let mut quotas = Vec::new();
        for (column, &quota) in table.quotas.iter().enumerate() {
            if quota.room > 1 {
                let uses = self.uses[column];
                let left = Quota {
                    need: quota.need.saturating_sub(uses),
                    room: quota.room - uses,
                    ..quota
                };
                if left.is_notable() {
                    quotas.push(left);
                }
            } else if column < table.needy && contains(state, table.first_open_bit() + column) {
                quotas.push(quota);
            }
        }
        Subproblem { options, quotas }
    }

    #[inline(always)]
    fn state(&self, depth: usize) -> &[u64] {
        &self.states[depth * self.words..][..self.words]
    }

    #[inline(always)]
    fn present_state(&self) -> &[u64] {
        self.state(self.open_nodes.len())
    }

    /// Makes the forced moves of the position just reached, and picks what to branch on.
    pub(super) fn open(&mut self, failures: &mut Failures) -> Node {
        let depth = self.open_nodes.len();
        let node = with_simd!(self.cpu, simd => self.settle(simd));
        self.check_invariants(node, depth);
        if failures.enabled
            && let Some(parent) = self.open_nodes[..depth].last()
            && let Some(column) = parent.item
        {
            let item = self.table.quotas[column].item;
            failures.record(item, node == Node::Dead);
            self.scanner.set_factor(column, failures.factor(item));
        }
        node
    }

    /// Scans, and makes the moves that the scan finds forced, until there are none.
    #[inline(always)]
    fn settle<S: Simd>(&mut self, simd: S) -> Node {
        if !self.scope_fits {
            return Node::Dead;
        }
        let start = self.open_nodes.len() * self.words;
        let item = loop {
            self.work += self.scanner.work();
            match self.scanner.scan(simd, &self.states[start..][..self.words]) {
                Scan::Dead => return Node::Dead,
                Scan::Forced => {
                    if !self.take_forced() {
                        return Node::Dead;
                    }
                }
                Scan::Tightest(item) => break Some(item),
                Scan::NoneOpen => break None,
            }
        };
        let bulk = size_of_set(self.present_state());
        let branches = match item {
            Some(item) => self.branches_of(item),
            None if bulk == 0 => return Node::Solved,
            None => bulk + 1,
        };
        self.bulk = bulk as usize;
        self.open_nodes.push(OpenNode {
            item,
            chosen: self.chosen.len(),
            counted: self.counted.len(),
        });
        Node::Branch(branches)
    }

    /// The last `need - 1` options of an item cannot be the first that it takes.
    #[inline(always)]
    fn branches_of(&self, item: usize) -> u32 {
        let size = count_common(self.present_state(), self.table.column(item));
        let uses = if self.table.has_counts { self.uses[item] } else { 0 };
        let need = self.table.quotas[item].need - uses;
        size + 1 - need
    }

    /// Makes all the forced moves of one scan. Returns `false` if one rules out another.
    #[inline(always)]
    fn take_forced(&mut self) -> bool {
        for block in 0..self.scanner.forced.len() {
            for lane in bits_of(self.scanner.forced[block].into()) {
                let item = block * BLOCK + lane;
                let state = self.present_state();
                // An earlier forced move may have covered the item, or hidden its last option.
                if contains(state, self.table.first_open_bit() + item) {
                    let Some(option) = first_common(state, self.table.column(item)) else {
                        return false;
                    };
                    self.take(option);
                }
            }
        }
        true
    }

    pub(super) fn next(&mut self) -> Option<u32> {
        compiled!(self.cpu, self.descend())
    }

    /// Copies the innermost open node's state, and takes its next option in the copy.
    #[inline(always)]
    fn descend(&mut self) -> Option<u32> {
        let &OpenNode { item, chosen, counted } = self.open_nodes.last().expect("a node is open");
        self.chosen.truncate(chosen);
        self.uncount_to(counted);

        let start = (self.open_nodes.len() - 1) * self.words;
        let end = start + 2 * self.words;
        if self.states.len() < end {
            self.states.resize(end, 0);
        }
        let (parent, child) = self.states[start..end].split_at_mut(self.words);
        let candidates = match item {
            Some(item) => self.table.column(item),
            None => &*parent,
        };
        let option = first_common(parent, candidates);
        child.copy_from_slice(parent);
        let option = option?;
        // The later branches must not take it again.
        clear(parent, option);
        self.take(option);
        Some(self.table.options[option])
    }

    pub(super) fn close(&mut self) {
        self.open_nodes.pop();
    }

    #[inline(always)]
    fn take(&mut self, option: usize) {
        self.work += 4 + self.words as u64 / 4;
        self.chosen.push(self.table.options[option]);
        let state = &mut self.states[self.open_nodes.len() * self.words..][..self.words];
        if let Some(has_row) = self.has_row.get_mut(option) {
            let row = &mut self.rows[option * self.words..][..self.words];
            if !*has_row {
                *has_row = true;
                row.fill(!0);
                self.table.clear_conflicts(option, row);
            }
            intersect(state, row);
        } else {
            self.table.clear_conflicts(option, state);
        }
        if self.table.has_counts {
            self.count(option);
        }
    }

    /// Counts a taken option toward its items that have room for several.
    #[inline(always)]
    fn count(&mut self, option: usize) {
        self.counted.push(option as u32);
        let table = &self.table;
        let state = &mut self.states[self.open_nodes.len() * self.words..][..self.words];
        self.work += table.cells(option).len() as u64;
        for cell in table.cells(option) {
            let item = cell.item as usize;
            let quota = table.quotas[item];
            if quota.room == 1 {
                continue;
            }
            self.uses[item] += 1;
            if self.uses[item] == quota.room {
                subtract(state, table.column(item));
            }
            if self.uses[item] == quota.need {
                clear(state, table.first_open_bit() + item);
            } else if self.uses[item] < quota.need {
                self.scanner.set_need(item, quota.need - self.uses[item]);
            }
        }
    }

    /// Takes back all but the first `length` of the counted options.
    #[inline(always)]
    fn uncount_to(&mut self, length: usize) {
        while self.counted.len() > length
            && let Some(option) = self.counted.pop()
        {
            for cell in self.table.cells(option as usize) {
                let item = cell.item as usize;
                let quota = self.table.quotas[item];
                if quota.room > 1 {
                    self.uses[item] -= 1;
                    if self.uses[item] < quota.need {
                        self.scanner.set_need(item, quota.need - self.uses[item]);
                    }
                }
            }
        }
    }
}
