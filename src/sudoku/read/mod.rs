//! The one reader of sudoku files.
//!
//! ```text
//! source, record   strip the wrapping: a record is a line, or an innermost array
//! labels           drop the labels round a grid
//! cells, role      read a record's cells, less their signs, for a given side; survey finds the side
//! block, file      gather rows into grids, and take the grids of a file in turn
//! heading, table   check what stands between them: a count, and rows that lack their puzzle
//! puzzle           turns cells into digits (alphabet), and adds what follows them (extras)
//! clashes          refuses a reading under which the clues make no sense
//! square           reads weights and regions from the same records
//! ```

mod alphabet;
mod block;
mod cells;
mod clashes;
mod extras;
mod faults;
mod file;
mod heading;
mod labels;
mod puzzle;
mod record;
mod role;
mod signs;
mod source;
mod square;
mod survey;
mod table;

use std::fmt;
use std::io::Read;
use std::str::FromStr;

use self::file::PuzzleFile;
pub use self::puzzle::Puzzle;
use super::{Grid, Shape, Symbols, Variant};
use crate::text::ReadError;

/// Reads the puzzles of a file one at a time, in constant memory.
///
/// It takes a line for each puzzle, rows that are packed, spaced or boxed, spreadsheets, arrays in
/// JSON or source code, pencil marks and jigsaws, and finds the side and the alphabet by itself. A
/// malformed puzzle gives one error, after which reading can go on. So does an input with no
/// puzzle.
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
    file: PuzzleFile<R>,
    note: Option<ReadError>,
    stage: Stage,
}

enum Stage {
    New,
    Reading,
    Ended,
}

impl<R: Read> Reader<R> {
    /// A reader of UTF-8, or of UTF-16 with a byte order mark. It does its own buffering.
    pub fn new(source: R) -> Self {
        Self { file: PuzzleFile::new(source), note: None, stage: Stage::New }
    }

    /// Sets the side and the boxes, instead of taking them from the first puzzle.
    #[must_use]
    pub fn shape(self, shape: Shape) -> Self {
        let variant = self.file.settings.variant.clone().boxes(shape);
        self.variant(variant)
    }

    /// Sets the symbols, and with them the side, instead of detecting each puzzle's alphabet.
    #[must_use]
    pub fn symbols(self, symbols: Symbols) -> Self {
        let variant = self.file.settings.variant.clone().symbols(symbols);
        self.variant(variant)
    }

    /// Reads every puzzle as one of this variant, and gives it the variant's rules and regions.
    /// This replaces any shape and symbols that were set before.
    #[must_use]
    pub fn variant(mut self, variant: Variant) -> Self {
        self.file.shape = variant.shape();
        self.file.source.symbols = variant.symbols.clone();
        self.file.settings.variant = variant;
        self
    }

    /// Makes an error of what would be a puzzle's [`note`](Puzzle::note). A score needs this:
    /// either alphabet gives the same solutions, but not the same values.
    #[must_use]
    pub fn refuse_doubt(mut self, refuse: bool) -> Self {
        self.file.settings.needs_values = refuse;
        self
    }

    /// Reads as release 0.1 did, which refused nothing as doubtful and took strikes only from
    /// HoDoKu's whole line. It exists only so that the [`Job`](crate::Job)s that 0.1 stored still
    /// open: the text in each must give the same problem again.
    #[doc(hidden)]
    #[must_use]
    pub fn first_grammar(mut self, is_first: bool) -> Self {
        self.file.settings.is_first_grammar = is_first;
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

    /// Refuses a variant whose boxes, symbols and regions are of different sides.
    fn check_variant(&self) -> Result<(), ReadError> {
        let Some(shape) = self.file.shape else { return Ok(()) };
        let checked = self.file.settings.variant.check_side(shape.side());
        checked.map_err(|error| ReadError::whole_input(error.to_string()))
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Puzzle, ReadError>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        match self.stage {
            Stage::Ended => return None,
            Stage::Reading => {}
            Stage::New => {
                if let Err(error) = self.check_variant() {
                    self.stage = Stage::Ended;
                    return Some(Err(error));
                }
                self.stage = Stage::Reading;
            }
        }
        if let Some(entry) = self.file.next() {
            return Some(entry);
        }
        self.stage = Stage::Ended;
        match self.file.finish() {
            Ok(note) => self.note = note,
            Err(error) => return Some(Err(error)),
        }
        None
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
        let first = reader.next().unwrap_or_else(|| Err(file::no_puzzle()))?;
        match reader.next().transpose()? {
            Some(second) => {
                let message = "expected one puzzle, but a second starts here";
                Err(ReadError::new(second.line(), "", 0..0, message.into()))
            }
            None => Ok(first.into_grid()),
        }
    }
}
