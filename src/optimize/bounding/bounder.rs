//! What the tree asks of a relaxation.

use crate::engine::Matrix;
use crate::optimize::branching::Decision;

/// What pricing a node has proved.
#[derive(Clone, Copy)]
pub(in crate::optimize) struct Certified {
    /// The lowest bound that any of the node's prices gave. No solution under it gains more.
    pub lowest: i128,
    /// The bound of the node's last prices. A solution falls short of it by the reduced costs of
    /// its options, not counting the first `chosen`.
    pub bound: i128,
    /// How many options had been taken when those prices were set.
    pub chosen: usize,
    /// The memory that the node's prices hold on to, in entries.
    pub size: usize,
}

/// Prices that follow a search down its tree, and back up.
pub(in crate::optimize) trait Bounder: Send {
    /// Goes back to the root's prices, for a scope that lies `depth` decisions below it.
    fn start(&mut self, depth: usize);

    /// Improves the prices, does reduced-cost fixing, and makes the moves that this forces.
    /// It returns `None` if no solution here can gain `target`.
    fn price(&mut self, matrix: &mut Matrix, target: i128) -> Option<Certified>;

    /// The branching for the node just priced, if the relaxation has a preference.
    fn decide(&mut self, matrix: &mut Matrix, target: i128) -> Option<Decision>;

    /// The solution of the relaxation at the node just decided, if it is one of the problem too.
    fn solution(&self) -> Option<&[u32]> {
        None
    }

    /// Writes the reduced cost of each option that was live when the last node got its bound.
    fn write_reduced_costs(&self, of_options: &mut [i64]);

    /// Puts the present prices on a stack.
    fn push(&mut self);

    /// Takes the last prices off the stack, and goes on from them.
    fn pop(&mut self);

    fn work(&self) -> u64;
}
