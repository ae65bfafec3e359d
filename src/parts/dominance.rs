//! Drops what one best solution can do without. Other solutions, even ties, may go with it.
//!
//! An item *needs* options if it has a lower bound, and *limits* them if it has an upper bound or
//! colours. An option's *gain* is its cost when maximising, and else the negative of it.
//!
//! | What | When |
//! |---|---|
//! | an item that only needs goes | it has all the options of an item that needs as many |
//! | an item that only limits goes | all its options are in an item that allows no more |
//! | an option is taken | nothing limits it, and it loses nothing |
//! | an option goes | nothing needs it, and it gains nothing |
//! | an option goes | another can stand in for it, as [`Pass::dominates`] says |
//!
//! Each step is justified by items and options that are still there, so of two equals one stays.

use super::{Part, Residual, Rule, Use, WORK_PER_ENTRY};
use crate::engine::Scope;
use crate::problem::FlatLists;

const WORK_PER_CANDIDATE: u64 = 3;
const WORK_PER_LOOK_UP: u64 = 12;

/// How hard it tries.
#[derive(Clone, Copy)]
pub(crate) struct Effort {
    /// The work that a search for items or for options may take for each entry that there is, and
    /// for each that it removes.
    pub work_per_entry: u64,
    pub work_per_removed_entry: u64,
    /// No pass goes on beyond this much work in all.
    pub max_work: u64,
    /// A pass that removes less than this fraction of the entries is not followed up.
    pub least_yield: f64,
}

/// Returns a residual with the same best cost, and the work of finding it. There is none if forced
/// moves show that there is no solution.
pub(crate) fn without_dominated(
    mut residual: Residual,
    maximize: bool,
    effort: Effort,
) -> (Option<Residual>, u64) {
    let mut work = 0;
    loop {
        let mut pass = Pass::new(&residual, maximize, effort, work);
        pass.drop_implied_items();
        pass.decide_options();
        work = pass.work;
        if pass.removed as f64 <= effort.least_yield * residual.size() as f64 {
            return (Some(residual), work);
        }
        work += 2 * WORK_PER_ENTRY * residual.size() as u64;
        let Some(smaller) = pass.apply() else { return (None, work) };
        if work >= effort.max_work {
            return (Some(smaller), work);
        }
        residual = smaller;
    }
}

/// One look at every item and every option.
struct Pass<'a> {
    residual: &'a Residual,
    /// The options of each item, ascending.
    options_of: FlatLists<u32>,
    maximize: bool,
    item_stays: Vec<bool>,
    /// Whether each option is neither taken nor gone.
    is_open: Vec<bool>,
    decided: Scope,
    /// The entries and options that have gone.
    removed: usize,
    effort: Effort,
    work: u64,
    /// The work at which the present search gives up.
    allowed: u64,
}

/// Which of 64 classes of items an option has among those that need it, and those that limit it.
#[derive(Clone, Copy, Default)]
struct Signature {
    needs: u64,
    limits: u64,
}

impl<'a> Pass<'a> {
    fn new(residual: &'a Residual, maximize: bool, effort: Effort, work: u64) -> Self {
        let item_count = residual.rules.len();
        Self {
            residual,
            options_of: residual.uses.transpose_of(residual.options(), item_count, |it| it.item),
            maximize,
            item_stays: vec![true; item_count],
            is_open: vec![true; residual.uses.len()],
            decided: Scope::default(),
            removed: 0,
            effort,
            work: work + WORK_PER_LOOK_UP * residual.size() as u64,
            allowed: 0,
        }
    }

    fn begin_search(&mut self) {
        self.allowed = self.work + self.effort.work_per_entry * self.residual.size() as u64;
    }

    fn may_go_on(&self) -> bool {
        self.work < self.allowed.min(self.effort.max_work)
    }

    fn note_removal(&mut self, entries: usize) {
        self.removed += entries;
        self.allowed += self.effort.work_per_removed_entry * entries as u64;
    }

