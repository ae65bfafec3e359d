//! The constants of the dense bound that differ between the two sides. They were fitted together,
//! on generated grids with ring weights and with random ones. None can change an answer.

#[derive(Clone, Copy, Debug)]
pub(super) struct Tuning {
    /// An item's step is this, divided by a little more than the number of its options in play.
    /// A fifth more makes the descent swing without end on some grids.
    pub step_size: f32,
    /// An option is in play if its value would be positive after a rise of this many wholes.
    pub play: i16,
    /// The part of its velocity that a price keeps from one step to the next.
    pub momentum: f32,
    /// The steps of a node's first turn, and of each later one.
    pub first_steps: u32,
    pub later_steps: u32,
    pub most_turns: usize,
    /// A turn that lowers the bound by this part of the slack is worth another.
    pub worthwhile_fall: f32,
    /// The root's coldness grows by this factor from turn to turn, up to `root_coldness`.
    pub cooling: f32,
    pub root_coldness: f32,
    pub max_coldness: f32,
    /// The units of gain in a typical cost.
    pub resolution: f32,
    /// In branching, an option's promise is scaled by `1 - taste_for_heavy * (1 - value)`.
    pub taste_for_heavy: f32,
}

const SIDE_9: Tuning = Tuning {
    step_size: 1.7,
    play: 2,
    momentum: 0.9,
    first_steps: 7,
    later_steps: 5,
    most_turns: 3,
    worthwhile_fall: 0.9,
    cooling: 4.0,
    root_coldness: 12.0,
    max_coldness: 22.0,
    resolution: 600.0,
    taste_for_heavy: 0.3,
};

const SIDE_16: Tuning = Tuning {
    step_size: 1.5,
    play: 1,
    momentum: 0.94,
    first_steps: 12,
    later_steps: 11,
    most_turns: 7,
    worthwhile_fall: 0.6,
    cooling: 2.5,
    root_coldness: 26.0,
    max_coldness: 64.0,
    resolution: 780.0,
    taste_for_heavy: 1.15,
};

/// With scattered costs the best solutions lie close together for their typical cost, so a 16x16
/// grid gets finer units and colder prices.
const SIDE_16_SCATTERED: Tuning =
    Tuning { root_coldness: 40.0, max_coldness: 128.0, resolution: 2500.0, ..SIDE_16 };

/// Costs are scattered if a typical cost is more than this many times their common divisor.
const SCATTERED: f32 = 10.0;

impl Tuning {
    pub(super) fn of_side(side: usize) -> Self {
        if side == 9 { SIDE_9 } else { SIDE_16 }
    }

    /// `typical_cost` is in multiples of the costs' common divisor. The descent's own constants are
    /// those of [`of_side`](Self::of_side).
    pub(super) fn of_costs(side: usize, typical_cost: f32) -> Self {
        if side == 16 && typical_cost > SCATTERED { SIDE_16_SCATTERED } else { Self::of_side(side) }
    }
}
