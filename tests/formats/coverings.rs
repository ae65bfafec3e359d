//! Set covering, from OR-Library's two layouts, against brute force.

use fastrand::Rng;
use gavotte::formats::{Document, Format};

use crate::{assert_refused, options, read};

struct Covering {
    items: usize,
    options: Vec<Vec<usize>>,
    costs: Vec<i64>,
}

impl Covering {
    fn random(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let items = random.usize(4..8);
        let count = random.usize(4..10);
        let mut option = |_| Vec::from_iter((0..items).filter(|_| random.bool()));
        let options = Vec::from_iter((0..count).map(&mut option));
        Self { items, options, costs: (0..count).map(|_| random.i64(1..30)).collect() }
    }

    fn by_items(&self) -> String {
        let costs = String::from_iter(self.costs.iter().map(|cost| format!(" {cost}")));
        let mut text = format!(" {} {}\n{costs}\n", self.items, self.options.len());
        for item in 0..self.items {
            let holds = |&option: &usize| self.options[option].contains(&item);
            let holders = Vec::from_iter((0..self.options.len()).filter(holds));
            text += &format!(" {}\n{}\n", holders.len(), from_one(&holders));
        }
        text
    }

    fn by_options(&self) -> String {
        let mut text = format!("{} {}\n", self.items, self.options.len());
        for (items, cost) in self.options.iter().zip(&self.costs) {
            text += &format!("{cost} {}{}\n", items.len(), from_one(items));
        }
        text
    }

    /// The least cost of any subset of the options that holds every item.
    fn least(&self, cost: impl Fn(usize) -> i64) -> Option<i64> {
        let members = |subset: u32| (0..self.options.len()).filter(move |o| subset >> o & 1 == 1);
        let covers = |&subset: &u32| {
            (0..self.items).all(|item| members(subset).any(|o| self.options[o].contains(&item)))
        };
        let subsets = (0..1 << self.options.len()).filter(covers);
        subsets.map(|subset| members(subset).map(&cost).sum()).min()
    }
}

fn from_one(indices: &[usize]) -> String {
    indices.iter().map(|index| format!(" {}", index + 1)).collect()
}

fn least(document: &Document) -> Option<i64> {
    document.problem().search().minimize().unwrap().complete().unwrap().bound()
}

#[test]
fn both_layouts_give_the_cheapest_and_the_smallest_covering() {
    for seed in 0..200 {
        let covering = Covering::random(seed);
        let by_items = read(&covering.by_items());
        assert_eq!(by_items.format(), Format::Scp);
        for document in [by_items, read(&covering.by_options()).at_least_once().unwrap()] {
            assert_eq!(options(&document), covering.options, "seed {seed}");
            assert_eq!(least(&document), covering.least(|o| covering.costs[o]), "seed {seed}");
            assert_eq!(least(&document.with_unit_costs()), covering.least(|_| 1), "seed {seed}");
        }
    }
}

#[test]
fn other_bounds_and_secondary_items_stay_as_they_are() {
    let document = read("a 1:2|b | x\na b\na b\na b x\na x").at_least_once().unwrap();
    // One or two of the first three, and the last unless the third is among them.
    assert_eq!(document.problem().search().count().unwrap().complete().unwrap(), 6 + 3);
}

#[test]
fn a_total_that_only_a_covering_could_reach_is_refused() {
    let document = read(&format!("a\na |{0}\na |{0}", i64::MAX));
    assert!(document.at_least_once().unwrap_err().message().contains("overflow"));
}

#[test]
fn faults_are_placed() {
    for (rows, place, cause) in [
        ("2\n2 4\n1\n1", (4, 3), "from 1 to 3"),
        ("2\n2 2\n1\n1", (4, 3), "twice"),
        ("2\n2 3\n4\n1", (5, 1), "cannot be in 4"),
        ("2\n2 3\n2\n1", (1, 1), "2 items are promised"),
        ("2\n2 3\n1\n1\n1", (7, 1), "end before"),
    ] {
        assert_refused(&format!("2 3\n4 5 6\n{rows}"), place, cause);
    }
}
