//! A grid of a terminal's characters, to draw on in any order.

use gavotte::draw::layout::Tint;
use unicode_width::UnicodeWidthStr;

use crate::cli::draw::ink::{centered, on, paint};

/// A line and a column of the terminal.
pub(super) type Spot = (usize, usize);

#[derive(Clone, Copy)]
struct Slot<'a> {
    /// It may be wider than one column. The slots that it runs over are then empty.
    text: &'a str,
    tint: Option<Tint>,
}

const BLANK: Slot = Slot { text: " ", tint: None };

/// It grows as it is drawn on.
#[derive(Default)]
pub(super) struct Canvas<'a> {
    lines: Vec<Vec<Slot<'a>>>,
    /// A line of plain text under the drawing.
    captions: String,
}

impl<'a> Canvas<'a> {
    fn slot(&mut self, (line, column): Spot) -> &mut Slot<'a> {
        if self.lines.len() <= line {
            self.lines.resize(line + 1, Vec::new());
        }
        let slots = &mut self.lines[line];
        if slots.len() <= column {
            slots.resize(column + 1, BLANK);
        }
        &mut slots[column]
    }

    /// Colours a spot, and keeps its text.
    pub(super) fn fill(&mut self, spot: Spot, tint: Option<Tint>) {
        self.slot(spot).tint = tint;
    }

    /// Writes text from a spot rightwards, and keeps the colour.
    pub(super) fn write(&mut self, (line, column): Spot, text: &'a str) {
        for covered in column + 1..column + text.width() {
            self.slot((line, covered)).text = "";
        }
        if text.width() > 0 {
            self.slot((line, column)).text = text;
        }
    }

    /// Writes text in the middle of `width` columns that start at a spot.
    pub(super) fn write_centered(&mut self, (line, column): Spot, width: usize, text: &'a str) {
        self.write((line, column + width.saturating_sub(text.width()).div_ceil(2)), text);
    }

    /// Adds a caption under the `width` columns that start at `left`, which is past the last one.
    pub(super) fn add_caption(&mut self, left: usize, width: usize, caption: &str) {
        self.captions = format!("{:left$}{}", self.captions, centered(caption, width));
    }

    pub(super) fn finish(self) -> String {
        let lines: Vec<String> = self.lines.iter().map(|slots| painted(slots)).collect();
        let drawing = lines.join("\n");
        format!("{}\n{}", drawing.trim_matches('\n'), self.captions).trim_end().into()
    }
}

/// A line as runs of one colour.
fn painted(slots: &[Slot]) -> String {
    let mut line = String::new();
    for run in slots.chunk_by(|one, other| one.tint == other.tint) {
        let text: String = run.iter().map(|slot| slot.text).collect();
        line += &paint(on(run[0].tint), &text);
    }
    line.trim_end().into()
}
