//! When each method joins a question on the problem at hand, and how its share goes on from there.

use super::tuning::*;
use crate::engine::Engine;
use crate::relax::Root;
use crate::search::{MethodId, Outlook, Schedule, Share, Task};

/// Gives a method its schedule, or `None` if it stays out of this search.
pub(super) type Rule = fn(&Situation) -> Option<Schedule>;

/// What a rule may look at.
#[derive(Clone, Copy)]
pub(super) struct Situation<'a> {
    pub task: &'a Task,
    /// The prices of an optimisation, once it has them.
    pub root: Option<&'a Root>,
}

impl Situation<'_> {
    fn slices(&self, count: u64) -> u64 {
        count * self.task.settings.slice
    }

    /// A delay of `count` slices, which is longer on a large problem.
    fn after(&self, count: u64) -> u64 {
        self.slices(count) * (LARGE_ENTRIES + self.entries()) / LARGE_ENTRIES
    }

    /// The work of one slice for each `entries_per_slice` entries of the problem.
    fn by_size(&self, entries_per_slice: u64) -> u64 {
        self.slices(self.entries()) / entries_per_slice
    }

    fn entries(&self) -> u64 {
        self.task.model.entry_count() as u64
    }

    fn is_tall(&self) -> bool {
        self.task.model.item_count() >= TALL_ITEMS
    }

    fn has_multiplicities(&self) -> bool {
        self.task.model.has_multiplicities()
    }

    fn engine(&self) -> Engine {
        self.task.settings.engine
    }
}

fn joins(delay: u64, share: Share) -> Option<Schedule> {
    Some(Schedule { delay, share, floor: None, is_refuter: false })
}

fn joins_until_a_solution(delay: u64, share: Share) -> Option<Schedule> {
    Some(Schedule { delay, share, floor: None, is_refuter: true })
}

fn with_floor(schedule: Option<Schedule>, floor: fn(&Outlook) -> f64) -> Option<Schedule> {
    Some(Schedule { floor: Some(floor), ..schedule? })
}

impl Fading {
    fn share(self, method: &Outlook) -> f64 {
        let credit = self.full_for * (1 + method.finds);
        (credit as f64 / method.work as f64).clamp(self.floor, 1.0)
    }
}

pub(super) fn from_the_start(_: &Situation) -> Option<Schedule> {
    joins(0, Share::Fixed(1.0))
}

/// The listing has the first turn, which settles most small problems.
pub(super) fn backbone(_: &Situation) -> Option<Schedule> {
    with_floor(joins(1, Share::Fixed(1.0)), refuter_floor)
}

/// The floor of a method that has the refuters inside it. No rival's forecast can take it.
fn refuter_floor(host: &Outlook) -> f64 {
    if host.is_solution_known {
        return 0.0;
    }
    let is_early = host.work_of_others < REFUTER_FLOOR_RISES_AFTER;
    if is_early { REFUTER_FIRST_FLOOR } else { REFUTER_FLOOR }
}

pub(super) fn refutation(situation: &Situation) -> Option<Schedule> {
    if !situation.task.is_auto() {
        return None;
    }
    let delay = delay_of_first_refuter(situation);
    with_floor(joins_until_a_solution(delay, Share::Fixed(SHARE_UNDER_A_FLOOR)), refuter_floor)
}

fn delay_of_first_refuter(situation: &Situation) -> u64 {
    situation.slices(1) + situation.by_size(REFUTER_ENTRIES_PER_SLICE)
}

fn learns_first(Situation { task, .. }: &Situation) -> bool {
    let is_sparse = task.model.entry_count() <= SPARSE_OPTIONS_PER_ITEM * task.model.item_count();
    task.is_auto() && is_sparse
}

pub(super) fn dfs_for_a_few(situation: &Situation) -> Option<Schedule> {
    if !learns_first(situation) {
        return dfs_for_a_list(situation);
    }
    if situation.is_tall() {
        let share = Share::By(|dfs| share_of_dfs(dfs) / TALL_SLOWDOWN as f64);
        return joins(situation.after(SHORT_TRY * TALL_SLOWDOWN), share);
    }
    joins(situation.after(SHORT_TRY), Share::By(share_of_dfs))
}

