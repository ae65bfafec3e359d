//! Picks the engine for each part of the tree.
//!
//! A large problem starts on links, and a small one on bits. Where it has shrunk enough, and the
//! subtree is likely to repay it, the search moves into a table of bits made for what is left.
//! That can happen again further down, so the engines form a stack.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::bits::Bits;
use super::bitsliced::{MAX_BITSLICED_SIZE, count_bitsliced};
use super::failures::Failures;
use super::forecast::Forecast;
use super::links::Links;
use super::subproblem::Subproblem;
use super::table::{MAX_NEEDY_ITEMS, Numbering, Table, suits_bits};
use super::{Engine, Matrix, Node, Scope, Tree};
use crate::error::{Error, ErrorKind};
use crate::problem::Model;
use crate::simd::Cpu;

/// The limit on options x columns when the engine is forced.
const FORCED_TABLE: u64 = 1 << 32;
/// A node in a table this quick has nothing to gain from a smaller one.
const QUICK_NODE: u64 = 60;
/// A smaller subtree would leave lanes empty. A larger one is better cut up first, since every
/// bitsliced node costs as much as its root's size.
const BITSLICED_NODES: RangeInclusive<usize> = 400..=150_000;
/// A bitsliced count cannot pause, so it gives up after this much work.
const BITSLICED_WORK: u64 = 40_000_000;
/// Each branch on bits costs a pass over all options, so an item with more than this stays on links.
const CROWDED_ITEM: u32 = 8192;

pub(crate) struct Auto {
    model: Arc<Model>,
    cpu: Cpu,
    uses_bits: bool,
    links: Option<Box<Links>>,
    /// Each table continues from the innermost open node of the engine before it.
    tables: Vec<Bits>,
    numbering: Numbering,
    failures: Failures,
    /// For each open node, its size and the nodes before it.
    open_nodes: Vec<(usize, u64)>,
    nodes: u64,
    forecast: Forecast,
    uses_bitslicing: bool,
    /// The work and the nodes of bitsliced counts.
    bulk: (u64, u64),
    /// The work of all engines but the innermost.
    outer_work: u64,
}

impl Auto {
    /// Refuses a problem that a forced engine cannot hold.
    pub(crate) fn accepts(model: &Model, engine: Engine) -> Result<(), Error> {
        if engine != Engine::Bits || table_bits(model) <= FORCED_TABLE {
            return Ok(());
        }
        let message = "the problem is too large for the bits engine; use auto or links";
        Err(Error::new(ErrorKind::Unsupported, message))
    }

    pub(crate) fn new(model: &Arc<Model>, engine: Engine, seed: Option<u64>) -> Self {
        Self::on_cpu(Cpu::best(), model, engine, seed)
    }

    pub(super) fn on_cpu(cpu: Cpu, model: &Arc<Model>, engine: Engine, seed: Option<u64>) -> Self {
        let starts_on_bits = match engine {
            Engine::Links => false,
            Engine::Bits => true,
            Engine::Auto | Engine::Learn => {
                suits_bits(table_bits(model), model.entry_count()) && !has_crowded_item(model)
            }
        };
        let mut auto = Self {
            model: Arc::clone(model),
            cpu,
            uses_bits: engine != Engine::Links,
            links: (!starts_on_bits).then(|| Box::new(Links::new(model, seed))),
            tables: Vec::new(),
            numbering: Numbering::default(),
            failures: Failures::new(model),
            open_nodes: Vec::new(),
            nodes: 0,
            forecast: Forecast::default(),
            uses_bitslicing: engine != Engine::Links,
            bulk: (0, 0),
            outer_work: 0,
        };
        if starts_on_bits {
            auto.push_table(Subproblem::whole(model, seed));
        }
        auto
    }

    /// The engine at the root of the tree.
    pub(crate) fn engine(&self) -> Engine {
        match self.links {
            Some(_) => Engine::Links,
            None => Engine::Bits,
        }
    }

    /// Makes [`count_at_once`](Self::count_at_once) decline from now on.
    pub(crate) fn switch_off_bitslicing(&mut self) {
        self.uses_bitslicing = false;
    }

    /// The part of the work that went into [`bulk_nodes`](Tree::bulk_nodes).
    pub(crate) fn bulk_work(&self) -> u64 {
        self.bulk.0
    }

    /// Counts the solutions under the node just opened, if it suits the bitsliced engine.
    pub(crate) fn count_at_once(&mut self) -> Option<u64> {
        let &(size, _) = self.open_nodes.last()?;
        let expected = self.forecast.cost(size) as usize;
        // Setting it up takes work for each pair of its options.
        let repays = BITSLICED_NODES.contains(&expected) && expected >= size * size / 1024;
        if !self.uses_bitslicing || size > MAX_BITSLICED_SIZE || !repays {
            return None;
        }
        let mut subproblem = self.subproblem();
        subproblem.quotas.sort_by_key(|quota| self.failures.factor(quota.item));
        let outcome =
            count_bitsliced(self.cpu, &self.model, subproblem, &mut self.numbering, BITSLICED_WORK);
        self.outer_work += outcome.work;
        self.bulk = (self.bulk.0 + outcome.work, self.bulk.1 + outcome.nodes);
        self.nodes += outcome.nodes;
        if outcome.solutions.is_none() {
            self.forecast.observe(size, 100 * outcome.nodes);
        }
        outcome.solutions
    }

    fn links(&self) -> &Links {
        self.links.as_ref().expect("the root is on links where it has no table")
    }

