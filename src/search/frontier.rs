//! The work that a search has left, in terms that mean the same to every engine.

use serde::{Deserialize, Serialize};

use crate::engine::Scope;

/// One decision on the way down a search tree.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Step {
    Take(u32),
    Hide(u32),
    /// Takes the option. The solutions without it are still to come, and are the given fraction of
    /// the tree.
    Fork(u32, f64),
}

/// Disjoint scopes that share one path: the scope at its tip, and one more at each fork.
///
/// Listing each scope whole would be quadratic in the depth.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Frontier {
    pub(super) steps: Vec<Step>,
    /// The fraction of the whole tree at the tip, if all branches of a node were alike.
    #[serde(rename = "share")]
    pub(super) tip_fraction: f64,
}

impl Frontier {
    /// All of a scope.
    pub(crate) fn whole(scope: &Scope) -> Self {
        let taken = scope.required.iter().copied().map(Step::Take);
        let hidden = scope.forbidden.iter().copied().map(Step::Hide);
        Self { steps: taken.chain(hidden).collect(), tip_fraction: 1.0 }
    }

    /// The scope at the tip.
    pub(crate) fn scope(&self) -> Scope {
        let mut scope = Scope::default();
        for step in &self.steps {
            match *step {
                Step::Take(option) | Step::Fork(option, _) => scope.required.push(option),
                Step::Hide(option) => scope.forbidden.push(option),
            }
        }
        scope
    }

    /// The scope of these frontiers, if they have just one.
    pub(crate) fn only_scope(all: &[Self]) -> Option<Scope> {
        let [only] = all else { return None };
        only.forks().next().is_none().then(|| only.scope())
    }

    /// A scope that holds all of these: the steps that they share, up to the first fork.
    pub(crate) fn common_scope(all: &[Self]) -> Scope {
        let mut steps = all.first().map_or(&[][..], |first| &first.steps);
        for other in all {
            let pairs = steps.iter().zip(&other.steps);
            let shared = pairs.take_while(|(a, b)| a == b && !matches!(a, Step::Fork(..)));
            steps = &steps[..shared.count()];
        }
        let steps = steps.to_vec();
        Self { steps, tip_fraction: 1.0 }.scope()
    }

    /// The fraction of the whole tree in all of the scopes.
    pub(crate) fn fraction(&self) -> f64 {
        self.forks().fold(self.tip_fraction, |total, fork| total + fork.fraction_without)
    }

    /// Keeps the scope at the tip, and returns all the others.
    pub(crate) fn keep_tip(&mut self) -> Option<Self> {
        let innermost = self.forks().next_back()?;
        let others = self.without(innermost);
        for step in &mut self.steps {
            if let Step::Fork(option, _) = *step {
                *step = Step::Take(option);
            }
        }
        Some(others)
    }

    /// Parts the scopes at the outermost fork: those that take its option, and the one without.
    pub(super) fn split_at_fork(&self) -> Option<[Self; 2]> {
        let outermost = self.forks().next()?;
        let mut with = self.clone();
        with.steps[outermost.position] = Step::Take(outermost.option);
        let without = self.without(outermost);
        debug_assert!(with.is_disjoint_from(&without));
        Some([with, without])
    }

    /// The forks, the outermost first.
    fn forks(&self) -> impl DoubleEndedIterator<Item = Fork> {
        self.steps.iter().enumerate().filter_map(|(position, step)| match *step {
            Step::Fork(option, fraction_without) => {
                Some(Fork { position, option, fraction_without })
            }
            Step::Take(_) | Step::Hide(_) => None,
        })
    }

    /// The path as far as `fork`, and then the branch that hides its option.
    fn without(&self, fork: Fork) -> Self {
        let steps = [&self.steps[..fork.position], &[Step::Hide(fork.option)]].concat();
        Self { steps, tip_fraction: fork.fraction_without }
    }

    /// Whether all scopes of one take an option that all scopes of the other hide.
    pub(super) fn is_disjoint_from(&self, other: &Self) -> bool {
        let [one, other] = [self, other].map(|part| Self::common_scope(std::slice::from_ref(part)));
        let contradicts = |takes: &Scope, hides: &Scope| {
            hides.forbidden.iter().rev().any(|option| takes.required.contains(option))
        };
        contradicts(&one, &other) || contradicts(&other, &one)
    }

    /// Whether a stored frontier makes sense for a problem with `option_count` options.
    pub(crate) fn fits(&self, option_count: usize) -> bool {
        let Scope { mut required, forbidden } = self.scope();
        required.sort_unstable();
        let exists = |&option: &u32| (option as usize) < option_count;
        let has_no_repeat = required.is_sorted_by(|a, b| a < b);
        let fractions = self.forks().map(|fork| fork.fraction_without);
        let has_true_fractions = fractions.chain([self.tip_fraction]).all(|part| part >= 0.0);
        has_no_repeat && has_true_fractions && required.iter().chain(&forbidden).all(exists)
    }
}

/// A [`Step::Fork`], and its position among the steps.
#[derive(Clone, Copy)]
struct Fork {
    position: usize,
    option: u32,
    fraction_without: f64,
}
