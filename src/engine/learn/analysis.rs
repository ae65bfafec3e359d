//! Traces a conflict back to a nogood.
//!
//! It marks the events that caused the conflict, then replaces the latest by its own causes until
//! one taken option is left on the last level (the first unique implication point, or *UIP*). Bans
//! on earlier levels are replaced too, so that only taken options remain.

use super::events::{Conflict, Reason};
use super::layout::Layout;
use super::nogoods::Nogoods;
use super::trail::Trail;

/// How far the search for an option's causes among the others goes. This bounds the recursion.
const MAX_DEPTH: u32 = 24;
/// A search that ends within this many conflicts would not repay the shortening of its nogoods.
const EASY_CONFLICTS: u64 = 50;

/// The first event of every trail. It lies on the root, so no nogood holds it.
const ROOT_EVENT: u32 = 0;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    Unseen,
    /// It is in the nogood, or follows from options that are.
    Implied,
    NotImplied,
}

/// What to do with the nogood.
pub(super) struct Lesson {
    /// The level on which all of its options but the first are taken.
    pub level: usize,
    /// The number of levels that its options stand on.
    pub glue: u32,
}

#[derive(Default)]
pub(super) struct Analysis {
    /// For each event. Those of the root stay marked, which keeps them out of every nogood.
    marks: Vec<Mark>,
    root_events: usize,
    /// `marked[..marked_count]` are the events with a mark.
    marked: Vec<u32>,
    marked_count: usize,
    /// How many of those, from the first, led to the conflict.
    involved: usize,
    /// Events while it is being built, and options at the end.
    nogood: Vec<u32>,
    /// For each level, the last conflict whose nogood had an option on it.
    level_stamps: Vec<u64>,
    conflicts: u64,
    work: u64,
}

/// What an analysis reads.
#[derive(Clone, Copy)]
struct Graph<'a> {
    layout: &'a Layout,
    trail: &'a Trail,
    nogoods: &'a Nogoods,
}

impl<'a> Graph<'a> {
    /// The options whose fates may have caused an event. Its own option may be among them.
    #[inline]
    fn causes(self, reason: Reason) -> &'a [u32] {
        match reason {
            Reason::Item(slot) | Reason::Tight(slot) | Reason::Full(slot) => {
                self.layout.column(slot).as_flattened()
            }
            Reason::Nogood(nogood) => self.nogoods.options(nogood),
            Reason::Decision | Reason::Searched | Reason::Useless => &[],
        }
    }

    /// The event by which one of those options had a part in event `number`. If it had none, that
    /// is [`ROOT_EVENT`]: a counter is made tight only by hidden options, and full by taken ones.
    #[inline(always)]
    fn cause(self, reason: Reason, number: u32, option: u32) -> u32 {
        let fate = self.trail.fate(option);
        match reason {
            Reason::Tight(_) if !fate.is_hidden() || fate.event() >= number => ROOT_EVENT,
            Reason::Full(_) if !fate.is_taken() => ROOT_EVENT,
            _ => fate.event(),
        }
    }
}

impl Analysis {
    /// The nogood of the last conflict. Its first option is the one to ban.
    pub(super) fn nogood(&self) -> &[u32] {
        &self.nogood
    }

    /// The events that led to the last conflict.
    pub(super) fn involved(&self) -> &[u32] {
        &self.marked[..self.involved]
    }

    pub(super) fn work(&self) -> u64 {
        self.work
    }

    /// The conflict must have a cause on the last level, and that must not be the root.
    pub(super) fn trace(
        &mut self,
        layout: &Layout,
        trail: &Trail,
        nogoods: &mut Nogoods,
        conflict: Conflict,
    ) -> Lesson {
        self.prepare(trail);
        let graph = Graph { layout, trail, nogoods };
        let uip = self.resolve_last_level(graph, conflict);
        self.collect_earlier_levels(graph, uip);
        self.involved = self.marked_count;
        let glue = self.stamp_levels(trail);
        if self.conflicts > EASY_CONFLICTS {
            self.drop_implied(graph);
        }
        self.note_uses(trail, nogoods, conflict);
        self.work += 100 + 25 * self.marked_count as u64;
        let level = self.finish(trail);
        Lesson { level, glue }
    }

    /// Clears the marks of the last conflict, and makes room for those of this one.
    fn prepare(&mut self, trail: &Trail) {
        self.conflicts += 1;
        let events = trail.events().len();
        if self.marks.len() < events {
            self.marks.resize(2 * events, Mark::Unseen);
            self.marked.resize(2 * events, 0);
            self.level_stamps.resize(2 * events, 0);
        }
        for &event in &self.marked[..std::mem::take(&mut self.marked_count)] {
            self.marks[event as usize] = Mark::Unseen;
        }
        let root_events = trail.level_starts()[0] as usize;
        self.marks[self.root_events..root_events].fill(Mark::Implied);
        self.root_events = root_events;
    }

    /// Marks events, and returns how many of the new ones are at `first` or later.
    #[inline]
    fn mark(&mut self, events: impl Iterator<Item = u32>, first: u32) -> u32 {
        let marks = &mut self.marks[..];
        let marked = &mut self.marked[..];
        let mut count = self.marked_count;
        let mut late = 0;
        for event in events {
            let is_new =
                std::mem::replace(&mut marks[event as usize], Mark::Implied) == Mark::Unseen;
            marked[count] = event;
            count += usize::from(is_new);
            late += u32::from(is_new & (event >= first));
        }
        self.marked_count = count;
        late
    }

