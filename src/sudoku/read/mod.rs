//! The one reader of sudoku files.
//!
//! ```text
//! source, json   cut the input into records
//! survey         looks ahead over the first puzzle for the side
//! cells, role    read a record as a row, a puzzle, a title or a ruler
//! layout, draft  gather rows into puzzles
//! alphabet       turns a puzzle's symbols into digits
//! ```

mod alphabet;
mod cells;
mod draft;
mod faults;
mod json;
mod layout;
mod marks;
mod record;
mod role;
mod source;
mod survey;

use std::fmt;
use std::io::Read;
use std::str::FromStr;

use self::layout::Layout;
use self::source::Source;
use super::{Grid, PencilMarks, Regions, Shape, Style, Symbols};
use crate::text::ReadError;

/// A grid as it stood in a file.
#[derive(Clone, Debug)]
pub struct Puzzle {
    grid: Grid,
    style: Style,
    line: usize,
    note: Option<&'static str>,
    marks: Option<PencilMarks>,
    regions: Option<Regions>,
}

impl Puzzle {
    /// The clues.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The clues, without the rest.
    pub fn into_grid(self) -> Grid {
        self.grid
    }

    /// The pencil marks that were written with the puzzle.
    pub fn marks(&self) -> Option<&PencilMarks> {
        self.marks.as_ref()
    }

    /// The regions of a jigsaw that were written after its clues.
    pub fn regions(&self) -> Option<&Regions> {
        self.regions.as_ref()
    }

    /// The alphabet and layout to answer in.
    pub fn style(&self) -> &Style {
        &self.style
    }

    /// The line that the puzzle starts on, from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// Why the alphabet is in doubt, if it is. The one that starts at `1` was taken.
    pub fn note(&self) -> Option<&str> {
        self.note
    }
}

/// Reads the puzzles of a file one at a time, in constant memory.
///
/// It takes a line for each puzzle, rows that are packed, spaced or boxed, spreadsheets and JSON
/// arrays, and finds the side and the alphabet by itself. A malformed puzzle gives one error, after
/// which reading can go on. So does an input with no puzzle.
///
/// ```
/// use gavotte::sudoku::Reader;
///
/// let text = "Grid 1\n12|..\n..|1.\n--+--\n2.|..\n..|.1\nGrid 2\n1...\n..2\n....\n....\n";
/// let mut reader = Reader::new(text.as_bytes());
/// assert_eq!(reader.next().unwrap()?.grid().to_string(), "12....1.2......1");
/// assert_eq!(reader.next().unwrap().unwrap_err().line(), 9);
/// assert!(reader.next().is_none());
/// # Ok::<(), gavotte::ReadError>(())
/// ```
pub struct Reader<R> {
    source: Source<R>,
    shape: Option<Shape>,
    refuse_doubt: bool,
    /// Made at the first read, when the settings are final.
    layout: Option<Layout>,
    ended: bool,
}

impl<R: Read> Reader<R> {
    /// A reader of UTF-8, or of UTF-16 with a byte order mark. It does its own buffering.
    pub fn new(source: R) -> Self {
        Self {
            source: Source::new(source),
            shape: None,
            refuse_doubt: false,
            layout: None,
            ended: false,
        }
    }

    /// Sets the side and the boxes, instead of taking them from the first puzzle.
    #[must_use]
    pub fn shape(mut self, shape: Shape) -> Self {
        self.shape = Some(shape);
        self
    }

    /// Sets the symbols, and with them the side, instead of detecting each puzzle's alphabet.
    #[must_use]
    pub fn symbols(mut self, symbols: Symbols) -> Self {
        self.source.symbols = Some(symbols);
        self
    }

    /// Makes an error of what would be a puzzle's [`note`](Puzzle::note). A score needs this:
    /// either alphabet gives the same solutions, but not the same values.
    #[must_use]
    pub fn refuse_doubt(mut self, refuse: bool) -> Self {
        self.refuse_doubt = refuse;
        self
    }

    fn start(&mut self) -> Result<Layout, ReadError> {
        let symbols = self.source.symbols.clone();
        let shape = match (self.shape, symbols.as_ref().map(Symbols::shape)) {
            (Some(boxes), Some(usual)) if boxes.side() != usual.side() => {
                let (cells, symbols) = (boxes.side(), usual.side());
                let message = format!("a box has {cells} cells, but there are {symbols} symbols");
                return Err(ReadError::whole_input(message));
            }
            (Some(shape), _) | (None, Some(shape)) => shape,
            (None, None) => survey::find_shape(&mut self.source),
        };
        Ok(Layout::new(shape, symbols, self.refuse_doubt))
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Puzzle, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.layout.is_none() && !self.ended {
            match self.start() {
                Ok(layout) => self.layout = Some(layout),
                Err(error) => {
                    self.ended = true;
                    return Some(Err(error));
                }
            }
        }
        let layout = self.layout.as_mut()?;
        while layout.ready.is_empty() && !self.ended {
            match self.source.next_event() {
                Some(event) => layout.take(event),
                None => {
                    self.ended = true;
                    layout.finish();
                }
            }
        }
        layout.ready.pop_front()
    }
}

impl<R> fmt::Debug for Reader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").finish_non_exhaustive()
    }
}

/// Reads exactly one puzzle, in any layout that a [`Reader`] takes.
impl FromStr for Grid {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        let mut reader = Reader::new(text.as_bytes());
        let first = reader.next().unwrap_or_else(|| Err(layout::no_puzzle()))?;
        match reader.next().transpose()? {
            Some(second) => {
                let message = "expected one puzzle, but a second starts here";
                Err(ReadError::new(second.line, "", 0..0, message.into()))
            }
            None => Ok(first.grid),
        }
    }
}
