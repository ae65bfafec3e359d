//! Each method alone, and conflicts, against brute force.

use fastrand::Rng;

use crate::search::MethodId;
use crate::testing::{Features, Spec, indices, listed};
use crate::{Conflict, LabeledBuilder, OptionId, Problem, Search};

/// A small problem with some options required and some forbidden.
#[derive(Clone)]
struct Case {
    spec: Spec,
    required: Vec<usize>,
    forbidden: Vec<usize>,
}

impl Case {
    /// Half of them have a demand raised until it is just feasible, or just not.
    fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(!seed);
        let items = random.usize(1..=7);
        let options = random.usize(3..=11);
        let mut spec = Spec::random(seed, Features::of_seed(seed), items, options, 3);
        let mut some = || Vec::from_iter((0..options).filter(|_| random.u8(..14) == 0));
        let mut required = some();
        required.retain(|&option| spec.is_usable(option));
        let forbidden = some();
        if let Some(item) = spec.items.iter().position(Option::is_some)
            && random.bool()
        {
            spec.items[item] = Some(0..=20);
            let uses = |solution: &Vec<usize>| {
                solution.iter().filter(|&&o| spec.options[o].contains(&(item, None))).count() as u32
            };
            let most = spec.brute_force().iter().map(uses).max().unwrap_or(0);
            let demand = (most + random.u32(0..=1)).max(1);
            spec.items[item] = Some(demand..=demand);
        }
        Self { spec, required, forbidden }
    }

    fn search(&self) -> Search {
        let mut search = self.spec.build().search();
        for &option in &self.required {
            search = search.require(OptionId::new(option));
        }
        for &option in &self.forbidden {
            search = search.forbid(OptionId::new(option));
        }
        search
    }

    fn solutions(&self) -> Vec<Vec<usize>> {
        let mut all = self.spec.brute_force();
        all.retain(|solution| {
            self.required.iter().all(|option| solution.contains(option))
                && !self.forbidden.iter().any(|option| solution.contains(option))
        });
        all
    }

    /// The case under a conflict's rules alone, less the one at this place.
    fn under(&self, conflict: &Conflict, keeps_items: bool, left_out: Option<usize>) -> Self {
        let mut places = (0..).map(|place| Some(place) != left_out);
        let mut stays = |_: &usize| places.next().unwrap();
        let items: Vec<_> = conflict.items().iter().map(|i| i.index()).filter(&mut stays).collect();
        let mut kept =
            |ids: &[OptionId]| ids.iter().map(|o| o.index()).filter(&mut stays).collect();
        let required = kept(conflict.required());
        let forbidden = kept(conflict.forbidden());
        let mut spec = self.spec.clone();
        for item in (0..spec.items.len()).filter(|item| !keeps_items && !items.contains(item)) {
            match &mut spec.items[item] {
                Some(bounds) => *bounds = 0..=99,
                None => spec.options.iter_mut().for_each(|option| option.retain(|e| e.0 != item)),
            }
        }
        Self { spec, required, forbidden }
    }
}

#[test]
fn each_method_alone_agrees_with_brute_force() {
    use MethodId::{Dive, Farkas, LocalSearch, Parity, Simplex};
    let mut answers = [0; 5];
    for seed in 0..1500 {
        let case = Case::new(seed);
        let solutions = case.solutions();
        for (method, answers) in
            [LocalSearch, Dive, Farkas, Parity, Simplex].into_iter().zip(&mut answers)
        {
            let search = case.search().only(method).node_by_node().stop_after(1000);
            let outcome = search.first().unwrap();
            *answers += usize::from(outcome.stats().finisher() == Some(method));
            match outcome.complete() {
                Ok(Some(found)) => {
                    assert!(solutions.contains(&indices(&found)), "{seed} {method:?}")
                }
                Ok(None) => assert!(solutions.is_empty(), "seed {seed} {method:?}"),
                Err(_) => assert_ne!(method, Dive, "seed {seed}"),
            }
        }
        assert_eq!(listed(&case.search().node_by_node()), solutions, "seed {seed}");
    }
    assert!(answers.iter().all(|&answers| answers > 200), "{answers:?}");
}

