//! Builds the items and options.
//!
//! A plain puzzle has an item for each cell and for each piece that must be counted, and an option
//! for each placement. Counting distinct tilings adds an item `case`, whose options each put the
//! fixed pieces of one case in place.
//!
//! Where a case still has a group, Burnside's lemma counts its distinct tilings: they are the mean,
//! over the group, of the tilings that a symmetry leaves as they are. Each such term is a *mode*
//! with options of its own, kept apart by the colours of one secondary item. Repeating the options
//! of `case` weights the terms, so that one division at the end takes all the means.
//!
//! Stored jobs name options by number, so the order of items and options can never change.

use std::collections::BTreeMap;

use super::cases::Cases;
use super::placements::Placements;
use super::stock::Quota;
use super::symmetry::{IDENTITY, Symmetries};
use crate::problem::FlatLists;
use crate::{Builder, Color, Item, Problem};

const SOUND: &str = "a puzzle within its limits makes a valid problem";

/// What an item stands for.
#[derive(Clone, Copy, Debug)]
pub(super) enum ItemRole {
    Case,
    Cell(u32),
    Copies {
        kind: usize,
        quota: Quota,
    },
    /// No option covers it, so that no search is spent on areas that differ.
    Area,
    /// No option covers it, since a piece is drawn on the board as it may not lie.
    Misplaced(usize),
    /// Its one option has the cost of the pieces that are drawn on the board.
    InPlace,
    /// Its colours tie options together.
    Switch,
}

impl ItemRole {
    fn is_secondary(self) -> bool {
        matches!(self, Self::Switch | Self::Copies { quota: Quota { low: 0, high: 1 }, .. })
    }
}

/// What a tiling costs.
#[derive(Clone, Copy)]
pub(super) enum Costs {
    None,
    /// One for each cell under a piece. Of those, `in_place` are covered from the start.
    CoveredCells {
        in_place: usize,
    },
}

#[derive(Clone, Debug)]
pub(super) struct Matrix {
    pub(super) problem: Problem,
    pub(super) roles: Vec<ItemRole>,
    /// The item of each cell.
    pub(super) cells: Vec<Item>,
    /// The placements that each option stands for.
    pub(super) placed: FlatLists<u32>,
    /// For each option of `case`, which come first: its case, unless it only adds to a count.
    pub(super) listed_cases: Vec<Option<usize>>,
}

/// The tilings from one stock that one symmetry leaves as they are.
struct Mode {
    stock: usize,
    symmetry: usize,
    /// The cases whose groups have the symmetry.
    cases: Vec<usize>,
    /// The item and colour that keep its options from those of other modes, if there are others.
    gate: Option<(Item, u32)>,
}

/// An option in the making.
#[derive(Default)]
struct DraftOption {
    placed: Vec<u32>,
    items: Vec<Item>,
    colored: Vec<(Item, u32)>,
    cost: usize,
}

/// The options have more items in all than they may.
struct TooLarge;

pub(super) struct MatrixBuilder<'a> {
    placements: &'a Placements,
    symmetries: &'a Symmetries,
    cases: &'a Cases,
    costs: Costs,
    builder: Builder,
    roles: Vec<ItemRole>,
    placed: FlatLists<u32>,
    listed_cases: Vec<Option<usize>>,
    entries_left: usize,
    cells: Vec<Item>,
    /// For each stock and kind, the item that counts its copies.
    counters: Vec<Vec<Option<(Item, Quota)>>>,
    /// For each cell, an item whose colour is the placement on it. Only some modes need them.
    owners: Vec<Item>,
}

impl<'a> MatrixBuilder<'a> {
    pub(super) fn new(
        placements: &'a Placements,
        symmetries: &'a Symmetries,
        cases: &'a Cases,
        costs: Costs,
    ) -> Self {
        Self {
            placements,
            symmetries,
            cases,
            costs,
            builder: Problem::builder(),
            roles: Vec::new(),
            placed: FlatLists::default(),
            listed_cases: Vec::new(),
            entries_left: 0,
            cells: Vec::new(),
            counters: Vec::new(),
            owners: Vec::new(),
        }
    }

