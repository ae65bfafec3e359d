//! Lists every solution beside the proof, in case that turns out to be the shorter way.
//!
//! That is so where solutions are rare, or the bound is weak. It also finds the first solution, which the
//! proof aims too high for.

use std::ops::ControlFlow;

use super::{Quest, Standing};
use crate::engine::Scope;
use crate::problem::Solution;
use crate::search::{Frontier, Next, Settings, Stats};
use crate::solve::{Enumerator, FEW};

/// The work that the proof has to itself, and the work of each of the lister's turns.
const DELAY: u64 = 4_000_000;
const STINT: u64 = 100_000;

/// Looks for two solutions, for a short while. That settles a problem that has fewer,
/// and gives most others a solution to hold.
pub(super) fn first_try(quest: &Quest, standing: &mut Standing) -> Stats {
    const WANTED: u64 = 2;
    let settings = Settings { threads: 1, slice: quest.short_while(), ..quest.settings.clone() };
    let scope = Frontier::common_scope(&standing.left);
    let mut enumeration = Enumerator::new(quest.model, &settings, &scope, Some(WANTED));
    for _ in 0..WANTED {
        match enumeration.step() {
            Next::Found(solution) => quest.podium.offer(solution),
            Next::NotYet | Next::GaveUp => break,
            Next::Finished => {
                standing.finish();
                break;
            }
        }
    }
    enumeration.stats()
}

pub(super) struct Lister<'a> {
    quest: &'a Quest<'a>,
    scope: &'a Scope,
    enumeration: Option<Box<Enumerator>>,
    found: u64,
    /// The proof's work at which the next stint is due.
    due_at: u64,
}

impl<'a> Lister<'a> {
    pub(super) fn new(quest: &'a Quest, scope: &'a Scope) -> Self {
        Self { quest, scope, enumeration: None, found: 0, due_at: DELAY }
    }

    /// Does its share, now that the proof has done so much work. It breaks once the podium has
    /// seen every solution.
    pub(super) fn keep_up_with(&mut self, proof_work: u64) -> ControlFlow<()> {
        while self.due_at <= proof_work && self.quest.settings.limits.reached().is_none() {
            let work = self.stint()?;
            self.due_at += (work as f32 * self.rest(proof_work)) as u64 + 1;
        }
        ControlFlow::Continue(())
    }

    fn stint(&mut self) -> ControlFlow<(), u64> {
        let Quest { model, settings, podium, .. } = self.quest;
        let enumeration = self.enumeration.get_or_insert_with(|| {
            let settings = Settings { threads: 1, slice: STINT, ..(*settings).clone() };
            Box::new(Enumerator::new(model, &settings, self.scope, None))
        });
        let (work_before, mut handed_over) = (enumeration.work(), 0);
        while enumeration.work() - work_before + handed_over < STINT {
            match enumeration.step() {
                Next::Found(solution) => {
                    handed_over += Solution::work(solution.options().len());
                    self.found += 1;
                    podium.offer(solution);
                }
                Next::NotYet | Next::GaveUp => {}
                Next::Finished => return ControlFlow::Break(()),
            }
        }
        ControlFlow::Continue(enumeration.work() - work_before + handed_over)
    }

    /// How much work the proof gets for each unit of the lister's: little if the list seems about
    /// to end, or has so few solutions that learning may end it at any time.
    fn rest(&self, proof_work: u64) -> f32 {
        let forecast = |list: &Enumerator| list.work() as f64 / (1.0 - list.share_left());
        match &self.enumeration {
            Some(list) if forecast(list) < proof_work as f64 => 0.5,
            _ if self.found < FEW => 2.0,
            _ => 40.0,
        }
    }
}
