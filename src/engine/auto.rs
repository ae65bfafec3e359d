//! Picks the engine for each part of the tree.
//!
//! A large problem starts on links, and a small one on bits. Where it has shrunk enough, and the
//! subtree is likely to repay it, the search moves into a table of bits made for what is left.
//! That can happen again further down, so the engines form a stack.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::bits::Bits;
use super::bitsliced::{MAX_BITSLICED_BULK, count_bitsliced};
use super::failures::Failures;
use super::forecast::Forecast;
use super::links::Links;
use super::subproblem::Subproblem;
use super::table::{MAX_NEEDY_ITEMS, Numbering, Table, setup_work, suits_bits};
use super::{Engine, Matrix, Node, Scope, Tree};
use crate::error::{Error, ErrorKind};
use crate::problem::Model;
use crate::simd::Cpu;

/// The most bits that a table may have when the user has asked for that engine.
const FORCED_TABLE: u64 = 1 << 32;
/// A table whose nodes take no more work than this has nothing to gain from a smaller one.
const QUICK_NODE: u64 = 60;
/// The forecast nodes of a subtree that suits the bitsliced engine. Fewer would leave lanes empty.
/// More are better split first, since every bitsliced node costs as much as the subtree's root.
const BITSLICED_NODES: RangeInclusive<usize> = 400..=150_000;
/// A bitsliced count cannot pause, so it gives up after this much work.
const BITSLICED_WORK: u64 = 40_000_000;
/// Setting it up takes as long as one node for each such number of pairs of options.
const PAIRS_PER_BITSLICED_NODE: usize = 1024;
/// A subtree on which it gave up is forecast to be this many times the nodes that it did.
const UNFINISHED_FACTOR: u64 = 100;
/// Each branch on bits costs a pass over all options, so an item with more than this stays on
/// links.
const CROWDED_ITEM: u32 = 8192;

pub(crate) struct Auto {
    model: Arc<Model>,
    cpu: Cpu,
    uses_bits: bool,
    /// The outermost engine, unless the whole problem suits a table.
    links: Option<Box<Links>>,
    /// Each table continues from the innermost open node of the engine before it.
    tables: Vec<Bits>,
    numbering: Numbering,
    failures: Failures,
    open_nodes: Vec<OpenSubtree>,
    nodes: u64,
    /// The nodes of a subtree, by its bulk.
    forecast: Forecast,
    uses_bitslicing: bool,
    bitsliced_work: u64,
    bitsliced_nodes: u64,
    /// The work of all engines but the innermost.
    outer_work: u64,
}

