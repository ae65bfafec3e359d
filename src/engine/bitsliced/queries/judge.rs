//! One round on the planes of 512 queries' nodes: forced moves, then a verdict on each.

use super::compiled::{Compiled, PASSES_A_STAGE};
use crate::engine::bitsliced::columns::Tightest;
use crate::engine::bitsliced::plane::{Slab, none, transpose};
use crate::engine::bitsliced::propagate::{LIFETIME_BITS, Vitals, steps_survived};
use crate::simd::{BitSet, Line, Simd, Vector, with_simd};

// The planes of a verdict, which become the bits of a word. The lifetime comes first.
const ALIVE: usize = LIFETIME_BITS;
const MOVING: usize = ALIVE + 1;
const OPEN: usize = ALIVE + 2;
const HAS_PAIR: usize = ALIVE + 3;
const TIGHTEST: usize = ALIVE + 4;

pub(super) enum Verdict {
    /// This item was the first to fail, if that is known.
    Dead(Option<usize>),
    Solved,
    /// It has more forced moves to make.
    Moving,
    /// Some items have two options left. See [`Batch::paired`].
    Pairs,
    /// None has, and this one has the fewest.
    Tightest(usize),
}

pub(super) struct Batch<'a> {
    problem: &'a Compiled,
    /// The live options of each lane.
    pub nodes: Vec<Slab>,
    /// Those of them that lie in an item of two.
    pub paired: Vec<Slab>,
    verdicts: Box<Slab>,
    planes: Vec<Line>,
}

impl<'a> Batch<'a> {
    pub(super) fn new(problem: &'a Compiled) -> Self {
        let words = problem.table.column_words;
        let mut planes = vec![Line::default(); problem.last_stage().plane_count];
        // After the options come an empty plane and a full one.
        planes[64 * words + 1] = Line([!0; 8]);
        Self {
            problem,
            nodes: vec![Slab::EMPTY; words],
            paired: vec![Slab::EMPTY; words],
            verdicts: Box::new(Slab::EMPTY),
            planes,
        }
    }

    /// Makes forced moves in the nodes of these lanes, and judges them.
    pub(super) fn judge(&mut self, busy: &Line) {
        let cpu = self.problem.cpu;
        for (slab, planes) in self.nodes.iter().zip(self.planes.as_chunks_mut().0) {
            transpose(cpu, &slab.rows, planes);
        }
        let mut verdicts = [Line::default(); 64];
        with_simd!(cpu, simd => self.judge_planes(busy.load(simd), &mut verdicts));
        transpose(cpu, &verdicts, &mut self.verdicts.rows);
        for (slab, planes) in self.nodes.iter_mut().zip(self.planes.as_chunks().0) {
            transpose(cpu, planes, &mut slab.rows);
        }
    }

    #[inline(always)]
    pub(super) fn verdict(&self, lane: usize) -> Verdict {
        let word = self.verdicts.word(lane);
        let is = |plane: usize| word >> plane & 1 == 1;
        if !is(ALIVE) {
            let culprit = self.problem.culprits.get(steps_survived(word as u16));
            Verdict::Dead(culprit.map(|&item| item.into()))
        } else if is(MOVING) {
            Verdict::Moving
        } else if !is(OPEN) {
            Verdict::Solved
        } else if is(HAS_PAIR) {
            Verdict::Pairs
        } else {
            Verdict::Tightest((word >> TIGHTEST) as usize)
        }
    }

