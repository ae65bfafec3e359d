//! Looks ahead over the rows of one grid: where rulers, empty lines and a header may stand.

use std::io::Read;

use super::alphabet::are_mostly_cells;
use super::cells::Cells;
use super::labels::is_header;
use super::record::Record;
use super::role::{Role, is_dashed};
use super::source::{Event, MAX_LOOKAHEAD, Source};
use crate::sudoku::Shape;

/// The rows of a grid, by their places ahead in the source. Nothing has been taken yet.
#[derive(Default)]
pub(super) struct Block {
    /// Damaged rows count too, so that the next grid starts in the right place. One that is not
    /// text has no cells.
    pub(super) rows: Vec<(usize, Option<Cells>)>,
    /// The place after its last line.
    pub(super) end: usize,
    /// Blanks are written out in this file, so a line of bare delimiters is an empty line.
    pub(super) writes_blanks: bool,
    /// Some row is more than bare delimiters, which a spreadsheet's unused rows are.
    pub(super) has_cells: bool,
    pub(super) ends_at_gap: bool,
    /// Its first row counts as a header does, and the lines after it do not tell which it is.
    pub(super) is_in_doubt: bool,
    /// A row has nothing but delimiters, although others write their blanks.
    has_bare_row: bool,
    /// Empty lines may stand inside a band.
    skips_gaps: bool,
    /// The rulers under its rows so far.
    ruler_count: usize,
    /// Some blank is written as `.` or `0`.
    has_dots: bool,
    /// Some blank is written as `-`, `*` or `_`.
    has_dashes: bool,
}

/// Whether cells are nearer to a whole puzzle than to a row.
pub(super) fn is_long(cells: &Cells, side: usize) -> bool {
    cells.len() > (side + side * side) / 2
}

/// Whether damaged cells are more likely a row than a remark, which would shift every later grid.
pub(super) fn is_damaged_row(cells: &Cells, side: usize) -> bool {
    !is_long(cells, side) && (cells.len() == side || are_mostly_cells(&cells.symbols, side))
}

impl Block {
    /// The grid at the front of the source, without what stands above it.
    ///
    /// A first row such as `1 2 3 4` is a header, and one of bare delimiters is a spreadsheet's
    /// margin, if the rows come out even only without it.
    pub(super) fn find<R: Read>(source: &mut Source<R>, shape: Shape, writes_blanks: bool) -> Self {
        let side = shape.side();
        let plain = Self::gather(source, 0, shape, writes_blanks);
        let Some(&(first, _)) = plain.rows.first() else { return plain };
        let Some(record) = source.record(first) else { return plain };
        if record.is_empty() && plain.has_cells {
            if plain.comes_out_even(source, shape) {
                return plain;
            }
            return Self::under_margin(source, first, shape, writes_blanks).unwrap_or(plain);
        }
        if !is_header(record, side) {
            return plain;
        }
        let may_be_row = matches!(Role::of(record, side), Role::Row(_));
        if may_be_row && plain.comes_out_even(source, shape) {
            return plain;
        }
        let mut below = Self::gather(source, first + 1, shape, writes_blanks);
        if below.rows.len() < side {
            return plain;
        }
        below.is_in_doubt = may_be_row && !below.comes_out_even(source, shape);
        below
    }

    /// The first grid that comes out even under some of the empty records at `from`.
    fn under_margin<R: Read>(
        source: &mut Source<R>,
        from: usize,
        shape: Shape,
        writes_blanks: bool,
    ) -> Option<Self> {
        let mut at = from;
        while source.record(at)?.is_empty() {
            at += 1;
            let below = Self::gather(source, at, shape, writes_blanks);
            if below.comes_out_even(source, shape) {
                return Some(below);
            }
        }
        None
    }

    /// Whether this grid is whole, as are all that follow it with no break and no header.
    fn comes_out_even<R: Read>(&self, source: &mut Source<R>, shape: Shape) -> bool {
        let side = shape.side();
        let mut at = self.end;
        while self.rows.len() == side && at < MAX_LOOKAHEAD / 2 {
            let Some(record) = source.record(at) else { return true };
            match Role::of(record, side) {
                Role::Ruler => at += 1,
                Role::Row(_) if self.is_spacer(record) => at += 1,
                Role::Row(_) | Role::Damaged(_) if !is_header(record, side) => {
                    let next = Self::at(at, self.writes_blanks).filled(source, shape);
                    return !next.has_cells || next.comes_out_even(source, shape);
                }
                _ => return true,
            }
        }
        self.rows.len() == side
    }

