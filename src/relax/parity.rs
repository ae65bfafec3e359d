//! Finds colouring and parity arguments, where a fractional solution exists but no whole one.
//!
//! A *colouring* gives a number to each item whose demand is exact, so that those of every option
//! add up to zero, modulo a power of a prime. If the demands do not add up to zero too, nothing
//! meets them.
//!
//! It starts from generators of all numberings, and keeps the combinations of them that one option
//! after another allows (Gaussian elimination). Few are left after a while, so most options are
//! cheap.

use std::sync::Arc;

use super::scope::open_options;
use crate::engine::Scope;
use crate::problem::Model;
use crate::search::Next;

/// The table is dense, and takes two bytes for each pair of exact items.
const MAX_ITEMS: usize = 4096;
/// A product of two residues and one more then fit 16 bits.
const MAX_MODULUS: u16 = 256;
/// These are always tried, and beside them the factors of the options' lengths.
const SMALL_PRIMES: u16 = 2 * 3 * 5 * 7;

pub(crate) struct Parity {
    model: Arc<Model>,
    /// For each item, its row in the table, if its demand is exact.
    rows: Vec<Option<usize>>,
    /// For each row, what its item needs beside the required options.
    needs: Vec<i64>,
    options: Vec<u32>,
    /// The primes still to be tried, the next one last.
    primes: Vec<u16>,
    colorings: Option<Colorings>,
    steps: u64,
    work: u64,
}

pub(crate) struct Coloring {
    pub modulus: u16,
    /// The colour of each item. It is zero unless the item's demand is exact.
    pub colors: Vec<u16>,
}

/// Generators of the colourings that the options so far allow.
struct Colorings {
    modulus: Modulus,
    /// A row for each exact item, and one for the sum of the demands; a column for each generator.
    table: Vec<Vec<u16>>,
    options_done: usize,
}

impl Parity {
    pub(crate) fn new(model: &Arc<Model>, scope: &Scope) -> Self {
        let mut rows = vec![None; model.item_count()];
        let mut needs = Vec::new();
        for item in model.items() {
            let demand = model.demand(item);
            if demand.low == demand.high {
                rows[item as usize] = Some(needs.len());
                needs.push(i64::from(demand.low));
            }
        }
        let mut options = Vec::new();
        let mut lengths = Vec::new();
        for (option, is_required) in open_options(model, scope) {
            let exact = model.entries(option).iter().filter_map(|entry| rows[entry.item as usize]);
            if is_required {
                for row in exact {
                    needs[row] -= 1;
                }
            } else {
                options.push(option);
                lengths.push(exact.count().max(1));
            }
        }
        Self {
            primes: if needs.len() <= MAX_ITEMS { primes_to_try(lengths) } else { Vec::new() },
            work: 3 * model.entry_count() as u64,
            model: Arc::clone(model),
            rows,
            needs,
            options,
            colorings: None,
            steps: 0,
        }
    }

    /// Takes in one more option, or moves on to the next prime. What it finds is the items that
    /// have a colour other than zero, and cannot all be met.
    pub(crate) fn step(&mut self) -> Next<Vec<u32>> {
        self.steps += 1;
        let Some(colorings) = &mut self.colorings else {
            let Some(prime) = self.primes.pop() else { return Next::Retire };
            self.work += (self.needs.len().pow(2) / 4) as u64 + 1;
            self.colorings = Some(Colorings::all(Modulus::power_of(prime), &self.needs));
            return Next::NotYet;
        };
        if colorings.unbalanced().is_none() {
            self.colorings = None;
            return Next::NotYet;
        }
        let Some(&option) = self.options.get(colorings.options_done) else {
            return self.verify();
        };
        let entries = self.model.entries(option).iter();
        self.work += colorings.admit(entries.filter_map(|entry| self.rows[entry.item as usize]));
        Next::NotYet
    }

    /// The colouring that the last step found.
    pub(crate) fn coloring(&self) -> Coloring {
        let colorings = self.colorings.as_ref().expect("one was found");
        let generator = colorings.unbalanced().expect("one was found");
        let color = |row: &Option<usize>| row.map_or(0, |row| colorings.table[row][generator]);
        Coloring { modulus: colorings.modulus.value, colors: self.rows.iter().map(color).collect() }
    }

    /// Checks that every option balances the colouring, and that the demands do not. This is the
    /// whole of the proof, and takes nothing from the elimination on trust.
    fn verify(&self) -> Next<Vec<u32>> {
        let Coloring { modulus, colors } = self.coloring();
        let color = |item: u32| i64::from(colors[item as usize]);
        let is_zero = |sum: i64| sum % i64::from(modulus) == 0;
        let is_balanced = |&option: &u32| {
            is_zero(self.model.entries(option).iter().map(|entry| color(entry.item)).sum())
        };
        let need = |item: u32| self.rows[item as usize].map_or(0, |row| self.needs[row]);
        let demands = self.model.items().map(|item| need(item) * color(item)).sum();
        let holds = self.options.iter().all(is_balanced) && !is_zero(demands);
        debug_assert!(holds, "elimination leaves only colourings");
        if !holds {
            return Next::Retire;
        }
        Next::Found(self.model.items().filter(|&item| color(item) != 0).collect())
    }

