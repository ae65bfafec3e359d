//! Reads a puzzle: headings, each followed by its drawing.

use std::io::Read;
use std::str::FromStr;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::MAX_PLACED_CELLS;
use super::board::Board;
use super::drawing::Drawing;
use super::in_place::{self, Uncut};
use super::puzzle::{Piece, Puzzle};
use super::sets::SETS;
use super::space::{Moves, Point, Shape};
use super::stock::Quota;
use crate::text::{Line, Lines, ReadError};

const MAX_LINE_BYTES: usize = 1 << 20;
const MAX_PIECES: usize = 10_000;
/// For all the pieces together.
const MAX_PIECE_CELLS: usize = 100_000;
const MAX_NAME_CHARS: usize = 64;
const MAX_COPIES: usize = 1_000_000;

const HEADING_FIX: &str =
    "a drawing follows a line `board` or `piece NAME`, and a comment starts with `//`";

impl Puzzle {
    /// Reads a puzzle from UTF-8, or from UTF-16 with a byte order mark.
    ///
    /// ```
    /// let error = gavotte::tiling::Puzzle::read("board\n#!#".as_bytes()).unwrap_err();
    /// assert_eq!((error.line(), error.column()), (2, 2));
    /// ```
    ///
    /// # Errors
    ///
    /// At the first fault, or if the pieces have too many places on the board to hold in memory.
    pub fn read(source: impl Read) -> Result<Self, ReadError> {
        let (mut lines, mut draft) = (Lines::new(source, MAX_LINE_BYTES), Draft::default());
        while let Some(line) = lines.next_line()? {
            draft.feed(line)?;
        }
        draft.finish()
    }
}

impl FromStr for Puzzle {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        Self::read(text.as_bytes())
    }
}

/// A heading's line, kept for the faults that show only later.
#[derive(Clone)]
struct Heading {
    number: usize,
    text: String,
}

impl Heading {
    fn error(&self, message: impl Into<String>) -> ReadError {
        let (number, text) = (self.number, self.text.as_str());
        Line { number, text }.error_at(text.trim(), message)
    }
}

struct Section {
    heading: Heading,
    /// None for the board.
    piece: Option<(Arc<str>, Quota)>,
    drawing: Drawing,
    /// An empty line has followed the rows.
    is_closed: bool,
}

#[derive(Default)]
struct Draft {
    board: Option<(Heading, Drawing)>,
    pieces: Vec<(Heading, Piece)>,
    lines_of_names: HashMap<Arc<str>, usize>,
    /// The names that sets have brought.
    names_of_sets: HashSet<char>,
    piece_cells: usize,
    open: Option<Section>,
}

impl Draft {
    fn feed(&mut self, line: Line) -> Result<(), ReadError> {
        let uncommented = line.text.split("//").next().unwrap_or_default().trim_end();
        let content = uncommented.trim_start();
        let mut words = content.split_whitespace();
        let Some(first) = words.next() else {
            if let Some(section) = self.open.as_mut().filter(|_| line.text.trim().is_empty()) {
                section.is_closed = section.drawing.has_rows();
            }
            return Ok(());
        };
        let keyword =
            ["board", "piece", "pieces"].into_iter().find(|k| first.eq_ignore_ascii_case(k));
        if keyword.is_none() && self.is_row(content, first) {
            return self.add_row(line, content);
        }
        let Some(keyword) = keyword else {
            let message = format!("unknown keyword {}", ReadError::quote(first));
            return Err(line.error_at(first, message).with_fix(HEADING_FIX));
        };
        self.close()?;
        let heading = Heading { number: line.number, text: clipped(uncommented) };
        let piece = match (keyword, &self.board) {
            ("board", Some((heading, _))) => {
                let message = format!("a second board; the first is on line {}", heading.number);
                return Err(line.error_at(first, message));
            }
            ("board", None) => None,
            ("pieces", _) => {
                self.add_set(line, &heading, words.next(), words.next())?;
                None
            }
            _ => Some((self.name(line, words.next())?, quota(line, words.next())?)),
        };
        if let Some(extra) = words.next() {
            let message = format!("unexpected {} at the end of a heading", ReadError::quote(extra));
            return Err(line.error_at(extra, message).with_fix(HEADING_FIX));
        }
        self.open = (keyword != "pieces").then(|| Section {
            heading,
            piece,
            drawing: Drawing::default(),
            is_closed: false,
        });
        Ok(())
    }