    /// A block with no rows yet.
    fn at(start: usize, writes_blanks: bool) -> Self {
        Self { end: start, writes_blanks, ..Self::default() }
    }

    /// Gaps inside a band are skipped if every row has one, or if they are bare delimiters with
    /// which the rows do not come out even.
    fn gather<R: Read>(
        source: &mut Source<R>,
        from: usize,
        shape: Shape,
        writes_blanks: bool,
    ) -> Self {
        let tight = Self::at(from, writes_blanks).filled(source, shape);
        let is_double_spaced = tight.ends_at_gap && tight.rows.len() == 1;
        if !is_double_spaced && (!tight.has_bare_row || tight.comes_out_even(source, shape)) {
            return tight;
        }
        let loose = Self { skips_gaps: true, ..Self::at(from, writes_blanks) };
        let loose = loose.filled(source, shape);
        let has_gap_under_each =
            loose.rows.is_sorted_by(|(upper, _), (lower, _)| upper + 1 < *lower);
        let is_regular = !is_double_spaced || has_gap_under_each;
        if is_regular && loose.rows.len() == shape.side() { loose } else { tight }
    }

    /// Takes records until the grid is whole, or one does not belong to it.
    fn filled<R: Read>(mut self, source: &mut Source<R>, shape: Shape) -> Self {
        while self.rows.len() < shape.side() {
            match source.peek(self.end) {
                Some(Event::Record(record)) if self.take(record, shape) => {}
                Some(Event::Fault(error)) if error.io_error().is_none() => {
                    self.has_cells = true;
                    self.rows.push((self.end, None));
                }
                _ => break,
            }
            self.end += 1;
        }
        self
    }

    /// Takes the record as a row or passes over it. Returns false if it ends the grid instead.
    fn take(&mut self, record: &Record, shape: Shape) -> bool {
        let side = shape.side();
        let count = self.rows.len();
        let is_between_bands = count.is_multiple_of(shape.box_rows());
        let cells = match Role::of(record, side) {
            Role::Row(cells) => {
                if !self.writes_blanks && cells.writes_blanks() {
                    self.writes_blanks = true;
                    // The bare delimiters so far were empty lines after all.
                    if !self.has_cells {
                        self.rows.clear();
                    }
                }
                let is_bare = self.writes_blanks && record.words().is_empty();
                if is_between_bands && self.is_spacer(record) || is_bare && self.skips_gaps {
                    return true;
                }
                self.has_bare_row |= is_bare;
                cells
            }
            Role::Damaged(cells) if is_long(&cells, side) => return false,
            Role::Damaged(cells) => cells,
            Role::Title => return false,
            Role::Empty => {
                self.ends_at_gap = !is_between_bands && !self.skips_gaps;
                return !self.ends_at_gap;
            }
            Role::Puzzle(_) if count == 0 || !is_dashed(record) => return false,
            Role::Ruler | Role::Puzzle(_) => {
                // Inside a band, a line of blanks is an empty row of the wrong length.
                let cells = Cells::split(record, side);
                let is_under_every_row = self.ruler_count + 1 >= count;
                if is_between_bands || is_under_every_row || cells.first_stray(side).is_some() {
                    self.ruler_count += usize::from(count > 0);
                    return true;
                }
                cells
            }
        };
        self.has_cells |= !record.is_empty();
        self.has_dots |= record.glyphs.iter().any(|glyph| b".0".contains(glyph));
        self.has_dashes |= record.glyphs.iter().any(|glyph| b"-*_".contains(glyph));
        self.rows.push((self.end, Some(cells)));
        true
    }

    /// Whether a row of blanks is written unlike the blanks so far, and so only parts the bands.
    fn is_spacer(&self, record: &Record) -> bool {
        self.writes_blanks && record.words().is_empty()
            || self.has_dots && !self.has_dashes && is_dashed(record)
    }
}
