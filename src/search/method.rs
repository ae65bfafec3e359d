//! What a portfolio schedules, and the names under which statistics and tests know each method.

use super::Stats;
use crate::engine::Engine;

/// A way to answer a question, or a part of it, that can be paused. `T` is what it finds.
pub(crate) trait Method<T>: Send {
    /// Works on for about `fuel` units, or until it has something to say.
    fn run(&mut self, fuel: u64) -> Next<T>;

    /// All its work so far, that of setting out included, in units of very roughly a nanosecond.
    fn work(&self) -> u64;

    /// Its own nodes, states or steps, without those of a nested search.
    fn nodes(&self) -> u64 {
        0
    }

    /// The fraction of its search that is not yet done, if it can tell.
    fn fraction_left(&self) -> Option<f64> {
        None
    }

    /// The work that it has left, if it can tell better than its pace does.
    fn work_left(&self) -> Option<f64> {
        None
    }

    /// The engine that it runs on, if it or its nested search has one.
    fn engine(&self) -> Engine {
        self.nested().map_or(Engine::Auto, |nested| nested.engine())
    }

    /// The rows of the searches that are nested in it. Its own work includes theirs.
    fn nested(&self) -> Option<Stats> {
        None
    }
}

/// What one turn of a method brought.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Next<T> {
    /// It has nothing to say yet.
    NotYet,
    Found(T),
    /// It has proved that there is nothing to find but what it has given.
    Exhausted,
    /// It wants no more turns. It may have done its part, but it has not settled the question.
    Retire,
}

macro_rules! methods {
    ($($id:ident $name:literal,)*) => {
        /// Names a method. It need not be one that takes turns, but may work inside another.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum MethodId {
            $($id,)*
        }

        impl MethodId {
            pub(crate) const ALL: &[Self] = &[$(Self::$id,)*];

            pub(crate) fn name(self) -> &'static str {
                match self {
                    $(Self::$id => $name,)*
                }
            }
        }
    };
}

methods! {
    Dfs "dfs",
    Learning "learning",
    LocalSearch "local-search",
    Dive "dive",
    Belief "belief",
    Farkas "farkas",
    Parity "parity",
    Refutation "refutation",
    Reduction "reduction",
    Symmetry "symmetry",
    Parts "parts",
    Dominance "dominance",
    Bitsliced "bitsliced",
    Kernel "kernel-16x16",
    Sweep "sweep",
    Backbone "backbone",
    BranchAndBound "branch-and-bound",
    Dense "dense",
    Simplex "simplex",
    Subsolve "subsolve",
    Enumeration "enumeration",
    GuidedLearning "guided-learning",
    Lns "lns",
}

/// A bit for each method that is switched on: all of them, outside tests and benchmarks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Switches(u32);

impl Switches {
    const ALL: Self = Self(u32::MAX);

    pub(crate) fn is_on(self, method: MethodId) -> bool {
        self.0 & (1 << method as u32) != 0
    }

    #[cfg(any(test, feature = "ablation"))]
    pub(crate) fn without(self, method: MethodId) -> Self {
        Self(self.0 & !(1 << method as u32))
    }

    #[cfg(any(test, feature = "ablation"))]
    pub(crate) fn only(method: MethodId) -> Self {
        Self(1 << method as u32)
    }
}

impl Default for Switches {
    #[cfg(not(feature = "ablation"))]
    fn default() -> Self {
        Self::ALL
    }

    /// Reads `GAVOTTE_ONLY=name`, and `GAVOTTE_WITHOUT=name,name`.
    #[cfg(feature = "ablation")]
    fn default() -> Self {
        let named = |name: &str| {
            let known = MethodId::ALL.iter().find(|method| method.name() == name);
            *known.unwrap_or_else(|| panic!("there is no method {name}"))
        };
        let on = std::env::var("GAVOTTE_ONLY").map_or(Self::ALL, |name| Self::only(named(&name)));
        let off = std::env::var("GAVOTTE_WITHOUT").unwrap_or_default();
        off.split_terminator(',').map(named).fold(on, Self::without)
    }
}
