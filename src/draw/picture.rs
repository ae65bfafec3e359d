//! Pictures, and the SVG file that holds any number of them.

use std::fmt;

use svg::node::Blob;
use svg::node::element::{Group, Rectangle, Text};
use svg::{Document, Node};
use unicode_width::UnicodeWidthStr;

/// The side of a cell, in every kind of picture.
pub(super) const CELL: usize = 44;
/// A sheet waits in memory, and a viewer has to draw all of it.
const MAX_BYTES: usize = 64 << 20;

const MARGIN: usize = 20;
/// Wider than the gap between the layers of a solid.
const GAP: usize = 80;
const HEADING_HEIGHT: usize = 36;
const HEADING_SIZE: usize = 20;
pub(super) const CAPTION_SIZE: usize = 15;
/// Pictures stand side by side up to this width, unless they are so many as to make a long strip.
const ROW_WIDTH: usize = 1600;

pub(super) const INK: &str = "#1f2933";

/// A drawing. It prints as a whole SVG file, which is well-formed whatever names and symbols it
/// holds. The default is empty.
#[derive(Clone, Debug, Default)]
pub struct Picture {
    width: usize,
    height: usize,
    /// Written out at once, since a tree of elements is many times larger.
    markup: String,
}

impl Picture {
    pub(super) fn new(width: usize, height: usize, content: &Group) -> Self {
        Self { width, height, markup: content.to_string() }
    }

    /// Writes a line of text above the picture.
    ///
    /// ```
    /// let picture = gavotte::draw::Picture::default().headed("a < b\u{7}");
    /// assert!(picture.to_string().contains("a &lt; b\u{fffd}"));
    /// ```
    #[must_use]
    pub fn headed(self, heading: &str) -> Self {
        let width = self.width.max(text_width(heading.width(), HEADING_SIZE));
        let height = self.height + HEADING_HEIGHT;
        let text =
            label(heading, width / 2, HEADING_SIZE / 2, HEADING_SIZE).set("font-weight", "bold");
        let below = self.at((width - self.width) / 2, HEADING_HEIGHT);
        Self::new(width, height, &Group::new().add(text).add(below))
    }

    /// The picture with its top left corner at a point.
    fn at(&self, x: usize, y: usize) -> Group {
        let moved = Group::new().set("transform", format!("translate({x} {y})"));
        moved.add(Blob::new(self.markup.as_str()))
    }
}

impl fmt::Display for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        document(&[std::slice::from_ref(self)]).fmt(f)
    }
}

/// The width of a text. Each character is about two thirds as wide as it is high.
fn text_width(characters: usize, size: usize) -> usize {
    characters * size * 2 / 3
}

/// The size at which a text has this width.
pub(super) fn size_to_fit(width: usize, characters: usize) -> usize {
    width * 3 / 2 / characters
}

/// Text whose middle is at a point. It is escaped, so a name never becomes markup.
pub(super) fn label(text: &str, x: usize, y: usize, size: usize) -> Text {
    // Not every viewer knows `dominant-baseline`.
    let half_of_a_capital = size * 36 / 100;
    let baseline = y + half_of_a_capital;
    // XML has no way to write these, not even as references.
    let is_unwritable = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    let text = text.replace(is_unwritable, "\u{fffd}");
    Text::new(text).set("x", x).set("y", baseline).set("font-size", size)
}

/// Gathers the pictures of one file.
#[doc(hidden)]
#[derive(Default)]
pub struct Sheet {
    pictures: Vec<Picture>,
    bytes: usize,
}

impl Sheet {
    pub fn add(&mut self, picture: Picture) -> Result<(), String> {
        if self.bytes > MAX_BYTES {
            let count = self.pictures.len();
            return Err(format!("the SVG file is full after {count} pictures; ask for fewer"));
        }
        self.bytes += picture.markup.len();
        self.pictures.push(picture);
        Ok(())
    }

    /// The file, unless it would be empty.
    pub fn finish(self) -> Option<String> {
        if self.pictures.is_empty() {
            return None;
        }
        Some(document(&[&self.pictures]).to_string())
    }
}

/// A file with the pictures in rows. Each section starts a row, and some section has a picture.
pub(super) fn document(sections: &[&[Picture]]) -> Document {
    let picture_count: usize = sections.iter().map(|pictures| pictures.len()).sum();
    let mut content = Group::new()
        .set("fill", INK)
        .set("font-family", "Helvetica, Arial, sans-serif")
        .set("text-anchor", "middle");
    let mut right = MARGIN;
    let mut bottom = MARGIN;
    for pictures in sections {
        let Some(widest) = pictures.iter().map(|picture| picture.width).max() else { continue };
        let step_x = widest + GAP;
        let columns = (ROW_WIDTH / step_x).max(picture_count.isqrt()).min(pictures.len());
        for row in pictures.chunks(columns) {
            for (column, picture) in row.iter().enumerate() {
                content.append(picture.at(MARGIN + column * step_x, bottom));
            }
            bottom += row.iter().map(|picture| picture.height).max().unwrap_or(0) + GAP;
        }
        right = right.max(MARGIN + columns * step_x);
    }
    let [width, height] = [right, bottom].map(|end| end - GAP + MARGIN);
    let paper = Rectangle::new().set("width", width).set("height", height);
    Document::new()
        .set("viewBox", (0, 0, width, height))
        .set("width", width)
        .set("height", height)
        .add(paper.set("rx", 10).set("fill", "white"))
        .add(content)
}