pub(super) fn dfs_for_a_list(situation: &Situation) -> Option<Schedule> {
    if situation.engine() == Engine::Learn {
        return None;
    }
    joins(0, Share::By(share_of_dfs))
}

fn share_of_dfs(dfs: &Outlook) -> f64 {
    let work_until_alone = (dfs.work * MANY) as f64 / dfs.finds as f64;
    let work_in_all = dfs.forecast.min(work_until_alone);
    let is_near_end = work_in_all <= DFS_OR_LEARNING_LEAD * dfs.work_of_others as f64;
    if is_near_end { DFS_OR_LEARNING_LEAD } else { 1.0 / DFS_OR_LEARNING_LEAD }
}

pub(super) fn learning_for_a_few(situation: &Situation) -> Option<Schedule> {
    if learns_first(situation) {
        return from_the_start(situation);
    }
    learning_for_a_list(situation)
}

pub(super) fn learning_for_a_list(situation: &Situation) -> Option<Schedule> {
    if !matches!(situation.engine(), Engine::Auto | Engine::Learn) {
        return None;
    }
    joins(situation.after(SHORT_TRY), Share::Fixed(1.0))
}

pub(super) fn local_search(situation: &Situation) -> Option<Schedule> {
    heuristic(situation, 0)
}

pub(super) fn dive(situation: &Situation) -> Option<Schedule> {
    heuristic(situation, SHORT_TRY)
}

fn heuristic(situation: &Situation, extra_slices: u64) -> Option<Schedule> {
    if !situation.task.is_auto() {
        return None;
    }
    if situation.has_multiplicities() {
        let delay = situation.after(HEURISTIC_DELAY_WITH_MULTIPLICITIES + extra_slices);
        return joins(delay, Share::By(|method| HEURISTIC.share(method)));
    }
    joins(situation.after(LONG_TRY + extra_slices), Share::By(share_of_last_resort))
}

fn share_of_last_resort(method: &Outlook) -> f64 {
    let fading = if method.work_of_others < LONG_SEARCH { HEURISTIC_AT_FIRST } else { HEURISTIC };
    fading.share(method)
}

pub(super) fn belief_propagation(situation: &Situation) -> Option<Schedule> {
    let model = &situation.task.model;
    let is_plain = !model.has_multiplicities() && !model.has_colors();
    let has_short_options = model.entry_count() <= BELIEF_OPTION_LENGTH * model.option_count();
    if !situation.task.is_auto() || !is_plain || !has_short_options {
        return None;
    }
    if situation.is_tall() {
        let share = Share::By(|belief| BELIEF_LEAD_IF_TALL * BELIEF.share(belief));
        return joins_until_a_solution(situation.after(LONG_TRY), share);
    }
    joins_until_a_solution(situation.after(BELIEF_DELAY), Share::By(|belief| BELIEF.share(belief)))
}

fn may_seek_symmetry(situation: &Situation) -> bool {
    situation.task.is_auto() && situation.entries() <= SYMMETRY_MAX_ENTRIES
}

pub(super) fn symmetry_for_one_solution(situation: &Situation) -> Option<Schedule> {
    if !may_seek_symmetry(situation) {
        return None;
    }
    let delay = situation.after(SYMMETRY_DELAY);
    let schedule = joins_until_a_solution(delay, Share::Fixed(SHARE_UNDER_A_FLOOR));
    with_floor(schedule, |symmetry| SYMMETRY.share(symmetry))
}

pub(super) fn symmetry_for_a_count(situation: &Situation) -> Option<Schedule> {
    if !may_seek_symmetry(situation) {
        return None;
    }
    let share = Share::By(|symmetry| {
        let is_ahead = symmetry.forecast - (symmetry.work as f64) < symmetry.work_left_of_rival;
        if is_ahead { SYMMETRY_LEAD } else { SYMMETRY_SHARE_OF_A_COUNT }
    });
    joins(situation.after(SYMMETRY_DELAY), share)
}

