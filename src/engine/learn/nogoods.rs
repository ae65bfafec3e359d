//! The learned nogoods: sets of options that no solution still to come holds all of.
//!
//! Each nogood watches two options that are not taken, its first two, and is looked at only when
//! one of them is. All lie in one array, and are named by where they begin:
//!
//! ```text
//! | length | glue | used | option | option | ... | length | ...
//! ```

use super::events::{Conflict, Reason};
use super::layout::Layout;
use super::trail::Trail;

// The places in a header.
const LENGTH: usize = 0;
/// The number of levels that the options stood on when it was learned. Few is good.
const GLUE: usize = 1;
/// Whether it has had a part in a conflict since the store was last halved.
const USED: usize = 2;
const HEADER: usize = 3;

/// The store is first halved at this many nogoods.
const FIRST_SIZE: usize = 2000;
/// Each halving lets it hold this many more, up to [`LAST_SIZE`].
const SIZE_STEP: usize = 200;
const LAST_SIZE: usize = 50_000;
/// It is also halved at this many words, beside those that the position rests on.
const MAX_WORDS: usize = 1 << 24;

#[derive(Clone, Copy)]
struct Watch {
    nogood: u32,
    /// Another of its options. While that is hidden, the nogood need not be read.
    blocker: u32,
}

#[derive(Default)]
pub(super) struct Nogoods {
    words: Vec<u32>,
    count: usize,
    /// The nogoods that the last halving kept because they are the reasons of bans.
    pinned_count: usize,
    /// The words that those take.
    pinned_words: usize,
    pub halvings: usize,
    /// For each option. It is empty until the first nogood, which many searches never learn.
    watches: Vec<Vec<Watch>>,
    /// The events before this one have been shown to their watchers.
    next_event: usize,
    work: u64,
}

impl Nogoods {
    pub(super) fn options(&self, nogood: u32) -> &[u32] {
        let at = nogood as usize;
        &self.words[at + HEADER..][..self.words[at + LENGTH] as usize]
    }

    pub(super) fn mark_used(&mut self, nogood: u32) {
        self.words[nogood as usize + USED] = 1;
    }

    pub(super) fn work(&self) -> u64 {
        self.work
    }

    /// Stores a nogood whose first two options were the last to be taken. Returns the reason for
    /// banning the first.
    pub(super) fn add(&mut self, options: &[u32], glue: u32, layout: &Layout) -> Reason {
        if options.len() == 1 {
            return Reason::Useless;
        }
        self.watches.resize_with(layout.option_count(), Vec::new);
        Reason::Nogood(self.store(options, glue, true))
    }

    fn store(&mut self, options: &[u32], glue: u32, used: bool) -> u32 {
        let nogood = self.words.len() as u32;
        self.words.extend([options.len() as u32, glue, used.into()]);
        self.words.extend(options);
        self.count += 1;
        for (watched, blocker) in [(options[0], options[1]), (options[1], options[0])] {
            self.watches[watched as usize].push(Watch { nogood, blocker });
        }
        nogood
    }

    /// Follows the trail back after a jump.
    pub(super) fn rewind(&mut self, trail: &Trail) {
        self.next_event = self.next_event.min(trail.events().len());
    }

    /// Bans the last option of each nogood whose others are all taken. Says whether there was any.
    #[inline(never)]
    pub(super) fn propagate(&mut self, trail: &mut Trail) -> Result<bool, Conflict> {
        let end = trail.events().len();
        let first = self.next_event;
        self.next_event = end;
        if self.count == 0 {
            return Ok(false);
        }
        for event in first..end {
            let event = trail.event(event as u32);
            if !self.watches[event.option as usize].is_empty() && event.reason.takes() {
                let mut watches = std::mem::take(&mut self.watches[event.option as usize]);
                let outcome = self.wake(&mut watches, event.option, trail);
                self.watches[event.option as usize] = watches;
                outcome?;
            }
        }
        Ok(trail.events().len() > end)
    }

