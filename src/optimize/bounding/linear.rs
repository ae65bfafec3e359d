//! Bounds each node by its linear program, solved from the basis of its parent, and picks its
//! branching by trial (reliability branching).

use std::sync::Arc;

use super::bounder::{Bounder, Certified};
use crate::engine::Matrix;
use crate::optimize::branching::{Decision, Pseudocosts};
use crate::relax::{Ending, PricedOption, Root, Simplex, hide_blockers};

/// A node cannot pause. After this much work it makes do with the prices that it has.
const NODE_WORK: u64 = 100_000_000;
/// The most options that are tried at a node.
const TRIALS: usize = 8;
/// The most pivots and work for each branch of a trial.
const TRIAL_PIVOTS: u64 = 25;
const TRIAL_WORK: u64 = NODE_WORK / 16;
/// The search for blockers gets the work of this many looks at the program.
const BLOCKER_LOOKS: u64 = 50;
/// A value this near to 0 or 1 is whole.
const WHOLE: f32 = 1e-4;
/// The simplex method gives up only this many steps under the target, to allow for its rounding.
const CUTOFF_MARGIN: f64 = 1e-3;
/// A node's factors serve its trials and both branches, so they are renewed this much more eagerly.
const REFRESH_EAGERNESS: u64 = 4;

pub(super) struct Linear<'a> {
    root: &'a Root,
    at_root: &'a Arc<Simplex>,
    pseudocosts: Arc<Pseudocosts>,
    /// Shared with the nodes above until it changes.
    here: Arc<Simplex>,
    stack: Vec<Arc<Simplex>>,
    /// The reduced gain of each column, from the last bound.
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
        (target - gains.total(matrix.chosen())) as f64 / f64::from(gains.one()) - CUTOFF_MARGIN
    }

    /// Takes the bound of the present prices, and settles each option whose reduced gain or cost is
    /// more than it has to spare.
    fn fix_by_reduced_cost(&mut self, matrix: &mut Matrix, target: i128) -> Option<Certified> {
        let program = self.here.program();
        let chosen = matrix.chosen().len();
        let size = program.size();
        self.work += size as u64;
        let Root { gains, journal, .. } = self.root;
        let bound = self.here.certify(matrix, gains, &mut self.reduced_gains);
        journal.note(|| self.here.argument(matrix, gains, &self.reduced_gains, bound - target));
        if bound < target {
            return None;
        }
        let slack = i64::try_from(bound - target).unwrap_or(i64::MAX);
        for (&option, &reduced) in program.options().iter().zip(&self.reduced_gains) {
            if reduced > slack {
                if !matrix.is_live(option) {
                    // It has just been ruled out, by another that is needed as much.
                    return None;
                }
                matrix.take(option);
            } else if reduced < -slack && matrix.is_live(option) {
                matrix.hide(option);
            }
        }
        matrix.propagate().ok()?;
        Some(Certified { lowest: bound, bound, chosen, size })
    }

    /// How far the value falls in one branch within a few pivots, in steps. A dead branch falls
    /// by all the `room` that there is.
    fn trial(&mut self, matrix: &mut Matrix, decision: Decision, target: i128, room: f64) -> f64 {
        let mark = matrix.mark();
        if decision.takes {
            matrix.take(decision.option);
        } else {
            matrix.hide(decision.option);
        }
        let mut fall = room;
        if matrix.propagate().is_ok() {
            let cutoff = self.cutoff(matrix, target);
            let mut simplex = Simplex::clone(&self.here);
            simplex.update_bounds(matrix);
            if simplex.solve(cutoff, TRIAL_PIVOTS, TRIAL_WORK) != Ending::Infeasible {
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
        let typical_costs_per_step = self.root.gains.one() / self.root.typical_cost;
        let bound = self.here.certify(matrix, &self.root.gains, &mut Vec::new());
        let room = (bound - target) as f64 / f64::from(self.root.gains.one()) + 1.0;
        // Each fall counts as a little more, so that one of zero does not blot out the other.
        let little = (room as f32 * typical_costs_per_step).min(1.0) / 1000.0;
        let promise =
            |[hiding, taking]: [f32; 2]| (hiding.max(0.0) + little) * (taking.max(0.0) + little);

        let by_record = |priced: &PricedOption| {
            let decision = Decision::take(priced.option, priced.value);
            let falls = branches(decision).map(|branch| self.pseudocosts.expected_fall(branch));
            (promise(falls), decision)
        };
        let mut rated: Vec<(f32, Decision)> = fractional.iter().map(by_record).collect();
        rated.sort_by(|a, b| b.0.total_cmp(&a.0));
        rated.truncate(TRIALS);

        let work_limit = self.work + NODE_WORK;
        for (rating, decision) in &mut rated {
            if !self.pseudocosts.knows(decision.option) && self.work < work_limit {
                *rating = promise(branches(*decision).map(|branch| {
                    let fall =
                        self.trial(matrix, branch, target, room) as f32 * typical_costs_per_step;
                    self.pseudocosts.record(branch, fall);
                    fall
                }));
            }
        }
        // Of equal ratings, the first wins.
        let best = rated.into_iter().rev().max_by(|a, b| a.0.total_cmp(&b.0));
        best.map(|(_, decision)| decision)
    }

    /// Keeps these options as a solution if they make one, or names the first that does not fit.
    fn try_whole(&mut self, matrix: &mut Matrix, support: &[PricedOption]) -> Option<PricedOption> {
        let mark = matrix.mark();
        let mut misfit = None;
        for &priced in support {
            if !matrix.is_live(priced.option) {
                misfit = Some(priced);
                break;
            }
            matrix.take(priced.option);
        }
        if misfit.is_none() && matrix.open_count() == 0 {
            self.solution = Some(matrix.chosen().into());
        }
        matrix.undo(mark);
        misfit
    }
}

/// The branch that hides an option, and the one that takes it.
fn branches(decision: Decision) -> [Decision; 2] {
    [false, true].map(|takes| Decision { takes, ..decision })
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
        hide_blockers(matrix, budget, &mut self.work, &self.root.journal).ok()?;

        let cutoff = self.cutoff(matrix, target);
        let simplex = Arc::make_mut(&mut self.here);
        let columns_needed = matrix.live_count() + simplex.program().row_count() / 2;
        let is_quarter_dead = 4 * columns_needed < 3 * simplex.program().options().len();
        if is_quarter_dead {
            simplex.drop_dead_columns(matrix, gains);
        } else {
            simplex.update_bounds(matrix);
        }
        let ending = simplex.solve(cutoff, u64::MAX, NODE_WORK);
        if ending == Ending::Optimal {
            simplex.refresh(REFRESH_EAGERNESS);
        }
        let is_refuted = ending == Ending::Infeasible && simplex.refutes(matrix, gains);
        self.work += simplex.take_work();
        if is_refuted {
            self.root.journal.note(|| Some(simplex.refutation(matrix, gains)));
            return None;
        }
        self.fix_by_reduced_cost(matrix, target)
    }

    fn decide(&mut self, matrix: &mut Matrix, target: i128) -> Option<Decision> {
        self.solution = None;
        let mut support: Vec<PricedOption> = self.here.support().collect();
        support.retain(|priced| priced.value > WHOLE && matrix.is_live(priced.option));
        if support.iter().any(|priced| priced.value < 1.0 - WHOLE) {
            support.retain(|priced| priced.value < 1.0 - WHOLE);
            return self.most_promising(matrix, target, &support);
        }
        let misfit = self.try_whole(matrix, &support);
        misfit.or(support.pop()).map(|priced| Decision::blind(priced.option))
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