pub(super) fn farkas(situation: &Situation) -> Option<Schedule> {
    refuter(situation, delay_of_first_refuter(situation))
}

pub(super) fn parity(situation: &Situation) -> Option<Schedule> {
    let rows = situation.task.model.item_count().min(PARITY_MAX_ROWS) as u64;
    refuter(situation, situation.after(SHORT_TRY) + PARITY_WORK_PER_CELL * rows * rows)
}

pub(super) fn farkas_beside_a_refutation(situation: &Situation) -> Option<Schedule> {
    without_second_chance(farkas(situation))
}

pub(super) fn parity_beside_a_refutation(situation: &Situation) -> Option<Schedule> {
    without_second_chance(parity(situation))
}

/// The nested search has the same refuter, and gives it its second chance.
fn without_second_chance(schedule: Option<Schedule>) -> Option<Schedule> {
    let share = Share::By(|refuter| REFUTER_AT_FIRST.share(refuter));
    Some(Schedule { share, ..schedule? })
}

fn refuter(situation: &Situation, delay: u64) -> Option<Schedule> {
    if !situation.task.is_auto() {
        return None;
    }
    let share = if situation.has_multiplicities() {
        Share::By(|refuter| share_of_refuter(refuter, REFUTER_WITH_MULTIPLICITIES))
    } else {
        Share::By(|refuter| share_of_refuter(refuter, REFUTER_AT_FIRST))
    };
    joins_until_a_solution(delay, share)
}

fn share_of_refuter(refuter: &Outlook, at_first: Fading) -> f64 {
    if refuter.work_of_others < REFUTER_SECOND_CHANCE_AFTER {
        return at_first.share(refuter);
    }
    REFUTER_SECOND_CHANCE.share(refuter).min(REFUTER_SECOND_CHANCE_MAX_SHARE)
}

pub(super) fn reduction(situation: &Situation) -> Option<Schedule> {
    let model = &situation.task.model;
    if !situation.task.is_auto() || model.entry_count() + model.item_count() > REDUCTION_MAX_SIZE {
        return None;
    }
    let delay = situation.slices(REDUCTION_DELAY) + situation.by_size(REDUCTION_ENTRIES_PER_SLICE);
    joins(delay, Share::By(share_of_reduction))
}

pub(super) fn reduction_for_a_few(situation: &Situation) -> Option<Schedule> {
    later_if_tall(situation, reduction(situation))
}

pub(super) fn parts_for_a_few(situation: &Situation) -> Option<Schedule> {
    later_if_tall(situation, parts_for_one_solution(situation))
}

/// Learning mostly ends a tall problem before a method that simplifies it could repay its set-up.
fn later_if_tall(situation: &Situation, schedule: Option<Schedule>) -> Option<Schedule> {
    let mut schedule = schedule?;
    if learns_first(situation) && situation.is_tall() {
        schedule.delay = schedule.delay.max(situation.after(LONG_TRY));
    }
    Some(schedule)
}

fn share_of_reduction(reduction: &Outlook) -> f64 {
    let share = (REDUCTION_EVEN_AT as f64 / reduction.work as f64).powi(2);
    share.clamp(REDUCTION_MIN_SHARE, REDUCTION_MAX_SHARE)
}

pub(super) fn may_cut(task: &Task) -> bool {
    task.is_auto() && task.model.entry_count() + task.model.item_count() <= PARTS_MAX_SIZE
}

/// Where every item is to be covered exactly once, only a copy of an option can stand in for it.
pub(super) fn may_drop_dominated(task: &Task) -> bool {
    may_cut(task) && task.model.has_multiplicities()
}

pub(super) fn parts_for_one_solution(situation: &Situation) -> Option<Schedule> {
    if !may_cut(situation.task) {
        return None;
    }
    let delay = situation.slices(SHORT_TRY) + situation.by_size(PARTS_ENTRIES_PER_SLICE);
    joins_until_a_solution(delay, Share::Fixed(PARTS_SHARE))
}

pub(super) fn may_sweep(Task { model, settings, .. }: &Task) -> bool {
    settings.memo_size > 0
        && settings.engine != Engine::Learn
        && model.entry_count() + model.item_count() <= SWEEP_MAX_SIZE
}

