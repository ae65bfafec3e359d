//! Bounds each node by its linear program, solved from the basis of its parent, and picks its
//! branching by trial (reliability branching).

use std::sync::Arc;

use super::bounder::{Bounder, Certified};
use crate::engine::Matrix;
use crate::optimize::branching::{Decision, Pseudocosts};
use crate::relax::{Ending, PricedOption, Root, Simplex, hide_blockers};

/// A node cannot pause. After this much work it makes do with the prices that it has.
const NODE_WORK: u64 = 100_000_000;
/// So many options without a record are tried at a node, with so many pivots for each branch.
const TRIALS: usize = 8;
const TRIAL_PIVOTS: u64 = 25;
/// The search for blockers gets the work of so many looks at the program.
const BLOCKER_LOOKS: u64 = 50;
/// A share this near to 0 or 1 is whole.
const WHOLE: f32 = 1e-4;

pub(super) struct Linear<'a> {
    root: &'a Root,
    at_root: &'a Arc<Simplex>,
    pseudocosts: Arc<Pseudocosts>,
    /// Shared with the nodes above until it changes.
    here: Arc<Simplex>,
    stack: Vec<Arc<Simplex>>,
    /// Of each column.
    reduced_gains: Vec<i64>,
    solution: Option<Vec<u32>>,
    work: u64,
}

impl<'a> Linear<'a> {
    pub(super) fn new(
        root: &'a Root,
        at_root: &'a Arc<Simplex>,
        pseudocosts: Arc<Pseudocosts>,
    ) -> Self {
        Self {
            root,
            at_root,
            pseudocosts,
            here: Arc::clone(at_root),
            stack: Vec::new(),
            reduced_gains: Vec::new(),
            solution: None,
            work: 0,
        }
    }

    /// What the live options must add for the target, in steps.
    fn cutoff(&self, matrix: &Matrix, target: i128) -> f64 {
        let gains = &self.root.gains;
        (target - gains.total(matrix.chosen())) as f64 / f64::from(gains.one()) - 1e-3
    }

    /// Takes the bound of the present prices, and settles each option whose reduced gain or cost is
    /// more than it has to spare.
    fn fix_by_reduced_cost(&mut self, matrix: &mut Matrix, target: i128) -> Option<Certified> {
        let (gains, program) = (&self.root.gains, self.here.program());
        let (chosen, size) = (matrix.chosen().len(), program.size());
        self.work += size as u64;
        let bound = self.here.certify(matrix, gains, &mut self.reduced_gains);
        let slack = (bound >= target).then(|| i64::try_from(bound - target).unwrap_or(i64::MAX))?;
        for (&option, &reduced) in program.options().iter().zip(&self.reduced_gains) {
            match matrix.is_live(option) {
                true if reduced < -slack => matrix.hide(option),
                true if reduced > slack => matrix.take(option),
                // It has just been ruled out, by another that is needed as much.
                false if reduced > slack => return None,
                _ => {}
            }
        }
        matrix.propagate().ok()?;
        Some(Certified { lowest: bound, bound, chosen, size })
    }

    /// How far the value falls in one branch within a few pivots, in steps.
    fn trial(&mut self, matrix: &mut Matrix, decision: Decision, target: i128, room: f64) -> f64 {
        let mark = matrix.mark();
        match decision.takes {
            true => matrix.take(decision.option),
            false => matrix.hide(decision.option),
        }
        let mut fall = room;
        if matrix.propagate().is_ok() {
            let (mut simplex, cutoff) = (Simplex::clone(&self.here), self.cutoff(matrix, target));
            simplex.follow(matrix);
            if simplex.solve(cutoff, TRIAL_PIVOTS, NODE_WORK / 16) != Ending::Infeasible {
                fall = room.min(room - (simplex.value() - cutoff));
            }
            self.work += simplex.take_work();
        }
        matrix.undo(mark);
        fall
    }

