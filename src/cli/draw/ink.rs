//! Colours, and the characters that lines are drawn with.

use std::fmt;

use anstyle::{Ansi256Color, Style};
use unicode_width::UnicodeWidthStr;

use crate::cli::console::output;

/// A pale colour to draw on, and the one of a terminal's 256 that stands for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Tint(pub(super) u32, pub(super) u8);

impl Tint {
    /// Dark text on this colour, which reads the same on a light terminal and on a dark one.
    pub(super) fn style(self) -> Style {
        Ansi256Color(16).on(Ansi256Color(self.1))
    }
}

/// As SVG names it.
impl fmt::Display for Tint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:06x}", self.0)
    }
}

pub(super) fn paint(style: Style, text: &str) -> String {
    match output::has_color() {
        true => format!("{style}{text}{style:#}"),
        false => text.into(),
    }
}

/// Pads text on both sides to a number of the terminal's columns.
pub(super) fn centered(text: &str, width: usize) -> String {
    let spare = width.saturating_sub(text.width());
    format!("{:left$}{text}{:right$}", "", "", left = spare.div_ceil(2), right = spare / 2)
}

/// The character where lines meet, from whether one leaves up, down, left and right.
pub(super) fn junction(arms: [bool; 4]) -> char {
    const JUNCTIONS: [char; 16] =
        [' ', '╶', '╴', '─', '╷', '╭', '╮', '┬', '╵', '╰', '╯', '┴', '│', '├', '┤', '┼'];
    JUNCTIONS[arms.into_iter().fold(0, |index, arm| 2 * index + usize::from(arm))]
}