fn sweep(situation: &Situation, slices: u64, share: fn(&Outlook) -> f64) -> Option<Schedule> {
    if !may_sweep(situation.task) {
        return None;
    }
    joins(situation.after(slices), Share::By(share))
}

pub(super) fn sweep_for_a_count(situation: &Situation) -> Option<Schedule> {
    sweep(situation, SWEEP_DELAY, share_of_sweep)
}

pub(super) fn sweep_for_a_list(situation: &Situation) -> Option<Schedule> {
    sweep(situation, SWEEP_DELAY, |sweep| {
        let share = share_of_sweep_in_a_list(sweep);
        if sweep.is_solution_known { share } else { share.min(SWEEP_MAX_SHARE_BESIDE_REFUTERS) }
    })
}

pub(super) fn sweep_for_the_backbone(situation: &Situation) -> Option<Schedule> {
    sweep(situation, LONG_TRY, share_of_sweep_in_a_list)
}

pub(super) fn sweep_for_a_few(situation: &Situation) -> Option<Schedule> {
    let slowdown = if learns_first(situation) && situation.is_tall() { TALL_SLOWDOWN } else { 1 };
    sweep(situation, slowdown * LONG_TRY, |sweep| {
        let divisor = SWEEP_FIRST_DIVISOR + sweep.work as f64 / SWEEP_DIVISOR_STEP as f64;
        share_of_sweep_in_a_list(sweep) / divisor.min(SWEEP_LAST_DIVISOR)
    })
}

pub(super) fn sweep_for_the_best(situation: &Situation) -> Option<Schedule> {
    // The rounds run even when they are switched off, but then they are no rival to respect.
    if !situation.task.settings.switches.is_on(MethodId::BranchAndBound) {
        return sweep(situation, SWEEP_DELAY_UNDER_COSTS, |_| SWEEP_MAX_SHARE_UNDER_COSTS);
    }
    let mut schedule = sweep(situation, SWEEP_DELAY_UNDER_COSTS, share_of_sweep_under_costs)?;
    // Setting out cannot pause, and is in vain on most problems with many options to an item.
    let options_per_item = situation.entries() / situation.task.model.item_count().max(1) as u64;
    let crowding = options_per_item.min(SWEEP_MAX_CROWDING);
    schedule.delay += situation.by_size(SWEEP_CROWDED_ENTRIES_PER_SLICE) * crowding;
    Some(schedule)
}

/// Branch and bound cannot forecast its end, but one that has taken long is likely to take longer.
fn share_of_sweep_under_costs(sweep: &Outlook) -> f64 {
    let share = (sweep.work_of_others as f64 / (SWEEP_DOUBT * sweep.forecast)).powi(2);
    share.clamp(SWEEP_MIN_SHARE_UNDER_COSTS, SWEEP_MAX_SHARE_UNDER_COSTS)
}

/// A sweep that has already taken as long as its rival still needs has lost its credit.
fn share_of_sweep(sweep: &Outlook) -> f64 {
    let work_left = (sweep.forecast - sweep.work as f64).max(sweep.work as f64);
    let is_ahead = SWEEP_MARGIN * work_left < sweep.work_left_of_rival;
    if is_ahead { SWEEP_LEAD } else { 1.0 / SWEEP_LEAD }
}

fn share_of_sweep_in_a_list(sweep: &Outlook) -> f64 {
    share_of_sweep(sweep).min(SWEEP_MAX_SHARE_OF_A_LIST)
}

pub(super) fn simplex_without_costs(situation: &Situation) -> Option<Schedule> {
    let Task { model, settings, .. } = situation.task;
    let is_wide = model.item_count() <= FEASIBILITY_MAX_ITEMS
        && model.option_count() >= FEASIBILITY_OPTIONS_PER_ITEM * model.item_count();
    let is_needed = is_wide || !settings.switches.is_on(MethodId::Dfs);
    if !situation.task.is_auto() || !is_needed {
        return None;
    }
    let share = Share::By(|simplex| {
        let has_best_chance = simplex.work < FEASIBILITY_BEST_CHANCE;
        if has_best_chance { FEASIBILITY_FIRST_SHARE } else { FEASIBILITY_LATER_SHARE }
    });
    joins_until_a_solution(situation.after(FEASIBILITY_DELAY), share)
}

