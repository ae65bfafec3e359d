//! A first line of two numbers, which are either `ITEMS OPTIONS` or two items.

use super::{is_row_of_bits, split_color};
use crate::formats::broken_promise;
use crate::formats::matrix::bit;
use crate::text::{Line, ReadError};

pub(super) struct TwoNumbers {
    items: usize,
    options: usize,
    line_number: usize,
    line_text: String,
}

impl TwoNumbers {
    /// `content` is the line without its comment.
    pub(super) fn parse(line: Line, content: &str) -> Option<Self> {
        let (items, options) = content.split_once(char::is_whitespace)?;
        Some(Self {
            items: items.parse().ok()?,
            options: options.trim_start().parse().ok()?,
            line_number: line.number,
            line_text: line.text.into(),
        })
    }

    pub(super) fn line(&self) -> Line<'_> {
        Line { number: self.line_number, text: &self.line_text }
    }

    /// Whether `name` is one of the two.
    pub(super) fn has(&self, name: &str) -> bool {
        self.line_text.split_whitespace().take(2).any(|number| number == name)
    }

    /// Whether the `next` line lists the items, which makes these numbers sizes.
    pub(super) fn are_sizes_before(&self, next: &str) -> bool {
        let names = || next.split_whitespace().filter(|word| !word.starts_with('|'));
        let is_ours = |word| self.has(split_color(word).0);
        let is_bits = |word: &str| bit(word).is_some() || is_row_of_bits(word);
        if names().all(is_ours) || names().all(is_bits) {
            return false;
        }
        // Under a wrong size, names that are words still show which line was meant.
        let has_only_new_words = !names().any(is_ours) && next.contains(char::is_alphabetic);
        names().count() == self.items || has_only_new_words
    }

    /// Refuses sizes that are not those of the problem.
    pub(super) fn check(&self, items: usize, options: usize) -> Result<(), ReadError> {
        let message = if items != self.items {
            broken_promise(self.items, "items", items)
        } else if options != self.options {
            broken_promise(self.options, "options", options)
        } else {
            return Ok(());
        };
        Err(self.line().error_at(&self.line_text, message))
    }
}
