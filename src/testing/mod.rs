//! Seeded random problems and a brute-force solver, to hold every engine and verb against.

mod case;

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::atomic::AtomicI64;

use fastrand::Rng;

use crate::search::{MethodId, Switches};
use crate::{Color, Item, OptionId, Problem, Search, Solution};
pub(crate) use case::{Case, GOALS, cases};

/// What a random problem may use, beside primary items.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Features {
    pub secondary: bool,
    pub colors: bool,
    pub multiplicities: bool,
}

impl Features {
    /// Goes through every mix as the seed counts up.
    pub(crate) fn of_seed(seed: u64) -> Self {
        Self {
            secondary: !seed.is_multiple_of(3),
            colors: seed % 3 == 2,
            multiplicities: seed / 3 % 2 == 1,
        }
    }
}

/// A problem written out plainly, which the brute-force solver reads instead of the built one.
#[derive(Clone, Debug)]
pub(crate) struct Spec {
    /// A secondary item has no bounds.
    pub items: Vec<Option<RangeInclusive<u32>>>,
    /// The items of each option, with their colours.
    pub options: Vec<Vec<(usize, Option<u32>)>>,
    pub costs: Vec<i64>,
}

impl Spec {
    /// Small enough for [`brute_force`](Self::brute_force), with any mix of features.
    pub(crate) fn small(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let items = random.usize(0..=6);
        let options = random.usize(0..=13);
        Self::random(seed, Features::of_seed(seed), items, options, 3)
    }

    pub(crate) fn random(
        seed: u64,
        features: Features,
        primaries: usize,
        options: usize,
        longest: usize,
    ) -> Self {
        let mut random = Rng::with_seed(seed ^ 0x5eed);
        let mut items: Vec<_> =
            (0..primaries).map(|_| Some(bounds(&mut random, features))).collect();
        if features.secondary {
            items.extend(vec![None; random.usize(1..=1 + primaries / 2)]);
        }
        random.shuffle(&mut items);
        let options: Vec<Vec<_>> = (0..options)
            .map(|_| {
                let length = random.usize(1..=longest);
                let chosen = random.choose_multiple(0..items.len(), length);
                let mut color = |item: usize| {
                    let colored = features.colors && items[item].is_none() && random.u8(..4) > 0;
                    colored.then(|| random.u32(..2))
                };
                chosen.into_iter().map(|item| (item, color(item))).collect()
            })
            .collect();
        let huge = i64::MAX / (options.len() as i64 + 1);
        let range = [0..=0, 7..=7, 0..=3, -20..=20, 0..=1000, -huge..=huge, huge - 5..=huge];
        let range = random.choice(range).expect("there are ranges");
        let costs = options.iter().map(|_| random.i64(range.clone())).collect();
        let mut spec = Self { items, options, costs };
        for option in 0..spec.options.len() {
            if !spec.is_usable(option) {
                spec.costs[option] = 0;
            }
        }
        spec
    }

    /// Whether an option has a primary item. No other may be required, or have a cost that gains.
    pub(crate) fn is_usable(&self, option: usize) -> bool {
        self.options[option].iter().any(|&(item, _)| self.items[item].is_some())
    }

    pub(crate) fn build(&self) -> Problem {
        let mut builder = Problem::builder();
        let declare = |bounds: &Option<RangeInclusive<u32>>| match bounds {
            Some(bounds) => builder.primary_between(bounds.clone()),
            None => builder.secondary(),
        };
        let items: Vec<Item> = self.items.iter().map(declare).collect();
        for (entries, &cost) in self.options.iter().zip(&self.costs) {
            let mut option = builder.option().cost(cost);
            for &(item, color) in entries {
                option = match color {
                    Some(color) => option.colored(items[item], Color::new(color)),
                    None => option.item(items[item]),
                };
            }
            option.add().unwrap();
        }
        builder.build().unwrap()
    }

    /// Every solution, found by trying every subset of the options that overfills no item. They are
    /// sorted.
    pub(crate) fn brute_force(&self) -> Vec<Vec<usize>> {
        let mut solutions = Vec::new();
        let mut subsets = vec![Vec::new()];
        while let Some(subset) = subsets.pop() {
            let later = subset.last().map_or(0, |last| last + 1)..self.options.len();
            let larger = later.map(|option| [&subset[..], &[option]].concat());
            subsets.extend(
                larger.filter(|larger| self.obeys(larger, |bounds, uses| uses <= *bounds.end())),
            );
            if self.is_solution(&subset) {
                solutions.push(subset);
            }
        }
        solutions.sort();
        solutions
    }

    pub(crate) fn is_solution(&self, chosen: &[usize]) -> bool {
        self.obeys(chosen, |bounds, uses| bounds.contains(&uses))
    }

    fn obeys(&self, chosen: &[usize], allows: fn(&RangeInclusive<u32>, u32) -> bool) -> bool {
        let mut uses = vec![Vec::new(); self.items.len()];
        for &option in chosen {
            if !self.is_usable(option) {
                return false;
            }
            self.options[option].iter().for_each(|&(item, color)| uses[item].push(color));
        }
        self.items.iter().zip(uses).all(|(bounds, uses)| match bounds {
            Some(bounds) => allows(bounds, uses.len() as u32),
            None => uses.len() < 2 || uses.iter().all(|&c| c.is_some() && c == uses[0]),
        })
    }

    pub(crate) fn cost(&self, chosen: &[usize]) -> i64 {
        chosen.iter().map(|&option| self.costs[option]).sum()
    }
}

fn bounds(random: &mut Rng, features: Features) -> RangeInclusive<u32> {
    if !features.multiplicities || random.bool() {
        return 1..=1;
    }
    let high = random.u32(1..=3);
    random.u32(0..=high)..=high
}

pub(crate) fn indices(solution: &Solution) -> Vec<usize> {
    solution.options().iter().copied().map(OptionId::index).collect()
}

/// Every solution that a search lists, sorted.
pub(crate) fn listed(search: &Search) -> Vec<Vec<usize>> {
    let solutions = search.solutions().unwrap();
    let mut all: Vec<_> = solutions.map(|found| indices(&found.unwrap())).collect();
    all.sort();
    all
}

impl Search {
    /// Makes each node a slice of its own, so that even a tiny search pauses and shares its work.
    pub(crate) fn node_by_node(mut self) -> Self {
        self.settings.slice = 1;
        self
    }

    /// Switches one method off.
    pub(crate) fn without(mut self, method: MethodId) -> Self {
        self.settings.switches = self.settings.switches.without(method);
        self
    }

    /// Runs one method alone. If it gives up, or can only help another, that one still answers.
    pub(crate) fn only(mut self, method: MethodId) -> Self {
        self.settings.switches = Switches::only(method);
        self
    }

    /// Stops as if out of time, once this many slices have been let through.
    pub(crate) fn stop_after(mut self, slices: i64) -> Self {
        self.settings.limits.looks_left = Some(Arc::new(AtomicI64::new(slices)));
        self
    }
}