    fn holds(&mut self, option: u32, item: u32) -> bool {
        self.work += WORK_PER_LOOK_UP;
        self.options_of[item].binary_search(&option).is_ok()
    }

    fn drop_implied_items(&mut self) {
        let residual = self.residual;
        let items = 0..residual.rules.len() as u32;
        let signature = |item| self.options_of[item].iter().fold(0, |all, &it| all | class(it));
        let signatures: Vec<u64> = items.clone().map(signature).collect();
        self.begin_search();
        for inner in items {
            let lists = self.options_of[inner].iter().map(|&option| &residual.uses[option]);
            // An item with all the options of `inner` is in each of them, and so in the shortest.
            let shortest = lists.min_by_key(|entries| entries.len()).unwrap_or_default();
            for outer in shortest.iter().map(|entry| entry.item) {
                if !self.item_stays[inner as usize] || !self.may_go_on() {
                    break;
                }
                self.work += WORK_PER_CANDIDATE;
                let may_contain = signatures[inner as usize] & !signatures[outer as usize] == 0;
                if may_contain
                    && outer != inner
                    && self.item_stays[outer as usize]
                    && let Some(implied) = self.implied_if_nested(inner, outer)
                    && self.is_nested(inner, outer)
                {
                    self.item_stays[implied as usize] = false;
                    self.note_removal(self.options_of[implied].len());
                }
            }
        }
    }

    /// Which of two items says nothing new, if `outer` has all the options of `inner`.
    fn implied_if_nested(&self, inner: u32, outer: u32) -> Option<u32> {
        use Rule::Counter;
        match (self.residual.rule(inner), self.residual.rule(outer)) {
            (Counter { low: met, .. }, Counter { low, high: None }) if low <= met => Some(outer),
            (Counter { low: 0, high: Some(high) }, Counter { high: Some(kept), .. }) => {
                (kept <= high).then_some(inner)
            }
            _ => None,
        }
    }

    fn is_nested(&mut self, inner: u32, outer: u32) -> bool {
        let size = self.options_of[inner].len();
        size <= self.options_of[outer].len()
            && (0..size).all(|at| self.holds(self.options_of[inner][at], outer))
    }

    fn decide_options(&mut self) {
        let options = self.residual.options();
        let signatures: Vec<Signature> = options.clone().map(|it| self.signature(it)).collect();
        self.begin_search();
        for option in options.clone() {
            let Signature { needs, limits } = signatures[option as usize];
            if needs == 0 && self.gain(option) <= 0 {
                self.forbid(option);
            } else if limits == 0 && self.gain(option) >= 0 {
                self.decided.required.push(option);
                self.close(option);
            }
        }
        let has_unneeded = options
            .clone()
            .any(|option| self.is_open[option as usize] && signatures[option as usize].needs == 0);
        for option in options {
            // Its stand-ins have all the items that need it, and so the rarest of them.
            if let Some(item) = self.rarest(option, |rule| rule.low() > 0) {
                self.compare_in(item, &signatures, |other| (other, option));
            }
            // An option that nothing needs is found from its stand-in instead.
            if has_unneeded && let Some(item) = self.rarest(option, Rule::is_limit) {
                self.compare_in(item, &signatures, |other| (option, other));
            }
        }
    }

    /// For each option of `item`, `pair` names a stand-in and the option that it might replace.
    fn compare_in(
        &mut self,
        item: u32,
        signatures: &[Signature],
        pair: impl Fn(u32) -> (u32, u32),
    ) {
        for at in 0..self.options_of[item].len() {
            if !self.may_go_on() {
                return;
            }
            self.work += WORK_PER_CANDIDATE;
            let (stand_in, option) = pair(self.options_of[item][at]);
            let theirs = signatures[stand_in as usize];
            let own = signatures[option as usize];
            let may_fit = own.needs & !theirs.needs == 0 && theirs.limits & !own.limits == 0;
            let are_open = self.is_open[stand_in as usize] && self.is_open[option as usize];
            if may_fit && are_open && stand_in != option && self.dominates(stand_in, option) {
                self.forbid(option);
            }
        }
    }

