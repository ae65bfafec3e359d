//! A sudoku, in cells and digits.

use serde_json::{Value, json};

use super::narrator::{Narrator, all_options, alternatives};
use crate::draw::layout::GridView;
use crate::sudoku::{Encoding, Meaning};
use crate::{Item, OptionId, Problem};

pub struct GridNarrator<'a> {
    encoding: &'a Encoding,
    view: GridView<'a>,
    meanings: Vec<Meaning>,
}

impl<'a> GridNarrator<'a> {
    /// The `encoding` is that of the view's clues and weights.
    pub fn new(encoding: &'a Encoding, view: GridView<'a>) -> Self {
        Self { encoding, meanings: view.clues.item_meanings(), view }
    }

    fn cell(&self, option: OptionId) -> String {
        let (cell, _) = self.encoding.placement(option);
        cell.to_string()
    }

    fn symbol(&self, option: OptionId) -> String {
        let (_, digit) = self.encoding.placement(option);
        self.view.style.symbol(digit)
    }
}

impl Narrator for GridNarrator<'_> {
    fn problem(&self) -> &Problem {
        self.encoding.problem()
    }

    fn given(&self) -> Vec<OptionId> {
        let is_clue = |&option: &OptionId| {
            let (cell, _) = self.encoding.placement(option);
            self.view.clues.digits()[cell.index(self.view.side())] != 0
        };
        all_options(self.problem()).filter(is_clue).collect()
    }

    fn title(&self) -> String {
        let side = self.view.side();
        let kind = if self.view.weights.is_some() { "target sudoku" } else { "sudoku" };
        let rules = self.view.caption().map_or(String::new(), |rules| format!(" ({rules})"));
        let article = if matches!(side, 8 | 11 | 18) { "an" } else { "a" };
        format!("{article} {side}×{side} {kind}{rules}")
    }

    fn item_name(&self, item: Item) -> String {
        match &self.meanings[item.index()] {
            Meaning::Cell(cell) => cell.to_string(),
            Meaning::Digit { digit, unit, .. } => {
                format!("{} in {unit}", self.view.style.symbol(*digit))
            }
        }
    }

    fn option_name(&self, option: OptionId) -> String {
        format!("{} = {}", self.cell(option), self.symbol(option))
    }

    fn offer(&self, item: Item, options: &[OptionId], _: usize) -> String {
        // An encoding that sees a clash builds no options, and the first cell is not to blame.
        if self.problem().option_count() == 0 {
            return "the clues cannot be completed".into();
        }
        let can = if options.len() == 1 { "can only" } else { "can" };
        match &self.meanings[item.index()] {
            Meaning::Cell(cell) if options.is_empty() => format!("{cell} has no digit left"),
            Meaning::Cell(cell) => {
                format!("{cell} {can} be {}", alternatives(options, |option| self.symbol(option)))
            }
            Meaning::Digit { digit, unit, .. } => {
                let symbol = self.view.style.symbol(*digit);
                if options.is_empty() {
                    return format!("{unit} has no place left for {symbol}");
                }
                let cells = alternatives(options, |option| self.cell(option));
                format!("the {symbol} of {unit} {can} go in {cells}")
            }
        }
    }

    fn take(&self, option: OptionId) -> String {
        format!("put {} in {}", self.symbol(option), self.cell(option))
    }

    fn undo(&self, option: OptionId) -> String {
        format!("erase {} from {}", self.symbol(option), self.cell(option))
    }

    fn value_name(&self) -> &'static str {
        "score"
    }

    fn board(&self) -> Value {
        let side = self.view.side();
        let squares = self.view.squares();
        let tints = squares.iter().map(|square| square.tint.map(|tint| tint.to_string()));
        let scale = self.view.scale().into_iter().map(|(weight, tint)| (weight, tint.to_string()));
        let item_cells = self.meanings.iter().map(|meaning| match meaning {
            Meaning::Cell(cell) => vec![cell.index(side)],
            Meaning::Digit { cells, .. } => cells.clone(),
        });
        let placements = all_options(self.problem()).map(|option| {
            let (cell, digit) = self.encoding.placement(option);
            (cell.index(side), digit)
        });
        json!({
            "kind": "grid",
            "side": side,
            "symbols": Vec::from_iter((1..=side as u8).map(|digit| self.view.style.symbol(digit))),
            "clues": self.view.clues.digits(),
            "regions": Vec::from_iter(squares.iter().map(|square| square.region)),
            "tints": Vec::from_iter(tints),
            "scale": Vec::from_iter(scale),
            "itemCells": Vec::from_iter(item_cells),
            "placements": Vec::from_iter(placements),
        })
    }
}
