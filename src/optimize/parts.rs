//! What the optimisations of independent parts amount to for the whole problem.

use std::cmp::Reverse;

use super::objective::Objective;
use super::state::OptimizeState;
use crate::Problem;
use crate::engine::Scope;
use crate::parts::{Part, Parts, Saved};
use crate::problem::Solution;
use crate::relax::least_total;
use crate::search::Frontier;

impl OptimizeState {
    /// All that is left, if that is one scope and no round has begun on it.
    pub(crate) fn untouched_scope(&self) -> Option<Scope> {
        if self.round.is_some() { None } else { Frontier::only_scope(&self.left) }
    }

    /// The state of one part: the one that was `saved` if it fits, with what this one knows.
    pub(crate) fn for_part(&self, objective: Objective, part: &Part, saved: Option<&Self>) -> Self {
        let problem = Problem::of_model(part.model.clone());
        let is_true =
            |claim: &Solution| problem.check(claim.options()).is_ok_and(|it| it == *claim);
        let fits = |it: &&Self| it.fits(problem.option_count()) && it.best.iter().all(is_true);
        let fresh = || Self::new(Frontier::whole(&Scope::default()));
        let mut state = saved.filter(fits).cloned().unwrap_or_else(fresh);
        // A solution of the whole may rest on dominated options, and is then none of the part.
        if let Some(best) = self.best.first()
            && let Ok(solution) = problem.check(&part.options_in(best))
        {
            state.offer(objective, &[solution]);
        }
        state
    }

    /// Takes in the `states` of the `parts` of all that is left.
    pub(crate) fn combine(&mut self, objective: Objective, parts: &Parts, states: &[Saved<Self>]) {
        if self.is_finished() {
            return;
        }
        let lists: Vec<&[Solution]> = states.iter().map(|saved| &saved.state.best[..]).collect();
        self.offer(objective, &best_combinations(objective, parts, &lists));
        let mut all = states.iter().map(|saved| &saved.state);
        let is_refuted = all.clone().any(|state| state.is_finished() && state.best.is_empty());
        if is_refuted || all.all(Self::is_finished) {
            return self.finish();
        }

        let mut bound = i128::from(parts.fixed_cost());
        for (part, Saved { state, .. }) in parts.list.iter().zip(states) {
            bound +=
                state.bound(objective).map_or_else(|| rough_bound(objective, part), i128::from);
        }
        let bound = bound.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        self.lower_ceiling(objective, objective.score(bound));
        self.parts = states.to_vec();
        let last_place = self.best.get(objective.top - 1);
        if last_place.is_some_and(|last| objective.score(last.cost()) >= self.ceiling(objective)) {
            self.finish();
        }
    }
}

/// A cost that no solution of a part beats, before any search of it.
fn rough_bound(objective: Objective, part: &Part) -> i128 {
    let sign = if objective.maximize { -1 } else { 1 };
    sign * least_total(&part.model, |option| sign * i128::from(part.model.cost(option)))
}

/// A choice of one solution from each of the first few lists.
struct Combination {
    cost: i64,
    /// The rank of the choice from the earlier lists, and that of the solution from the last.
    earlier: usize,
    last: usize,
}

/// The best solutions of the whole that can be made from the parts' `lists`, which are best first.
fn best_combinations(objective: Objective, parts: &Parts, lists: &[&[Solution]]) -> Vec<Solution> {
    let mut stages = vec![vec![Combination { cost: 0, earlier: 0, last: 0 }]];
    for (at, list) in lists.iter().enumerate() {
        let mut longer = Vec::new();
        for (earlier, Combination { cost, .. }) in stages[at].iter().enumerate() {
            // The pair in places m and n is no better than m times n pairs, itself included.
            for (last, solution) in list.iter().enumerate().take(objective.top / (earlier + 1)) {
                longer.push(Combination { cost: cost + solution.cost(), earlier, last });
            }
        }
        longer.sort_by_key(|combination| Reverse(objective.score(combination.cost)));
        longer.truncate(objective.top);
        stages.push(longer);
    }
    let solution_of_rank = |mut rank: usize| {
        let mut chosen = Vec::new();
        for (stage, list) in stages[1..].iter().zip(lists).rev() {
            chosen.push(&list[stage[rank].last]);
            rank = stage[rank].earlier;
        }
        parts.join(chosen.into_iter().rev())
    };
    (0..stages[lists.len()].len()).map(solution_of_rank).collect()
}
