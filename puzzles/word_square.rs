//! A word square, with colours: a cell is a secondary item, and its letter is the colour on which
//! the word across and the word down must agree. No word is used twice.
//!
//!     cargo run --release --example word_square

use gavotte::{Color, LabeledBuilder};

const SIDE: usize = 4;
const WORDS: &str = "acre area bake care cart cork dare earn iron item knee lace lack lead limb \
                     mere near open rare rear rope seat sled swan tale tear tend trap wire";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Item {
    Slot { across: bool, line: usize },
    Cell(usize, usize),
    Word(&'static str),
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut builder = LabeledBuilder::new();
    for cell in 0..SIDE * SIDE {
        builder.secondary(Item::Cell(cell / SIDE, cell % SIDE))?;
    }
    for word in WORDS.split_whitespace() {
        builder.secondary(Item::Word(word))?;
    }

    let mut placements = Vec::new();
    for (across, line) in (0..2 * SIDE).map(|slot| (slot < SIDE, slot % SIDE)) {
        let slot = Item::Slot { across, line };
        for word in WORDS.split_whitespace() {
            let mut option = builder.option().items([slot, Item::Word(word)]);
            for (place, letter) in word.chars().enumerate() {
                let (row, column) = if across { (line, place) } else { (place, line) };
                option = option.colored(Item::Cell(row, column), Color::new(letter.into()));
            }
            option.add()?;
            placements.push(word);
        }
    }

    let solution = builder.build()?.search().first()?.complete()?;
    for option in &solution.ok_or("these words make no square")?.options()[..SIDE] {
        println!("{}", placements[option.index()]);
    }
    Ok(())
}
