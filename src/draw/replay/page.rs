//! One page that replays a trace. This gives it the data, and `page/` has the rest.

use serde::Serialize;
use serde_json::{Value, json};

use super::recording::Recording;
use super::story::{Kind, Sentence, branch_count};
use crate::{Branch, Goal, OptionId, Step};

/// The page holds the whole matrix.
const MAX_ENTRIES: usize = 1_000_000;

/// Each imports only from those before it.
const MODULES: [&str; 7] = [
    include_str!("page/dom.js"),
    include_str!("page/position.js"),
    include_str!("page/board.js"),
    include_str!("page/excerpt.js"),
    include_str!("page/matrix.js"),
    include_str!("page/tree.js"),
    include_str!("page/player.js"),
];

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PageData<'a> {
    title: String,
    ending: &'a str,
    branches_on_fewest: bool,
    /// Only an optimisation has one.
    value_name: Option<&'a str>,
    board: Value,
    items: Vec<ItemData>,
    options: Vec<OptionData>,
    taken: &'a [u32],
    live: &'a [u32],
    steps: Vec<StepData<'a>>,
}

#[derive(Serialize)]
struct ItemData {
    name: String,
    need: u32,
    room: u32,
}

#[derive(Serialize)]
struct OptionData {
    name: String,
    items: Vec<u32>,
    /// The colour that it gives each of its items.
    colors: Vec<Option<u32>>,
}

#[derive(Serialize)]
struct StepData<'a> {
    kind: Kind,
    words: &'a str,
    parent: Option<usize>,
    #[serde(flatten)]
    details: Value,
}

impl Recording<'_> {
    /// The page, or why the problem is too large for one. `ending` says how the search ended.
    pub fn page(&self, ending: &str) -> Result<String, String> {
        let model = self.story.narrator.problem().model();
        if model.item_count() + model.option_count() + model.entry_count() > MAX_ENTRIES {
            return Err(format!("a page holds {MAX_ENTRIES} items, options and entries at most"));
        }
        let data = serde_json::to_string(&self.data(ending)).expect("a trace is plain data");
        // Joined into one script, the modules see each other without their imports.
        let lines = MODULES.into_iter().flat_map(str::lines);
        let script = Vec::from_iter(lines.filter(|line| !line.starts_with("import ")));
        Ok(format!(
            include_str!("page/page.html"),
            style = include_str!("page/style.css"),
            // Nothing but a `<` can end the element that holds the data.
            data = data.replace('<', "\\u003c"),
            script = script.join("\n"),
        ))
    }

    fn data<'a>(&'a self, ending: &'a str) -> PageData<'a> {
        let narrator = self.story.narrator;
        let problem = narrator.problem();
        let model = problem.model();
        let item = |item: u32| ItemData {
            name: narrator.item_name(problem.item(item)),
            need: model.demand(item).low,
            room: model.demand(item).high,
        };
        let option = |option: u32| {
            let entries = model.entries(option).iter();
            let color = |color_id: u32| (color_id != 0).then(|| model.color(color_id));
            OptionData {
                name: narrator.option_name(OptionId::new(option as usize)),
                items: entries.clone().map(|entry| entry.item).collect(),
                colors: entries.map(|entry| color(entry.color_id)).collect(),
            }
        };
        PageData {
            title: narrator.title(),
            ending,
            branches_on_fewest: self.branch == Branch::Fewest,
            value_name: (self.story.goal != Goal::Count).then(|| narrator.value_name()),
            board: narrator.board(),
            items: model.items().map(item).collect(),
            options: model.options().map(option).collect(),
            taken: &self.start.taken,
            live: &self.start.live,
            steps: self.steps.iter().map(|(step, sentence)| self.step(step, sentence)).collect(),
        }
    }

    fn step<'a>(&self, step: &Step, sentence: &'a Sentence) -> StepData<'a> {
        let indices = |options: &[OptionId]| Vec::from_iter(options.iter().map(|id| id.index()));
        let details = match step {
            Step::Choose { item, options, .. } => json!({
                "item": item.index(),
                "options": indices(options),
                "branches": branch_count(step),
            }),
            Step::Take { option, hidden } => {
                json!({"option": option.index(), "hidden": indices(hidden)})
            }
            Step::Undo { option } | Step::Hide { option } => json!({"option": option.index()}),
            Step::Solution { solution } => json!({"value": self.story.value(solution.cost())}),
            Step::Prune { bound, .. } => json!({"value": self.story.value(*bound)}),
        };
        StepData { kind: sentence.kind, words: &sentence.words, parent: sentence.parent, details }
    }
}