    pub(crate) fn steps(&self) -> u64 {
        self.steps
    }

    pub(crate) fn work(&self) -> u64 {
        self.work
    }
}

/// The small primes and the prime factors of the options' `lengths`, descending.
fn primes_to_try(mut lengths: Vec<usize>) -> Vec<u16> {
    lengths.push(SMALL_PRIMES.into());
    lengths.sort_unstable();
    lengths.dedup();
    let is_prime = |&number: &u16| (2..number).all(|factor| number % factor != 0);
    let divides = |&prime: &u16| lengths.iter().any(|length| length % usize::from(prime) == 0);
    (2..MAX_MODULUS).rev().filter(divides).filter(is_prime).collect()
}

impl Colorings {
    /// A generator for each item, which gives it 1 and all others 0.
    fn all(modulus: Modulus, needs: &[i64]) -> Self {
        let mut table = vec![vec![0; needs.len()]; needs.len()];
        for (at, row) in table.iter_mut().enumerate() {
            row[at] = 1;
        }
        table.push(needs.iter().map(|need| need.rem_euclid(modulus.value.into()) as u16).collect());
        Self { modulus, table, options_done: 0 }
    }

    /// The first generator under which the demands do not add up to zero.
    fn unbalanced(&self) -> Option<usize> {
        let sums = self.table.last().expect("the demands have a row");
        sums.iter().position(|&sum| sum != 0)
    }

    /// Keeps the colourings in which these rows add up to zero, and returns the work.
    fn admit(&mut self, rows: impl Iterator<Item = usize>) -> u64 {
        let modulus = self.modulus;
        let width = self.table[0].len();
        // What each generator's colours add up to in these rows.
        let mut sums = vec![0; width];
        let mut row_passes = 2;
        for row in rows {
            modulus.add_multiple(&mut sums, &self.table[row], 1);
            row_passes += 1;
        }
        self.options_done += 1;
        let pass_work = 8 + width / 4;
        // The sum with the fewest factors of the prime divides all the others.
        let nonzero = (0..width).filter(|&at| sums[at] != 0);
        let Some(eliminated) = nonzero.min_by_key(|&at| modulus.common_factor(sums[at])) else {
            return (row_passes * pass_work) as u64;
        };
        let factor = modulus.common_factor(sums[eliminated]);
        let cancels = |by: &u16| modulus.reduce(by * (sums[eliminated] / factor) + 1) == 0;
        let canceller = (1..modulus.value).find(cancels).expect("a unit has an inverse");
        // Each sum becomes the multiple of the eliminated generator that cancels it.
        for sum in &mut sums {
            *sum = modulus.reduce(*sum / factor * canceller);
        }
        for row in &mut self.table {
            let color = row[eliminated];
            if color != 0 {
                modulus.add_multiple(row, &sums, color);
                row_passes += 1;
            }
            // Of the eliminated generator itself, only the multiples whose sum is zero are left.
            if factor == 1 {
                row.swap_remove(eliminated);
            } else {
                row[eliminated] = modulus.reduce(color * (modulus.value / factor));
            }
        }
        (row_passes * pass_work + 4 * (width + self.table.len())) as u64
    }
}

#[derive(Clone, Copy)]
struct Modulus {
    value: u16,
    reciprocal: u16,
}

impl Modulus {
    /// The highest power of `prime` within [`MAX_MODULUS`].
    fn power_of(prime: u16) -> Self {
        let value = prime.pow(MAX_MODULUS.ilog(prime));
        Self { value, reciprocal: ((1 << 16) / u32::from(value)) as u16 }
    }

    /// Barrett's reduction, which unlike `%` runs on vectors.
    #[inline]
    fn reduce(self, number: u16) -> u16 {
        let quotient = ((u32::from(number) * u32::from(self.reciprocal)) >> 16) as u16;
        let rest = number.wrapping_sub(quotient.wrapping_mul(self.value));
        rest.min(rest.wrapping_sub(self.value))
    }

    fn add_multiple(self, to: &mut [u16], row: &[u16], times: u16) {
        for (sum, &term) in to.iter_mut().zip(row) {
            *sum = self.reduce(sum.wrapping_add(term.wrapping_mul(times)));
        }
    }

    /// The highest power of the prime in a residue other than zero.
    fn common_factor(self, residue: u16) -> u16 {
        num_integer::gcd(residue, self.value)
    }
}
