//! Solves the root's linear program beside the rounds, so that the simplex method can take over
//! from scaling if its bound turns out better.

use std::sync::OnceLock;

use super::context::Context;
use crate::engine::Matrix;
use crate::relax::{Root, RootProgram, Sifting};
use crate::search::{Method, Next, Settings};

/// Gives the root the prices of its linear program, unless that is stopped or cannot be solved.
/// Returns the work.
pub(super) fn solve_program(root: &mut Root, matrix: &Matrix, settings: &Settings) -> u64 {
    let mut sifting = root.sifting(matrix);
    let mut next = Next::NotYet;
    while matches!(next, Next::NotYet) && settings.limits.reached().is_none() {
        next = sifting.run(matrix, &root.gains, settings.slice);
    }
    if let Next::Found(program) = next {
        root.adopt(program, matrix);
    }
    sifting.work()
}

/// Puts the solved program into `solved`, and retires.
pub(crate) struct RootSimplex<'a> {
    root: &'a Root,
    matrix: Matrix,
    sifting: Sifting,
    solved: &'a OnceLock<RootProgram>,
}

impl<'a> RootSimplex<'a> {
    pub(crate) fn new(
        context: &Context,
        root: &'a Root,
        solved: &'a OnceLock<RootProgram>,
    ) -> Self {
        let matrix = context.matrix_at(root);
        Self { root, sifting: root.sifting(&matrix), matrix, solved }
    }
}

impl Method<()> for RootSimplex<'_> {
    fn run(&mut self, fuel: u64) -> Next<()> {
        match self.sifting.run(&self.matrix, &self.root.gains, fuel) {
            Next::NotYet => return Next::NotYet,
            Next::Found(program) => {
                self.solved.get_or_init(|| program);
            }
            Next::Exhausted | Next::Retire => {}
        }
        Next::Retire
    }

    fn work(&self) -> u64 {
        self.sifting.work()
    }
}
