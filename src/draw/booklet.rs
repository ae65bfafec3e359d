//! Numbered sudoku and then their answers, to print.

use std::fmt::Write;

use svg::node::Text;

use super::layout::GridView;
use super::picture::{Picture, document};
use crate::sudoku::{Grid, Style};

const STYLE_SHEET: &str = include_str!("booklet.css");

/// Numbered puzzles with their grades, and then their answers.
///
/// ```
/// use gavotte::draw::Booklet;
/// use gavotte::sudoku::{Grid, Style};
///
/// let puzzle: Grid = "12..\n3.1.\n2..3\n...1".parse()?;
/// let mut booklet = Booklet::new("For the train");
/// booklet.add(&puzzle, &puzzle.solve().unwrap(), &Style::default());
/// assert!(booklet.to_html().contains("Answer 1"));
/// assert!(booklet.to_svg().contains("Puzzle 1 · simple"));
/// # Ok::<(), gavotte::ReadError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Booklet {
    title: String,
    puzzles: Vec<Figure>,
    answers: Vec<Figure>,
    largest_side: usize,
}

#[derive(Clone, Debug)]
struct Figure {
    caption: String,
    picture: Picture,
}

/// How the figures stand on a page.
#[derive(Clone, Copy)]
struct PageGrid {
    columns: usize,
    rows: usize,
}

impl PageGrid {
    /// Up to 16x16, a cell is about 7 mm or wider, which leaves room to write in.
    fn of_puzzles(side: usize) -> Self {
        match side {
            ..=6 => Self { columns: 3, rows: 4 },
            7..=9 => Self { columns: 2, rows: 3 },
            10..=12 => Self { columns: 1, rows: 2 },
            _ => Self { columns: 1, rows: 1 },
        }
    }

    fn of_answers(side: usize) -> Self {
        match side {
            ..=6 => Self { columns: 4, rows: 6 },
            7..=9 => Self { columns: 3, rows: 4 },
            10..=16 => Self { columns: 2, rows: 3 },
            17..=25 => Self { columns: 1, rows: 2 },
            _ => Self { columns: 1, rows: 1 },
        }
    }
}

impl Booklet {
    /// A booklet with no puzzles yet. The `title` is plain text.
    pub fn new(title: &str) -> Self {
        Self { title: title.into(), puzzles: Vec::new(), answers: Vec::new(), largest_side: 0 }
    }

    /// Changes the title.
    pub fn set_title(&mut self, title: &str) {
        self.title = title.into();
    }

    /// Adds a `puzzle` and its one `solution`, written in the symbols of `style`.
    ///
    /// # Panics
    ///
    /// If the two differ in shape.
    pub fn add(&mut self, puzzle: &Grid, solution: &Grid, style: &Style) {
        assert_eq!(puzzle.shape(), solution.shape(), "the solution is of another puzzle");
        let number = self.puzzles.len() + 1;
        let grade = puzzle.grade_if_unique();
        let unsolved = GridView::new(puzzle, style);
        let caption = format!("Puzzle {number} · {grade}");
        self.puzzles.push(Figure { caption, picture: unsolved.picture() });
        let solved = GridView { solution: Some(solution), ..unsolved };
        let caption = format!("Answer {number}");
        self.answers.push(Figure { caption, picture: solved.picture() });
        self.largest_side = self.largest_side.max(puzzle.shape().side());
    }

    /// One HTML file that loads nothing. Its pages fit both A4 and Letter paper, and the answers
    /// start on a page of their own.
    pub fn to_html(&self) -> String {
        // A text node escapes what would be markup.
        let title = Text::new(self.title.as_str());
        let mut html = format!(
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <title>{title}</title>\n<style>\n{STYLE_SHEET}</style>\n"
        );
        let answers_heading = format!("{title}: answers");
        let parts = [
            (title.to_string(), &self.puzzles, PageGrid::of_puzzles(self.largest_side)),
            (answers_heading, &self.answers, PageGrid::of_answers(self.largest_side)),
        ];
        let mut page_count = 0;
        for (heading, figures, grid) in parts {
            for on_page in figures.chunks(grid.columns * grid.rows) {
                page_count += 1;
                html += &page(&heading, page_count, on_page, grid);
            }
        }
        if page_count == 0 {
            html += &page(&title.to_string(), 1, &[], PageGrid { columns: 1, rows: 1 });
        }
        html + "</html>"
    }

    /// One SVG file, with the answers under the puzzles.
    pub fn to_svg(&self) -> String {
        let captioned = |figure: &Figure| figure.picture.clone().headed(&figure.caption);
        let title = [Picture::default().headed(&self.title)];
        let puzzles = Vec::from_iter(self.puzzles.iter().map(captioned));
        let answers = Vec::from_iter(self.answers.iter().map(captioned));
        document(&[&title, &puzzles, &answers]).to_string()
    }
}

/// One page of HTML. Its `heading` is markup already.
fn page(heading: &str, number: usize, figures: &[Figure], grid: PageGrid) -> String {
    let PageGrid { columns, rows } = grid;
    let mut html = format!(
        "<section style=\"--columns: {columns}; --rows: {rows}\">\n\
         <header><h2>{heading}</h2>page {number}</header>\n"
    );
    for Figure { caption, picture } in figures {
        _ = writeln!(html, "<figure><figcaption>{caption}</figcaption>\n{picture}</figure>");
    }
    html + "</section>\n"
}
