//! An exact-cover file, in its own names.

use super::narrator::{Narrator, alternatives, counted};
use crate::formats::{CostScale, Document, Format};
use crate::{Item, OptionId, Problem};

fn number(option: OptionId) -> String {
    (option.index() + 1).to_string()
}

/// An option as it was written, unless that does not name its items.
fn spelling(document: &Document, option: OptionId) -> String {
    if document.format() == Format::Dlx {
        return document.option_text(option).to_owned();
    }
    let items = document.problem().items_of(option).into_iter().flatten();
    Vec::from_iter(items.map(|item| document.item_name(item))).join(" ")
}

impl Narrator for Document {
    fn problem(&self) -> &Problem {
        self.problem()
    }

    fn title(&self) -> String {
        let items = counted(self.problem().item_count(), "item");
        let options = counted(self.problem().option_count(), "option");
        format!("{items} and {options}")
    }

    fn item_name(&self, item: Item) -> String {
        self.item_name(item)
    }

    fn option_name(&self, option: OptionId) -> String {
        format!("{}: {}", number(option), spelling(self, option))
    }

    fn offer(&self, item: Item, options: &[OptionId], need: usize) -> String {
        let item = self.item_name(item);
        let numbers = alternatives(options, number);
        match (need, options.len()) {
            (_, 0) => format!("item {item} has no option left"),
            (0, _) => format!("item {item} needs no more, but may have option {numbers}"),
            (1, 1) => format!("item {item} can only have option {numbers}"),
            (1, _) => format!("item {item} can have option {numbers}"),
            (_, left) if left < need => format!("item {item} needs {need} options, and has {left}"),
            _ => format!("item {item} needs {need} options out of {numbers}"),
        }
    }

    fn take(&self, option: OptionId) -> String {
        format!("take option {} ({})", number(option), spelling(self, option))
    }

    fn undo(&self, option: OptionId) -> String {
        format!("undo option {}", number(option))
    }

    fn cost_scale(&self) -> CostScale {
        self.cost_scale()
    }
}
