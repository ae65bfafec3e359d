//! The bit-parallel engine. A position is a bit set that is copied on descent, so that nearly
//! nothing has to be undone.

mod invariants;
mod scan;
pub(super) mod subsolve;

use super::failures::Failures;
use super::subproblem::{Quota, Subproblem};
use super::table::{BLOCK, Numbering, Table, bits_of, clear, contains, members};
use super::{Node, Scope};
use crate::problem::Model;
use crate::simd::{Cpu, Simd, compiled, with_simd};
use scan::{Scanner, Verdict};

/// With more options than this, conflict rows would not stay in the cache, and are not kept.
const MAX_CACHED_ROWS: usize = 4096;

pub(super) struct Bits {
    cpu: Cpu,
    table: Table,
    scanner: Scanner,
    /// The length of a state.
    words: usize,
    /// For each option that has been taken before, the bits that survive it.
    rows: Vec<u64>,
    has_row: Vec<bool>,
    /// A state for each level, then the present one.
    states: Vec<u64>,
    levels: Vec<Level>,
    /// How many options each item has had, if the table has counts.
    uses: Vec<u32>,
    /// The options behind those counts.
    counted: Vec<u32>,
    /// In the problem's numbering, after those chosen before this table was made.
    chosen: Vec<u32>,
    scope_fits: bool,
    size: usize,
    work: u64,
}

