//! A tiling, in pieces and cells.

use foldhash::HashMap;
use serde_json::{Value, json};

use super::narrator::{Narrator, all_options, counted};
use crate::draw::layout::{BoardView, rounded};
use crate::tiling::{Cell, Encoding, Placement};
use crate::{Item, OptionId, Problem, Solution};

/// The cells that an option covers, with a piece or by leaving them empty.
fn cells_of(encoding: &Encoding, option: OptionId) -> Vec<Cell> {
    let items = encoding.problem().items_of(option).into_iter().flatten();
    items.filter_map(|item| encoding.cell(item)).collect()
}

/// Those cells in words.
fn cell_names(encoding: &Encoding, option: OptionId) -> String {
    Vec::from_iter(cells_of(encoding, option).iter().map(Cell::to_string)).join(" ")
}

impl Narrator for Encoding {
    fn problem(&self) -> &Problem {
        self.problem()
    }

    /// A packing has an option without cells, which scores the pieces in place.
    fn given(&self) -> Vec<OptionId> {
        all_options(self.problem()).filter(|&option| cells_of(self, option).is_empty()).collect()
    }

    fn title(&self) -> String {
        format!("a board of {}", counted(self.puzzle().cells().len(), "cell"))
    }

    fn item_name(&self, item: Item) -> String {
        self.item_name(item)
    }

    fn option_name(&self, option: OptionId) -> String {
        match self.placement(option) {
            Some(placement) => format!("{} on {}", placement.name(), cell_names(self, option)),
            None => format!("nothing on {}", cell_names(self, option)),
        }
    }

    fn offer(&self, item: Item, options: &[OptionId], need: usize) -> String {
        let never_had_options = self.problem().model().options_of(item.index() as u32).is_empty();
        if never_had_options && let Some(obstacle) = self.obstacle() {
            return obstacle;
        }
        let name = self.item_name(item);
        let ways = counted(options.len(), "way");
        match (self.cell(item), need, options) {
            (Some(_), _, []) => format!("nothing can cover {name}"),
            (Some(_), _, &[only]) if self.placement(only).is_none() => {
                format!("{name} can only stay empty")
            }
            (Some(_), _, [_]) => format!("there is only one way to cover {name}"),
            (Some(_), ..) => format!("{name} can be covered in {ways}"),
            (None, _, []) => format!("there is no room for {name}"),
            (None, 0, _) => format!("there is no more need of {name}, but room in {ways}"),
            (None, 1, [_]) => format!("there is only one way to place {name}"),
            (None, 1, _) => format!("{name} can be placed in {ways}"),
            (None, ..) => format!("{name} must be placed {need} more times, and can in {ways}"),
        }
    }

    fn take(&self, option: OptionId) -> String {
        match self.placement(option) {
            Some(_) => format!("lay {}", self.option_name(option)),
            None => format!("leave {} empty", cell_names(self, option)),
        }
    }

    fn undo(&self, option: OptionId) -> String {
        match self.placement(option) {
            Some(placement) => format!("lift {} off the board", placement.name()),
            None => format!("open {} again", cell_names(self, option)),
        }
    }

    fn value_name(&self) -> &'static str {
        "score"
    }

    fn board(&self) -> Value {
        let problem = self.problem();
        let view = BoardView::new(self.puzzle());
        let cells = self.puzzle().cells();
        let numbers: HashMap<Cell, usize> = cells.iter().copied().zip(0..).collect();
        let places = || cells.iter().map(|&cell| view.place(cell));
        let corners = |place| Vec::from_iter(view.corners(place).into_iter().map(rounded));
        let laid = |piece: Option<&Placement>, cells: &[Cell]| {
            json!({
                "piece": piece.map(Placement::piece),
                "name": piece.map(Placement::name),
                "cells": Vec::from_iter(cells.iter().map(|cell| numbers[cell])),
            })
        };
        let options = all_options(problem);
        let placements = options.map(|id| laid(self.placement(id).as_ref(), &cells_of(self, id)));
        let items = problem.model().items().map(|item| problem.item(item));
        let item_cells = items.map(|item| self.cell(item).map(|cell| numbers[&cell]));
        let untouched = self.tiling(&Solution::new(problem.model(), &[]));
        let fixed = untouched.placements().iter().map(|piece| laid(Some(piece), piece.cells()));
        json!({
            "kind": "tiling",
            "layers": self.puzzle().layers(),
            "width": view.width(),
            "height": view.height(),
            "corners": Vec::from_iter(places().map(corners)),
            "centres": Vec::from_iter(places().map(|place| rounded(view.centre(place)))),
            "itemCells": Vec::from_iter(item_cells),
            "placements": Vec::from_iter(placements),
            "fixed": Vec::from_iter(fixed),
        })
    }
}
