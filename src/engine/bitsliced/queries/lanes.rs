//! Gives the lanes their nodes: each query is a depth-first search, with and then without an
//! option.
//!
//! A lane that falls idle takes the next query. When there is none, it helps with an open branch
//! of another. Help changes which solution comes first, so a helped query that is to give a
//! solution must find it to be the only one, or begin again alone.

use super::compiled::Compiled;
use super::judge::{Batch, Verdict};
use super::questions::{Questions, Reply, Want};
use super::weights::Weights;
use crate::engine::bitsliced::plane::{GROUPS, LANES, Slab};
use crate::engine::sets::clear;
use crate::simd::{Line, Simd};

/// A query that takes this many nodes gets no reply.
const MAX_NODES: u64 = 20_000;
/// A search for one solution gets fewer. It may have to run alone, and then each costs a round.
const MAX_NODES_FOR_ONE: u64 = 2_000;
/// The words of a node of 9x9 sudoku. This length gets code of its own, whose loops are unrolled.
const SUDOKU_WORDS: usize = 729_usize.div_ceil(64);

#[derive(Default)]
struct QuerySearch {
    query: usize,
    /// The branches not yet begun, end to end.
    stack: Vec<u64>,
    weights: Weights,
    solution: Vec<u64>,
    found: u64,
    /// The number of solutions at which it ends.
    wanted: u64,
    nodes: u64,
    /// The number of lanes that work on it.
    lanes: u32,
    may_be_helped: bool,
}

pub(super) struct Lanes<'a> {
    problem: &'a Compiled,
    want: Want,
    max_nodes: u64,
    unasked: std::ops::Range<usize>,
    batch: Batch<'a>,
    searches: Vec<QuerySearch>,
    /// The searches that have no query.
    unused: Vec<usize>,
    /// Each lane that has a node, with its search.
    busy: Vec<(usize, usize)>,
    idle: Vec<usize>,
    /// Room for one set of options, in both its forms.
    words: Vec<u64>,
    lines: Vec<Line>,
}

impl<'a> Lanes<'a> {
    pub(super) fn new(problem: &'a Compiled, queries: usize, want: Want) -> Self {
        let searches = queries.min(LANES);
        let words = problem.table.column_words;
        Self {
            problem,
            want,
            max_nodes: if want == Want::Solution { MAX_NODES_FOR_ONE } else { MAX_NODES },
            unasked: 0..queries,
            batch: Batch::new(problem),
            searches: (0..searches).map(|_| QuerySearch::default()).collect(),
            unused: (0..searches).rev().collect(),
            busy: Vec::with_capacity(LANES),
            idle: (0..LANES).rev().collect(),
            words: vec![0; words],
            lines: vec![Line::default(); words.div_ceil(GROUPS)],
        }
    }

    /// Finds nodes for the idle lanes, and says whether any lane has one.
    pub(super) fn fill(&mut self, questions: &mut dyn Questions) -> bool {
        while let Some(&lane) = self.idle.last()
            && let Some(query) = self.unasked.next()
        {
            let search = self.unused.pop().expect("there are no more searches than busy lanes");
            self.begin(lane, search, query, questions);
            self.searches[search].may_be_helped = true;
            self.idle.pop();
            self.busy.push((lane, search));
        }
        // A query gets one helper for each lane that it has, so they grow alike.
        for index in 0..self.busy.len() {
            let Some(&lane) = self.idle.last() else { break };
            let (_, number) = self.busy[index];
            let search = &mut self.searches[number];
            if search.may_be_helped && search.pop(&mut self.batch.nodes, lane) {
                search.lanes += 1;
                if self.want == Want::Solution {
                    search.wanted = 2;
                }
                self.idle.pop();
                self.busy.push((lane, number));
            }
        }
        !self.busy.is_empty()
    }

    /// Puts a query's root in a lane.
    fn begin(&mut self, lane: usize, search: usize, query: usize, questions: &mut dyn Questions) {
        self.words.fill(0);
        questions.allow(query, &mut self.words);
        write_node(&mut self.batch.nodes, lane, &self.words);
        let search = &mut self.searches[search];
        search.weights.clear();
        search.solution.clear();
        search.query = query;
        search.wanted = self.want.limit();
        search.lanes = 1;
        search.found = 0;
        search.nodes = 0;
    }

    pub(super) fn judge(&mut self) {
        let mut busy = Line::default();
        for &(lane, _) in &self.busy {
            busy.0[lane % GROUPS] |= 1 << (lane / GROUPS);
        }
        self.batch.judge(&busy);
    }