    /// Returns `None` if the options would have more than `max_entries` items in all.
    pub(super) fn build(mut self, area: usize, max_entries: usize) -> Option<Matrix> {
        self.entries_left = max_entries;
        self.add_all(area).ok()?;
        Some(Matrix {
            problem: self.builder.build().expect(SOUND),
            roles: self.roles,
            cells: self.cells,
            placed: self.placed,
            listed_cases: self.listed_cases,
        })
    }

    fn add_all(&mut self, area: usize) -> Result<(), TooLarge> {
        let Cases { stocks, cases } = self.cases;
        let is_plain =
            matches!(&cases[..], [only] if only.fixed.is_empty() && only.group.len() == 1);
        let selector = (!is_plain).then(|| self.declare(ItemRole::Case));
        if !stocks.iter().any(|stock| stock.may_cover(area)) {
            self.declare(ItemRole::Area);
        }
        if let Some(piece) = self.placements.misplaced {
            self.declare(ItemRole::Misplaced(piece));
        }
        self.cells = (0..area as u32).map(|cell| self.declare(ItemRole::Cell(cell))).collect();
        for stock in stocks {
            let counter = |(kind, quota): (usize, Option<Quota>)| {
                quota.map(|quota| (self.declare(ItemRole::Copies { kind, quota }), quota))
            };
            let counters = stock.to_count(area).into_iter().enumerate().map(counter).collect();
            self.counters.push(counters);
        }

        let modes = self.declare_modes();
        if let Some(selector) = selector {
            self.add_cases(selector, &modes)?;
        }
        for mode in &modes {
            self.add_mode(mode)?;
        }
        if let Costs::CoveredCells { in_place: cost @ 1.. } = self.costs {
            let items = vec![self.declare(ItemRole::InPlace)];
            self.add(&DraftOption { items, cost, ..DraftOption::default() })?;
        }
        Ok(())
    }

    fn declare(&mut self, role: ItemRole) -> Item {
        self.roles.push(role);
        if role.is_secondary() {
            self.builder.secondary()
        } else if let ItemRole::Copies { quota, .. } = role {
            // Bounds beyond the board are all alike.
            let clamped = |copies: usize| copies.try_into().unwrap_or(u32::MAX);
            self.builder.primary_between(clamped(quota.low)..=clamped(quota.high))
        } else {
            self.builder.primary()
        }
    }

    /// The modes, by stock and then by symmetry.
    fn declare_modes(&mut self) -> Vec<Mode> {
        let mut cases_by_mode: BTreeMap<(usize, usize), Vec<usize>> = BTreeMap::new();
        for (index, case) in self.cases.cases.iter().enumerate() {
            for &symmetry in &case.group {
                cases_by_mode.entry((case.stock, symmetry)).or_default().push(index);
            }
        }
        let switch = (cases_by_mode.len() > 1).then(|| self.declare(ItemRole::Switch));
        let mut modes = Vec::new();
        for (color, ((stock, symmetry), cases)) in (0..).zip(cases_by_mode) {
            let gate = switch.map(|switch| (switch, color));
            modes.push(Mode { stock, symmetry, cases, gate });
        }
        modes
    }

    /// Adds the options of `case`, and then those that satisfy the counters of a stock not in use.
    fn add_cases(&mut self, selector: Item, modes: &[Mode]) -> Result<(), TooLarge> {
        const UNUSED: u32 = 0;
        const USED: u32 = 1;
        let Cases { stocks, cases } = self.cases;
        let divisor = self.cases.divisor();
        let mut stock_switches = Vec::new();
        if stocks.len() > 1 {
            stock_switches.resize_with(stocks.len(), || self.declare(ItemRole::Switch));
        }
        for mode in modes {
            for &index in &mode.cases {
                let mut option = self.option(mode, &cases[index].fixed);
                option.items.insert(0, selector);
                for (stock, &switch) in stock_switches.iter().enumerate() {
                    option.colored.push((switch, if stock == mode.stock { USED } else { UNUSED }));
                }
                for copy in 0..divisor / cases[index].group.len() {
                    self.add(&option)?;
                    let is_listed = copy == 0 && mode.symmetry == IDENTITY;
                    self.listed_cases.push(is_listed.then_some(index));
                }
            }
        }
        for (stock, switch) in stock_switches.into_iter().enumerate() {
            for (counter, quota) in self.counters[stock].clone().into_iter().flatten() {
                let filler = DraftOption {
                    items: vec![counter],
                    colored: vec![(switch, UNUSED)],
                    ..DraftOption::default()
                };
                for _ in 0..quota.low {
                    self.add(&filler)?;
                }
            }
        }
        Ok(())
    }

