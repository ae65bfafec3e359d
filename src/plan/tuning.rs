//! Every delay, share and threshold of the plan, with the benchmark row that needs it.
//!
//! Work is counted in units of very roughly a nanosecond. A *slice* is the work of one turn, 0.4
//! ms. A share is relative to the others of its portfolio, and a lead has a share of 1.

use crate::parts::Effort;

/// The work of about this many milliseconds.
const fn millis(milliseconds: u64) -> u64 {
    milliseconds * 1_000_000
}

const fn micros(microseconds: u64) -> u64 {
    microseconds * 1000
}

/// The share of a method that succeeds soon or never. It is 1 at first, and then falls as the
/// method's work grows. Each find buys as much time again.
#[derive(Clone, Copy)]
pub(super) struct Fading {
    pub full_for: u64,
    pub floor: f64,
}

// All methods

/// Building a method cannot pause and takes memory, so delays double at this many entries.
pub(super) const LARGE_ENTRIES: u64 = 100_000;
/// The slices that the first method has to itself before the cheap others join.
pub(super) const SHORT_TRY: u64 = 10;
/// The slices after which the dear ones join.
pub(super) const LONG_TRY: u64 = 50;
/// The share of a method whose work is set by its floor.
pub(super) const SHARE_UNDER_A_FLOOR: f64 = 1.0 / 64.0;

// Depth-first search and learning

/// Up to this many solutions are better listed than counted, since listing can learn.
pub(crate) const FEW: u64 = 16;
/// After this many solutions one method lists on alone, so that none has to be remembered.
pub(super) const MANY: u64 = 256;
/// One method lists on alone at the latest when the solutions remembered hold this many options.
pub(super) const MAX_OPTIONS_REMEMBERED: usize = 1 << 22;
/// Remembering a solution takes the memory of this many options besides its own.
pub(super) const OPTIONS_OF_OVERHEAD: usize = 16;
/// Either of depth-first search and learning can be a thousand times faster. The one that seems
/// nearer its end works this many times as much, which bounds the loss when that is wrong.
pub(super) const DFS_OR_LEARNING_LEAD: f64 = 12.0;
/// With more options to an item, a conflict has too many causes for learning to go first.
pub(super) const SPARSE_OPTIONS_PER_ITEM: usize = 24;
/// With this many items, a unit of depth-first work takes several times as long as one of learning.
pub(super) const TALL_ITEMS: usize = 1000;
/// So beside a learner that goes first, it waits this many times as long, as the sweep does, and
/// its share is this many times less. Needed by `25x25-unique`.
pub(super) const TALL_SLOWDOWN: u64 = 4;
/// A search with more work than this for each option that it lists is mostly in dead ends.
pub(super) const DEAD_END_WORK_PER_OPTION: u64 = 200;

// Local search and the dive

/// Propagation sees little under multiplicities, so there they join after this many slices.
pub(super) const HEURISTIC_DELAY_WITH_MULTIPLICITIES: u64 = 1;
/// Needed by `school-large`.
pub(super) const HEURISTIC: Fading = Fading { full_for: millis(10), floor: 0.15 };
/// Without multiplicities they seldom win, and have this until the search has become a long one.
pub(super) const HEURISTIC_AT_FIRST: Fading = Fading { full_for: micros(50), floor: 0.03 };
/// A search this long may be one that only they can end. Needed by `pentominoes`.
pub(super) const LONG_SEARCH: u64 = millis(200);

// Belief propagation, which `holes-latin-45` needs

/// It fails where options have more items than this on average, as in designs and tilings.
pub(super) const BELIEF_OPTION_LENGTH: usize = 4;
/// A tall problem is its best chance, so there it joins after the long try, with this many times
/// the share.
pub(super) const BELIEF_LEAD_IF_TALL: f64 = 4.0;
/// In slices, on any other.
pub(super) const BELIEF_DELAY: u64 = 200;
pub(super) const BELIEF: Fading = Fading { full_for: millis(60), floor: 0.35 };

// Symmetry, which `symmetric-golfers` needs

