//! Builds the items and options.
//!
//! A plain puzzle has an item for each cell and for each piece that must be counted, and an option
//! for each placement. Counting distinct tilings adds an item `case`, whose options each put the
//! fixed pieces of one case in place.
//!
//! Where a case still has a group, Burnside's lemma counts its distinct tilings: they are the mean,
//! over the group, of the tilings that a symmetry leaves as they are. Each such term is a *mode* with
//! options of its own, kept apart by the colours of one secondary item. Repeating the options of
//! `case` weights the terms, so that one division at the end takes all the means.
//!
//! Stored jobs name options by number, so the order of items and options can never change.

use std::collections::BTreeMap;

use super::cases::{Case, Cases};
use super::placements::{Lists, Placements};
use super::stock::Quota;
use super::symmetry::{IDENTITY, Symmetries};
use crate::{Builder, Color, Item, Problem};

const SOUND: &str = "a puzzle within its limits makes a valid problem";

/// What an item stands for.
#[derive(Clone, Copy, Debug)]
pub(super) enum Role {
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
    /// Its colours tie options together.
    Switch,
}

impl Role {
    pub(super) fn is_secondary(self) -> bool {
        matches!(self, Self::Switch | Self::Copies { quota: Quota { low: 0, high: 1 }, .. })
    }
}

#[derive(Clone, Debug)]
pub(super) struct Matrix {
    pub(super) problem: Problem,
    pub(super) roles: Vec<Role>,
    /// The placements that each option stands for.
    pub(super) placed: Lists,
    /// For each option of `case`, which come first: its case, unless it only adds to a count.
    pub(super) listed_cases: Vec<Option<usize>>,
}

/// The tilings from one stock that one symmetry leaves as they are.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Mode {
    stock: usize,
    symmetry: usize,
}

/// An option in the making.
#[derive(Default)]
struct Row {
    placed: Vec<u32>,
    items: Vec<Item>,
    colored: Vec<(Item, u32)>,
}

pub(super) struct Draft<'a> {
    placements: &'a Placements,
    symmetries: &'a Symmetries,
    cases: &'a Cases,
    builder: Builder,
    roles: Vec<Role>,
    placed: Lists,
    entries_left: usize,
    cells: Vec<Item>,
    /// For each stock and kind, the item that counts its copies.
    counters: Vec<Vec<Option<(Item, Quota)>>>,
    /// For each cell, an item whose colour is the placement on it. Only some modes need them.
    owners: Vec<Item>,
}

impl<'a> Draft<'a> {
    pub(super) fn new(
        placements: &'a Placements,
        symmetries: &'a Symmetries,
        cases: &'a Cases,
    ) -> Self {
        Self {
            placements,
            symmetries,
            cases,
            builder: Problem::builder(),
            roles: Vec::new(),
            placed: Lists::default(),
            entries_left: 0,
            cells: Vec::new(),
            counters: Vec::new(),
            owners: Vec::new(),
        }
    }

    /// There is no matrix if its options would have more than `max_entries` items in all.
    pub(super) fn build(mut self, area: usize, max_entries: usize) -> Option<Matrix> {
        self.entries_left = max_entries;
        let Cases { stocks, cases } = self.cases;
        let is_plain =
            matches!(&cases[..], [only] if only.fixed.is_empty() && only.group.len() == 1);
        let selector = (!is_plain).then(|| self.declare(Role::Case));
        if !stocks.iter().any(|stock| stock.may_cover(area)) {
            self.declare(Role::Area);
        }
        if let Some(piece) = self.placements.misplaced {
            self.declare(Role::Misplaced(piece));
        }
        self.cells = (0..area as u32).map(|cell| self.declare(Role::Cell(cell))).collect();
        for stock in stocks {
            let counter = |(kind, quota): (usize, Option<Quota>)| {
                quota.map(|quota| (self.declare(Role::Copies { kind, quota }), quota))
            };
            let counters = stock.to_count(area).into_iter().enumerate().map(counter).collect();
            self.counters.push(counters);
        }

        let mut modes: BTreeMap<Mode, Vec<usize>> = BTreeMap::new();
        for (index, &Case { stock, ref group, .. }) in cases.iter().enumerate() {
            for &symmetry in group {
                modes.entry(Mode { stock, symmetry }).or_default().push(index);
            }
        }
        let mode_switch = (modes.len() > 1).then(|| self.declare(Role::Switch));
        let gates = || (0..).map(|color| mode_switch.map(|switch| (switch, color)));
        let listed_cases = match selector {
            Some(selector) => self.add_cases(selector, modes.iter().zip(gates()))?,
            None => Vec::new(),
        };
        for ((&mode, members), gate) in modes.iter().zip(gates()) {
            self.add_mode(mode, members, gate)?;
        }
        Some(Matrix {
            problem: self.builder.build().expect(SOUND),
            roles: self.roles,
            placed: self.placed,
            listed_cases,
        })
    }

    fn declare(&mut self, role: Role) -> Item {
        self.roles.push(role);
        match role {
            _ if role.is_secondary() => self.builder.secondary(),
            Role::Copies { quota, .. } => {
                // Bounds beyond the board are all alike.
                let [low, high] = [quota.low, quota.high].map(|n| n.try_into().unwrap_or(u32::MAX));
                self.builder.primary_between(low..=high)
            }
            _ => self.builder.primary(),
        }
    }

