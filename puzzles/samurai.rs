//! Samurai sudoku: five grids, of which the middle one shares a corner box with each of the others.
//! A shared cell simply covers the rows and columns of both its grids.
//!
//!     cargo run --release --example samurai

use gavotte::Problem;

const PUZZLE: &str = "\
........7   .....54.2
.2.....5.   9.5.2..7.
5.9...8..   421......
.......8.   ....572..
8..964...   ...6.8...
67..15..3   51..9...8
..7.3..197.....8..1.5
.8..596.2.3...85.....
9...2.....9......3.96
      497....63
      25.....81
      86....429
51.4......7.....5...9
.....91...8.9.641..2.
6.2..5.....981..9.7..
3...1..47   4..82..67
...3.4...   ...765..4
..425....   .5.......
......672   ..3...9.2
.3..4.8.1   .2.....5.
1.58.....   7........";
/// The top left cell of each grid.
const GRIDS: [(usize, usize); 5] = [(0, 0), (0, 12), (6, 6), (12, 0), (12, 12)];

#[derive(PartialEq, Eq, Hash)]
enum Item {
    Cell(usize, usize),
    Box(usize, usize, char),
    Row { left: usize, row: usize, digit: char },
    Column { top: usize, column: usize, digit: char },
}

fn items(&(row, column, digit): &(usize, usize, char)) -> Vec<Item> {
    let mut items = vec![Item::Cell(row, column), Item::Box(row / 3, column / 3, digit)];
    for (top, left) in GRIDS {
        if (top..top + 9).contains(&row) && (left..left + 9).contains(&column) {
            items.extend([Item::Row { left, row, digit }, Item::Column { top, column, digit }]);
        }
    }
    items
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut cells: Vec<Vec<char>> = PUZZLE.lines().map(|line| line.chars().collect()).collect();
    let mut placements = Vec::new();
    for (row, line) in cells.iter().enumerate() {
        for (column, &clue) in line.iter().enumerate() {
            let digits = ('1'..='9').filter(|&digit| clue == '.' || clue == digit);
            placements.extend(digits.map(|digit| (row, column, digit)));
        }
    }

    for solution in Problem::from_options(placements.iter().map(items))?.search().solutions()? {
        for option in solution?.options() {
            let (row, column, digit) = placements[option.index()];
            cells[row][column] = digit;
        }
        for line in &cells {
            println!("{}", String::from_iter(line));
        }
    }
    Ok(())
}
