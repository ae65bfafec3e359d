//! Random walks from the root, which size up a tree without searching it (Knuth, 1975).
//!
//! A node that is reached through branchings of b1, b2, ... stands for b1 x b2 x ... like it.
//! Those products can outgrow a double, so they are kept as logarithms.

use super::frontier::{Frontier, Step};
use crate::engine::{Node, Tree};

pub(crate) struct Probe {
    /// The scope of the last node reached.
    pub end: Frontier,
    /// The logarithm of the number of nodes that the last one stands for.
    pub ln_weight: f64,
    /// The logarithm of the estimated number of nodes above that one.
    pub ln_nodes_above: f64,
    pub ends_at_leaf: bool,
}

/// Descends at random from the tip of `root`, through `depth` branchings at most.
pub(crate) fn probe(
    tree: &mut impl Tree,
    root: &Frontier,
    depth: usize,
    random: &mut fastrand::Rng,
) -> Probe {
    let mut probe = Probe {
        end: root.clone(),
        ln_weight: 0.0,
        ln_nodes_above: f64::NEG_INFINITY,
        ends_at_leaf: false,
    };
    tree.start(&root.scope());
    for _ in 0..depth {
        let Node::Branch(branches) = tree.open() else {
            probe.ends_at_leaf = true;
            break;
        };
        probe.ln_nodes_above = ln_sum(probe.ln_nodes_above, probe.ln_weight);
        probe.ln_weight += f64::from(branches).ln();
        for _ in 0..random.u32(0..branches) {
            probe.end.steps.extend(tree.next().map(Step::Hide));
        }
        probe.end.steps.extend(tree.next().map(Step::Take));
    }
    probe
}

/// The logarithm of a sum, from the logarithms of its terms.
pub(super) fn ln_sum(a: f64, b: f64) -> f64 {
    let low = a.min(b);
    let high = a.max(b);
    if low == f64::NEG_INFINITY {
        return high;
    }
    high + (low - high).exp().ln_1p()
}
