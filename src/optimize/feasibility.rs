//! Branch and bound on the linear relaxation, with all costs zero, as a way to one solution or to
//! none. It suits few items with many options, such as bin packing by patterns.

use std::ops::ControlFlow;

use super::branching::Pseudocosts;
use super::ties::RootedWalk;
use super::tree::Bounded;
use crate::engine::{Engine, Matrix, Tree};
use crate::problem::Solution;
use crate::relax::{Root, Sifting};
use crate::search::{Frontier, Method, Next, Pause, Task, Visitor, Walk};

pub(super) struct Feasibility {
    task: Task,
    stage: Stage,
    /// The work of the root.
    work: u64,
    nodes: u64,
}

enum Stage {
    Root(Box<(Matrix, Root, Sifting)>),
    Tree(RootedWalk),
    Refuted,
    Over,
}

impl Feasibility {
    pub(super) fn new(task: &Task) -> Self {
        let Task { model, settings, scope } = task;
        let mut matrix = Matrix::new(model, settings.seed);
        let root = Root::new(&mut matrix, (**scope).clone(), |_| 0, settings.seed);
        let stage = root.map_or(Stage::Refuted, |root| {
            let sifting = root.sifting(&matrix);
            Stage::Root(Box::new((matrix, root, sifting)))
        });
        Self { task: task.clone(), stage, work: 30 * model.entry_count() as u64, nodes: 0 }
    }

    fn solve_root(&mut self, mut parts: Box<(Matrix, Root, Sifting)>, fuel: u64) -> Stage {
        let (matrix, root, sifting) = &mut *parts;
        let before = sifting.work();
        let next = sifting.run(matrix, &root.gains, fuel);
        self.work += sifting.work() - before;
        match next {
            Next::NotYet => return Stage::Root(parts),
            Next::Found(program) => root.adopt(program, matrix),
            Next::Exhausted | Next::Retire => return Stage::Over,
        }
        let (matrix, root, _) = *parts;
        Stage::Tree(RootedWalk::new(root, |root| {
            let mut tree = Bounded::new(root, matrix, Pseudocosts::new(&self.task.model), None);
            tree.aim_at(0);
            let mut walk = Walk::new(tree);
            walk.start(Frontier::whole(&root.scope));
            walk
        }))
    }
}

/// It gives one solution at most, so it finishes only if there is none.
impl Method<Solution> for Feasibility {
    fn run(&mut self, fuel: u64) -> Next<Solution> {
        match std::mem::replace(&mut self.stage, Stage::Over) {
            Stage::Root(parts) => self.stage = self.solve_root(parts, fuel),
            Stage::Tree(mut rooted) => {
                let mut catcher = Catcher(None);
                let pause = rooted.with_dependent_mut(|_, walk| {
                    let before = walk.tree.work();
                    let pause = walk.run(&mut catcher, fuel);
                    (self.work, self.nodes) = (self.work + walk.tree.work() - before, walk.nodes());
                    pause
                });
                match catcher.0 {
                    Some(chosen) => return Next::Found(Solution::new(&self.task.model, &chosen)),
                    None if pause == Pause::Finished => return Next::Exhausted,
                    None => self.stage = Stage::Tree(rooted),
                }
            }
            Stage::Refuted => return Next::Exhausted,
            Stage::Over => return Next::Retire,
        }
        Next::NotYet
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

struct Catcher(Option<Vec<u32>>);

impl Visitor<Bounded<'_>> for Catcher {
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
