//! Killer sudoku: there are no clues, but each cage has a sum and repeats no digit.
//!
//! A cage has an item for each digit. A cell of the cage covers it by holding that digit. The cage
//! covers all that are left with one option of its own, for a set of digits that has the right sum.
//!
//!     cargo run --release --example killer

use gavotte::Problem;

const CAGES: &str = "aaaabbccd eeffbghid jklmbghid jklmnghio jppmnqqio \
                     rsttnuuuo rstvvwwxo yyzvAAwxB CCzzDDDxB";
/// In the order in which the cages first appear.
const SUMS: [usize; 30] = [
    19, 15, 12, 18, 11, 9, 18, 6, 21, 18, 14, 12, 11, 16, 16, 12, 17, 5, 10, 13, 18, 14, 13, 12, 8,
    24, 8, 11, 6, 18,
];

#[derive(PartialEq, Eq, Hash)]
enum Item {
    Cell(usize),
    Row(usize, usize),
    Column(usize, usize),
    Box(usize, usize),
    Cage(char),
    InCage(char, usize),
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let cages: Vec<char> = CAGES.split_whitespace().flat_map(str::chars).collect();
    let mut options = Vec::new();
    for (cell, &cage) in cages.iter().enumerate() {
        let (row, column) = (cell / 9, cell % 9);
        options.extend((1..=9).map(|digit| {
            vec![
                Item::Cell(cell),
                Item::Row(row, digit),
                Item::Column(column, digit),
                Item::Box(row / 3 * 3 + column / 3, digit),
                Item::InCage(cage, digit),
            ]
        }));
    }
    for (cage, sum) in ('a'..='z').chain('A'..).zip(SUMS) {
        let size = cages.iter().filter(|&&label| label == cage).count();
        // Each set of digits is a mask of nine bits.
        for set in 0..1 << 9 {
            let (held, left): (Vec<usize>, _) =
                (1..=9).partition(|digit| set >> (digit - 1) & 1 == 1);
            if held.len() == size && held.iter().sum::<usize>() == sum {
                let left = left.into_iter().map(|digit| Item::InCage(cage, digit));
                options.push(left.chain([Item::Cage(cage)]).collect());
            }
        }
    }

    for solution in Problem::from_options(options)?.search().solutions()? {
        // The options of the cells come first, nine for each.
        for row in solution?.options()[..81].chunks(9) {
            let digits: String = row.iter().map(|id| (id.index() % 9 + 1).to_string()).collect();
            println!("{digits}");
        }
    }
    Ok(())
}