    /// Adds the options of `case`, and then those that satisfy the counters of a stock not in use.
    fn add_cases<'m>(
        &mut self,
        selector: Item,
        modes: impl Iterator<Item = ((&'m Mode, &'m Vec<usize>), Option<(Item, u32)>)>,
    ) -> Option<Vec<Option<usize>>> {
        let (stocks, divisor) = (self.cases.stocks.len(), self.cases.divisor());
        let in_use: Vec<Item> =
            (0..stocks).filter(|_| stocks > 1).map(|_| self.declare(Role::Switch)).collect();
        let mut listed = Vec::new();
        for ((mode, members), gate) in modes {
            for &index in members {
                let case = &self.cases.cases[index];
                let mut row = self.row(case.stock, &case.fixed, gate);
                row.items.insert(0, selector);
                let uses = in_use.iter().enumerate();
                row.colored
                    .extend(uses.map(|(stock, &switch)| (switch, (stock == case.stock).into())));
                for copy in 0..divisor / case.group.len() {
                    self.add(&row)?;
                    listed.push((copy == 0 && mode.symmetry == IDENTITY).then_some(index));
                }
            }
        }
        for (stock, switch) in in_use.into_iter().enumerate() {
            for (counter, quota) in self.counters[stock].clone().into_iter().flatten() {
                let filler = Row {
                    placed: Vec::new(),
                    items: vec![counter],
                    colored: vec![(switch, false.into())],
                };
                (0..quota.low).try_for_each(|_| self.add(&filler))?;
            }
        }
        Some(listed)
    }

    fn add_mode(&mut self, mode: Mode, members: &[usize], gate: Option<(Item, u32)>) -> Option<()> {
        let (placements, Cases { stocks, cases }) = (self.placements, self.cases);
        let mut counters = self.counters[mode.stock].iter().flatten();
        // An option can add only one to a counter. Where an orbit may have to add more, each of
        // its placements stays an option, and colours make it bring in the next.
        let is_tied = mode.symmetry != IDENTITY && counters.any(|(_, quota)| quota.high > 1);
        if is_tied && self.owners.is_empty() {
            self.owners = (0..self.cells.len()).map(|_| self.declare(Role::Switch)).collect();
        }
        for (index, kind) in placements.kinds.iter().enumerate() {
            let fixes_it = |&case: &usize| {
                cases[case].fixed.iter().any(|&fixed| placements.kind(fixed) == index)
            };
            if stocks[mode.stock].quota(index).high == 0 || members.iter().all(fixes_it) {
                continue;
            }
            for placement in kind.placements.clone() {
                match self.orbit(mode, placement) {
                    Some(orbit) if is_tied => self.add(&self.tied_row(mode.stock, &orbit, gate))?,
                    Some(orbit) if orbit.iter().all(|&other| placement <= other) => {
                        self.add(&self.row(mode.stock, &orbit, gate))?;
                    }
                    _ => {}
                }
            }
        }
        Some(())
    }

    /// A placement and its images, if one tiling can hold them all.
    fn orbit(&self, mode: Mode, placement: u32) -> Option<Vec<u32>> {
        let mut orbit = vec![placement];
        if mode.symmetry == IDENTITY {
            return Some(orbit);
        }
        loop {
            let next = self.symmetries.image(mode.symmetry, *orbit.last()?)?;
            if next == placement {
                return Some(orbit);
            }
            orbit.push(next);
            let kind = self.placements.kind(next);
            let copies = orbit.iter().filter(|&&other| self.placements.kind(other) == kind).count();
            if copies > self.cases.stocks[mode.stock].quota(kind).high
                || self.placements.overlap(placement, next)
            {
                return None;
            }
        }
    }

    fn row(&self, stock: usize, placed: &[u32], gate: Option<(Item, u32)>) -> Row {
        let counter =
            |&placement: &u32| Some(self.counters[stock][self.placements.kind(placement)]?.0);
        let cells = placed.iter().flat_map(|&placement| self.placements.cells(placement));
        let cells = cells.map(|&cell| self.cells[cell as usize]);
        Row {
            placed: placed.into(),
            items: placed.iter().filter_map(counter).chain(cells).collect(),
            colored: gate.into_iter().collect(),
        }
    }

    /// The first placement of an orbit, which also claims a cell for the second.
    fn tied_row(&self, stock: usize, orbit: &[u32], gate: Option<(Item, u32)>) -> Row {
        let mut row = self.row(stock, &orbit[..1], gate);
        let own = self.placements.cells(orbit[0]).iter().map(|&cell| (cell, orbit[0]));
        let next = orbit.get(1).map(|&next| (self.placements.cells(next)[0], next));
        row.colored
            .extend(own.chain(next).map(|(cell, owner)| (self.owners[cell as usize], owner)));
        row
    }

    fn add(&mut self, row: &Row) -> Option<()> {
        self.entries_left = self.entries_left.checked_sub(row.items.len() + row.colored.len())?;
        let mut option = self.builder.option().items(row.items.iter().copied());
        for &(item, color) in &row.colored {
            option = option.colored(item, Color::new(color));
        }
        option.add().expect(SOUND);
        self.placed.push(&row.placed);
        Some(())
    }
}
