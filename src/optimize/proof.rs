//! Finds the best solutions and proves them so, in rounds of bounded search.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::branching::History;
use super::improve::Improver;
use super::lister::Lister;
use super::root::Root;
use super::standing::Round;
use super::targets::Targets;
use super::tree::Bounded;
use super::{Quest, Standing, Watcher};
use crate::engine::{Matrix, Tree};
use crate::search::{
    self, Explored, Frontier, Stop, Ticker, Visitor, WATCH_INTERVAL, Worker, explore,
};

/// Returns why it stopped, if a limit did that, and the number of nodes.
pub(super) fn prove(
    quest: &Quest,
    standing: &mut Standing,
    watcher: &mut Watcher,
) -> (Option<Stop>, u64) {
    let (objective, settings) = (quest.objective, quest.settings);
    let mut matrix = Matrix::new(quest.model, settings.seed);
    let scope = Frontier::common_scope(&standing.left);
    let Some(mut root) = Root::new(&mut matrix, scope, objective, settings.seed) else {
        standing.finish();
        return (None, 1);
    };
    root.cool(&matrix, &settings.limits);
    standing.lower_ceiling(objective, root.ceiling());

    let proof = Proof {
        quest,
        root: &root,
        history: History::new(quest.model),
        all_listed: AtomicBool::new(false),
        hired: AtomicU64::new(0),
        slices: AtomicU64::new(0),
        round_work: AtomicU64::new(0),
    };
    proof.run(matrix, standing, watcher)
}

struct Proof<'a> {
    quest: &'a Quest<'a>,
    root: &'a Root,
    history: Arc<History>,
    /// The podium has seen every solution.
    all_listed: AtomicBool,
    hired: AtomicU64,
    slices: AtomicU64,
    /// The work of all threads in this round.
    round_work: AtomicU64,
}

impl Proof<'_> {
    fn run(
        &self,
        matrix: Matrix,
        standing: &mut Standing,
        watcher: &mut Watcher,
    ) -> (Option<Stop>, u64) {
        let Quest { objective, settings, .. } = *self.quest;
        let mut lead = self.worker(matrix);
        let mut targets = Targets::new(self.root, standing.ceiling(objective));
        let (mut nodes, mut ticker) = (0, Ticker::every(WATCH_INTERVAL));
        while !self.settles(standing) {
            // Each run does some work, so that even the shortest runs end in an answer.
            if nodes > 0 {
                let stop = settings.limits.reached();
                let mut show = || watcher.show(self.quest, || standing.clone());
                if stop.is_some() || (ticker.is_due() && show().is_break()) {
                    return (stop, nodes);
                }
            }
            let ceiling = standing.ceiling(objective);
            let (aim, work) = match standing.round.take() {
                Some(round) => (objective.score(round.aim), round.left),
                None => (
                    targets.aim(self.root, ceiling, self.quest.podium.bar()),
                    standing.left.clone(),
                ),
            };
            let explored = self.round(&mut lead, Span { aim, ceiling }, work, &mut |left| {
                watcher.show(self.quest, || {
                    let mut now = standing.clone();
                    self.record(&mut now, aim, left);
                    now
                })
            });
            nodes += explored.nodes;
            lead.visitor.add_work(&lead.walk.tree);
            targets.learn(self.root, self.round_work.swap(0, Relaxed));
            let is_cut_short = !explored.left.is_empty();
            self.record(standing, aim, explored.left);
            if is_cut_short && !self.settles(standing) {
                return (explored.stop, nodes);
            }
        }
        (None, nodes.max(1))
    }

    fn worker(&self, matrix: Matrix) -> Worker<Bounded<'_>, Hunter<'_>> {
        let number = self.hired.fetch_add(1, Relaxed);
        let hunter = Hunter {
            proof: self,
            span: Span::default(),
            work_added: 0,
            improver: Improver::new(self.quest, self.root, number),
            lister: (number == 0).then(|| Lister::new(self.quest, &self.root.scope)),
        };
        Worker::new(Bounded::new(self.root, matrix, Arc::clone(&self.history)), hunter)
    }

    fn round<'a>(
        &'a self,
        lead: &mut Worker<Bounded<'a>, Hunter<'a>>,
        span: Span,
        work: Vec<Frontier>,
        watch: &mut dyn FnMut(Vec<Frontier>) -> ControlFlow<()>,
    ) -> Explored {
        let Quest { model, settings, .. } = *self.quest;
        let enter_round = |Worker { walk, visitor }: &mut Worker<Bounded, Hunter>| {
            visitor.span = span;
            visitor.aim(&mut walk.tree);
        };
        let hire = || {
            let mut helper = self.worker(Matrix::new(model, settings.seed));
            enter_round(&mut helper);
            helper
        };
        enter_round(lead);
        explore(
            settings,
            work,
            lead,
            &hire,
            search::Watcher { snapshot: &mut |left| left, show: watch },
        )
    }

    /// Writes down what a round has left.
    fn record(&self, standing: &mut Standing, aim: i64, left: Vec<Frontier>) {
        let Quest { objective, podium, .. } = self.quest;
        // The last round: no solution under its aim is wanted.
        if aim <= podium.bar() {
            standing.left = left;
        } else if left.is_empty() {
            standing.lower_ceiling(*objective, aim - 1);
        } else {
            let aim = objective.cost(aim);
            standing.round = Some(Round { aim, left });
        }
    }

    /// Finishes the standing if nothing is missing from it.
    fn settles(&self, standing: &mut Standing) -> bool {
        let is_over =
            standing.is_finished() || self.is_over(standing.ceiling(self.quest.objective));
        if is_over {
            standing.finish();
        }
        is_over
    }

    fn is_over(&self, ceiling: i64) -> bool {
        self.all_listed.load(Relaxed) || self.quest.podium.is_closed_to(ceiling)
    }
}

