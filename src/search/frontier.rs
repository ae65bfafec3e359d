//! The work that a search has left, in terms that mean the same to every engine.

use serde::{Deserialize, Serialize};

use crate::engine::Scope;

/// One decision on the way down a search tree.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Step {
    Take(u32),
    Hide(u32),
    /// Takes the option. The solutions without it, this share of the tree, are still to come.
    Fork(u32, f64),
}

/// Disjoint scopes that share one path: the scope at its tip, and one more at each fork.
///
/// Listing each scope whole would be quadratic in the depth.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Frontier {
    pub(super) steps: Vec<Step>,
    /// The share of the whole tree at the tip, if all branches of a node were alike.
    pub(super) share: f64,
}

impl Frontier {
    /// All of a scope.
    pub(crate) fn whole(scope: &Scope) -> Self {
        let taken = scope.required.iter().copied().map(Step::Take);
        let hidden = scope.forbidden.iter().copied().map(Step::Hide);
        Self { steps: taken.chain(hidden).collect(), share: 1.0 }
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

    /// A scope that holds all of these: the steps that they share, up to the first fork.
    pub(crate) fn common_scope(all: &[Self]) -> Scope {
        let mut steps = all.first().map_or(&[][..], |first| &first.steps);
        for other in all {
            let pairs = steps.iter().zip(&other.steps);
            let shared = pairs.take_while(|(a, b)| a == b && a.fork().is_none());
            steps = &steps[..shared.count()];
        }
        let steps = steps.to_vec();
        Self { steps, share: 1.0 }.scope()
    }

    /// The share of the whole tree in all of the scopes.
    pub(crate) fn fraction(&self) -> f64 {
        let forks = self.steps.iter().filter_map(Step::fork);
        forks.fold(self.share, |total, (_, share)| total + share)
    }

    /// Keeps the scope at the tip, and returns all the others.
    pub(crate) fn keep_tip(&mut self) -> Option<Self> {
        let mut forks = self.steps.iter().enumerate().rev();
        let (last, (option, share)) = forks.find_map(|(at, step)| Some((at, step.fork()?)))?;
        let steps = [&self.steps[..last], &[Step::Hide(option)]].concat();
        for step in &mut self.steps {
            if let Some((option, _)) = step.fork() {
                *step = Step::Take(option);
            }
        }
        Some(Self { steps, share })
    }

    /// Parts the scopes at the outermost fork: those that take its option, and the one without.
    pub(super) fn split_at_fork(&self) -> Option<[Self; 2]> {
        let mut forks = self.steps.iter().enumerate();
        let (first, (option, share)) = forks.find_map(|(at, step)| Some((at, step.fork()?)))?;
        let mut with = self.clone();
        with.steps[first] = Step::Take(option);
        let steps = [&self.steps[..first], &[Step::Hide(option)]].concat();
        let without = Self { steps, share };
        debug_assert!(with.is_disjoint_from(&without));
        Some([with, without])
    }

    /// Whether all scopes of one take an option that all scopes of the other hide.
    pub(super) fn is_disjoint_from(&self, other: &Self) -> bool {
        let [one, other] = [self, other].map(|part| Self::common_scope(std::slice::from_ref(part)));
        let parts = |takes: &Scope, hides: &Scope| {
            hides.forbidden.iter().rev().any(|option| takes.required.contains(option))
        };
        parts(&one, &other) || parts(&other, &one)
    }

    /// Whether a stored frontier makes sense for a problem with so many options.
    pub(crate) fn fits(&self, option_count: usize) -> bool {
        let Scope { mut required, forbidden } = self.scope();
        required.sort_unstable();
        let exists = |&option: &u32| (option as usize) < option_count;
        required.iter().chain(&forbidden).all(exists) && required.is_sorted_by(|a, b| a < b)
    }
}

impl Step {
    fn fork(&self) -> Option<(u32, f64)> {
        match *self {
            Self::Fork(option, share) => Some((option, share)),
            Self::Take(_) | Self::Hide(_) => None,
        }
    }
}
