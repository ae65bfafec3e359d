//! Against brute force, on problems that are built to be symmetric, or very nearly.

use fastrand::Rng;

use super::breaker::SymmetryBreaker;
use crate::engine::Scope;
use crate::plan;
use crate::search::{MethodId, Settings};
use crate::testing::{Features, Spec, indices};
use crate::{LabeledBuilder, OptionId};

/// Copies of a small problem that have some of its items in common. Half are then spoilt a little.
fn symmetric_spec(seed: u64, random: &mut Rng) -> Spec {
    let features = Features::of_seed(seed);
    let part = Spec::random(seed, features, random.usize(1..=3), random.usize(2..=5), 3);
    let items = part.items.len();
    let copies = random.usize(2..=3);
    let is_common: Vec<bool> = (0..items).map(|item| item == 0 || random.bool()).collect();
    let mut spec = Spec { items: Vec::new(), options: Vec::new(), costs: Vec::new() };
    for copy in 0..copies {
        for (item, bounds) in part.items.iter().enumerate() {
            let is_stand_in = copy > 0 && is_common[item];
            spec.items.push(if is_stand_in { None } else { bounds.clone() });
        }
        for option in &part.options {
            let number = |item: usize| if is_common[item] { item } else { copy * items + item };
            spec.options.push(option.iter().map(|&(item, color)| (number(item), color)).collect());
        }
    }
    spec.costs = vec![0; spec.options.len()];
    if random.bool() {
        spoil(&mut spec, random);
    }
    spec
}

fn spoil(spec: &mut Spec, random: &mut Rng) {
    let option = random.usize(..spec.options.len());
    let entries = &mut spec.options[option];
    let at = random.usize(..entries.len());
    let (item, color) = entries[at];
    match (&mut spec.items[item], random.bool()) {
        (Some(bounds), true) => *bounds = *bounds.start()..=*bounds.end() + 1,
        (None, true) => entries[at].1 = Some(color.map_or(0, |color| color + 1)),
        (_, false) if entries.len() > 1 => _ = entries.remove(at),
        (_, false) => {}
    }
}

fn is_in_scope(solution: &[usize], scope: &Scope) -> bool {
    let holds = |&option: &u32| solution.contains(&(option as usize));
    scope.required.iter().all(holds) && !scope.forbidden.iter().any(holds)
}

#[test]
fn the_narrowed_scope_has_its_exact_part_of_the_solutions() {
    let mut narrowed_with_solutions = 0;
    for seed in 0..3000 {
        let mut random = Rng::with_seed(seed);
        let spec = symmetric_spec(seed, &mut random);
        let mut scope = Scope::default();
        let option = random.usize(..spec.options.len());
        match random.u8(..6) {
            0 if spec.is_usable(option) => scope.required.push(option as u32),
            1 => scope.forbidden.push(option as u32),
            _ => {}
        }
        let solutions = spec.brute_force();
        let count_in = |scope: &Scope| solutions.iter().filter(|s| is_in_scope(s, scope)).count();
        let whole = count_in(&scope);

        let settings = Settings { slice: 100, ..Settings::default() };
        let task = plan::task(spec.build().model(), settings, scope.clone());
        let mut breaker = SymmetryBreaker::new(&task);
        while breaker.step() {}
        let factor: u32 = breaker.orbit_sizes().iter().product();
        assert_eq!(count_in(&breaker.narrowed().scope) * factor as usize, whole, "seed {seed}");
        narrowed_with_solutions += usize::from(factor > 1 && whole > 0);

        let mut search = spec.build().search().only(MethodId::Symmetry);
        for &option in &scope.required {
            search = search.require(OptionId::new(option as usize));
        }
        for &option in &scope.forbidden {
            search = search.forbid(OptionId::new(option as usize));
        }
        assert_eq!(search.count().unwrap().complete().unwrap(), whole as u64, "seed {seed}");
        let first = search.first().unwrap().complete().unwrap().map(|found| indices(&found));
        assert_eq!(first.is_some(), whole > 0, "seed {seed}");
        assert!(
            first.is_none_or(|found| solutions.contains(&found) && is_in_scope(&found, &scope))
        );
    }
    assert!(narrowed_with_solutions > 100, "{narrowed_with_solutions}");
}

/// Refinement cannot tell the vertices of a triangle from those of a square.
#[test]
fn options_that_only_look_alike_are_not_taken_for_one_orbit() {
    let mut builder = LabeledBuilder::new();
    for (first, length) in [(0, 3), (3, 4)] {
        for step in 0..length {
            builder.secondary(first + step).unwrap();
        }
        for step in 0..length {
            let edges = [first + step, first + (step + 1) % length];
            builder.option().item(-1).items(edges).add().unwrap();
        }
    }
    let task = plan::task(builder.build().unwrap().model(), Settings::default(), Scope::default());
    let mut breaker = SymmetryBreaker::new(&task);
    while breaker.step() {}
    assert!(breaker.orbit_sizes().is_empty());
}

#[test]
fn the_first_row_of_a_latin_square_is_settled() {
    let mut builder = LabeledBuilder::new();
    for cell in 0..25 {
        let [row, column] = [cell / 5, cell % 5];
        for digit in 0..5 {
            let items = [('p', row, column), ('r', row, digit), ('c', column, digit)];
            builder.option().items(items).add().unwrap();
        }
    }
    let problem = builder.build().unwrap();
    let task = plan::task(problem.model(), Settings::default(), Scope::default());
    let mut breaker = SymmetryBreaker::new(&task);
    while breaker.step() {}
    assert!(breaker.orbit_sizes().iter().product::<u32>() >= 120, "{:?}", breaker.orbit_sizes());
    let count = problem.search().only(MethodId::Symmetry).count().unwrap();
    assert_eq!(count.stats().finisher(), Some(MethodId::Symmetry));
    assert_eq!(count.complete().unwrap(), 161_280);
}
