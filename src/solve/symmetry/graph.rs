//! What is left of a problem as a labelled graph, and the search for its automorphisms.
//!
//! Colour refinement gives each vertex a hash of all that surrounds it. Vertices that a symmetry
//! can exchange have the same hash, but the converse may fail, so hashes only propose a map. It is
//! then checked edge by edge.

use fastrand::Rng;
use foldhash::HashSet;

use crate::engine::Matrix;
use crate::problem::FlatLists;
use crate::search::Limits;

/// A search for one map singles out no more vertices than this.
const MAX_DEPTH: usize = 64;
/// The work of one round of refinement, for each vertex and for each end of an edge.
const VERTEX_WORK: u64 = 12;
const EDGE_WORK: u64 = 1;
const SET_UP_WORK_PER_ENTRY: u64 = 20;

/// What a symmetry must keep of a vertex.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Label {
    Option,
    Primary {
        need: u32,
        room: u32,
    },
    Secondary,
    /// One colour of one item.
    Color,
}

/// The live options come first among the vertices. Each is joined to its items, or to its colour
/// ids of them, and a colour id is joined to its item. Costs are left out.
pub(super) struct Graph {
    labels: Vec<Label>,
    neighbors: FlatLists<u32>,
    /// The live options, ascending. Vertex `n` is the `n`th of them.
    options: Vec<u32>,
}

/// A hash for each vertex.
pub(super) type Coloring = Vec<u64>;

/// The work that a search for symmetries has done, and the most that it may.
pub(super) struct Allowance<'a> {
    pub work: u64,
    pub max_work: u64,
    pub limits: &'a Limits,
}

/// The allowance is used up, or a limit is reached.
pub(super) struct OutOfWork;

impl Allowance<'_> {
    fn spend(&mut self, work: u64) -> Result<(), OutOfWork> {
        self.work += work;
        if self.work > self.max_work || self.limits.reached().is_some() {
            return Err(OutOfWork);
        }
        Ok(())
    }
}

/// One vertex after another singled out, until no two options have the same hash.
pub(super) struct Chain {
    /// The hash that each had just before, from the second on.
    later_classes: Vec<u64>,
    /// The vertices in the order of their last hashes.
    ranking: Vec<u32>,
}

impl Graph {
    pub(super) fn of(matrix: &Matrix, allowance: &mut Allowance) -> Self {
        let model = matrix.model();
        allowance.work += SET_UP_WORK_PER_ENTRY * model.entry_count() as u64;
        let options: Vec<u32> = matrix.live_options().collect();
        let mut labels = vec![Label::Option; options.len()];
        let mut new_vertex = |label| {
            labels.push(label);
            labels.len() as u32 - 1
        };
        let mut item_vertices = vec![None; model.item_count()];
        let mut color_id_vertices = vec![None; model.color_id_count() + 1];
        let mut edges = Vec::new();
        for (option_vertex, &option) in (0..).zip(&options) {
            for entry in model.entries(option) {
                let item_vertex = *item_vertices[entry.item as usize]
                    .get_or_insert_with(|| new_vertex(label_of_item(matrix, entry.item)));
                if entry.color_id == 0 {
                    edges.push([option_vertex, item_vertex]);
                    continue;
                }
                let color_id_vertex = *color_id_vertices[entry.color_id as usize]
                    .get_or_insert_with(|| {
                        let vertex = new_vertex(Label::Color);
                        edges.push([vertex, item_vertex]);
                        vertex
                    });
                edges.push([option_vertex, color_id_vertex]);
            }
        }
        Self { neighbors: neighbors(&edges, labels.len()), labels, options }
    }

    pub(super) fn option_count(&self) -> usize {
        self.options.len()
    }

    /// The vertex of a live option.
    pub(super) fn vertex_of(&self, option: u32) -> u32 {
        self.options.binary_search(&option).expect("the option is live") as u32
    }

    /// The hashes with no vertex singled out.
    pub(super) fn first_coloring(&self, allowance: &mut Allowance) -> Result<Coloring, OutOfWork> {
        let hash = |label: &Label| match *label {
            Label::Option => 0,
            Label::Secondary => 1,
            Label::Color => 2,
            Label::Primary { need, room } => mix(u64::from(need) << 32 | u64::from(room)),
        };
        let mut coloring = self.labels.iter().map(hash).map(mix).collect();
        self.refine(&mut coloring, allowance)?;
        Ok(coloring)
    }

    /// Mixes the hashes of its neighbours into each vertex, until that tells no more of them apart.
    fn refine(&self, coloring: &mut Coloring, allowance: &mut Allowance) -> Result<(), OutOfWork> {
        let round_work =
            VERTEX_WORK * coloring.len() as u64 + EDGE_WORK * self.neighbors.total() as u64;
        let is_item = |label: &Label| matches!(label, Label::Primary { .. } | Label::Secondary);
        let mut classes = HashSet::default();
        loop {
            allowance.spend(round_work)?;
            // No edge joins two vertices of one kind, so the order within a kind does not matter.
            self.mix_in_neighbors(coloring, |label| *label == Label::Color);
            self.mix_in_neighbors(coloring, is_item);
            self.mix_in_neighbors(coloring, |label| *label == Label::Option);
            let classes_before = classes.len();
            classes.clear();
            classes.extend(coloring.iter().copied());
            if classes.len() <= classes_before || classes.len() == coloring.len() {
                return Ok(());
            }
        }
    }