    /// On the board, a row may be all letters.
    fn is_row(&self, content: &str, first: &str) -> bool {
        let is_on_board = self.open.as_ref().is_some_and(|s| s.piece.is_none() && !s.is_closed);
        let is_one_word = first == content || content.contains('|');
        !first.starts_with(char::is_alphabetic)
            || first.contains(['#', '|', '?'])
            || (is_on_board && is_one_word)
    }

    fn add_set(
        &mut self,
        line: Line,
        heading: &Heading,
        title: Option<&str>,
        count: Option<&str>,
    ) -> Result<(), ReadError> {
        let fix = || format!("the sets are {}", SETS.map(|set| set.title).join(", "));
        let title =
            title.ok_or_else(|| line.error_at_end("the set has no name").with_fix(fix()))?;
        let Some(set) = SETS.iter().find(|set| title.eq_ignore_ascii_case(set.title)) else {
            let message = format!("unknown set {}", ReadError::quote(title));
            return Err(line.error_at(title, message).with_fix(fix()));
        };
        let quota = quota(line, count)?;
        for (letter, shape) in set.pieces() {
            // Several sets have an `L`. Those of the later ones add their size, as in `L4`.
            let name = match self.names_of_sets.insert(letter) {
                true => letter.to_string(),
                false => format!("{letter}{}", shape.points().len()),
            };
            let name = self.register(line, title, &name)?;
            self.add_piece(heading.clone(), name, shape, quota)?;
        }
        Ok(())
    }

    fn add_row(&mut self, line: Line, row: &str) -> Result<(), ReadError> {
        let (cause, fix) = match &mut self.open {
            Some(section) if !section.is_closed => {
                return section.drawing.add_row(line, row, section.piece.is_none());
            }
            Some(_) => (
                "an empty line has ended the drawing above",
                "start a new one with `piece NAME`; the layers of a solid stand side by side, split by `|`",
            ),
            None => ("expected `board` or `piece`", HEADING_FIX),
        };
        Err(line.error_at(row, cause).with_fix(fix))
    }

    fn name(&mut self, line: Line, word: Option<&str>) -> Result<Arc<str>, ReadError> {
        let word = word.ok_or_else(|| line.error_at_end("the piece has no name"))?;
        // XML has no way to write these.
        let is_unprintable = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
        let message = if word.chars().count() > MAX_NAME_CHARS {
            format!("the name is longer than the limit of {MAX_NAME_CHARS} characters")
        } else if word.contains(is_unprintable) {
            "the name has a character that cannot be printed".into()
        } else if word == "." || word.contains(['|', '/', ':']) {
            "a name cannot be `.` or hold `|`, `/` or `:`, which lay a tiling out".into()
        } else {
            return self.register(line, word, word);
        };
        Err(line.error_at(word, message))
    }

    /// Takes a name that `word` of the line stands for.
    fn register(&mut self, line: Line, word: &str, name: &str) -> Result<Arc<str>, ReadError> {
        let name = Arc::<str>::from(name);
        let message = if self.pieces.len() == MAX_PIECES {
            format!("more pieces than the limit of {MAX_PIECES}")
        } else if let Some(first) = self.lines_of_names.insert(name.clone(), line.number) {
            format!("the name {} is used twice, first on line {first}", ReadError::quote(&name))
        } else {
            return Ok(name);
        };
        Err(line.error_at(word, message))
    }

    fn close(&mut self) -> Result<(), ReadError> {
        let Some(Section { heading, piece, drawing, .. }) = self.open.take() else {
            return Ok(());
        };
        if drawing.marks.is_empty() {
            let what = if piece.is_some() { "piece" } else { "board" };
            let error = heading.error(format!("the {what} is empty"));
            return Err(error.with_fix("draw its cells with `#` on the lines below"));
        }
        let Some((name, quota)) = piece else {
            self.board = Some((heading, drawing));
            return Ok(());
        };
        self.add_piece(heading, name, Shape::new(drawing.points('#')), quota)
    }

    fn add_piece(
        &mut self,
        heading: Heading,
        name: Arc<str>,
        shape: Shape,
        quota: Quota,
    ) -> Result<(), ReadError> {
        self.piece_cells += shape.points().len();
        if self.piece_cells > MAX_PIECE_CELLS {
            let message = format!("the pieces have more cells than the limit of {MAX_PIECE_CELLS}");
            return Err(heading.error(message));
        }
        self.pieces.push((heading, Piece { name, shape, quota, in_place: Vec::new() }));
        Ok(())
    }

