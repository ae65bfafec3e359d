//! Takes options "without loss of generality".
//!
//! If an item needs exactly one more option, and symmetries carry one of its options to each of the
//! others, then each is in equally many solutions. So that one can be required, and a count
//! multiplied by their number.

use std::cmp::Reverse;

use fastrand::Rng;

use super::graph::{Allowance, Coloring, Graph, OutOfWork};
use crate::engine::{Matrix, Scope};
use crate::search::Task;

/// The guessed maps that may fail for one item, and the items that may fail for one choice.
const MAX_FAILED_MAPS: usize = 8;
const MAX_FAILED_ITEMS: usize = 3;
const SET_UP_WORK_PER_ENTRY: u64 = 10;

pub(super) struct SymmetryBreaker {
    task: Task,
    /// Stands at the narrowed scope, with its forced moves made, unless they refute it.
    matrix: Option<Matrix>,
    scope: Scope,
    /// The number of options that each required one stands for.
    orbit_sizes: Vec<u32>,
    random: Rng,
    /// The work that the next choice may take. One that needs more is begun again with twice as
    /// much.
    allowance: u64,
    work: u64,
}

impl SymmetryBreaker {
    pub(super) fn new(task: &Task) -> Self {
        let mut matrix = Matrix::new(&task.model, None);
        let is_open = matrix.settle_at(&task.scope);
        Self {
            task: task.clone(),
            matrix: is_open.then_some(matrix),
            scope: Scope::clone(&task.scope),
            orbit_sizes: Vec::new(),
            random: Rng::with_seed(0),
            allowance: task.settings.slice,
            work: SET_UP_WORK_PER_ENTRY * task.model.entry_count() as u64,
        }
    }

    /// Tries to require one more option. Returns whether it is worth trying again.
    pub(super) fn step(&mut self) -> bool {
        let Some(matrix) = &mut self.matrix else { return false };
        let limits = &self.task.settings.limits;
        let mut allowance = Allowance { work: 0, max_work: self.allowance, limits };
        let choice = choose(matrix, &mut self.random, &mut allowance);
        self.work += allowance.work;
        match choice {
            Ok(Some(item)) => {
                let option = matrix.first_option(item);
                self.scope.required.push(option);
                self.orbit_sizes.push(matrix.size(item));
                matrix.take(option);
                if matrix.propagate().is_err() {
                    self.matrix = None;
                }
                true
            }
            Ok(None) => false,
            Err(OutOfWork) => {
                self.allowance = 2 * self.allowance.max(allowance.work);
                true
            }
        }
    }

    /// The task in the narrowed scope.
    pub(super) fn narrowed(&self) -> Task {
        self.task.within(self.scope.clone())
    }

    /// The whole task has as many solutions as the narrowed one, times each of these.
    pub(super) fn orbit_sizes(&self) -> &[u32] {
        &self.orbit_sizes
    }

    pub(super) fn work(&self) -> u64 {
        self.work
    }
}

/// An item that needs exactly one more option, and whose live options are all in one orbit.
fn choose(
    matrix: &Matrix,
    random: &mut Rng,
    allowance: &mut Allowance,
) -> Result<Option<u32>, OutOfWork> {
    let graph = Graph::of(matrix, allowance);
    let coloring = graph.first_coloring(allowance)?;
    let vertices_of = |item| matrix.options_of(item).map(|option| graph.vertex_of(option));
    let looks_alike = |&item: &u32| {
        let first = coloring[graph.vertex_of(matrix.first_option(item)) as usize];
        vertices_of(item).all(|vertex| coloring[vertex as usize] == first)
    };
    let needs_just_one = |&item: &u32| matrix.need(item) == 1 && matrix.room(item) == 1;
    let mut items: Vec<u32> =
        matrix.open_items().filter(needs_just_one).filter(looks_alike).collect();
    // Few options mean an item beside those already settled, and long ones rule out most.
    let length = |item| matrix.model().span(matrix.first_option(item)).len();
    items.sort_by_key(|&item| (matrix.size(item), Reverse(length(item)), item));
    for item in items.into_iter().take(MAX_FAILED_ITEMS) {
        let vertices: Vec<u32> = vertices_of(item).collect();
        if is_one_orbit(&graph, &coloring, &vertices, random, allowance)? {
            return Ok(Some(item));
        }
    }
    Ok(None)
}

/// Whether symmetries were found that carry the first of these options to each of the others.
fn is_one_orbit(
    graph: &Graph,
    coloring: &Coloring,
    options: &[u32],
    random: &mut Rng,
    allowance: &mut Allowance,
) -> Result<bool, OutOfWork> {
    let chain = graph.chain(coloring, options[0], allowance)?;
    let mut symmetries = Vec::new();
    let mut is_reached = orbit(graph, options[0], &symmetries);
    let mut failures = 0;
    while let Some(&missing) = options.iter().find(|&&option| !is_reached[option as usize]) {
        let found = graph.automorphism(coloring, &chain, missing, random, allowance)?;
        match found.filter(|images| images[options[0] as usize] == missing) {
            Some(images) => {
                symmetries.push(images);
                is_reached = orbit(graph, options[0], &symmetries);
            }
            None if failures == MAX_FAILED_MAPS => return Ok(false),
            None => failures += 1,
        }
    }
    Ok(true)
}

/// For each option, whether some product of the symmetries carries `first` to it.
fn orbit(graph: &Graph, first: u32, symmetries: &[Vec<u32>]) -> Vec<bool> {
    let mut is_reached = vec![false; graph.option_count()];
    let mut unvisited = vec![first];
    while let Some(option) = unvisited.pop() {
        if !is_reached[option as usize] {
            is_reached[option as usize] = true;
            unvisited.extend(symmetries.iter().map(|images| images[option as usize]));
        }
    }
    is_reached
}
