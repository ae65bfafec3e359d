//! How a puzzle was written, so that its answer can be written the same way.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::shape::USUAL_SIDE;
use super::{Error, Grid, PencilMarks, Shape};

/// The symbols for the digits from 1 up, where they are none of the usual alphabets.
///
/// Case is ignored, unless two symbols differ only by it.
///
/// ```
/// use gavotte::sudoku::Reader;
///
/// let text = "WO..\n..W.\nO...\n...W";
/// let puzzle = Reader::new(text.as_bytes()).symbols("WORD".parse()?).next().unwrap()?;
/// assert_eq!(puzzle.grid().digits()[..2], [1, 2]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbols {
    chars: Arc<[char]>,
    shape: Shape,
}

impl Symbols {
    /// The usual shape of a grid with this many symbols.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The digit that a character stands for.
    pub(super) fn digit(&self, c: char) -> Option<u8> {
        let alike = |symbol: &char| symbol.to_lowercase().eq(c.to_lowercase());
        let exact = self.chars.iter().position(|&symbol| symbol == c);
        let index = exact.or_else(|| self.chars.iter().position(alike))?;
        Some(index as u8 + 1)
    }
}

/// Takes each character as a symbol. White space and `.,;:=|#[]"'` cannot be symbols.
impl FromStr for Symbols {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let chars: Arc<[char]> = text.chars().collect();
        let shape = Shape::of_any_side(chars.len())
            .map_err(|error| Error::new(format!("the symbols number as the side: {error}")))?;
        for (index, &c) in chars.iter().enumerate() {
            if c.is_whitespace() || c.is_control() || ".,;:=|#[]\"'".contains(c) {
                let message = format!("{c:?} lays grids out, so it cannot be a symbol");
                return Err(Error::new(message));
            }
            if chars[..index].contains(&c) {
                return Err(Error::new(format!("the symbol {c:?} is given twice")));
            }
        }
        Ok(Self { chars, shape })
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) enum Alphabet {
    /// 1 to 9, then A for 10.
    #[default]
    FromOne,
    /// 0 to 9, then A, as in hexadecimal.
    FromZero,
    Letters,
    /// 1 to the side, in decimal.
    Numbers,
    Given(Symbols),
}

/// The alphabet and the layout that a puzzle was written in.
///
/// The default is one packed line of `1` to `9`, then `A` for 10. A blank is written as `.`.
///
/// ```
/// use gavotte::sudoku::Reader;
///
/// let puzzle = Reader::new("a b - -\n- - a -\nb - - -\n- - - a".as_bytes()).next().unwrap()?;
/// let grid = puzzle.grid();
/// assert_eq!(puzzle.style().line(grid), "ab....a.b......a");
/// assert_eq!(puzzle.style().text(grid), "a b . .\n. . a .\nb . . .\n. . . a");
/// # Ok::<(), gavotte::ReadError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Style {
    pub(super) alphabet: Alphabet,
    pub(super) lowercase: bool,
    /// What stood between the cells, unless they were packed.
    pub(super) separator: Option<char>,
    pub(super) has_rows: bool,
}

impl Style {
    /// The grid on one packed line. Numbers become `1` to `9`, then `A` for 10, except at side 36,
    /// which has too few letters for that and stays spaced numbers.
    pub fn line(&self, grid: &Grid) -> String {
        self.packed(grid).unwrap_or_else(|| self.write(grid, None, false))
    }

    /// The grid as the puzzle was laid out, a line for a line or rows for rows, packed or not.
    /// It has no frame and no last newline.
    pub fn text(&self, grid: &Grid) -> String {
        if self.separator.is_none() && !self.has_rows {
            return self.line(grid);
        }
        self.write(grid, self.separator, self.has_rows)
    }

    /// Whether [`text`](Self::text) takes a line for each row.
    pub fn has_rows(&self) -> bool {
        self.has_rows
    }

    /// How [`text`](Self::text) writes one digit.
    pub fn symbol(&self, digit: u8) -> String {
        match self.character(digit) {
            Some(c) if digit == 0 || self.alphabet != Alphabet::Numbers => c.into(),
            _ => digit.to_string(),
        }
    }

    /// Pencil marks on one line, with a place for each digit of each cell.
    ///
    /// ```
    /// use gavotte::sudoku::{PencilMarks, Style};
    ///
    /// let marks = PencilMarks::new((0..16).map(|cell| 1..=1 + cell % 4))?;
    /// assert!(Style::default().marks_line(&marks).starts_with("1...12..123.1234"));
    /// assert!(Style::default().marks_text(&marks).starts_with("1 12 123 1234\n"));
    /// # Ok::<(), gavotte::sudoku::Error>(())
    /// ```
    pub fn marks_line(&self, marks: &PencilMarks) -> String {
        let side = marks.side();
        let places = (0..side * side).flat_map(|cell| self.places(marks, cell / side, cell % side));
        places.map(|symbol| symbol.unwrap_or('.')).collect()
    }