/// The scores that a round looks for.
#[derive(Clone, Copy, Default)]
struct Span {
    aim: i64,
    ceiling: i64,
}

/// One thread's part in a round: it keeps the tree's target up with the best scores of all threads.
struct Hunter<'a> {
    proof: &'a Proof<'a>,
    span: Span,
    work_added: u64,
    improver: Improver<'a>,
    lister: Option<Lister<'a>>,
}

impl Hunter<'_> {
    fn aim(&self, tree: &mut Bounded) {
        tree.aim_at(self.span.aim.max(self.proof.quest.podium.bar()));
    }

    fn add_work(&mut self, tree: &Bounded) {
        let added = std::mem::replace(&mut self.work_added, tree.work());
        self.proof.round_work.fetch_add(tree.work() - added, Relaxed);
    }

    fn goes_on(&self) -> ControlFlow<()> {
        match self.proof.is_over(self.span.ceiling) {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    }
}

impl<'a> Visitor<Bounded<'a>> for Hunter<'a> {
    fn solved(&mut self, tree: &mut Bounded) -> ControlFlow<()> {
        let Quest { model, podium, .. } = self.proof.quest;
        podium.consider(model, tree.chosen());
        self.aim(tree);
        self.goes_on()
    }

    fn enter(&mut self, tree: &mut Bounded, _tried: &[u32]) -> bool {
        self.add_work(tree);
        if self.lister.take_if(|lister| lister.keep_up_with(tree.work()).is_break()).is_some() {
            self.proof.all_listed.store(true, Relaxed);
        }
        if self.proof.all_listed.load(Relaxed) {
            return false;
        }
        self.improver.keep_up_with(tree.work());
        self.aim(tree);
        let Quest { model, podium, settings, .. } = self.proof.quest;
        !tree.sprint(settings.slice, |chosen| {
            podium.consider(model, chosen);
            self.span.aim.max(podium.bar())
        })
    }

    fn report(&mut self, _nodes: u64) -> ControlFlow<()> {
        if self.proof.slices.fetch_add(1, Relaxed) >= self.proof.quest.slice_limit {
            return ControlFlow::Break(());
        }
        self.goes_on()
    }
}