    #[inline(always)]
    fn judge_planes<S: Simd>(&mut self, busy: Vector<S>, verdicts: &mut [Line; 64]) {
        let problem = self.problem;
        let simd = busy.simd;
        let lifetime = verdicts.first_chunk_mut().expect("a verdict begins with the lifetime");
        let mut vitals = Vitals::new(busy, lifetime);
        self.planes[problem.last_stage().singles.clone()].fill(Line::default());
        for pass in 0..PASSES_A_STAGE * problem.stages.len() {
            problem.stages[pass / PASSES_A_STAGE].pass::<S, true>(&mut self.planes, &mut vitals);
        }
        let (open, has_pair) = self.measure(&mut vitals);
        // With no item open, all that can still be wrong is an item that is covered twice.
        let moving = open.blend(vitals.moved, self.crowded(simd));
        let alive = vitals.alive;
        verdicts[ALIVE].store(alive);
        verdicts[MOVING].store(moving);
        verdicts[OPEN].store(open);
        verdicts[HAS_PAIR].store(has_pair);

        let branching = alive & open & !moving;
        if !(branching & has_pair).is_empty() {
            self.find_paired_options(simd);
        }
        if !(branching & !has_pair).is_empty() {
            self.find_tightest(simd, &mut verdicts[TIGHTEST..]);
        }
    }

    /// Sizes up the needy items, and writes over each one's single where it has two options.
    /// Returns the nodes in which some item has several, and those in which some item has two.
    #[inline(always)]
    fn measure<S: Simd>(&mut self, vitals: &mut Vitals<S>) -> (Vector<S>, Vector<S>) {
        let problem = self.problem;
        let simd = vitals.alive.simd;
        let (planes, pairs) = self.planes.split_at_mut(problem.last_stage().singles.start);
        let mut open = none(simd);
        let mut has_pair = none(simd);
        for (item, pair) in pairs[..problem.table.needy].iter_mut().enumerate() {
            let [one, two, three] = at_least(simd, planes, problem.columns.options(item));
            pair.store(two & !three);
            vitals.step(!one);
            open |= two;
            has_pair |= two & !three;
        }
        pairs[problem.table.needy..problem.columns.len()].fill(Line::default());
        (open, has_pair)
    }

    /// The nodes in which a secondary item has several options.
    #[inline(always)]
    fn crowded<S: Simd>(&self, simd: S) -> Vector<S> {
        let mut crowded = none(simd);
        for item in self.problem.table.needy..self.problem.columns.len() {
            let [_, two, _] = at_least(simd, &self.planes, self.problem.columns.options(item));
            crowded |= two;
        }
        crowded
    }

    /// Fills [`Batch::paired`], from the pairs that [`measure`](Self::measure) has noted.
    #[inline(always)]
    fn find_paired_options<S: Simd>(&mut self, simd: S) {
        let table = &self.problem.table;
        let pairs = &self.planes[self.problem.last_stage().singles.clone()];
        let mut block = [Line::default(); 64];
        let words = self.planes[..table.options.len()].chunks(64).zip(&mut self.paired);
        for (word, (options, slab)) in words.enumerate() {
            for (bit, (live, paired)) in options.iter().zip(&mut block).enumerate() {
                let mut in_pair = none(simd);
                for cell in table.cells(64 * word + bit) {
                    in_pair |= pairs[cell.item as usize].load(simd);
                }
                paired.store(in_pair & live.load(simd));
            }
            block[options.len()..].fill(Line::default());
            transpose(self.problem.cpu, &block, &mut slab.rows);
        }
    }

    #[inline(always)]
    fn find_tightest<S: Simd>(&self, simd: S, numbers: &mut [Line]) {
        let mut tightest = Tightest::new(simd, self.problem.table.needy, numbers);
        for item in 0..self.problem.table.needy {
            let size = self.problem.columns.count(simd, &self.planes, item, None);
            tightest.offer(item, size.is_above_one(), size);
        }
    }
}

/// The nodes in which at least one, two and three of these options are live.
#[inline(always)]
fn at_least<S: Simd>(simd: S, planes: &[Line], options: &[u16]) -> [Vector<S>; 3] {
    let [mut one, mut two, mut three] = [none(simd); 3];
    for &option in options {
        let live = planes[usize::from(option)].load(simd);
        three |= two & live;
        two |= one & live;
        one |= live;
    }
    [one, two, three]
}
