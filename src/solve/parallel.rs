//! Enumerates on other threads, and passes the solutions back in batches.
//!
//! The channel is short, so the threads rest while the caller does, and memory stays bounded.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread::JoinHandle;

use crate::engine::{Auto, Tree};
use crate::problem::{Model, Solution};
use crate::search::{Frontier, Limits, Next, Settings, Visitor, Watcher, Worker, explore};

enum Message {
    /// One slice's solutions. An empty batch lets the caller look at its limits.
    Batch {
        solutions: Vec<Solution>,
        nodes: u64,
    },
    FractionLeft(f64),
}

pub(super) struct ParallelDfs {
    /// There is none once the thread has been joined.
    link: Option<(Receiver<Message>, JoinHandle<()>)>,
    batch: Vec<Solution>,
    fraction_left: f64,
    nodes: u64,
}

impl ParallelDfs {
    pub(super) fn start(model: &Arc<Model>, settings: &Settings, work: Frontier) -> Option<Self> {
        let (sender, receiver) = sync_channel(2 * settings.threads);
        let model = Arc::clone(model);
        let fraction_left = work.fraction();
        let settings = Settings { limits: Limits::default(), ..settings.clone() };
        let search = move || send_all(&model, &settings, work, &sender);
        let thread = crate::threads::builder()?.spawn(search).ok()?;
        Some(Self { link: Some((receiver, thread)), batch: Vec::new(), fraction_left, nodes: 0 })
    }

    pub(super) fn step(&mut self) -> Next<Solution> {
        if let Some(solution) = self.batch.pop() {
            return Next::Found(solution);
        }
        match self.link.as_ref().map(|(receiver, _)| receiver.recv()) {
            Some(Ok(Message::Batch { solutions, nodes })) => {
                self.batch = solutions;
                self.nodes += nodes;
            }
            Some(Ok(Message::FractionLeft(fraction))) => self.fraction_left = fraction,
            Some(Err(_)) | None => {
                // A thread that died must not pass for a finished search.
                self.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                return Next::Exhausted;
            }
        }
        Next::NotYet
    }

    pub(super) fn fraction_left(&self) -> f64 {
        self.fraction_left
    }

    pub(super) fn nodes(&self) -> u64 {
        self.nodes
    }

    fn join(&mut self) -> std::thread::Result<()> {
        let Some((receiver, thread)) = self.link.take() else { return Ok(()) };
        // The thread ends when it finds nobody listening.
        drop(receiver);
        thread.join()
    }
}

impl Drop for ParallelDfs {
    fn drop(&mut self) {
        // Nobody is left to hear of a failure.
        let _ = self.join();
    }
}

fn send_all(model: &Arc<Model>, settings: &Settings, work: Frontier, to: &SyncSender<Message>) {
    let hire = || {
        let batcher = Batcher { model, to, batch: Vec::new(), nodes: 0 };
        Worker::new(settings.tree(model), batcher)
    };
    let watcher = Watcher {
        snapshot: &mut |left| left.iter().map(Frontier::fraction).sum(),
        show: &mut |fraction| send(to, Message::FractionLeft(fraction)),
    };
    explore(settings, vec![work], &mut hire(), &hire, watcher);
}

fn send(to: &SyncSender<Message>, message: Message) -> ControlFlow<()> {
    match to.send(message) {
        Ok(()) => ControlFlow::Continue(()),
        Err(_) => ControlFlow::Break(()),
    }
}

struct Batcher<'a> {
    model: &'a Model,
    to: &'a SyncSender<Message>,
    batch: Vec<Solution>,
    nodes: u64,
}

impl Visitor<Auto> for Batcher<'_> {
    fn solved(&mut self, tree: &mut Auto) -> ControlFlow<()> {
        /// A slice of long solutions could otherwise fill the memory.
        const MAX_BATCH_OPTIONS: usize = 1 << 16;
        self.batch.push(Solution::new(self.model, tree.chosen()));
        if self.batch.len() * tree.chosen().len() < MAX_BATCH_OPTIONS {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    }

    fn report(&mut self, nodes: u64) -> ControlFlow<()> {
        self.nodes = nodes;
        ControlFlow::Continue(())
    }

    fn between_slices(&mut self, _tree: &mut Auto) -> ControlFlow<()> {
        let solutions = std::mem::take(&mut self.batch);
        send(self.to, Message::Batch { solutions, nodes: self.nodes })
    }
}