    /// Pencil marks in rows, with a word for each cell. No word could stand for a cell without
    /// marks, so if there is one this gives [`marks_line`](Self::marks_line).
    pub fn marks_text(&self, marks: &PencilMarks) -> String {
        if marks.sets().contains(&0) {
            return self.marks_line(marks);
        }
        let side = marks.side();
        let width = |column: usize| {
            (0..side).map(|row| marks.digits(row, column).count()).fold(1, usize::max)
        };
        let widths = Vec::from_iter((0..side).map(width));
        let row = |row: usize| {
            let words = widths.iter().enumerate().map(|(column, width)| {
                format!("{:width$} ", String::from_iter(self.places(marks, row, column).flatten()))
            });
            words.collect::<String>().trim_end().to_owned()
        };
        Vec::from_iter((0..side).map(row)).join("\n")
    }

    /// For each digit, its character if the cell has that mark.
    pub(crate) fn places(
        &self,
        marks: &PencilMarks,
        row: usize,
        column: usize,
    ) -> impl Iterator<Item = Option<char>> {
        let side = marks.side() as u8;
        let set = marks.sets()[row * marks.side() + column];
        // The largest grid has too few letters unless it starts at 0.
        let style = match self.character(side) {
            Some(_) => self.clone(),
            None => Self { alphabet: Alphabet::FromZero, ..Self::default() },
        };
        let is_marked = move |digit: u8| set >> (digit - 1) & 1 == 1;
        (1..=side).map(move |digit| if is_marked(digit) { style.character(digit) } else { None })
    }

    /// The one character of a digit, or `None` if the alphabet ends before it.
    fn character(&self, digit: u8) -> Option<char> {
        const ORDER: &[u8] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
        let Some(index) = usize::from(digit).checked_sub(1) else {
            return Some('.');
        };
        let first = match &self.alphabet {
            Alphabet::FromZero => 0,
            Alphabet::FromOne | Alphabet::Numbers => 1,
            Alphabet::Letters => 10,
            Alphabet::Given(symbols) => return symbols.chars.get(index).copied(),
        };
        let c = char::from(*ORDER.get(first + index)?);
        Some(if self.lowercase { c.to_ascii_lowercase() } else { c })
    }

    /// The quick way to a line, for lists: it needs every character to be a byte.
    fn packed(&self, grid: &Grid) -> Option<String> {
        if self.alphabet == Alphabet::FromOne && grid.shape().side() <= USUAL_SIDE {
            // Unlike a table, this becomes a few vector steps.
            let byte = |&digit: &u8| if digit == 0 { b'.' } else { b'0' + digit };
            return String::from_utf8(grid.digits.iter().map(byte).collect()).ok();
        }
        let mut bytes = [0; 256];
        for digit in 0..=grid.shape().side() as u8 {
            bytes[usize::from(digit)] = self.character(digit).filter(char::is_ascii)? as u8;
        }
        String::from_utf8(grid.digits.iter().map(|&digit| bytes[usize::from(digit)]).collect()).ok()
    }

    fn write(&self, grid: &Grid, separator: Option<char>, has_rows: bool) -> String {
        let side = grid.shape().side();
        let characters: Option<Vec<char>> = match (&self.alphabet, separator) {
            (Alphabet::Numbers, Some(_)) => None,
            _ => (0..=side as u8).map(|digit| self.character(digit)).collect(),
        };
        // Numbers would run together.
        let cell_gap = if characters.is_none() { separator.or(Some(' ')) } else { separator };
        let row_gap = if has_rows { Some('\n') } else { cell_gap };
        let mut text = String::with_capacity(grid.digits.len() + side);
        for (row, digits) in grid.digits.chunks(side).enumerate() {
            if row > 0 {
                text.extend(row_gap);
            }
            for (column, &digit) in digits.iter().enumerate() {
                if column > 0 {
                    text.extend(cell_gap);
                }
                match &characters {
                    Some(characters) => text.push(characters[usize::from(digit)]),
                    None if digit == 0 => text.push('.'),
                    None => text.push_str(&digit.to_string()),
                }
            }
        }
        text
    }
}

/// One packed line of these symbols.
impl From<Symbols> for Style {
    fn from(symbols: Symbols) -> Self {
        Self { alphabet: Alphabet::Given(symbols), ..Self::default() }
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Style::default().line(self))
    }
}

impl fmt::Display for PencilMarks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Style::default().marks_line(self))
    }
}