    /// Whether any solution with `option` can be changed into one without it that is no worse.
    ///
    /// The stand-in takes its place. It must gain as much, meet all its needs and claim no more. If
    /// a solution can have both, then `option` must be one that can simply be left out.
    fn dominates(&mut self, stand_in: u32, option: u32) -> bool {
        if self.gain(stand_in) < self.gain(option) {
            return false;
        }
        let residual = self.residual;
        let mut is_spare = self.gain(option) <= 0;
        for entry in &residual.uses[option] {
            let low = residual.rule(entry.item).low();
            if low > 0 && self.item_stays[entry.item as usize] {
                if !self.holds(stand_in, entry.item) {
                    return false;
                }
                is_spare &= low == 1;
            }
        }
        let mut clash = false;
        for claim in &residual.uses[stand_in] {
            let rule = residual.rule(claim.item);
            if !rule.is_limit() || !self.item_stays[claim.item as usize] {
                continue;
            }
            if !self.holds(option, claim.item) {
                return false;
            }
            match rule {
                Rule::Counter { high, .. } => clash |= high == Some(1),
                Rule::Colors(_) => match self.color_of(option, claim.item) {
                    None => clash = true,
                    color if color != claim.color => return false,
                    Some(_) => {}
                },
            }
        }
        clash || is_spare
    }

    fn color_of(&mut self, option: u32, item: u32) -> Option<u32> {
        let entries = &self.residual.uses[option];
        self.work += entries.len() as u64;
        entries.iter().find(|entry| entry.item == item)?.color
    }

    fn gain(&self, option: u32) -> i128 {
        let cost = i128::from(self.residual.cost(option));
        if self.maximize { cost } else { -cost }
    }

    /// The items of an option that have not gone.
    fn items_of(&self, option: u32) -> impl Iterator<Item = u32> {
        let items = self.residual.uses[option].iter().map(|entry: &Use| entry.item);
        items.filter(|&item| self.item_stays[item as usize])
    }

    /// Among an open option's items of one kind, the one with the fewest options.
    fn rarest(&self, option: u32, is_of_kind: fn(Rule) -> bool) -> Option<u32> {
        if !self.is_open[option as usize] || !self.may_go_on() {
            return None;
        }
        let items = self.items_of(option).filter(|&item| is_of_kind(self.residual.rule(item)));
        items.min_by_key(|&item| self.options_of[item].len())
    }

    fn signature(&self, option: u32) -> Signature {
        let mut signature = Signature::default();
        for item in self.items_of(option) {
            let rule = self.residual.rule(item);
            if rule.low() > 0 {
                signature.needs |= class(item);
            }
            if rule.is_limit() {
                signature.limits |= class(item);
            }
        }
        signature
    }

    fn forbid(&mut self, option: u32) {
        self.decided.forbidden.push(option);
        self.close(option);
    }

    fn close(&mut self, option: u32) {
        self.is_open[option as usize] = false;
        self.note_removal(1 + self.items_of(option).count());
    }

    /// What is left after the decisions and the moves that they force, unless those fail.
    fn apply(self) -> Option<Residual> {
        let before = self.residual;
        let items = (0..before.rules.len() as u32).filter(|&item| self.item_stays[item as usize]);
        let options = Vec::from_iter(before.options());
        let scratch = &mut vec![None; before.rules.len()];
        let part = Part::new(before, &Vec::from_iter(items), &options, scratch);
        let mut after = Residual::new(&part.model, &self.decided)?;
        for option in after.model_options.iter_mut().chain(&mut after.taken) {
            *option = part.whole_options[*option as usize];
        }
        after.taken.extend(&before.taken);
        after.model = before.model.clone();
        Some(after)
    }
}

/// The bit of a signature that stands for an item or an option, and for many others.
fn class(number: u32) -> u64 {
    1 << (number % u64::BITS)
}