/// In slices.
pub(super) const SYMMETRY_DELAY: u64 = 100;
/// Its floor.
pub(super) const SYMMETRY: Fading = Fading { full_for: millis(50), floor: 0.4 };
/// Its share of a count, and its share once the narrowed count is forecast to end first.
pub(super) const SYMMETRY_SHARE_OF_A_COUNT: f64 = 0.2;
pub(super) const SYMMETRY_LEAD: f64 = 16.0;
/// After this much work it makes do with the symmetries that it has used.
pub(super) const SYMMETRY_MAX_WORK: u64 = millis(1000);
/// A round of refinement cannot pause, and would take too long with more entries.
pub(super) const SYMMETRY_MAX_ENTRIES: u64 = 1 << 21;

// The refuters

/// The first joins after one slice, and one more for each such number of entries.
pub(super) const REFUTER_ENTRIES_PER_SLICE: u64 = 8000;
/// Where they are nested in another question, they get at least this much for each unit of the
/// others' work until a solution is known. Needed by `bins-60-none` under any verb.
pub(super) const REFUTER_FLOOR: f64 = 1.2;
/// Most searches soon have a solution, so the floor is lower until the others have worked this
/// much.
pub(super) const REFUTER_FLOOR_RISES_AFTER: u64 = millis(25);
pub(super) const REFUTER_FIRST_FLOOR: f64 = 0.25;
/// Parity waits for this much work for each cell of the square table that it starts from.
pub(super) const PARITY_WORK_PER_CELL: u64 = 8;
/// Its table has no more rows than this.
pub(super) const PARITY_MAX_ROWS: usize = 4096;
pub(super) const REFUTER_AT_FIRST: Fading = Fading { full_for: micros(50), floor: 0.03 };
/// Needed by `roster-short`.
pub(super) const REFUTER_WITH_MULTIPLICITIES: Fading =
    Fading { full_for: micros(500), floor: 0.03 };
/// They get a second chance once the others have worked this much. Needed by `langford-41`.
pub(super) const REFUTER_SECOND_CHANCE_AFTER: u64 = millis(25);
pub(super) const REFUTER_SECOND_CHANCE: Fading = Fading { full_for: millis(3), floor: 0.1 };
pub(super) const REFUTER_SECOND_CHANCE_MAX_SHARE: f64 = 0.3;

// Reduction, which `loops` needs

/// It joins after this many slices, and one more for each such number of entries.
pub(super) const REDUCTION_DELAY: u64 = 5;
pub(super) const REDUCTION_ENTRIES_PER_SLICE: u64 = 4000;
/// Its share is 1 at this much work, and falls with the square of its work.
pub(super) const REDUCTION_EVEN_AT: u64 = millis(20);
pub(super) const REDUCTION_MIN_SHARE: f64 = 0.1;
pub(super) const REDUCTION_MAX_SHARE: f64 = 4.0;
/// Setting out and finishing cannot pause, and would take too long with more items and entries.
pub(super) const REDUCTION_MAX_SIZE: usize = 1 << 22;

// The sweep, which `xc-domino12` needs

/// The slices after which it joins a count or a list.
pub(super) const SWEEP_DELAY: u64 = 3;
/// A sweep that seems nearer its end than the search works this many times as much, and otherwise
/// this many times less.
pub(super) const SWEEP_LEAD: f64 = 32.0;
/// Its forecast is a hopeful one, so it must be this many times nearer.
pub(super) const SWEEP_MARGIN: f64 = 3.0;
/// What is wanted of a list may take far less than the whole search, which must not starve.
pub(super) const SWEEP_MAX_SHARE_OF_A_LIST: f64 = 6.0;
/// A list has the refuters among its methods, so this keeps their floor until a solution is known.
pub(super) const SWEEP_MAX_SHARE_BESIDE_REFUTERS: f64 = 2.0;
/// For a few solutions its share is divided by this, and by one more for each step of its work.
pub(super) const SWEEP_FIRST_DIVISOR: f64 = 16.0;
pub(super) const SWEEP_DIVISOR_STEP: u64 = millis(1);
pub(super) const SWEEP_LAST_DIVISOR: f64 = 64.0;
/// A sweep cannot pause while it sets out, which would take too long with more items and entries.
pub(super) const SWEEP_MAX_SIZE: usize = 1 << 21;

// The sweep under costs, which `narrow-spins-12x12` needs