    fn add_mode(&mut self, mode: &Mode) -> Result<(), TooLarge> {
        let placements = self.placements;
        let Cases { stocks, cases } = self.cases;
        let mut counters = self.counters[mode.stock].iter().flatten();
        // An option can add only one to a counter. Where an orbit may have to add more, each of
        // its placements stays an option, and colours make it bring in the next.
        let is_tied = mode.symmetry != IDENTITY && counters.any(|(_, quota)| quota.high > 1);
        if is_tied && self.owners.is_empty() {
            self.owners = (0..self.cells.len()).map(|_| self.declare(ItemRole::Switch)).collect();
        }
        for (index, kind) in placements.kinds.iter().enumerate() {
            let is_always_fixed =
                mode.cases.iter().all(|&case| cases[case].fixes(index, placements));
            if stocks[mode.stock].quota(index).high == 0 || is_always_fixed {
                continue;
            }
            for placement in kind.placements.clone() {
                let Some(orbit) = self.orbit(mode, placement) else {
                    continue;
                };
                if is_tied {
                    self.add(&self.tied_option(mode, &orbit))?;
                } else if orbit.iter().all(|&other| placement <= other) {
                    self.add(&self.option(mode, &orbit))?;
                }
            }
        }
        Ok(())
    }

    /// A placement and its images, if one tiling can hold them all.
    fn orbit(&self, mode: &Mode, placement: u32) -> Option<Vec<u32>> {
        let mut orbit = vec![placement];
        if mode.symmetry == IDENTITY {
            return Some(orbit);
        }
        let mut next = self.symmetries.image(mode.symmetry, placement)?;
        while next != placement {
            orbit.push(next);
            let kind = self.placements.kind(next);
            let copies = orbit.iter().filter(|&&other| self.placements.kind(other) == kind).count();
            let is_in_stock = copies <= self.cases.stocks[mode.stock].quota(kind).high;
            if !is_in_stock || self.placements.overlap(placement, next) {
                return None;
            }
            next = self.symmetries.image(mode.symmetry, next)?;
        }
        Some(orbit)
    }

    /// The option of a mode that lays all of `placed`.
    fn option(&self, mode: &Mode, placed: &[u32]) -> DraftOption {
        let kinds = placed.iter().map(|&placement| self.placements.kind(placement));
        let counters = kinds.filter_map(|kind| self.counters[mode.stock][kind]);
        let cells = placed.iter().flat_map(|&placement| self.placements.cells(placement));
        let cells = cells.map(|&cell| self.cells[cell as usize]);
        DraftOption {
            placed: placed.into(),
            items: counters.map(|(item, _)| item).chain(cells).collect(),
            colored: mode.gate.into_iter().collect(),
            cost: placed.iter().map(|&placement| self.cost(placement)).sum(),
        }
    }

    fn cost(&self, placement: u32) -> usize {
        match self.costs {
            Costs::CoveredCells { .. } if !self.placements.is_gap(placement) => {
                self.placements.cells(placement).len()
            }
            _ => 0,
        }
    }

    /// The option for the first placement of an orbit, which also claims a cell for the second.
    fn tied_option(&self, mode: &Mode, orbit: &[u32]) -> DraftOption {
        let first = orbit[0];
        let mut option = self.option(mode, &[first]);
        for &cell in self.placements.cells(first) {
            option.colored.push((self.owners[cell as usize], first));
        }
        if let Some(&second) = orbit.get(1) {
            let cell = self.placements.cells(second)[0];
            option.colored.push((self.owners[cell as usize], second));
        }
        option
    }

    fn add(&mut self, draft: &DraftOption) -> Result<(), TooLarge> {
        let entries = draft.items.len() + draft.colored.len();
        self.entries_left = self.entries_left.checked_sub(entries).ok_or(TooLarge)?;
        let mut option = self.builder.option().items(draft.items.iter().copied());
        for &(item, color) in &draft.colored {
            option = option.colored(item, Color::new(color));
        }
        option.cost(draft.cost as i64).add().expect(SOUND);
        self.placed.push(draft.placed.iter().copied());
        Ok(())
    }
}