/// Solves the root's linear program beside the rounds, in case its bound is the better one.
pub(super) fn simplex_at_the_root(situation: &Situation) -> Option<Schedule> {
    let model = &situation.task.model;
    let root = situation.root?;
    if root.simplex.is_some() || model.item_count() > SIMPLEX_MAX_ITEMS {
        return None;
    }
    // Scaling is slow to settle under multiplicities and penalties, and cannot see colours.
    if model.has_multiplicities() || model.has_colors() {
        return joins(0, Share::Fixed(SIMPLEX_SHARE_IF_NEEDED));
    }
    let rows = model.items().filter(|&item| model.demand(item).primary).count() as u64;
    let delay = |SimplexDelay { cells_per_slice, min_slices, max_slices }| {
        situation.slices((rows * rows / cells_per_slice).clamp(min_slices, max_slices))
    };
    if root.spread > PENALTY_SPREAD * root.typical_cost {
        return joins(delay(SIMPLEX_DELAY_WITH_PENALTIES), Share::Fixed(SIMPLEX_SHARE_IF_NEEDED));
    }
    joins(delay(SIMPLEX_DELAY), Share::Fixed(SIMPLEX_SHARE))
}

pub(super) fn guided_learning(situation: &Situation) -> Option<Schedule> {
    if !situation.task.is_auto() {
        return None;
    }
    joins(situation.slices(SHORT_TRY), Share::Fixed(GUIDED_LEARNING_SHARE))
}

pub(super) fn lns(situation: &Situation) -> Option<Schedule> {
    joins(situation.slices(LNS_DELAY), Share::By(share_of_lns))
}

/// It gains for long on problems whose proof is near as well, so a narrow gap counts twice.
fn share_of_lns(lns: &Outlook) -> f64 {
    if lns.work_of_others < SHORT_PROOF {
        return LNS_FIRST_SHARE;
    }
    (LNS_MAX_SHARE * by_gap(lns).powi(2) * by_gains(lns)).max(LNS_LATER_SHARE)
}

pub(super) fn local_search_under_costs(situation: &Situation) -> Option<Schedule> {
    if !situation.task.is_auto() {
        return None;
    }
    joins(situation.after(SHORT_TRY), Share::By(share_of_local_search_under_costs))
}

fn share_of_local_search_under_costs(search: &Outlook) -> f64 {
    let by_time = (search.work_of_others as f64 / SHORT_PROOF as f64).min(1.0);
    let fades_to = if search.finds > 0 { LOCAL_SEARCH_FADES_TO * by_time } else { 0.0 };
    let by_gains = by_gains(search).max(fades_to);
    let share = LOCAL_SEARCH_MAX_SHARE * by_gap(search) * by_gains * by_time;
    share.max(LOCAL_SEARCH_MIN_SHARE)
}

/// From 0 to 1, how much a heuristic still has to win.
fn by_gap(heuristic: &Outlook) -> f64 {
    (heuristic.gap / WIDE_GAP).min(1.0)
}

/// It is 1 while a heuristic keeps improving the best solution, and then fades.
fn by_gains(heuristic: &Outlook) -> f64 {
    let credit = PATIENCE * heuristic.work_at_last_find + FIRST_CREDIT;
    (credit as f64 / heuristic.work as f64).powi(2).min(1.0)
}

pub(super) fn enumeration_for_the_best(situation: &Situation) -> Option<Schedule> {
    with_floor(joins(situation.slices(SHORT_TRY), Share::By(share_of_enumeration)), refuter_floor)
}

fn share_of_enumeration(list: &Outlook) -> f64 {
    if list.forecast < list.work_of_others as f64 {
        ENUMERATION_SHARE_NEAR_ITS_END
    } else if list.finds < FEW {
        ENUMERATION_SHARE_WITH_FEW
    } else {
        ENUMERATION_SHARE
    }
}