/// In slices.
pub(super) const SWEEP_DELAY_UNDER_COSTS: u64 = 15;
/// It waits a slice longer for each such number of entries, times the options to an item.
pub(super) const SWEEP_CROWDED_ENTRIES_PER_SLICE: u64 = 50_000;
/// No more options to an item than this are counted, so that it joins in the end.
pub(super) const SWEEP_MAX_CROWDING: u64 = 250;
/// Its share is 1 when the others have worked this many times its forecast, and grows with the
/// square of that. Needed by `cost-pent6x10`, which looks narrower than it is.
pub(super) const SWEEP_DOUBT: f64 = 3.0;
pub(super) const SWEEP_MIN_SHARE_UNDER_COSTS: f64 = 1.0 / 64.0;
pub(super) const SWEEP_MAX_SHARE_UNDER_COSTS: f64 = 8.0;

// Independent parts, which `parts-depots` and `parts-count` need

/// Finding them cannot pause, and would take too long with more items and entries.
pub(super) const PARTS_MAX_SIZE: usize = 1 << 21;
/// Parts of up to this many options are searched together. A sweep ends those at once.
pub(super) const SMALL_PART: usize = 32;
/// The slices that all parts share in their first round, and the least that each one gets.
pub(super) const PARTS_FIRST_ROUND: u64 = 1000;
pub(super) const PART_LEAST_TURN: u64 = 200;
/// With more parts than this, their first round has slices that are this many times shorter. Each
/// would otherwise wait a millisecond for its sweep.
pub(super) const MANY_PARTS: usize = 32;
pub(super) const SHORT_SLICES: u64 = 16;
/// Each round is this many times as long as the last, since a search sets out anew at each turn.
pub(super) const PARTS_ROUND_GROWTH: u64 = 4;
/// A search for one solution looks for parts after a short try, and a slice for each such number of
/// entries.
pub(super) const PARTS_ENTRIES_PER_SLICE: u64 = 1000;
/// It retires at once unless it finds some, and is then likely to win.
pub(super) const PARTS_SHARE: f64 = 12.0;

// Dominance, which `dominated-tests` and `dominated-labels` need

pub(super) const DOMINANCE_EFFORT: Effort = Effort {
    work_per_entry: 20,
    work_per_removed_entry: 400,
    max_work: millis(200),
    least_yield: 0.01,
};
/// A problem that keeps this fraction of its size, and does not fall apart, is searched as it was.
pub(super) const DOMINANCE_MOST_LEFT: f64 = 0.9;

// The simplex method without costs, which `bins-60-none` needs

/// It suits few items with many options each.
pub(super) const FEASIBILITY_MAX_ITEMS: usize = 2000;
pub(super) const FEASIBILITY_OPTIONS_PER_ITEM: usize = 10;
/// In slices.
pub(super) const FEASIBILITY_DELAY: u64 = 100;
/// It has the first share for this much work, and then the second.
pub(super) const FEASIBILITY_BEST_CHANCE: u64 = millis(400);
pub(super) const FEASIBILITY_FIRST_SHARE: f64 = 0.5;
pub(super) const FEASIBILITY_LATER_SHARE: f64 = 0.1;

// The simplex method under costs, which `hotel` needs

/// With more items, a pivot is too slow, and too many are needed.
pub(super) const SIMPLEX_MAX_ITEMS: usize = 100_000;
/// A problem this wide has its linear program solved sooner than its prices are cooled.
pub(super) const WIDE_MAX_ITEMS: usize = 128;
pub(super) const WIDE_OPTIONS_PER_ITEM: usize = 80;
/// Costs are penalties if the worst reduced cost is this many times a fairly good one.
pub(super) const PENALTY_SPREAD: f32 = 16.0;
/// Its share where scaling is weak: under multiplicities, colours or penalties.
pub(super) const SIMPLEX_SHARE_IF_NEEDED: f64 = 3.0;
pub(super) const SIMPLEX_SHARE: f64 = 2.0;

/// The program's own work grows at least with the square of its rows, and so does its delay.
pub(super) struct SimplexDelay {
    pub cells_per_slice: u64,
    pub min_slices: u64,
    pub max_slices: u64,
}

pub(super) const SIMPLEX_DELAY: SimplexDelay =
    SimplexDelay { cells_per_slice: 1000, min_slices: 10, max_slices: 500 };
pub(super) const SIMPLEX_DELAY_WITH_PENALTIES: SimplexDelay =
    SimplexDelay { cells_per_slice: 5000, min_slices: 0, max_slices: 150 };