    /// The option whose two branches have the greatest product of falls, by record or by trial.
    fn most_promising(
        &mut self,
        matrix: &mut Matrix,
        target: i128,
        fractional: &[PricedOption],
    ) -> Option<Decision> {
        let in_grains = self.root.gains.one() / self.root.grain;
        let bound = self.here.certify(matrix, &self.root.gains, &mut Vec::new());
        let room = (bound - target) as f64 / f64::from(self.root.gains.one()) + 1.0;
        let least = (room as f32 * in_grains).min(1.0) / 1000.0;
        let promise = |falls: [f32; 2]| (falls[0].max(0.0) + least) * (falls[1].max(0.0) + least);
        let rate = |&PricedOption { option, weight, .. }| {
            let decision = Decision { option, weight, takes: true };
            (promise(self.pseudocosts.expected_falls(decision)), decision)
        };
        let mut rated: Vec<(f32, Decision)> = fractional.iter().map(rate).collect();
        rated.sort_by(|a, b| b.0.total_cmp(&a.0));
        rated.truncate(TRIALS);
        let end = self.work + NODE_WORK;
        for (rating, decision) in &mut rated {
            if !self.pseudocosts.knows(decision.option) && self.work < end {
                *rating = promise([false, true].map(|takes| {
                    let branch = Decision { takes, ..*decision };
                    let fall = self.trial(matrix, branch, target, room) as f32 * in_grains;
                    self.pseudocosts.record(branch, fall);
                    fall
                }));
            }
        }
        rated.into_iter().rev().max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, decision)| decision)
    }

    /// Keeps these options as a solution if they make one, or names the first that does not fit.
    fn try_whole(&mut self, matrix: &mut Matrix, support: &[PricedOption]) -> Option<PricedOption> {
        let mark = matrix.mark();
        let misfit = support.iter().copied().find(|priced| {
            let fits = matrix.is_live(priced.option);
            if fits {
                matrix.take(priced.option);
            }
            !fits
        });
        self.solution =
            (misfit.is_none() && matrix.open_count() == 0).then(|| matrix.chosen().into());
        matrix.undo(mark);
        misfit
    }
}

impl Bounder for Linear<'_> {
    fn start(&mut self, _depth: usize) {
        self.here = Arc::clone(self.at_root);
        self.stack.clear();
    }

    fn price(&mut self, matrix: &mut Matrix, target: i128) -> Option<Certified> {
        let gains = &self.root.gains;
        if Arc::ptr_eq(&self.here, self.at_root) {
            // The root has every column, and its own prices rule most of them out.
            self.fix_by_reduced_cost(matrix, target)?;
        }
        let budget = (BLOCKER_LOOKS * self.here.program().size() as u64).min(NODE_WORK);
        hide_blockers(matrix, budget, &mut self.work).ok()?;

        let cutoff = self.cutoff(matrix, target);
        let simplex = Arc::make_mut(&mut self.here);
        match 4 * (matrix.live_count() + simplex.program().row_count() / 2)
            < 3 * simplex.program().options().len()
        {
            true => simplex.narrow(matrix, gains),
            false => simplex.follow(matrix),
        }
        let ending = simplex.solve(cutoff, u64::MAX, NODE_WORK);
        if ending == Ending::Optimal {
            // The trials and both branches start from these factors.
            simplex.refresh(4);
        }
        let is_refuted = ending == Ending::Infeasible && simplex.refutes(matrix, gains);
        self.work += simplex.take_work();
        if is_refuted { None } else { self.fix_by_reduced_cost(matrix, target) }
    }

    fn decide(&mut self, matrix: &mut Matrix, target: i128) -> Option<Decision> {
        self.solution = None;
        let mut support: Vec<PricedOption> = self.here.support().collect();
        support.retain(|priced| priced.weight > WHOLE && matrix.is_live(priced.option));
        if support.iter().any(|priced| priced.weight < 1.0 - WHOLE) {
            support.retain(|priced| priced.weight < 1.0 - WHOLE);
            return self.most_promising(matrix, target, &support);
        }
        let PricedOption { option, .. } = self.try_whole(matrix, &support).or(support.pop())?;
        Some(Decision { option, weight: 0.0, takes: true })
    }

    fn solution(&self) -> Option<&[u32]> {
        self.solution.as_deref()
    }

    fn write_reduced_costs(&self, of_options: &mut [i64]) {
        for (&option, &reduced) in self.here.program().options().iter().zip(&self.reduced_gains) {
            of_options[option as usize] = (-reduced).max(0);
        }
    }

    fn push(&mut self) {
        self.stack.push(Arc::clone(&self.here));
    }

    fn pop(&mut self) {
        self.here = self.stack.pop().expect("prices were pushed");
    }

    fn work(&self) -> u64 {
        self.work
    }
}