    /// Moves each lane on from the node that was judged.
    #[inline(always)]
    pub(super) fn advance<S: Simd>(&mut self, simd: S, questions: &mut dyn Questions) {
        match self.problem.table.column_words {
            SUDOKU_WORDS => self.advance_nodes_of(simd, SUDOKU_WORDS, questions),
            words => self.advance_nodes_of(simd, words, questions),
        }
    }

    #[inline(always)]
    fn advance_nodes_of<S: Simd>(&mut self, simd: S, words: usize, questions: &mut dyn Questions) {
        let mut kept = 0;
        for index in 0..self.busy.len() {
            let (lane, search) = self.busy[index];
            if self.step(simd, words, lane, search) || self.leave(lane, search, questions) {
                self.busy[kept] = (lane, search);
                kept += 1;
            } else {
                self.idle.push(lane);
            }
        }
        self.busy.truncate(kept);
    }

    /// Gives a lane the next node of its search, if there is one.
    #[inline(always)]
    fn step<S: Simd>(&mut self, simd: S, words: usize, lane: usize, search: usize) -> bool {
        let search = &mut self.searches[search];
        let table = &self.problem.table;
        let verdict = self.batch.verdict(lane);
        let nodes = &mut self.batch.nodes[..words];
        let lines = &mut self.lines[..words.div_ceil(GROUPS)];
        let column = |item| &table.column(item)[..words];
        if search.found == search.wanted || search.nodes == self.max_nodes {
            return false;
        }
        search.nodes += 1;
        match verdict {
            Verdict::Moving => return true,
            Verdict::Dead(culprit) => {
                if let Some(item) = culprit
                    && !search.stack.is_empty()
                {
                    write_lines(lines, column(item).iter().copied());
                    search.weights.raise(simd, lines);
                }
                return search.pop(nodes, lane);
            }
            Verdict::Solved => {
                search.found += 1;
                if self.want == Want::Solution && search.found == 1 {
                    search.solution.extend(read_node(nodes, lane));
                }
                return search.found < search.wanted && search.pop(nodes, lane);
            }
            Verdict::Pairs => write_lines(lines, read_node(&self.batch.paired[..words], lane)),
            Verdict::Tightest(item) => {
                let pairs = read_node(nodes, lane).zip(column(item));
                write_lines(lines, pairs.map(|(live, column)| live & column));
            }
        }
        // The branch without the option waits on the stack, and the lane goes on with it.
        let option = search.weights.heaviest(simd, lines);
        let top = search.stack.len();
        search.stack.extend(read_node(nodes, lane));
        clear(&mut search.stack[top..], option);
        let rivals = column(self.problem.homes[option].into());
        for (slab, rivals) in nodes.iter_mut().zip(rivals) {
            *slab.word_mut(lane) &= !rivals;
        }
        *nodes[option / 64].word_mut(lane) |= 1 << (option % 64);
        true
    }

    /// Takes a lane off its search, and ends that if it was the last. Says whether it begins again.
    fn leave(&mut self, lane: usize, number: usize, questions: &mut dyn Questions) -> bool {
        let search = &mut self.searches[number];
        search.lanes -= 1;
        if search.lanes > 0 {
            return false;
        }
        search.stack.clear();
        let is_proved = search.found == search.wanted || search.nodes < self.max_nodes;
        let query = search.query;
        let was_helped = search.wanted > self.want.limit();
        if was_helped && (search.found > 1 || !is_proved) {
            search.may_be_helped = false;
            self.begin(lane, number, query, questions);
            return true;
        }
        if is_proved {
            let reply = Reply {
                count: search.found,
                solution: &search.solution,
                nodes: search.nodes,
                work: search.nodes * self.problem.node_work(),
            };
            questions.reply(query, reply);
        }
        self.unused.push(number);
        false
    }
}

impl QuerySearch {
    /// Moves the latest open branch into a lane, if there is one.
    #[inline(always)]
    fn pop(&mut self, nodes: &mut [Slab], lane: usize) -> bool {
        let Some(top) = self.stack.len().checked_sub(nodes.len()) else { return false };
        write_node(nodes, lane, &self.stack[top..]);
        self.stack.truncate(top);
        true
    }
}

#[inline(always)]
fn read_node(slabs: &[Slab], lane: usize) -> impl Iterator<Item = u64> {
    slabs.iter().map(move |slab| slab.word(lane))
}

#[inline(always)]
fn write_node(slabs: &mut [Slab], lane: usize, words: &[u64]) {
    for (slab, &word) in slabs.iter_mut().zip(words) {
        *slab.word_mut(lane) = word;
    }
}

/// The words after the last are left as they are, which is empty.
#[inline(always)]
fn write_lines(lines: &mut [Line], words: impl Iterator<Item = u64>) {
    for (index, word) in words.enumerate() {
        lines[index / GROUPS].0[index % GROUPS] = word;
    }
}
