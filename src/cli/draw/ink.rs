//! Colours, and the characters that lines are drawn with.

use anstyle::{Ansi256Color, Style};
use gavotte::draw::layout::Tint;
use unicode_width::UnicodeWidthStr;

use crate::cli::console::output;

/// Unlike colour 0, it is black in every terminal's theme.
const BLACK: Ansi256Color = Ansi256Color(16);

/// Dark text on a tint, which reads the same on a light terminal and on a dark one.
pub(super) fn on(tint: Option<Tint>) -> Style {
    tint.map_or(Style::new(), |tint| BLACK.on(Ansi256Color(tint.ansi())))
}

pub(super) fn paint(style: Style, text: &str) -> String {
    if output::has_color() { format!("{style}{text}{style:#}") } else { text.into() }
}

/// Pads text on both sides to a number of the terminal's columns.
pub(super) fn centered(text: &str, width: usize) -> String {
    let spare = width.saturating_sub(text.width());
    let left = " ".repeat(spare.div_ceil(2));
    let right = " ".repeat(spare / 2);
    format!("{left}{text}{right}")
}

/// The character where lines meet, from whether one leaves up, down, left and right.
pub(super) fn junction(arms: [bool; 4]) -> &'static str {
    const JUNCTIONS: [&str; 16] =
        [" ", "╶", "╴", "─", "╷", "╭", "╮", "┬", "╵", "╰", "╯", "┴", "│", "├", "┤", "┼"];
    JUNCTIONS[arms.into_iter().fold(0, |index, arm| 2 * index + usize::from(arm))]
}
