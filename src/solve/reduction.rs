//! Preprocessing as a method of any portfolio. It finds no answer, but a smaller problem on which
//! the verb can start again, with the same scope.

use std::sync::{Arc, OnceLock};

use crate::engine::{Engine, Scope};
use crate::problem::{Model, Reducer};
use crate::search::{Method, MethodId, Next, Portfolio, Settings, Share};

/// The slices of the plain try that comes first, and its work for each entry of the problem.
const PLAIN_TRY: u64 = 5;
const PLAIN_TRY_PER_ENTRY: u64 = 100;
/// It has most of the time for this much work, and then ever less.
const BEST_CHANCE: f64 = 20_000_000.0;
const SHARE: Share = Share::By(|it| (BEST_CHANCE / it.work as f64).powi(2).clamp(0.1, 4.0));
/// A fresh start is worth it if no more than this share of the problem is left.
const WORTH_A_RESTART: f64 = 0.8;
/// Setting out and finishing cannot pause, and would take too long on a larger problem.
const MAX_SIZE: usize = 1 << 22;

/// Where the smaller problem appears, if there ever is one. The default stays empty.
#[derive(Clone, Default)]
pub(crate) struct Reduced(Arc<OnceLock<Arc<Model>>>);

impl Reduced {
    /// Gives the problem once.
    pub(crate) fn take(&mut self) -> Option<Arc<Model>> {
        self.0.get().cloned().inspect(|_| *self = Self::default())
    }
}

/// The caller is to look at the result after each turn.
pub(crate) fn add_reduction<T>(
    portfolio: &mut Portfolio<'_, T>,
    model: &Arc<Model>,
    settings: &Settings,
    scope: &Scope,
) -> Reduced {
    let reduced = Reduced::default();
    if settings.engine == Engine::Auto && model.entry_count() + model.item_count() <= MAX_SIZE {
        let per_entry = PLAIN_TRY_PER_ENTRY.min(settings.slice.saturating_sub(1));
        let delay = PLAIN_TRY * settings.slice + per_entry * model.entry_count() as u64;
        let (model, scope, reduced) = (Arc::clone(model), scope.clone(), reduced.clone());
        portfolio.add(MethodId::Reduction, delay, SHARE, move || Reduction {
            reducer: Reducer::new(&model, &scope.required, &scope.forbidden),
            model,
            reduced,
        });
    }
    reduced
}

struct Reduction {
    model: Arc<Model>,
    reducer: Reducer,
    reduced: Reduced,
}

impl<T> Method<T> for Reduction {
    fn run(&mut self, fuel: u64) -> Next<T> {
        let end = self.reducer.work() + fuel;
        while self.reducer.test_next(&self.model) {
            if self.reducer.work() >= end {
                return Next::NotYet;
            }
        }
        if let Some(smaller) = self.reducer.finish(&self.model, WORTH_A_RESTART) {
            self.reduced.0.get_or_init(|| Arc::new(smaller));
        }
        Next::GaveUp
    }

    fn work(&self) -> u64 {
        self.reducer.work()
    }

    fn nodes(&self) -> u64 {
        self.reducer.tests()
    }
}