    fn links_mut(&mut self) -> &mut Links {
        self.links.as_mut().expect("the root is on links where it has no table")
    }

    fn size(&self) -> usize {
        self.tables.last().map_or_else(|| self.links().matrix().bulk(), Bits::size)
    }

    fn subproblem(&self) -> Subproblem {
        self.tables.last().map_or_else(|| Subproblem::of(self.links().matrix()), Bits::subproblem)
    }

    fn inner_work(&self) -> u64 {
        match self.tables.last() {
            Some(table) => table.work(),
            None => self.links.as_ref().map_or(0, |links| links.work()),
        }
    }

    fn push_table(&mut self, subproblem: Subproblem) {
        let chosen = match self.tables.last() {
            Some(table) => table.chosen(),
            None => self.links.as_ref().map_or(&[][..], |links| links.chosen()),
        };
        let mut table = Bits::new(self.cpu, &self.model, subproblem, chosen, &mut self.numbering);
        table.learn_from(&self.failures);
        self.outer_work += self.inner_work();
        self.tables.push(table);
    }

    fn pop_table(&mut self) {
        self.outer_work += self.inner_work();
        self.tables.pop();
        self.outer_work -= self.inner_work();
        if let Some(table) = self.tables.last_mut().filter(|_| self.failures.enabled) {
            table.learn_from(&self.failures);
        }
    }

    fn root_tables(&self) -> usize {
        usize::from(self.links.is_none())
    }

    fn open_innermost(&mut self) -> Node {
        match (self.tables.last_mut(), &mut self.links) {
            (Some(table), _) => table.open(&mut self.failures),
            (None, links) => {
                links.as_mut().map_or(Node::Dead, |links| links.open(&mut self.failures))
            }
        }
    }

    /// Whether a new table for the node just opened is likely to save more than it costs.
    fn should_narrow(&self, size: usize) -> bool {
        let (cost, saving_per_node) = match self.tables.last() {
            Some(table) if 2 * size <= table.root_size() => {
                let option_length = self.model.entry_count() / self.model.option_count().max(1);
                (1000 + 6 * size * option_length + table.chosen().len(), table.node_work() / 2)
            }
            Some(_) => return false,
            None => match Table::work_for(self.links().matrix()) {
                Some(cost) if !is_crowded(self.links().matrix()) => {
                    (cost, self.links().work() / self.nodes.max(1) / 2)
                }
                _ => return false,
            },
        };
        self.forecast.cost(size) * saving_per_node as f32 > cost as f32
    }
}

impl Tree for Auto {
    fn start(&mut self, scope: &Scope) {
        while self.tables.len() > self.root_tables() {
            self.pop_table();
        }
        self.open_nodes.clear();
        match self.tables.last_mut() {
            Some(table) => table.start(scope),
            None => self.links_mut().start(scope),
        }
    }

    #[inline]
    fn open(&mut self) -> Node {
        self.nodes += 1;
        let mut node = self.open_innermost();
        if let Node::Branch(_) = node {
            let is_slow = self.uses_bits
                && self.tables.last().is_none_or(|table| table.node_work() > QUICK_NODE);
            let size = self.size();
            self.open_nodes.push((size, self.nodes - 1));
            if is_slow && self.should_narrow(size) {
                self.push_table(self.subproblem());
                node = self.open_innermost();
                debug_assert!(matches!(node, Node::Branch(_)), "the node has no forced move");
            }
        }
        node
    }

    #[inline]
    fn next(&mut self) -> Option<u32> {
        match self.tables.last_mut() {
            Some(table) => table.next(),
            None => self.links_mut().next(),
        }
    }

    #[inline]
    fn close(&mut self) {
        if let Some((size, nodes_before)) = self.open_nodes.pop() {
            self.forecast.observe(size, self.nodes - nodes_before);
        }
        // A node that was moved to a new table is open in two engines.
        if self.tables.len() > self.root_tables()
            && self.tables.last().is_some_and(|table| table.depth() == 1)
        {
            self.pop_table();
        }
        match self.tables.last_mut() {
            Some(table) => table.close(),
            None => self.links_mut().close(),
        }
    }

    #[inline]
    fn chosen(&self) -> &[u32] {
        self.tables.last().map_or_else(|| self.links().chosen(), Bits::chosen)
    }

    #[inline]
    fn work(&self) -> u64 {
        self.outer_work + self.inner_work()
    }

    fn bulk_nodes(&self) -> u64 {
        self.bulk.1
    }
}

fn has_crowded_item(model: &Model) -> bool {
    model.option_count() > CROWDED_ITEM as usize
        && model.items().any(|item| model.options_of(item).len() > CROWDED_ITEM as usize)
}

fn is_crowded(matrix: &Matrix) -> bool {
    let is_crowded = |item| matrix.size(item) > CROWDED_ITEM;
    matrix.live_count() > CROWDED_ITEM as usize
        && match matrix.model().has_multiplicities() {
            true => matrix.model().items().any(is_crowded),
            false => matrix.open_items().any(is_crowded),
        }
}

/// The bits that a table of the whole problem would take, for its columns or its states.
fn table_bits(model: &Model) -> u64 {
    let (mut needy, mut depth) = (0, 0);
    for demand in model.items().map(|item| model.demand(item)) {
        needy += usize::from(demand.low > 0);
        depth += u64::from(demand.high);
    }
    if needy > MAX_NEEDY_ITEMS {
        return u64::MAX;
    }
    let options = model.option_count() as u64;
    let columns = (model.item_count() + model.shade_count()) as u64;
    options * columns.max(depth.min(options))
}