/// Scaling has far cheaper nodes, so at first the program's bound must be a whole typical cost
/// better to take over. After this many times the program's work, any gain will do.
pub(super) const HANDOVER_FOR_ANY_GAIN: u64 = 2;
/// After this many times its work, an equal bound will do.
pub(super) const HANDOVER_FOR_NO_GAIN: u64 = 20;
/// The program's work counts as no less than this.
pub(super) const HANDOVER_MIN_WORK: u64 = millis(2);

// The dense bound, which the 16x16 targets need

/// The nodes of its first try. Needed by `16x16-hard` as a target.
pub(super) const DENSE_FIRST_TRY_NODES: u64 = 20_000;
/// It hands over to the links after this many nodes that were no use, which take about a
/// millisecond on 9x9 and 30 on 16x16. Needed by weights that are huge and differ by little.
pub(super) const DENSE_MAX_FUTILITY_9X9: u64 = 300;
pub(super) const DENSE_MAX_FUTILITY_16X16: u64 = 4000;

// The other helpers of branch and bound

/// The first try looks for this many solutions. That settles a problem that has fewer, and gives
/// most others a solution to hold.
pub(super) const FIRST_TRY_SOLUTIONS: u64 = 2;
/// Finding an easy solution takes a slice for each such number of entries.
pub(super) const EASY_ENTRIES_PER_SLICE: u64 = 3000;
/// On a large problem it may take only this many slices, and one for each such number of entries.
pub(super) const EASY_SLICES_IF_LARGE: u64 = 10;
pub(super) const EASY_ENTRIES_PER_SLICE_IF_LARGE: u64 = 30_000;

/// It gives LNS a good start. Needed by `tetrominoes-24`.
pub(super) const GUIDED_LEARNING_SHARE: f64 = 1.0 / 8.0;

/// In slices. Needed by a 16x16 target that is stopped.
pub(super) const LNS_DELAY: u64 = 25;
/// A search can be cancelled at any time, but most proofs end within this much work.
pub(super) const SHORT_PROOF: u64 = millis(150);
pub(super) const LNS_FIRST_SHARE: f64 = 1.0 / 64.0;
pub(super) const LNS_LATER_SHARE: f64 = 1.0 / 8.0;
/// Its share while it gains and the gap is wide. Needed by `tetrominoes-24`.
pub(super) const LNS_MAX_SHARE: f64 = 3.0;

/// A heuristic has its full share at this gap, as a fraction of the cost. Needed by `exams`,
/// as are those below.
pub(super) const WIDE_GAP: f64 = 0.1;
pub(super) const LOCAL_SEARCH_MAX_SHARE: f64 = 0.75;
pub(super) const LOCAL_SEARCH_MIN_SHARE: f64 = 1.0 / 64.0;
/// Once it has gained, it may gain again after a long stall, so its share then fades only to this
/// fraction. Needed by `covering`.
pub(super) const LOCAL_SEARCH_FADES_TO: f64 = 0.3;
/// A share fades once it has worked this many times as much as at its last gain, and this more.
pub(super) const PATIENCE: u64 = 2;
pub(super) const FIRST_CREDIT: u64 = millis(5);

/// The share of a list that seems about to end. Needed by `odd-tees`.
pub(super) const ENUMERATION_SHARE_NEAR_ITS_END: f64 = 2.0;
/// With so few solutions, learning may end it at any time.
pub(super) const ENUMERATION_SHARE_WITH_FEW: f64 = 0.5;
pub(super) const ENUMERATION_SHARE: f64 = 1.0 / 64.0;

/// A subsolve gives up after this many slices. Needed by `cost-pent6x10`, as are those below.
pub(super) const SUBSOLVE_MAX_SLICES: u64 = 25;
pub(super) const SUBSOLVE_LEAST_STARTS: u64 = 6;
pub(super) const SUBSOLVE_MANY_ITEMS: usize = 128;
pub(super) const SUBSOLVE_FRACTION_WITH_MANY: f32 = 0.35;
pub(super) const SUBSOLVE_MAX_ITEMS: usize = 384;

// Proofs, where a method's share is 1 unless it is named here

/// A proof by Farkas or parity is one sum, which is checked at once, so it is worth waiting for.
pub(super) const PROOF_ONE_LINE_SHARE: f64 = 2.0;
/// Learning under costs seldom wins. Depth-first search gets no more, since each of its cheap nodes
/// is a dear line for the checker.
pub(super) const PROOF_LONG_SHOT_SHARE: f64 = 1.0 / 16.0;
