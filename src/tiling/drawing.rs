//! Reads the rows of one drawing.

use super::space::{Extent, Point};
use crate::text::{Line, ReadError};

/// The most places, cells or not, that a drawing may span.
const MAX_PLACES: usize = 1_000_000;

#[derive(Default)]
pub(super) struct Drawing {
    pub(super) extent: Extent,
    pub(super) points: Vec<Point>,
    indent: String,
}

impl Drawing {
    pub(super) fn has_rows(&self) -> bool {
        self.extent[1] > 0
    }

    /// Adds `row`, which is the part of `line` between its indent and its comment.
    pub(super) fn add_row(&mut self, line: Line, row: &str) -> Result<(), ReadError> {
        let layers: Vec<&str> = row.split('|').map(str::trim).collect();
        layers.iter().try_for_each(|layer| refuse_strangers(line, layer))?;
        let indent = &line.text[..line.span_of(row).start];
        if !self.has_rows() {
            (self.extent, self.indent) = ([layers.len(), 0, layers[0].len()], indent.into());
        }
        if indent != self.indent {
            let error = line.error_at(row, "this row does not start under the one above");
            return Err(error.with_fix(BLANK_FIX));
        }
        self.refuse_ragged(line, row, &layers)?;

        let [depth, height, width] = self.extent;
        self.extent = [depth, height + 1, width.max(layers[0].len())];
        if self.extent.iter().fold(1, |places, &side| side.saturating_mul(places)) > MAX_PLACES {
            let message = format!("the drawing is larger than the limit of {MAX_PLACES} places");
            return Err(line.error_at(row, message));
        }
        for (layer, marks) in layers.iter().enumerate() {
            let point = |(column, _)| [layer, height, column].map(|value| value as i32);
            self.points.extend(marks.match_indices('#').map(point));
        }
        Ok(())
    }

    /// A flat row may end early, but in a solid that would hide a slip.
    fn refuse_ragged(&self, line: Line, row: &str, layers: &[&str]) -> Result<(), ReadError> {
        let [depth, _, width] = self.extent;
        let (part, cause) = if layers.len() != depth {
            (row, format!("the first row has {depth}, and this one has {}", layers.len()))
        } else if let Some(layer) = layers.iter().find(|layer| depth > 1 && layer.len() != width) {
            (*layer, format!("the first is {width} wide, and this one is {}", layer.len()))
        } else {
            return Ok(());
        };
        let error = line.error_at(part, format!("the layers do not line up: {cause}"));
        Err(error.with_fix("fill every layer out with `.`, and put `|` only between layers"))
    }
}

const BLANK_FIX: &str = "write `#` for a cell and `.` for no cell, with no spaces";

fn refuse_strangers(line: Line, marks: &str) -> Result<(), ReadError> {
    let Some(stranger) = marks.matches(|c| c != '#' && c != '.').next() else {
        return Ok(());
    };
    let message = format!("unknown character {} in a drawing", ReadError::quote(stranger));
    Err(line.error_at(stranger, message).with_fix(BLANK_FIX))
}