    fn finish(mut self) -> Result<Puzzle, ReadError> {
        self.close()?;
        let Some((heading, drawing)) = self.board else {
            let message = "the puzzle has no board";
            let first = self.pieces.first().map(|(heading, _)| heading.error(message));
            let error = first.unwrap_or_else(|| ReadError::whole_input(message));
            return Err(error.with_fix("write a line `board`, and draw it below with `#`"));
        };
        put_in_place(&drawing, &mut self.pieces)?;
        if self.pieces.is_empty() {
            let error = heading.error("the board has no pieces");
            return Err(error.with_fix("write a line `piece NAME`, and draw it below with `#`"));
        }
        let board = Board::new(drawing.extent, drawing.points('#'), &drawing.points('?'));
        refuse_too_many_placements(&board, &self.pieces)?;
        Ok(Puzzle::new(board, self.pieces.into_iter().map(|(_, piece)| piece).collect()))
    }
}

/// Gives the pieces the cells that bear their names, and takes those copies off their quotas.
fn put_in_place(board: &Drawing, pieces: &mut [(Heading, Piece)]) -> Result<(), ReadError> {
    let mut by_name: HashMap<_, _> = pieces.iter_mut().map(|(_, p)| (p.name.clone(), p)).collect();
    for &(mark, point) in board.marks.iter().filter(|(mark, _)| !matches!(mark, '#' | '?')) {
        let piece = by_name.get_mut(&*mark.encode_utf8(&mut [0; 4]));
        piece.ok_or_else(|| board.stranger(mark, point))?.in_place.push(point);
    }
    for (_, Piece { name, shape, quota, in_place }) in pieces {
        let name = ReadError::quote(name);
        let refuse = |point: Point, message| Err(board.error_at(point, message));
        let copies = match in_place::copies(in_place, shape, Moves::ALL) {
            Ok(copies) => copies,
            Err(Uncut::Stuck(point)) => {
                return refuse(
                    point,
                    format!("the cells marked {name} make no whole copy of the piece here"),
                );
            }
            Err(Uncut::TooHard) => {
                return refuse(
                    in_place[0],
                    format!("too many cells marked {name} touch to tell the copies apart"),
                );
            }
        };
        if let Some(extra) = copies.get(quota.high) {
            let (drawn, high) = (copies.len(), quota.high);
            return refuse(
                extra[0],
                format!("copies of {name}: {drawn} on the board, but at most {high} allowed"),
            );
        }
        *quota = Quota::new(quota.low.saturating_sub(copies.len()), quota.high - copies.len());
    }
    Ok(())
}

/// Ten thousand headings must not each keep a megabyte of spaces.
fn clipped(heading: &str) -> String {
    heading.chars().take(4 * MAX_NAME_CHARS).collect()
}

fn quota(line: Line, word: Option<&str>) -> Result<Quota, ReadError> {
    let word = match word {
        None => return Ok(Quota::ONE),
        Some(word) if word.eq_ignore_ascii_case("any") => return Ok(Quota::ANY),
        Some(word) => word,
    };
    let (low, high) = word.split_once("..").unwrap_or((word, word));
    let message = match (low.parse(), high.parse()) {
        (Ok(low), Ok(high)) if low > high => "the range ends before it starts".into(),
        (Ok(low), Ok(high)) if high <= MAX_COPIES => return Ok(Quota { low, high }),
        _ => format!("{} is no count from 0 to {MAX_COPIES}", ReadError::quote(word)),
    };
    let fix = "a name is one word, and a count is like `2`, `0..2` or `any`";
    Err(line.error_at(word, message).with_fix(fix))
}

/// Judges by the board's outline, before any placement is made.
fn refuse_too_many_placements(board: &Board, pieces: &[(Heading, Piece)]) -> Result<(), ReadError> {
    let mut cells = 0usize;
    for (heading, piece) in pieces {
        for shape in piece.shape.orientations(Moves::ALL) {
            let shifts: usize = shape.shifts_in(board.extent).iter().product();
            cells = cells.saturating_add(shifts.saturating_mul(piece.size()));
        }
        if cells > MAX_PLACED_CELLS {
            return Err(heading.error(format!(
                "with this piece, the placements hold more cells than the limit of {MAX_PLACED_CELLS}"
            )));
        }
    }
    Ok(())
}