#[test]
fn a_conflict_has_no_solution_and_nothing_to_spare() {
    let mut with_sums = 0;
    let mut with_options = 0;
    for seed in 0..600 {
        let case = Case::new(seed);
        let keeps_items = seed % 5 == 0;
        let search = match seed % 7 {
            0 | 1 => case.search().only(MethodId::Farkas),
            2 | 3 => case.search().only(MethodId::Parity),
            _ => case.search().node_by_node(),
        };
        let why = if keeps_items { search.why_among_options() } else { search.why() };
        let conflict = why.unwrap().complete().unwrap();
        assert_eq!(conflict.is_some(), case.solutions().is_empty(), "seed {seed}");
        let Some(conflict) = conflict else { continue };
        assert!(conflict.is_minimal());
        assert!(case.under(&conflict, keeps_items, None).solutions().is_empty(), "seed {seed}");
        let options = conflict.required().len() + conflict.forbidden().len();
        for place in 0..conflict.items().len() + options {
            let rest = case.under(&conflict, keeps_items, Some(place));
            assert!(!rest.solutions().is_empty(), "seed {seed}: member {place} is to spare");
        }
        with_options += usize::from(options > 0);
        with_sums += usize::from(conflict.sums().is_some_and(|(needed, allowed)| needed > allowed));
    }
    assert!(with_sums >= 5 && with_options >= 50, "{with_sums} {with_options}");
}

fn guests_in_rooms(guests: usize, rooms: usize, beds: u32) -> Problem {
    let mut builder = LabeledBuilder::new();
    for room in 0..rooms {
        builder.primary_between(("room", room), 0..=beds).unwrap();
        for guest in 0..guests {
            builder.option().items([("guest", guest), ("room", room)]).add().unwrap();
        }
    }
    builder.option().item(("lunch", 0)).add().unwrap();
    builder.build().unwrap()
}

type Piece = &'static [(i32, i32)];

/// Tilings of a square by a piece in all its orientations, `copies` times if that is given.
fn tilings(side: i32, pieces: &[(Piece, Option<u32>)]) -> Problem {
    let mut builder = LabeledBuilder::new();
    for (name, &(piece, copies)) in (1..).zip(pieces) {
        builder.primary_between((-name, 0), copies.map_or(0..=999, |n| n..=n)).unwrap();
        let mut placements = std::collections::BTreeSet::new();
        for (turn, at) in (0..8).flat_map(|turn| (0..side * side).map(move |at| (turn, at))) {
            let place = |&(x, y): &(i32, i32)| {
                let (x, y) = if turn & 4 == 0 { (x, y) } else { (y, x) };
                (at / side + x * (1 - (turn & 2)), at % side + y * (1 - 2 * (turn & 1)))
            };
            placements.insert(std::collections::BTreeSet::from_iter(piece.iter().map(place)));
        }
        let is_inside = |&(x, y): &(i32, i32)| (0..side).contains(&x) && (0..side).contains(&y);
        for cells in placements.into_iter().filter(|cells| cells.iter().all(is_inside)) {
            builder.option().item((-name, 0)).items(cells).add().unwrap();
        }
    }
    builder.build().unwrap()
}

const ELL: Piece = &[(0, 0), (0, 1), (0, 2), (1, 0)];
const TEE: Piece = &[(0, 0), (0, 1), (0, 2), (1, 1)];
const ESS: Piece = &[(0, 0), (0, 1), (1, 1), (1, 2)];

#[test]
fn a_refutation_ends_every_verb() {
    let problems = [
        (guests_in_rooms(41, 10, 4), MethodId::Farkas),
        (tilings(14, &[(ELL, None)]), MethodId::Parity),
    ];
    for (problem, prover) in problems {
        let search = problem.search().memo_size(0).stop_after(50_000);
        let first = search.first().unwrap();
        assert_eq!(first.stats().finisher(), Some(prover));
        assert_eq!(first.complete(), Ok(None));
        let count = search.count().unwrap();
        assert_eq!(count.stats().finisher(), Some(prover));
        assert_eq!(count.complete().unwrap(), 0);
        assert_eq!(search.clone().limit(1000).count().unwrap().complete().unwrap(), 0);
        assert_eq!(*search.frequencies().unwrap().complete().unwrap().count(), 0);
        assert!(search.sample(1).unwrap().next().is_none());
        assert!(!search.possible().unwrap().complete().unwrap().has_solution());
        for exhaustive in [false, true] {
            let best = search.clone().exhaustive(exhaustive).minimize().unwrap();
            assert!(best.complete().unwrap().solution().is_none());
        }
    }
}