/// An open node.
struct Level {
    /// The item to branch on. With none open, there is a branch for each live option, and one
    /// that takes nothing more.
    item: Option<usize>,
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
            Some(table.options.len()).filter(|&rows| rows <= MAX_CACHED_ROWS).unwrap_or(0);
        let mut bits = Self {
            cpu,
            scanner: Scanner::new(&table),
            words,
            rows: vec![0; cached_rows * words],
            has_row: vec![false; cached_rows],
            states: Vec::with_capacity(16 * words),
            levels: Vec::with_capacity(16),
            uses: vec![0; if table.has_counts { table.quotas.len() } else { 0 }],
            counted: Vec::new(),
            chosen: [chosen, &[]].concat(),
            scope_fits: true,
            size: 0,
            work: table.work() + chosen.len() as u64,
            table,
        };
        bits.chosen.reserve(bits.table.needy);
        (0..bits.table.needy)
            .for_each(|item| bits.scanner.set_need(item, bits.table.quotas[item].need));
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
        self.levels.clear();
        self.chosen.clear();
        self.reset_state();
        self.scope_fits = true;
        if scope.required.is_empty() && scope.forbidden.is_empty() {
            return;
        }
        let named = scope.required.iter().chain(&scope.forbidden);
        let mut places = vec![None; named.max().map_or(0, |&last| last as usize + 1)];
        for (place, &option) in self.table.options.iter().enumerate() {
            if let Some(slot) = places.get_mut(option as usize) {
                *slot = Some(place);
            }
        }
        self.work += self.table.options.len() as u64;
        for place in scope.forbidden.iter().filter_map(|&option| places[option as usize]) {
            clear(&mut self.states, place);
        }
        self.scope_fits = scope.required.iter().all(|&option| {
            let place = places[option as usize].filter(|&place| contains(&self.states, place));
            place.inspect(|&place| self.take(place)).is_some()
        });
    }

    pub(super) fn chosen(&self) -> &[u32] {
        &self.chosen
    }

    pub(super) fn work(&self) -> u64 {
        self.work
    }

    pub(super) fn depth(&self) -> usize {
        self.levels.len()
    }

    /// The work of a node in this table, roughly.
    pub(super) fn node_work(&self) -> u64 {
        2 * self.scanner.work()
    }

    /// The bits of the table's root.
    pub(super) fn root_size(&self) -> usize {
        self.table.options.len() + self.table.needy
    }

    /// The live options and open items of the node just opened.
    pub(super) fn size(&self) -> usize {
        self.size
    }

    /// What is left at the node just opened.
    pub(super) fn subproblem(&self) -> Subproblem {
        let (table, state) = (&self.table, self.state(self.levels.len() - 1));
        let live = members(state).take_while(|&bit| bit < table.options.len());
        let quotas = table.quotas.iter().enumerate().filter_map(|(column, &quota)| {
            if quota.room > 1 {
                let (need, room) =
                    (quota.need.saturating_sub(self.uses[column]), quota.room - self.uses[column]);
                return Some(Quota { need, room, ..quota }).filter(Quota::is_notable);
            }
            (column < table.needy && contains(state, table.first_open_bit() + column))
                .then_some(quota)
        });
        Subproblem {
            options: live.map(|option| table.options[option]).collect(),
            quotas: quotas.collect(),
        }
    }

    #[inline(always)]
    fn state(&self, level: usize) -> &[u64] {
        &self.states[level * self.words..][..self.words]
    }

    pub(super) fn open(&mut self, failures: &mut Failures) -> Node {
        let node = with_simd!(self.cpu, simd => self.settle(simd));
        let depth = self.levels.len() - usize::from(matches!(node, Node::Branch(_)));
        self.check_invariants(node, depth);
        if failures.enabled
            && let Some(item) = self.levels[..depth].last().and_then(|parent| parent.item)
        {
            failures.record(self.table.quotas[item].item, node == Node::Dead);
            self.scanner.set_factor(item, failures.factor(self.table.quotas[item].item));
        }
        node
    }

    #[inline(always)]
    fn settle<S: Simd>(&mut self, simd: S) -> Node {
        if !self.scope_fits {
            return Node::Dead;
        }
        let at = self.levels.len() * self.words;
        loop {
            self.work += self.scanner.work();
            let state = &self.states[at..][..self.words];
            let (item, branches) = match self.scanner.scan(simd, state) {
                Verdict::Dead => return Node::Dead,
                Verdict::Forced if self.take_forced() => continue,
                Verdict::Forced => return Node::Dead,
                Verdict::Tightest(item) => (Some(item), self.branches_of(item)),
                Verdict::NoneOpen => match self.state_size() {
                    0 => return Node::Solved,
                    live => (None, live + 1),
                },
            };
            self.size = self.state_size() as usize;
            self.levels.push(Level {
                item,
                chosen: self.chosen.len(),
                counted: self.counted.len(),
            });
            return Node::Branch(branches);
        }
    }

    #[inline(always)]
    fn state_size(&self) -> u32 {
        self.state(self.levels.len()).iter().map(|word| word.count_ones()).sum()
    }

    #[inline(always)]
    fn branches_of(&self, item: usize) -> u32 {
        let words = self.state(self.levels.len()).iter().zip(self.table.column(item));
        let size: u32 = words.map(|(live, column)| (live & column).count_ones()).sum();
        // The last `need - 1` options cannot be the first that the item takes.
        size + 1 + self.uses.get(item).unwrap_or(&0) - self.table.quotas[item].need
    }

    /// Makes all the forced moves of one scan. Returns `false` if one rules out another.
    #[inline(always)]
    fn take_forced(&mut self) -> bool {
        for block in 0..self.scanner.forced.len() {
            for lane in bits_of(self.scanner.forced[block].into()) {
                let (item, state) = (block * BLOCK + lane, self.state(self.levels.len()));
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

    #[inline(always)]
    fn descend(&mut self) -> Option<u32> {
        let level = self.levels.last().expect("a node is open");
        let item = level.item;
        self.chosen.truncate(level.chosen);
        self.uncount_to(level.counted);

        let at = (self.levels.len() - 1) * self.words;
        if self.states.len() < at + 2 * self.words {
            self.states.resize(at + 2 * self.words, 0);
        }
        let (parent, child) = self.states[at..][..2 * self.words].split_at_mut(self.words);
        let option = first_common(parent, item.map_or(&*parent, |item| self.table.column(item)));
        child.copy_from_slice(parent);
        let option = option?;
        clear(parent, option);
        self.take(option);
        Some(self.table.options[option])
    }

    pub(super) fn close(&mut self) {
        self.levels.pop();
    }

    #[inline(always)]
    fn take(&mut self, option: usize) {
        self.work += 4 + self.words as u64 / 4;
        self.chosen.push(self.table.options[option]);
        let state = &mut self.states[self.levels.len() * self.words..][..self.words];
        if let Some(has_row) = self.has_row.get_mut(option) {
            let row = &mut self.rows[option * self.words..][..self.words];
            if !std::mem::replace(has_row, true) {
                row.fill(!0);
                self.table.clear_conflicts(option, row);
            }
            state.iter_mut().zip(row).for_each(|(word, survivors)| *word &= *survivors);
        } else {
            self.table.clear_conflicts(option, state);
        }
        if self.table.has_counts {
            self.count(option);
        }
    }

    #[inline(always)]
    fn count(&mut self, option: usize) {
        self.counted.push(option as u32);
        let table = &self.table;
        let state = &mut self.states[self.levels.len() * self.words..][..self.words];
        self.work += table.cells(option).len() as u64;
        for cell in table.cells(option) {
            let (item, quota) = (cell.item as usize, table.quotas[cell.item as usize]);
            if quota.room == 1 {
                continue;
            }
            self.uses[item] += 1;
            if self.uses[item] == quota.room {
                state
                    .iter_mut()
                    .zip(table.column(item))
                    .for_each(|(word, rivals)| *word &= !rivals);
            }
            if self.uses[item] == quota.need {
                clear(state, table.first_open_bit() + item);
            } else if self.uses[item] < quota.need {
                self.scanner.set_need(item, quota.need - self.uses[item]);
            }
        }
    }

    #[inline(always)]
    fn uncount_to(&mut self, length: usize) {
        while self.counted.len() > length
            && let Some(option) = self.counted.pop()
        {
            for cell in self.table.cells(option as usize) {
                let (item, quota) = (cell.item as usize, self.table.quotas[cell.item as usize]);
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

#[inline(always)]
fn first_common(a: &[u64], b: &[u64]) -> Option<usize> {
    let mut words = a.iter().zip(b).map(|(a, b)| a & b).enumerate();
    let (index, word) = words.find(|&(_, word)| word != 0)?;
    Some(64 * index + word.trailing_zeros() as usize)
}