/// What the forecast must know of an open node, to learn from it when it closes.
#[derive(Clone, Copy)]
struct OpenSubtree {
    /// As in [`Matrix::bulk`].
    bulk: usize,
    nodes_before: u64,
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
            links: None,
            tables: Vec::new(),
            numbering: Numbering::default(),
            failures: Failures::new(model),
            open_nodes: Vec::new(),
            nodes: 0,
            forecast: Forecast::default(),
            uses_bitslicing: engine != Engine::Links,
            bitsliced_work: 0,
            bitsliced_nodes: 0,
            outer_work: 0,
        };
        if starts_on_bits {
            auto.push_table(Subproblem::whole(model, seed));
        } else {
            auto.links = Some(Box::new(Links::new(model, seed)));
        }
        auto
    }

    /// The engine at the root of the tree.
    pub(crate) fn engine(&self) -> Engine {
        if self.links.is_some() { Engine::Links } else { Engine::Bits }
    }

    /// Makes [`count_at_once`](Self::count_at_once) decline from now on.
    pub(crate) fn switch_off_bitslicing(&mut self) {
        self.uses_bitslicing = false;
    }

    /// The part of the work that went into [`bitsliced_nodes`](Tree::bitsliced_nodes).
    pub(crate) fn bitsliced_work(&self) -> u64 {
        self.bitsliced_work
    }

    /// Counts the solutions under the node just opened, if it suits the bitsliced engine.
    pub(crate) fn count_at_once(&mut self) -> Option<u64> {
        let bulk = self.open_nodes.last()?.bulk;
        if !self.uses_bitslicing || bulk > MAX_BITSLICED_BULK {
            return None;
        }
        let expected_nodes = self.forecast.cost(bulk) as usize;
        let repays_setup = expected_nodes >= bulk * bulk / PAIRS_PER_BITSLICED_NODE;
        if !BITSLICED_NODES.contains(&expected_nodes) || !repays_setup {
            return None;
        }
        // That engine knows no failures, but among equal items it takes the first.
        let mut subproblem = self.subproblem();
        subproblem.quotas.sort_by_key(|quota| self.failures.factor(quota.item));
        let outcome =
            count_bitsliced(self.cpu, &self.model, subproblem, &mut self.numbering, BITSLICED_WORK);
        self.outer_work += outcome.work;
        self.nodes += outcome.nodes;
        self.bitsliced_work += outcome.work;
        self.bitsliced_nodes += outcome.nodes;
        if outcome.solutions.is_none() {
            self.forecast.observe(bulk, UNFINISHED_FACTOR * outcome.nodes);
        }
        outcome.solutions
    }

    fn links(&self) -> &Links {
        self.links.as_ref().expect("the root is on links where it has no table")
    }

    fn links_mut(&mut self) -> &mut Links {
        self.links.as_mut().expect("the root is on links where it has no table")
    }

    /// The bulk of the node just opened.
    fn bulk(&self) -> usize {
        match self.tables.last() {
            Some(table) => table.bulk(),
            None => self.links().matrix().bulk(),
        }
    }

    /// What is left at the node just opened.
    fn subproblem(&self) -> Subproblem {
        match self.tables.last() {
            Some(table) => table.subproblem(),
            None => Subproblem::of(self.links().matrix()),
        }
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
        if self.failures.enabled
            && let Some(table) = self.tables.last_mut()
        {
            table.learn_from(&self.failures);
        }
    }

    /// The number of tables that hold the whole problem, and so are never dropped.
    fn root_tables(&self) -> usize {
        usize::from(self.links.is_none())
    }

    fn open_innermost(&mut self) -> Node {
        match (self.tables.last_mut(), &mut self.links) {
            (Some(table), _) => table.open(&mut self.failures),
            (None, Some(links)) => links.open(&mut self.failures),
            (None, None) => unreachable!("the root is on links where it has no table"),
        }
    }

    /// Whether a new table for the node just opened is likely to save more than it costs.
    #[inline]
    fn should_narrow(&self, bulk: usize) -> bool {
        if !self.uses_bits {
            return false;
        }
        // A new table is taken to halve the work of each node.
        let repays = |setup_work: usize, node_work: u64| {
            self.forecast.cost(bulk) * (node_work / 2) as f32 > setup_work as f32
        };
        if let Some(table) = self.tables.last() {
            let has_halved = 2 * bulk <= table.root_bulk();
            return table.node_work() > QUICK_NODE
                && has_halved
                && repays(setup_work(&self.model, bulk, table.chosen().len()), table.node_work());
        }
        let links = self.links();
        let Some(setup_work) = Table::work_for(links.matrix()) else { return false };
        !is_crowded(links.matrix()) && repays(setup_work, links.work() / self.nodes.max(1))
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
        let nodes_before = self.nodes;
        self.nodes += 1;
        let mut node = self.open_innermost();
        if let Node::Branch(_) = node {
            let bulk = self.bulk();
            self.open_nodes.push(OpenSubtree { bulk, nodes_before });
            if self.should_narrow(bulk) {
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
        if let Some(OpenSubtree { bulk, nodes_before }) = self.open_nodes.pop() {
            self.forecast.observe(bulk, self.nodes - nodes_before);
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
        match self.tables.last() {
            Some(table) => table.chosen(),
            None => self.links().chosen(),
        }
    }

    #[inline]
    fn work(&self) -> u64 {
        self.outer_work + self.inner_work()
    }

    fn bitsliced_nodes(&self) -> u64 {
        self.bitsliced_nodes
    }
}

fn has_crowded_item(model: &Model) -> bool {
    model.option_count() > CROWDED_ITEM as usize
        && model.items().any(|item| model.options_of(item).len() > CROWDED_ITEM as usize)
}

/// Whether an item that the search may yet branch on has too many live options for bits.
fn is_crowded(matrix: &Matrix) -> bool {
    if matrix.live_count() <= CROWDED_ITEM as usize {
        return false;
    }
    let is_crowded = |item| matrix.size(item) > CROWDED_ITEM;
    if matrix.model().has_multiplicities() {
        matrix.model().items().any(is_crowded)
    } else {
        matrix.open_items().any(is_crowded)
    }
}

/// The bits that a table of the whole problem would take: for its columns, or for the states of
/// its deepest path if those are more.
fn table_bits(model: &Model) -> u64 {
    let demands = || model.items().map(|item| model.demand(item));
    if demands().filter(|demand| demand.low > 0).count() > MAX_NEEDY_ITEMS {
        return u64::MAX;
    }
    let options = model.option_count() as u64;
    let columns = (model.item_count() + model.color_id_count()) as u64;
    let room: u64 = demands().map(|demand| u64::from(demand.high)).sum();
    let max_depth = room.min(options);
    options * columns.max(max_depth)
}
