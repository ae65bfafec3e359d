//! Langford pairs, with labels and lazy iteration: lay out 1, 1, 2, 2, ... n, n so that k numbers
//! stand between the two k's.
//!
//!     cargo run --release --example langford -- 7

use gavotte::Problem;

#[derive(PartialEq, Eq, Hash)]
enum Item {
    Number(usize),
    Slot(usize),
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let n: usize = std::env::args().nth(1).map_or(Ok(7), |n| n.parse())?;

    let pairs: Vec<[usize; 3]> =
        (1..=n).flat_map(|k| (k + 1..2 * n).map(move |right| [k, right - k - 1, right])).collect();
    let items =
        |&[k, left, right]: &[usize; 3]| [Item::Number(k), Item::Slot(left), Item::Slot(right)];
    let problem = Problem::from_options(pairs.iter().map(items))?;

    for solution in problem.search().solutions()?.take(5) {
        let mut row = vec![0; 2 * n];
        for option in solution?.options() {
            let [k, left, right] = pairs[option.index()];
            (row[left], row[right]) = (k, k);
        }
        println!("{row:?}");
    }
    println!("{} in all, with mirror images", problem.search().count()?.complete()?);
    Ok(())
}
