//! What the trail records: events, the reason for each, and the fate that they give an option.

/// What has become of an option. Earlier events make smaller values, so that `min` hides a live
/// option and leaves any other as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Fate(u32);

impl Fate {
    pub(super) const LIVE: Self = Self(u32::MAX);
    /// Still live, but about to be taken in this wave.
    pub(super) const FORCED: Self = Self(u32::MAX - 2);

    pub(super) const fn taken_at(event: u32) -> Self {
        Self(2 * event)
    }

    pub(super) const fn hidden_at(event: u32) -> Self {
        Self(2 * event + 1)
    }

    #[inline]
    pub(super) fn is_live(self) -> bool {
        self >= Self::FORCED
    }

    #[inline]
    pub(super) fn is_taken(self) -> bool {
        self.0 & 1 == 0
    }

    #[inline]
    pub(super) fn is_hidden(self) -> bool {
        !self.is_live() & !self.is_taken()
    }

    /// The event that took or hid the option.
    #[inline]
    pub(super) fn event(self) -> u32 {
        self.0 / 2
    }
}

/// Why an option was taken or banned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reason {
    /// Taken by choice, or because the scope requires it.
    Decision,
    /// Taken as the last option of the item in this slot.
    Item(u32),
    /// Taken because the counter in this slot has no option to spare.
    Tight(u32),
    /// Nothing is taken or banned, but the counter in this slot is full and hides its other
    /// options.
    Full(u32),
    /// Banned because the other options of this nogood are taken.
    Nogood(u32),
    /// Banned because all solutions with it and the decisions so far have been given.
    Searched,
    /// Banned whatever else is taken.
    Useless,
}

impl Reason {
    #[inline]
    pub(super) fn takes(self) -> bool {
        matches!(self, Self::Decision | Self::Item(_) | Self::Tight(_))
    }
}

/// What cannot be, as the reason that would force one more move if it could.
pub(super) type Conflict = Reason;

#[derive(Clone, Copy, Debug)]
pub(super) struct Event {
    pub option: u32,
    pub reason: Reason,
    /// The number of decisions up to and including this event.
    pub level: u32,
}
