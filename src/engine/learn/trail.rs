//! The position: the moves made so far, what each one hid, and the way back.
//!
//! Forced moves are made in waves. All options that are forced are taken, and only then are the
//! items told what they lost, which finds the next wave. Each stage is one flat loop that appends
//! without a branch: it always writes, and keeps what it wrote by adding 1 to a length.

use super::counters::Counters;
use super::events::{Conflict, Event, Fate, Reason};
use super::layout::{CHUNK, Chunk, Layout, Tally};
use crate::engine::Scope;

pub(super) struct Trail {
    fates: Vec<Fate>,
    /// A taken option stays in its items' tallies, so a covered item has size 1.
    tallies: Vec<Tally>,
    counters: Counters,
    events: Vec<Event>,
    /// For each decision, its event.
    level_starts: Vec<u32>,
    /// For each decision, the number of options that were hidden before it.
    hidden_before: Vec<u32>,
    /// The hidden options are `hidden[..hidden_count]`. The first `tallied` have left the tallies.
    hidden: Vec<u32>,
    hidden_count: usize,
    tallied: usize,
    /// `units[..unit_count]` are the slots that have come down to one option since the last wave.
    units: Vec<u32>,
    unit_count: usize,
    /// For each secondary item, the last option that hid its other colours.
    painters: Vec<u32>,
    work: u64,
}

impl Trail {
    pub(super) fn new(layout: &Layout, tallies: Vec<Tally>) -> Self {
        // The spare options come after the real ones, and the first event hides them for good.
        let spare = layout.model().option_count();
        let mut fates = vec![Fate::LIVE; layout.option_count()];
        fates[spare..].fill(Fate::hidden_at(0));
        let mut events = Vec::with_capacity(layout.primary_count() / 2);
        events.push(Event { option: spare as u32, reason: Reason::Useless, level: 0 });
        let has_colors = layout.model().has_colors();
        Self {
            fates,
            counters: Counters::new(layout, &tallies),
            tallies,
            events,
            level_starts: Vec::new(),
            hidden_before: Vec::new(),
            hidden: vec![0; layout.option_count()],
            hidden_count: 0,
            tallied: 0,
            units: vec![0; layout.slot_count()],
            unit_count: 0,
            painters: vec![spare as u32; if has_colors { layout.slot_count() } else { 0 }],
            work: 0,
        }
    }

    /// Makes the moves of a scope, and says whether they agree with each other.
    pub(super) fn start(&mut self, layout: &Layout, scope: &Scope) -> bool {
        let is_usable = |option| layout.model().is_usable(option);
        for &option in &scope.forbidden {
            if is_usable(option) && self.fate(option).is_live() {
                self.ban(option, Reason::Useless);
            }
        }
        for &option in &scope.required {
            if !is_usable(option) || !self.fate(option).is_live() {
                return false;
            }
            self.take(layout, option, Reason::Decision);
        }
        self.tally_hidden(layout);
        self.unit_count = 0;
        for slot in 0..layout.primary_count() {
            self.units[self.unit_count] = slot as u32;
            self.unit_count += usize::from(self.tallies[slot].size() < 2);
        }
        true
    }

    #[inline]
    pub(super) fn fate(&self, option: u32) -> Fate {
        self.fates[option as usize]
    }

    pub(super) fn tallies(&self) -> &[Tally] {
        &self.tallies
    }

    pub(super) fn counters(&self) -> &Counters {
        &self.counters
    }

    #[inline]
    pub(super) fn event(&self, event: u32) -> Event {
        self.events[event as usize]
    }

    pub(super) fn events(&self) -> &[Event] {
        &self.events
    }

    /// The reasons of all events, for a store of nogoods that has moved them.
    pub(super) fn reasons_mut(&mut self) -> impl Iterator<Item = &mut Reason> {
        self.events.iter_mut().map(|event| &mut event.reason)
    }

    pub(super) fn taken_since(&self, event: usize) -> impl Iterator<Item = u32> {
        let events = self.events[event..].iter();
        events.filter(|event| event.reason.takes()).map(|event| event.option)
    }

    pub(super) fn level(&self) -> usize {
        self.level_starts.len()
    }

    /// The events of the decisions.
    pub(super) fn level_starts(&self) -> &[u32] {
        &self.level_starts
    }

    pub(super) fn work(&self) -> u64 {
        self.work
    }

    /// Takes a live option on a new level. There must be no forced move left.
    pub(super) fn decide(&mut self, layout: &Layout, option: u32) {
        self.level_starts.push(self.events.len() as u32);
        self.hidden_before.push(self.hidden_count as u32);
        self.take(layout, option, Reason::Decision);
    }

    /// Hides a live option.
    #[inline]
    pub(super) fn ban(&mut self, option: u32, reason: Reason) {
        self.fates[option as usize] = Fate::hidden_at(self.record(option, reason));
        self.hidden[self.hidden_count] = option;
        self.hidden_count += 1;
    }

