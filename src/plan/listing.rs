//! Lists the solutions lazily, each once, from all the methods of a portfolio.
//!
//! The list ends when any method is exhausted, and only those that give each solution once ever
//! are. A solution is given when the first method finds it, and remembered while another still may.

use foldhash::HashMap;

use super::Question;
use super::lineup::Lineup;
use super::parts::small_part;
use super::tuning::{
    DEAD_END_WORK_PER_OPTION, DFS_OR_LEARNING_LEAD, FEW, MANY, MAX_OPTIONS_REMEMBERED,
    OPTIONS_OF_OVERHEAD, SYMMETRY_MAX_WORK,
};
use crate::count::{FromDiagram, Lister};
use crate::optimize::Feasibility;
use crate::problem::Solution;
use crate::search::{MethodId, Next, Portfolio, Reducing, SmallerModel, Stats, Stream, Task};
use crate::solve::{
    BeliefPropagation, ByParts, Dfs, Dive, Learning, LocalSearch, OneSolution, Symmetry,
};

/// Begins a list, of which `wanted` solutions at most will be asked for.
pub(super) fn list(task: Task, wanted: u64) -> Box<dyn Stream> {
    let question = if wanted <= FEW { Question::Few } else { Question::List };
    Box::new(Listing {
        methods: Reducing::new(task, move |task, smaller| portfolio(question, task, smaller)),
        finders: HashMap::default(),
        options_remembered: 0,
        is_alone: false,
        wanted,
    })
}

pub(super) fn portfolio(
    question: Question,
    task: &Task,
    smaller: Option<SmallerModel>,
) -> Portfolio<'static, Solution> {
    let mut lineup = Lineup::new(question, task);
    lineup.add(MethodId::Dfs, Dfs::new);
    lineup.add(MethodId::Learning, Learning::new);
    lineup.add(MethodId::LocalSearch, LocalSearch::new);
    lineup.add(MethodId::Dive, Dive::new);
    lineup.add_quick_refuters();
    lineup.add(MethodId::Sweep, FromDiagram::<Lister>::of);
    lineup.add(MethodId::Simplex, Feasibility::new);
    lineup.add(MethodId::Belief, BeliefPropagation::new);
    lineup.add(MethodId::Symmetry, |task| {
        Symmetry::new(task, SYMMETRY_MAX_WORK, |narrowed, _| Box::new(OneSolution::new(&narrowed)))
    });
    lineup.add(MethodId::Parts, |task| ByParts::new(task, small_part(task)));
    lineup.add_reduction(smaller);
    lineup.into_portfolio()
}

struct Listing {
    methods: Reducing<Solution>,
    /// The solutions given, and the methods that have found each.
    finders: HashMap<Solution, Vec<MethodId>>,
    options_remembered: usize,
    /// Whether one method is left. Then only the solutions that it has yet to find are remembered.
    is_alone: bool,
    /// How many more solutions may be asked for.
    wanted: u64,
}

impl Listing {
    /// Notes that `finder` has found a solution, and returns whether it has yet to be given.
    fn is_new(&mut self, solution: &Solution, finder: MethodId) -> bool {
        if self.is_alone {
            return self.finders.is_empty() || self.finders.remove(solution).is_none();
        }
        if let Some(finders) = self.finders.get_mut(solution) {
            if !finders.contains(&finder) {
                finders.push(finder);
            }
            return false;
        }
        self.wanted = self.wanted.saturating_sub(1);
        if self.wanted > 0 {
            self.methods.portfolio.note_solution();
            self.finders.insert(solution.clone(), vec![finder]);
            self.options_remembered += solution.options().len() + OPTIONS_OF_OVERHEAD;
            self.narrow_down();
        }
        true
    }

    /// Ends all methods but one, once it is clear which one lists best or memory runs short.
    fn narrow_down(&mut self) {
        let portfolio = &mut self.methods.portfolio;
        let given = self.finders.len() as u64;
        let best = best_lister(portfolio);
        let is_full = self.options_remembered >= MAX_OPTIONS_REMEMBERED && given > FEW;
        let is_settled = given >= MANY && portfolio.finds(best) >= FEW;
        let awaits_diagram = awaits_diagram(portfolio, self.options_remembered);
        if is_settled {
            portfolio.retain(|method| method == best || method == MethodId::Sweep);
        }
        if is_full || best == MethodId::Sweep || (is_settled && !awaits_diagram) {
            portfolio.retain(|method| method == best);
            self.finders.retain(|_, finders| !finders.contains(&best));
            self.is_alone = true;
        }
    }
}

/// Whether a diagram may yet come, and would spare many dead ends.
fn awaits_diagram(portfolio: &Portfolio<Solution>, options_listed: usize) -> bool {
    let searched = portfolio.work() - portfolio.work_of(MethodId::Sweep);
    let is_mostly_dead_ends = searched > DEAD_END_WORK_PER_OPTION * options_listed as u64;
    portfolio.is_active(MethodId::Sweep) && is_mostly_dead_ends
}

/// The method to list on alone: a diagram, if there is one. Otherwise depth-first search has the
/// benefit of the doubt, since it is faster where solutions abound and can use every thread.
fn best_lister(portfolio: &Portfolio<Solution>) -> MethodId {
    if portfolio.is_active(MethodId::Sweep) && portfolio.finds(MethodId::Sweep) > 0 {
        return MethodId::Sweep;
    }
    let pace = |method| portfolio.finds(method) as f64 / (1 + portfolio.work_of(method)) as f64;
    let learns_better = portfolio.is_active(MethodId::Learning)
        && pace(MethodId::Learning) > DFS_OR_LEARNING_LEAD * pace(MethodId::Dfs);
    if learns_better || !portfolio.is_active(MethodId::Dfs) {
        return MethodId::Learning;
    }
    MethodId::Dfs
}

impl Stream for Listing {
    fn step(&mut self) -> Next<Solution> {
        // After a restart, every method has all the solutions still to find.
        if !self.is_alone && self.methods.restart_if_reduced() {
            self.finders.values_mut().for_each(Vec::clear);
        }
        match self.methods.portfolio.step() {
            (finder, Next::Found(solution)) if !self.is_new(&solution, finder) => Next::NotYet,
            (_, Next::Retire) => unreachable!("every list has a method that gets to the end"),
            (_, next) => next,
        }
    }

    fn work(&self) -> u64 {
        self.methods.work()
    }

    fn fraction_left(&self) -> f64 {
        self.methods.fraction_left()
    }

    fn stats(&self) -> Stats {
        self.methods.stats()
    }

    fn is_reduced(&self) -> bool {
        self.methods.is_reduced()
    }
}