    /// Marks the causes of event `number`, and returns as [`mark`](Self::mark) does.
    #[inline]
    fn mark_causes(&mut self, graph: Graph, reason: Reason, number: u32, first: u32) -> u32 {
        let causes = graph.causes(reason);
        self.work += causes.len() as u64;
        match reason {
            Reason::Tight(_) | Reason::Full(_) => {
                self.mark(causes.iter().map(|&option| graph.cause(reason, number, option)), first)
            }
            _ => self.mark(causes.iter().map(|&option| graph.trail.fate(option).event()), first),
        }
    }

    /// Replaces events of the last level by their causes. Returns the one that is left, the UIP.
    fn resolve_last_level(&mut self, graph: Graph, conflict: Conflict) -> u32 {
        let trail = graph.trail;
        let first = trail.level_starts()[trail.level() - 1];
        let mut event = trail.events().len() as u32;
        let mut open = self.mark_causes(graph, conflict, event, first);
        loop {
            event -= 1;
            if self.marks[event as usize] == Mark::Unseen {
                continue;
            }
            let reason = trail.event(event).reason;
            if open == 1 && reason.takes() {
                return event;
            }
            open = open - 1 + self.mark_causes(graph, reason, event, first);
        }
    }

    /// Builds the nogood from the marked events before the UIP. A ban gives way to its causes.
    fn collect_earlier_levels(&mut self, graph: Graph, uip: u32) {
        self.nogood.clear();
        self.nogood.push(uip);
        let mut decisions_marked = 0;
        // The list grows while it is read.
        let mut at = 0;
        while at < self.marked_count {
            let number = self.marked[at];
            at += 1;
            if number >= uip {
                continue;
            }
            let event = graph.trail.event(number);
            if event.reason.takes() {
                self.nogood.push(number);
            } else if event.reason == Reason::Searched {
                // Such a ban rests on all the decisions before it.
                let level = decisions_marked.max(event.level as usize);
                let decisions = &graph.trail.level_starts()[decisions_marked..level];
                self.mark(decisions.iter().copied(), uip);
                decisions_marked = level;
            } else {
                self.mark_causes(graph, event.reason, number, uip);
            }
        }
    }

    /// Stamps the levels of the nogood's events, and returns the number of those levels.
    fn stamp_levels(&mut self, trail: &Trail) -> u32 {
        let mut levels = 0;
        for &event in &self.nogood {
            let stamp = &mut self.level_stamps[trail.event(event).level as usize];
            levels += u32::from(*stamp != self.conflicts);
            *stamp = self.conflicts;
        }
        levels
    }

    /// Drops each option that the others force anyway, which about halves a nogood.
    fn drop_implied(&mut self, graph: Graph) {
        let mut kept = 1;
        for at in 1..self.nogood.len() {
            let event = self.nogood[at];
            self.nogood[kept] = event;
            kept += usize::from(!self.causes_are_implied(graph, event, MAX_DEPTH));
        }
        self.nogood.truncate(kept);
    }

    /// Whether the nogood's options force all the causes of event `number`.
    fn causes_are_implied(&mut self, graph: Graph, number: u32, depth: u32) -> bool {
        let event = graph.trail.event(number);
        // A forced move rests on its level's decision, so only the nogood's levels can imply it.
        let is_foreign = self.level_stamps[event.level as usize] != self.conflicts;
        if matches!(event.reason, Reason::Decision | Reason::Searched) || is_foreign || depth == 0 {
            return false;
        }
        let causes = graph.causes(event.reason);
        self.work += causes.len() as u64;
        causes.iter().all(|&option| {
            let cause = graph.cause(event.reason, number, option);
            let mark = self.marks[cause as usize];
            if mark == Mark::Implied || cause == number {
                return true;
            }
            mark == Mark::Unseen && self.judge(graph, cause, depth - 1)
        })
    }

    /// Whether the nogood's options force an event outside it. The event is marked with the answer.
    fn judge(&mut self, graph: Graph, event: u32, depth: u32) -> bool {
        let is_implied = self.causes_are_implied(graph, event, depth);
        self.marks[event as usize] = if is_implied { Mark::Implied } else { Mark::NotImplied };
        self.marked[self.marked_count] = event;
        self.marked_count += 1;
        is_implied
    }

    /// Tells the store which of its nogoods had a part in the conflict.
    fn note_uses(&self, trail: &Trail, nogoods: &mut Nogoods, conflict: Conflict) {
        let reasons = self.involved().iter().map(|&event| trail.event(event).reason);
        for reason in reasons.chain([conflict]) {
            if let Reason::Nogood(nogood) = reason {
                nogoods.mark_used(nogood);
            }
        }
    }

    /// Puts the second latest event second, turns events into options, and returns its level.
    fn finish(&mut self, trail: &Trail) -> usize {
        let mut level = 0;
        if let Some(latest) = (1..self.nogood.len()).max_by_key(|&at| self.nogood[at]) {
            self.nogood.swap(1, latest);
            level = trail.event(self.nogood[1]).level as usize;
        }
        for event in &mut self.nogood {
            *event = trail.event(*event).option;
        }
        level
    }
}