    /// Adds an event, and returns its number.
    #[inline]
    fn record(&mut self, option: u32, reason: Reason) -> u32 {
        let level = self.level() as u32;
        self.events.push(Event { option, reason, level });
        self.events.len() as u32 - 1
    }

    /// Takes a live option, and hides its rivals. The tallies hear of that later.
    #[inline(always)]
    fn take(&mut self, layout: &Layout, option: u32, reason: Reason) {
        let event = self.record(option, reason);
        self.fates[option as usize] = Fate::taken_at(event);
        let hidden = Fate::hidden_at(event);
        // The item that forced the option has no other left.
        let forcer = if let Reason::Item(slot) = reason { slot } else { u32::MAX };
        // As locals these stay in registers.
        let fates = &mut self.fates[..];
        let list = &mut self.hidden[..];
        let mut count = self.hidden_count;
        let mut chunks = 0;
        layout.for_each_other(
            option,
            forcer,
            #[inline(always)]
            |slot| {
                chunks += layout.column(slot).len();
                count = hide_all(layout.column(slot), hidden, fates, list, count);
            },
        );
        self.hidden_count = count;
        self.work += 6 * chunks as u64;
        if layout.has_others() {
            self.claim_secondaries(layout, option, hidden);
        }
        if !self.counters.is_empty() {
            self.fill_counters(layout, option);
        }
    }

    /// Counts a taken option toward its counters, and hides the options of those that it fills.
    #[inline(never)]
    fn fill_counters(&mut self, layout: &Layout, option: u32) {
        for slot in layout.counters(option) {
            if self.counters.take(slot) {
                let hidden = Fate::hidden_at(self.record(option, Reason::Full(slot)));
                self.hide_column(layout.column(slot), hidden);
            }
        }
    }

    fn hide_column(&mut self, column: &[Chunk], hidden: Fate) {
        let count = self.hidden_count;
        self.hidden_count = hide_all(column, hidden, &mut self.fates, &mut self.hidden, count);
        self.work += 6 * column.len() as u64;
    }

    /// Hides the rivals that a taken option has in its secondary items.
    #[inline(never)]
    fn claim_secondaries(&mut self, layout: &Layout, option: u32, hidden: Fate) {
        for (slot, color_id) in layout.secondaries(option) {
            if color_id == 0 {
                self.hide_column(layout.column(slot), hidden);
                continue;
            }
            // If an earlier option gave the item this colour, it has hidden the others.
            let painter = self.painters[slot as usize];
            if painter != option && self.fate(painter).is_taken() {
                continue;
            }
            self.painters[slot as usize] = option;
            let rivals = layout.column(slot).as_flattened();
            for (&rival, &theirs) in rivals.iter().zip(layout.color_ids(slot).as_flattened()) {
                let fate = &mut self.fates[rival as usize];
                let clashes = fate.is_live() & (theirs != color_id);
                self.hidden[self.hidden_count] = rival;
                self.hidden_count += usize::from(clashes);
                *fate = std::hint::select_unpredictable(clashes, hidden, *fate);
            }
            self.work += rivals.len() as u64;
        }
    }

    /// Takes the options of each item that has none to spare, until there is no such item.
    #[inline(never)]
    pub(super) fn propagate(&mut self, layout: &Layout) -> Result<(), Conflict> {
        loop {
            self.tally_hidden(layout);
            if self.unit_count == 0 {
                let Some(slot) = self.counters.tight.pop() else { return Ok(()) };
                self.satisfy_counter(layout, slot)?;
                continue;
            }
            let forced = self.mark_forced()?;
            for at in 0..forced {
                let slot = self.units[at];
                let option = self.tallies[slot as usize].sole_option();
                if !self.fate(option).is_live() {
                    self.unmark_forced(at..forced);
                    return Err(Conflict::Item(slot));
                }
                self.take(layout, option, Reason::Item(slot));
            }
        }
    }

    /// Takes a counter's live options if it has none to spare. If one of them hides another, the
    /// counter comes up again.
    #[inline(never)]
    fn satisfy_counter(&mut self, layout: &Layout, slot: u32) -> Result<(), Conflict> {
        let counter = self.counters.get(slot);
        if counter.spare < 0 {
            return Err(Conflict::Tight(slot));
        }
        if counter.spare == 0 && counter.need > 0 {
            for &option in layout.column(slot).as_flattened() {
                if self.fate(option).is_live() {
                    self.take(layout, option, Reason::Tight(slot));
                }
            }
            self.work += 6 * layout.column(slot).len() as u64;
        }
        Ok(())
    }

