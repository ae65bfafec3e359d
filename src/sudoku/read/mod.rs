//! The one reader of sudoku files.
//!
//! ```text
//! source, record   strip the wrapping: a record is a line, or an innermost array
//! labels           drop the labels round a grid
//! cells, role      read a record's cells, for a given side; survey finds the side
//! block, layout    gather rows into grids, and take the grids of a file in turn
//! puzzle           turns cells into digits (alphabet), and adds what follows them (extras)
//! square           reads weights and regions from the same records
//! ```

mod alphabet;
mod block;
mod cells;
mod extras;
mod faults;
mod labels;
mod layout;
mod puzzle;
mod record;
mod role;
mod source;
mod square;
mod survey;

use std::fmt;
use std::io::Read;
use std::str::FromStr;

use self::layout::Layout;
pub use self::puzzle::Puzzle;
use super::{Grid, Shape, Symbols};
use crate::text::ReadError;

/// Reads the puzzles of a file one at a time, in constant memory.
///
/// It takes a line for each puzzle, rows that are packed, spaced or boxed, spreadsheets, arrays
/// in JSON or source code, pencil marks and jigsaws, and finds the side and the alphabet by itself.
/// A malformed puzzle gives one error, after which reading can go on. So does an input with no puzzle.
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
    layout: Layout<R>,
    note: Option<ReadError>,
    ended: bool,
}

impl<R: Read> Reader<R> {
    /// A reader of UTF-8, or of UTF-16 with a byte order mark. It does its own buffering.
    pub fn new(source: R) -> Self {
        Self { layout: Layout::new(source), note: None, ended: false }
    }

    /// Sets the side and the boxes, instead of taking them from the first puzzle.
    #[must_use]
    pub fn shape(mut self, shape: Shape) -> Self {
        (self.layout.shape, self.layout.settings.is_side_given) = (Some(shape), true);
        self
    }

    /// Sets the symbols, and with them the side, instead of detecting each puzzle's alphabet.
    #[must_use]
    pub fn symbols(mut self, symbols: Symbols) -> Self {
        if !self.layout.settings.is_side_given {
            self.layout.shape = Some(symbols.shape());
        }
        self.layout.source.symbols = Some(symbols.clone());
        self.layout.settings.symbols = Some(symbols);
        self
    }

    /// Makes an error of what would be a puzzle's [`note`](Puzzle::note). A score needs this:
    /// either alphabet gives the same solutions, but not the same values.
    #[must_use]
    pub fn refuse_doubt(mut self, refuse: bool) -> Self {
        self.layout.settings.refuse_doubt = refuse;
        self
    }

    /// Once the input has ended: that a number above its only grid was taken as a size.
    ///
    /// ```
    /// let mut reader = gavotte::sudoku::Reader::new("4\n1...\n....\n....\n....".as_bytes());
    /// assert_eq!(reader.by_ref().flatten().count(), 1);
    /// assert!(reader.note().unwrap().message().contains("not as a count"));
    /// ```
    pub fn note(&self) -> Option<&ReadError> {
        self.note.as_ref()
    }

    fn contradiction(&self) -> Option<ReadError> {
        let symbols = self.layout.settings.symbols.as_ref()?.shape().side();
        let cells = self.layout.shape?.side();
        let message = || format!("a box has {cells} cells, but there are {symbols} symbols");
        (cells != symbols).then(|| ReadError::whole_input(message()))
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Puzzle, ReadError>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if self.ended {
            return None;
        }
        let contradiction = self.contradiction();
        if contradiction.is_none()
            && let Some(puzzle) = self.layout.next()
        {
            return Some(puzzle);
        }
        self.ended = true;
        let end = contradiction.map_or_else(|| self.layout.finish(), Err);
        end.map(|note| self.note = note).err().map(Err)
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
                Err(ReadError::new(second.line(), "", 0..0, message.into()))
            }
            None => Ok(first.into_grid()),
        }
    }
}
