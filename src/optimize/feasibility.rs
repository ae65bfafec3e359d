//! Branch and bound on the linear relaxation, with all costs zero, as a way to one solution or to
//! none. It suits few items with many options, such as bin packing by patterns.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::branching::Pseudocosts;
use super::rooted_walk::RootedWalk;
use super::tree::{Bounded, BoundedTree};
use crate::engine::{Engine, Matrix, Tree};
use crate::problem::{Model, Solution};
use crate::relax::{Root, Sifting};
use crate::search::{Frontier, Method, Next, Pause, Task, Visitor, Walk};

const SET_UP_WORK_PER_ENTRY: u64 = 30;

pub(crate) struct Feasibility {
    model: Arc<Model>,
    stage: Stage,
    work: u64,
    nodes: u64,
}

enum Stage {
    Root(Box<UnsolvedRoot>),
    Tree(RootedWalk),
    Refuted,
    Over,
}

struct UnsolvedRoot {
    matrix: Matrix,
    root: Root,
    sifting: Sifting,
}

impl Feasibility {
    pub(crate) fn new(Task { model, settings, scope, .. }: &Task) -> Self {
        let mut matrix = Matrix::new(model, settings.seed);
        let stage = match Root::new(&mut matrix, (**scope).clone(), |_| 0, settings.seed) {
            Some(root) => {
                let sifting = root.sifting(&matrix);
                Stage::Root(Box::new(UnsolvedRoot { matrix, root, sifting }))
            }
            None => Stage::Refuted,
        };
        let work = SET_UP_WORK_PER_ENTRY * model.entry_count() as u64;
        Self { model: Arc::clone(model), stage, work, nodes: 0 }
    }

    /// Works on the root's linear program, and returns the stage that follows.
    fn solve_root(&mut self, mut unsolved: Box<UnsolvedRoot>, fuel: u64) -> Stage {
        let UnsolvedRoot { matrix, root, sifting } = &mut *unsolved;
        let work_before = sifting.work();
        let next = sifting.run(matrix, &root.gains, fuel);
        self.work += sifting.work() - work_before;
        match next {
            Next::NotYet => return Stage::Root(unsolved),
            Next::Found(program) => root.adopt(program, matrix),
            Next::Exhausted | Next::Retire => return Stage::Over,
        }
        let UnsolvedRoot { matrix, root, .. } = *unsolved;
        Stage::Tree(RootedWalk::new(root, |root| {
            let mut tree = Bounded::new(root, matrix, Pseudocosts::new(&self.model), None);
            tree.aim_at(0);
            let mut walk = Walk::new(tree);
            walk.start(Frontier::whole(&root.scope));
            walk
        }))
    }

    fn walk_on(&mut self, mut rooted: RootedWalk, fuel: u64) -> Next<Solution> {
        let mut first = FirstSolution(None);
        let pause = rooted.with_dependent_mut(|_, walk| {
            let work_before = walk.tree.work();
            let pause = walk.run(&mut first, fuel);
            self.work += walk.tree.work() - work_before;
            self.nodes = walk.nodes();
            pause
        });
        if let FirstSolution(Some(chosen)) = first {
            return Next::Found(Solution::new(&self.model, &chosen));
        }
        if pause == Pause::Finished {
            return Next::Exhausted;
        }
        self.stage = Stage::Tree(rooted);
        Next::NotYet
    }
}

/// It gives one solution at most, so it is exhausted only if there is none.
impl Method<Solution> for Feasibility {
    fn run(&mut self, fuel: u64) -> Next<Solution> {
        match std::mem::replace(&mut self.stage, Stage::Over) {
            Stage::Root(unsolved) => {
                self.stage = self.solve_root(unsolved, fuel);
                Next::NotYet
            }
            Stage::Tree(rooted) => self.walk_on(rooted, fuel),
            Stage::Refuted => Next::Exhausted,
            Stage::Over => Next::Retire,
        }
    }

    fn work(&self) -> u64 {
        self.work
    }

    fn nodes(&self) -> u64 {
        self.nodes
    }

    fn engine(&self) -> Engine {
        Engine::Links
    }
}

struct FirstSolution(Option<Vec<u32>>);

impl Visitor<Bounded<'_>> for FirstSolution {
    fn solved(&mut self, tree: &mut Bounded) -> ControlFlow<()> {
        self.0.get_or_insert_with(|| tree.chosen().into());
        ControlFlow::Break(())
    }

    /// The program's own solution may be whole. Aiming above zero then ends the search.
    fn enter(&mut self, tree: &mut Bounded, _tried: &[u32]) -> bool {
        !tree.subsolve(|chosen| {
            self.0.get_or_insert_with(|| chosen.into());
            1
        })
    }
}