    /// Tells the items of the options that they have lost.
    fn tally_hidden(&mut self, layout: &Layout) {
        let tallies = &mut self.tallies[..];
        let units = &mut self.units[..];
        let mut count = self.unit_count;
        for &option in &self.hidden[self.tallied..self.hidden_count] {
            layout.for_each_primary(option, |slot| {
                let tally = &mut tallies[slot as usize];
                tally.remove(option);
                units[count] = slot;
                count += usize::from(tally.size() == 1);
            });
        }
        if !self.counters.is_empty() {
            for &option in &self.hidden[self.tallied..self.hidden_count] {
                self.counters.hide(layout, option);
                self.work += 15;
            }
        }
        self.work += 10 + 6 * (self.hidden_count - self.tallied) as u64;
        self.unit_count = count;
        self.tallied = self.hidden_count;
    }

    /// Marks the last option of each unit as forced. Keeps one unit for each option so marked, and
    /// returns their number.
    fn mark_forced(&mut self) -> Result<usize, Conflict> {
        let mut kept = 0;
        for at in 0..std::mem::take(&mut self.unit_count) {
            let slot = self.units[at];
            let tally = self.tallies[slot as usize];
            if tally.size() == 0 {
                self.unmark_forced(0..kept);
                return Err(Conflict::Item(slot));
            }
            let fate = &mut self.fates[tally.sole_option() as usize];
            self.units[kept] = slot;
            kept += usize::from(*fate == Fate::LIVE);
            *fate = Fate::FORCED.min(*fate);
        }
        Ok(kept)
    }

    /// Makes the options of these units plainly live again, since a conflict has cut their wave
    /// short.
    fn unmark_forced(&mut self, units: std::ops::Range<usize>) {
        for &slot in &self.units[units] {
            let fate = &mut self.fates[self.tallies[slot as usize].sole_option() as usize];
            *fate = std::hint::select_unpredictable(fate.is_live(), Fate::LIVE, *fate);
        }
    }

    /// Undoes every decision after the first `level`, and all that followed from them.
    pub(super) fn jump_to(&mut self, level: usize, layout: &Layout) {
        let Some(&first_event) = self.level_starts.get(level) else {
            return;
        };
        let kept = self.hidden_before[level] as usize;
        if !self.counters.is_empty() {
            self.rewind_counters(layout, first_event as usize, kept);
        }
        let fates = &mut self.fates[..];
        let tallies = &mut self.tallies[..];
        for &option in &self.hidden[kept..self.tallied] {
            fates[option as usize] = Fate::LIVE;
            layout.for_each_primary(option, |slot| tallies[slot as usize].add(option));
        }
        for &option in &self.hidden[self.tallied..self.hidden_count] {
            fates[option as usize] = Fate::LIVE;
        }
        for event in self.events.drain(first_event as usize..) {
            fates[event.option as usize] = Fate::LIVE;
        }
        self.hidden_count = kept;
        self.tallied = kept;
        self.level_starts.truncate(level);
        self.hidden_before.truncate(level);
    }

    #[inline(never)]
    fn rewind_counters(&mut self, layout: &Layout, first_event: usize, first_hidden: usize) {
        for &option in &self.hidden[first_hidden..self.tallied] {
            self.counters.unhide(layout, option);
        }
        for event in self.events[first_event..].iter().filter(|event| event.reason.takes()) {
            self.counters.untake(layout, event.option);
        }
        self.counters.tight.clear();
    }

    /// With no forced move left: every item's numbers agree with the fates of its options.
    pub(super) fn check_invariants(&self, layout: &Layout) {
        for item in layout.model().items() {
            let slot = layout.slot_of(item);
            let demand = layout.model().demand(item);
            let fates = layout.column(slot).as_flattened().iter().map(|&option| self.fate(option));
            let count =
                |which: fn(Fate) -> bool| fates.clone().filter(|&f| which(f)).count() as u32;
            let taken = count(Fate::is_taken);
            let live = count(Fate::is_live);
            assert!(taken >= demand.low || taken + live > demand.low, "an item is short or forced");
            assert!(!demand.primary || taken + live.min(1) <= demand.high, "an item is overfull");
            if (slot as usize) < layout.primary_count() {
                assert_eq!(self.tallies[slot as usize].size(), taken + live);
            } else if layout.counter_slots().contains(&slot) {
                let counter = self.counters.get(slot);
                let need = i64::from(demand.low) - i64::from(taken);
                assert_eq!(counter.need, need);
                assert_eq!(counter.room, demand.high - taken);
                assert_eq!(counter.spare, i64::from(live) - need);
            }
        }
    }
}

/// Hides the live options of a column and adds them to a list, whose new length it returns.
#[inline(always)]
fn hide_all(
    column: &[Chunk],
    hidden: Fate,
    fates: &mut [Fate],
    list: &mut [u32],
    mut count: usize,
) -> usize {
    for chunk in column {
        let room: &mut [u32; CHUNK] =
            list[count..].first_chunk_mut().expect("the spare options leave room");
        let mut added = 0;
        for &option in chunk {
            let fate = &mut fates[option as usize];
            room[added] = option;
            added += usize::from(fate.is_live());
            *fate = hidden.min(*fate);
        }
        count += added;
    }
    count
}
