//! The steps of a trace, kept for a picture.

use super::story::{Sentence, Story};
use crate::trace::Position;
use crate::{Branch, Step, Trace};

/// A picture waits in memory, and a browser has to load all of it.
const MAX_STEPS: usize = 100_000;
/// For the steps' sentences and lists of options.
const MAX_BYTES: usize = 32 << 20;

pub struct Recording<'a> {
    pub(super) story: Story<'a>,
    pub(super) branch: Branch,
    pub(super) start: Position,
    pub(super) steps: Vec<(Step, Sentence)>,
    bytes: usize,
}

impl<'a> Recording<'a> {
    /// The `trace` must not have taken a step yet.
    pub fn new(story: Story<'a>, trace: &Trace, branch: Branch) -> Self {
        Self { story, branch, start: trace.steps.position(), steps: Vec::new(), bytes: 0 }
    }

    pub fn is_full(&self) -> bool {
        self.steps.len() >= MAX_STEPS || self.bytes >= MAX_BYTES
    }

    pub fn push(&mut self, step: Step) {
        let options = match &step {
            Step::Choose { options, .. } | Step::Take { hidden: options, .. } => options,
            Step::Solution { solution } => solution.options(),
            _ => &[],
        };
        let sentence = self.story.tell(&step);
        self.bytes += size_of_val(options) + sentence.words.len();
        self.steps.push((step, sentence));
    }
}
