//! The steps of a trace, kept for a picture.

use super::story::{Sentence, Story};
use crate::trace::Position;
use crate::{Branch, Step, Trace};

/// A picture waits in memory, and a browser has to load all of it. These are the most steps, and
/// the most options that those may list between them.
const MAX_STEPS: usize = 100_000;
const MAX_LISTED: usize = 4_000_000;

pub struct Recording<'a> {
    pub(super) story: Story<'a>,
    pub(super) branch: Branch,
    pub(super) start: Position,
    pub(super) steps: Vec<(Step, Sentence)>,
    listed: usize,
}

impl<'a> Recording<'a> {
    /// The `trace` must not have taken a step yet.
    pub fn new(story: Story<'a>, trace: &Trace, branch: Branch) -> Self {
        Self { story, branch, start: trace.steps.position(), steps: Vec::new(), listed: 0 }
    }

    pub fn is_full(&self) -> bool {
        self.steps.len() >= MAX_STEPS || self.listed >= MAX_LISTED
    }

    pub fn push(&mut self, step: Step) {
        self.listed += match &step {
            Step::Choose { options, .. } | Step::Take { hidden: options, .. } => options.len(),
            Step::Solution { solution } => solution.options().len(),
            _ => 0,
        };
        let sentence = self.story.tell(&step);
        self.steps.push((step, sentence));
    }
}
