//! N queens, with secondary items: a diagonal holds one queen at most, but need not hold any.
//!
//!     cargo run --release --example queens -- 12

use gavotte::{Builder, Item, Problem};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let n: usize = std::env::args().nth(1).map_or(Ok(8), |n| n.parse())?;

    let mut builder = Problem::builder();
    let mut declare = |count, kind: fn(&mut Builder) -> Item| -> Vec<Item> {
        (0..count).map(|_| kind(&mut builder)).collect()
    };
    let rows = declare(n, Builder::primary);
    let columns = declare(n, Builder::primary);
    let rising = declare(2 * n, Builder::secondary);
    let falling = declare(2 * n, Builder::secondary);
    for r in 0..n {
        for c in 0..n {
            let lines = [rows[r], columns[c], rising[r + c], falling[n + r - c]];
            builder.option().items(lines).add()?;
        }
    }
    let search = builder.build()?.search().threads(0);

    if let Some(solution) = search.first()?.complete()? {
        // Options come back in ascending order, which is row by row.
        for option in solution.options() {
            let column = option.index() % n;
            println!("{}Q{}", ". ".repeat(column), " .".repeat(n - 1 - column));
        }
    }
    println!("{} solutions", search.count()?.complete()?);
    Ok(())
}