#[test]
fn belief_propagation_fills_a_latin_square_with_holes() {
    const SIDE: usize = 14;
    let mut random = Rng::with_seed(1);
    let mut builder = LabeledBuilder::new();
    let mut clues = Vec::new();
    for cell in 0..SIDE * SIDE {
        let [row, column] = [cell / SIDE, cell % SIDE];
        for digit in 0..SIDE {
            let items = [('p', row, column), ('r', row, digit), ('c', column, digit)];
            let option = builder.option().items(items).add().unwrap();
            if digit == (row + column) % SIDE && random.bool() {
                clues.push(option);
            }
        }
    }
    let problem = builder.build().unwrap();
    let search = clues.iter().copied().fold(problem.search(), Search::require);
    let outcome = search.only(MethodId::Belief).stop_after(2000).first().unwrap();
    assert_eq!(outcome.stats().finisher(), Some(MethodId::Belief));
    let solution = outcome.complete().unwrap().unwrap();
    problem.check(solution.options()).unwrap();
    assert!(clues.iter().all(|clue| solution.options().contains(clue)));
}

#[test]
fn a_clique_that_is_written_pair_by_pair_needs_a_color_for_each_member() {
    let coloring = |colors: usize| {
        let pairs = || (0..12).flat_map(|a| (0..a).map(move |b| [a, b]));
        let mut builder = LabeledBuilder::new();
        for (pair, color) in pairs().flat_map(|pair| (0..colors).map(move |color| (pair, color))) {
            builder.secondary((pair, color)).unwrap();
        }
        for (vertex, color) in (0..12).flat_map(|v| (0..colors).map(move |color| (v, color))) {
            let edges = pairs().filter(|pair| pair.contains(&vertex)).map(|pair| (pair, color));
            builder.option().item(([vertex; 2], 0)).items(edges).add().unwrap();
        }
        builder.build().unwrap().search().only(MethodId::Farkas).stop_after(1000).first().unwrap()
    };
    assert_eq!(coloring(11).stats().finisher(), Some(MethodId::Farkas));
    assert!(coloring(12).complete().unwrap().is_some());
}

#[test]
fn a_matter_of_room_comes_with_its_sums() {
    let conflict = guests_in_rooms(21, 5, 4).search().why().unwrap().complete().unwrap().unwrap();
    assert_eq!((conflict.items().len(), conflict.sums()), (26, Some((21, 20))));
    assert_eq!(conflict.weights().unwrap().iter().filter(|&&weight| weight == -1).count(), 5);
}

#[test]
fn a_stop_during_the_shrinking_leaves_a_conflict_that_says_so() {
    let search = guests_in_rooms(21, 5, 4).search();
    let outcomes = (0..40).map(|slices| search.clone().stop_after(slices).why().unwrap());
    let minimal =
        Vec::from_iter(outcomes.map(|why| why.complete().map(|c| c.unwrap().is_minimal())));
    assert!(minimal[0].is_err() && minimal.contains(&Ok(false)), "{minimal:?}");
}

#[test]
fn many_copies_of_awkward_pieces_are_placed_again_and_again() {
    let problem = tilings(12, &[(ELL, Some(12)), (TEE, Some(12)), (ESS, Some(12))]);
    let mut found = listed(&problem.search().limit(3).stop_after(5000));
    found.dedup();
    assert_eq!(found.len(), 3);
}

#[test]
fn a_dive_saves_its_gaps_in_a_loose_packing() {
    // Each piece fits a block of three by three, and the board has a block for each.
    let board = ("?".repeat(24) + "\n").repeat(24);
    let pieces = "piece H 22\n###\n.#.\n###\npiece U 21\n###\n#.#\n#.#\npiece Z 21\n##.\n.##\n###";
    let encoding =
        crate::tiling::Encoding::new(&format!("board\n{board}{pieces}").parse().unwrap());
    let outcome =
        encoding.problem().search().only(MethodId::Dive).stop_after(1000).first().unwrap();
    assert_eq!(outcome.stats().finisher(), Some(MethodId::Dive));
    assert!(outcome.complete().unwrap().is_some());
}