    /// Finds another option to watch for each nogood that watches one now taken.
    #[inline]
    fn wake(
        &mut self,
        watches: &mut Vec<Watch>,
        taken: u32,
        trail: &mut Trail,
    ) -> Result<(), Conflict> {
        self.work += 10 + 8 * watches.len() as u64;
        let mut at = 0;
        while let Some(watch) = watches.get_mut(at) {
            at += 1;
            if trail.fate(watch.blocker).is_hidden() {
                continue;
            }
            let nogood = watch.nogood;
            let length = self.words[nogood as usize + LENGTH] as usize;
            let options = &mut self.words[nogood as usize + HEADER..][..length];
            // This finds the other watched option without a branch.
            let other = options[0] ^ options[1] ^ taken;
            watch.blocker = other;
            if trail.fate(other).is_hidden() {
                continue;
            }
            self.work += 10 + length as u64 / 2;
            match (2..length).find(|&place| !trail.fate(options[place]).is_taken()) {
                Some(place) if trail.fate(options[place]).is_hidden() => {
                    watch.blocker = options[place];
                }
                Some(place) => {
                    let successor = options[place];
                    options[0] = other;
                    options[1] = successor;
                    options[place] = taken;
                    at -= 1;
                    self.watches[successor as usize].push(watches.swap_remove(at));
                }
                None if trail.fate(other).is_taken() => return Err(Conflict::Nogood(nogood)),
                None => trail.ban(other, Reason::Nogood(nogood)),
            }
        }
        Ok(())
    }

    pub(super) fn is_full(&self) -> bool {
        let size = LAST_SIZE.min(FIRST_SIZE + SIZE_STEP * self.halvings);
        self.count >= size + self.pinned_count || self.words.len() >= MAX_WORDS + self.pinned_words
    }

    /// Keeps the reasons of the present bans, and the better half of the rest.
    pub(super) fn forget_half(&mut self, trail: &mut Trail) {
        let old = Self { words: std::mem::take(&mut self.words), ..Self::default() };
        let mut rest = old.all();
        for &option in rest.iter().flat_map(|&nogood| &old.options(nogood)[..2]) {
            self.watches[option as usize].clear();
        }
        self.work += (2 * old.words.len() + 50 * rest.len() + trail.events().len()) as u64;
        self.count = 0;
        self.halvings += 1;

        let glue = |nogood: u32| old.words[nogood as usize + GLUE];
        let mut pinned = Vec::new();
        for reason in trail.reasons_mut() {
            if let Reason::Nogood(nogood) = reason {
                pinned.push(*nogood);
                *nogood = self.store(old.options(*nogood), glue(*nogood), false);
            }
        }
        self.pinned_count = self.count;
        self.pinned_words = self.words.len();
        pinned.sort_unstable();
        rest.retain(|nogood| pinned.binary_search(nogood).is_err());
        rest.sort_by_cached_key(|&nogood| old.badness(nogood));
        for &nogood in &rest[..rest.len() / 2] {
            if self.words.len() < self.pinned_words + MAX_WORDS / 2 {
                self.store(old.options(nogood), glue(nogood), false);
            }
        }
    }

    /// With no forced move left: each nogood is watched by its first two options alone, and holds.
    pub(super) fn check_invariants(&self, trail: &Trail) {
        assert_eq!(self.watches.iter().map(Vec::len).sum::<usize>(), 2 * self.count);
        for (option, watches) in self.watches.iter().enumerate() {
            let is_watched =
                |watch: &Watch| self.options(watch.nogood)[..2].contains(&(option as u32));
            assert!(watches.iter().all(is_watched), "a nogood is watched by a later option");
        }
        for nogood in self.all() {
            let is_taken = |&option: &u32| trail.fate(option).is_taken();
            assert!(!self.options(nogood).iter().all(is_taken), "a nogood is violated");
        }
    }

    /// Where each nogood begins.
    pub(super) fn all(&self) -> Vec<u32> {
        let mut nogoods = Vec::new();
        let mut at = 0;
        while at < self.words.len() {
            nogoods.push(at as u32);
            at += HEADER + self.words[at + LENGTH] as usize;
        }
        nogoods
    }

    /// The order of forgetting, last first: by glue, with a penalty for lying idle, and then by
    /// length.
    fn badness(&self, nogood: u32) -> (u32, u32) {
        const IDLE_PENALTY: u32 = 3;
        /// A nogood with no more glue than this is good whether it is used or not.
        const LOW_GLUE: u32 = 2;
        let header = &self.words[nogood as usize..];
        let is_idle = header[USED] == 0 && header[GLUE] > LOW_GLUE;
        let penalty = if is_idle { IDLE_PENALTY } else { 0 };
        (header[GLUE] + penalty, header[LENGTH])
    }
}