    fn mix_in_neighbors(&self, coloring: &mut Coloring, is_due: impl Fn(&Label) -> bool) {
        for (vertex, _) in self.labels.iter().enumerate().filter(|(_, label)| is_due(label)) {
            let around = self.neighbors.get(vertex).iter().map(|&other| coloring[other as usize]);
            coloring[vertex] = mix(around.fold(mix(coloring[vertex]), u64::wrapping_add));
        }
    }

    fn single_out(
        &self,
        coloring: &mut Coloring,
        vertex: u32,
        allowance: &mut Allowance,
    ) -> Result<(), OutOfWork> {
        coloring[vertex as usize] = mix(!coloring[vertex as usize]);
        self.refine(coloring, allowance)
    }

    /// The chain that begins at `first`. It is the same for every map from there.
    pub(super) fn chain(
        &self,
        coloring: &Coloring,
        first: u32,
        allowance: &mut Allowance,
    ) -> Result<Chain, OutOfWork> {
        let mut coloring = coloring.clone();
        let mut later_classes = Vec::new();
        self.single_out(&mut coloring, first, allowance)?;
        while later_classes.len() < MAX_DEPTH {
            let mut seen = HashSet::default();
            let mut options = coloring[..self.option_count()].iter();
            let Some(twin) = options.position(|&hash| !seen.insert(hash)) else { break };
            later_classes.push(coloring[twin]);
            self.single_out(&mut coloring, twin as u32, allowance)?;
        }
        Ok(Chain { later_classes, ranking: ranking(&coloring) })
    }

    /// Tries for an automorphism that sends the chain's first vertex to `first`, and returns the
    /// image of each vertex. It guesses where the others go, so a failure proves nothing.
    pub(super) fn automorphism(
        &self,
        coloring: &Coloring,
        chain: &Chain,
        first: u32,
        random: &mut Rng,
        allowance: &mut Allowance,
    ) -> Result<Option<Vec<u32>>, OutOfWork> {
        let mut coloring = coloring.clone();
        self.single_out(&mut coloring, first, allowance)?;
        for &class in &chain.later_classes {
            let options = 0..self.option_count() as u32;
            let members: Vec<u32> = options.filter(|&at| coloring[at as usize] == class).collect();
            let Some(guess) = random.choice(members) else { return Ok(None) };
            self.single_out(&mut coloring, guess, allowance)?;
        }
        let mut images = vec![0; coloring.len()];
        for (&vertex, image) in chain.ranking.iter().zip(ranking(&coloring)) {
            images[vertex as usize] = image;
        }
        Ok(self.is_automorphism(&images).then_some(images))
    }

    /// Whether a permutation of the vertices keeps every label and every edge.
    fn is_automorphism(&self, images: &[u32]) -> bool {
        // For each vertex, the last image that had it as a neighbour.
        let mut seen_beside = vec![None; images.len()];
        for (vertex, &image) in images.iter().enumerate() {
            if self.labels[vertex] != self.labels[image as usize] {
                return false;
            }
            for &neighbor in &self.neighbors[image] {
                seen_beside[neighbor as usize] = Some(image);
            }
            let is_kept =
                |&other: &u32| seen_beside[images[other as usize] as usize] == Some(image);
            if !self.neighbors.get(vertex).iter().all(is_kept) {
                return false;
            }
        }
        true
    }
}

fn label_of_item(matrix: &Matrix, item: u32) -> Label {
    if !matrix.model().demand(item).primary {
        return Label::Secondary;
    }
    Label::Primary { need: matrix.need(item), room: matrix.usable_room(item) }
}

fn neighbors(edges: &[[u32; 2]], vertex_count: usize) -> FlatLists<u32> {
    let mut ends = FlatLists::with_capacity(edges.len(), 2 * edges.len());
    for &edge in edges {
        ends.push(edge);
    }
    let edges_at = ends.transpose_of(0..edges.len() as u32, vertex_count, |&end| end);
    let mut neighbors = FlatLists::with_capacity(vertex_count, 2 * edges.len());
    for vertex in 0..vertex_count as u32 {
        let other_end = |&edge: &u32| match edges[edge as usize] {
            [one, other] if one == vertex => other,
            [one, _] => one,
        };
        neighbors.push(edges_at[vertex].iter().map(other_end));
    }
    neighbors
}

fn ranking(coloring: &Coloring) -> Vec<u32> {
    let mut vertices: Vec<u32> = (0..coloring.len() as u32).collect();
    vertices.sort_unstable_by_key(|&vertex| (coloring[vertex as usize], vertex));
    vertices
}

/// Scatters the bits of a hash, in the same way on every run.
#[inline]
fn mix(hash: u64) -> u64 {
    xxhash_rust::xxh3::xxh3_64(&hash.to_le_bytes())
}
