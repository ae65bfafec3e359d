//! The search tree as SVG.
//!
//! Each node is a box with its item, under the option that leads to it. In all but a small tree a
//! run of forced moves is one box, or a sudoku's tree would be little else.

use svg::Node;
use svg::node::element::{Group, Path, Rectangle};
use unicode_width::UnicodeWidthStr;

use super::narrator::counted;
use super::recording::Recording;
use super::story::Kind;
use crate::draw::picture::{INK, Picture, label};
use crate::{Goal, Step};

/// A tree of no more steps than this shows each forced move.
const SMALL_TREE: usize = 60;
const TEXT_SIZE: usize = 14;
/// Wide enough for most letters at that size.
const LETTER_WIDTH: usize = 8;
const MAX_LETTERS: usize = 32;
const BOX_HEIGHT: usize = 28;
const BOX_PADDING: usize = 12;
/// From the top of a box to the top of those below it.
const ROW_HEIGHT: usize = 84;
/// The room above a box for its option.
const OPTION_HEIGHT: usize = 22;
const COLUMN_GAP: usize = 14;
const LINE: &str = "#9aa5b1";

struct TreeBox {
    parent: Option<usize>,
    row: usize,
    option: String,
    kind: Kind,
    text: String,
    /// How many nodes it stands for.
    nodes: usize,
}

impl Recording<'_> {
    pub fn tree(&self) -> Picture {
        let boxes = self.boxes();
        let widths = subtree_widths(&boxes);
        let middles = middles(&boxes, &widths);
        let mut content = Group::new();
        for (shown, &middle) in boxes.iter().zip(&middles) {
            if let Some(parent) = shown.parent {
                content.append(shown.edge(middles[parent], middle));
            }
            content.append(shown.drawing(middle));
        }
        let last_row = boxes.iter().map(|shown| shown.row).max().unwrap_or(0);
        let width = widths.first().copied().unwrap_or(0);
        Picture::new(width, last_row * ROW_HEIGHT + BOX_HEIGHT, &content)
    }

    /// A parent comes before its children.
    fn boxes(&self) -> Vec<TreeBox> {
        let mut boxes: Vec<TreeBox> = Vec::new();
        let mut box_of_node = Vec::new();
        let mut taken = None;
        for (step, sentence) in &self.steps {
            if let Step::Take { option, .. } = step {
                taken = Some(self.story.narrator.option_name(*option));
            }
            let Some(text) = self.node_text(step, sentence.kind) else { continue };
            let option = taken.take().unwrap_or_else(|| "none".into());
            let parent: Option<usize> = sentence.parent.map(|node| box_of_node[node]);
            if let Some(above) = parent
                && self.steps.len() > SMALL_TREE
                && boxes[above].kind == Kind::Forced
                && sentence.kind == Kind::Forced
            {
                boxes[above].nodes += 1;
                boxes[above].text = counted(boxes[above].nodes, "forced move");
                box_of_node.push(above);
                continue;
            }
            let follows_run = parent.is_some_and(|above| boxes[above].nodes > 1);
            box_of_node.push(boxes.len());
            boxes.push(TreeBox {
                parent,
                row: parent.map_or(0, |above| boxes[above].row + 1),
                option: if follows_run || parent.is_none() { String::new() } else { short(option) },
                kind: sentence.kind,
                text: short(text),
                nodes: 1,
            });
        }
        boxes
    }

    /// What stands in a step's box, if the step is a node.
    fn node_text(&self, step: &Step, kind: Kind) -> Option<String> {
        let story = &self.story;
        Some(match step {
            Step::Choose { item, .. } if kind == Kind::DeadEnd => {
                format!("dead end: {}", story.narrator.item_name(*item))
            }
            Step::Choose { item, .. } => story.narrator.item_name(*item),
            Step::Solution { .. } if story.goal == Goal::Count => "solution".into(),
            Step::Solution { solution } => {
                format!("{} {}", story.narrator.value_name(), story.value(solution.cost()))
            }
            Step::Prune { bound, .. } => format!("bound {}", story.value(*bound)),
            _ => return None,
        })
    }
}

impl TreeBox {
    fn width(&self) -> usize {
        self.text.width() * LETTER_WIDTH + 2 * BOX_PADDING
    }

    fn drawing(&self, middle: usize) -> Group {
        let (fill, ink) = match self.kind {
            Kind::Choice => ("#4f46e5", "white"),
            Kind::Solution => ("#0f8a5f", "white"),
            Kind::DeadEnd => ("#fde2dd", "#b42318"),
            Kind::Prune => ("#fdeec3", "#8a5a00"),
            _ => ("#e8eaf6", INK),
        };
        let top = self.row * ROW_HEIGHT;
        let shape = Rectangle::new()
            .set("x", middle - self.width() / 2)
            .set("y", top)
            .set("width", self.width())
            .set("height", BOX_HEIGHT)
            .set("rx", BOX_HEIGHT / 2)
            .set("fill", fill);
        let text = label(&self.text, middle, top + BOX_HEIGHT / 2, TEXT_SIZE);
        Group::new().add(shape).add(text.set("fill", ink))
    }

    /// The line from the box above, and the option that it takes.
    fn edge(&self, from_x: usize, to_x: usize) -> Group {
        let top = self.row * ROW_HEIGHT;
        let from_y = top - ROW_HEIGHT + BOX_HEIGHT;
        let to_y = if self.option.is_empty() { top } else { top - OPTION_HEIGHT };
        let bend = from_y.midpoint(to_y);
        let curve = format!("M{from_x} {from_y}C{from_x} {bend} {to_x} {bend} {to_x} {to_y}");
        let line = Path::new().set("d", curve).set("fill", "none").set("stroke", LINE);
        let option = label(&self.option, to_x, top - OPTION_HEIGHT / 2, TEXT_SIZE - 1);
        Group::new().add(line.set("stroke-width", 1.5)).add(option)
    }
}

fn short(text: String) -> String {
    match text.char_indices().nth(MAX_LETTERS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

/// The width of each box with all that hangs from it.
fn subtree_widths(boxes: &[TreeBox]) -> Vec<usize> {
    let mut widths = vec![0; boxes.len()];
    for (index, shown) in boxes.iter().enumerate().rev() {
        let own = shown.width().max(shown.option.width() * LETTER_WIDTH) + COLUMN_GAP;
        widths[index] = widths[index].max(own);
        if let Some(parent) = shown.parent {
            widths[parent] += widths[index];
        }
    }
    widths
}

/// Where the middle of each box is, with its children side by side and centred below it.
fn middles(boxes: &[TreeBox], widths: &[usize]) -> Vec<usize> {
    let mut child_widths = vec![0; boxes.len()];
    for (shown, width) in boxes.iter().zip(widths) {
        if let Some(parent) = shown.parent {
            child_widths[parent] += width;
        }
    }
    let mut middles = Vec::new();
    // For each box, where its next child begins.
    let mut next_left: Vec<usize> = Vec::new();
    for (index, shown) in boxes.iter().enumerate() {
        let left = shown.parent.map_or(0, |parent| next_left[parent]);
        if let Some(parent) = shown.parent {
            next_left[parent] += widths[index];
        }
        middles.push(left + widths[index] / 2);
        next_left.push(left + (widths[index] - child_widths[index]) / 2);
    }
    middles
}
