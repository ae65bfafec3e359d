//! The symbols that cells hold, and the alphabet that a puzzle's symbols belong to.

use super::marks::{self, GIVEN};
use crate::sudoku::shape::MAX_SIDE;
use crate::sudoku::style::Alphabet;

/// What a cell holds before the alphabet is known: a number up to 36, a letter, or a blank.
pub(super) type Symbol = u8;

const A: Symbol = MAX_SIDE as Symbol + 1;
const LETTER_COUNT: usize = 26;
pub(super) const BLANK: Symbol = 63;
/// Belongs to no alphabet.
pub(super) const STRAY: Symbol = 64;
/// Is no cell at all, but ends a field.
pub(super) const SEPARATOR: Symbol = 65;

#[inline]
pub(super) fn symbol_of(mark: u8) -> Symbol {
    static SYMBOLS: [Symbol; 256] = {
        let mut symbols = [STRAY; 256];
        let mut index = 0;
        while index < symbols.len() {
            symbols[index] = match index as u8 {
                mark @ b'0'..=b'9' => mark - b'0',
                mark if mark.is_ascii_alphabetic() => A + mark.to_ascii_uppercase() - b'A',
                mark if mark > GIVEN && mark - GIVEN < A => mark - GIVEN,
                mark if marks::is_blank(mark) => BLANK,
                mark if marks::is_separator(mark) => SEPARATOR,
                _ => STRAY,
            };
            index += 1;
        }
        symbols
    };
    SYMBOLS[usize::from(mark)]
}

/// Whether some alphabet of this side has the symbol, or it may be a blank.
pub(super) fn is_possible(symbol: Symbol, side: usize) -> bool {
    let (numbers, letters) = (side as u8, side.min(LETTER_COUNT) as u8);
    // Bytes and no branches, so that a line is checked in a few vector steps.
    (symbol == BLANK) | (symbol <= numbers) | (symbol.wrapping_sub(A) < letters)
}

/// Whether nine in ten are of one alphabet, which sets damaged cells apart from a hash or a word.
pub(super) fn are_mostly_cells(symbols: &[Symbol], side: usize) -> bool {
    let digits =
        members(&Alphabet::Numbers, side) | members(&Alphabet::FromOne, side.min(MAX_SIDE - 1));
    let letters = members(&Alphabet::Letters, side.min(LETTER_COUNT));
    [digits, letters].into_iter().any(|members| {
        let accepted = members | ZERO | BLANKS;
        let is_foreign = |&&symbol: &&Symbol| symbol > BLANK || accepted >> symbol & 1 == 0;
        symbols.iter().filter(is_foreign).count() * 10 <= symbols.len()
    })
}

/// The symbols of one puzzle, none of them stray.
pub(super) struct Census<'a> {
    symbols: &'a [Symbol],
    side: usize,
    seen: u64,
}

/// An alphabet, and whether the symbols would suit another with different values too.
pub(super) struct Choice {
    pub(super) alphabet: Alphabet,
    pub(super) doubt: Option<&'static str>,
}

const fn run(first: Symbol, count: usize) -> u64 {
    ((1 << count) - 1) << first
}

const ZERO: u64 = 1;
const BLANKS: u64 = 1 << BLANK;
const LETTERS: u64 = run(A, LETTER_COUNT);
const ONE_TO_NINE: u64 = run(1, 9);

/// The symbols of an alphabet, without its blanks. Ascending bits are ascending digits.
fn members(alphabet: &Alphabet, side: usize) -> u64 {
    match alphabet {
        Alphabet::FromOne => run(1, side.min(9)) | run(A, side.saturating_sub(9)),
        Alphabet::FromZero => run(0, 10) | run(A, side - 10),
        Alphabet::Letters => run(A, side),
        Alphabet::Numbers | Alphabet::Given(_) => run(1, side),
    }
}

impl<'a> Census<'a> {
    pub(super) fn new(symbols: &'a [Symbol], side: usize) -> Self {
        let seen = symbols.iter().fold(0, |seen, &symbol| seen | 1 << symbol);
        Self { symbols, side, seen }
    }

    fn has(&self, symbols: u64) -> bool {
        self.seen & symbols != 0
    }

    fn zero_repeats_in_a_row(&self) -> bool {
        let zeros = |row: &[Symbol]| row.iter().filter(|&&symbol| symbol == 0).count();
        self.symbols.chunks(self.side).any(|row| zeros(row) > 1)
    }

    /// What an alphabet accepts in this puzzle.
    fn accepted(&self, alphabet: &Alphabet) -> u64 {
        // Above side 9, a `0` beside another kind of blank is likelier to be meant as a symbol.
        let zero_is_blank = !self.has(BLANKS) || self.side <= 9 || *alphabet == Alphabet::Numbers;
        members(alphabet, self.side) | BLANKS | if zero_is_blank { ZERO } else { 0 }
    }

    /// The alphabets that this puzzle could be in, the likeliest first.
    fn candidates(&self, spaced: bool) -> impl Iterator<Item = Alphabet> {
        let has_long_numbers = self.has(run(10, MAX_SIDE - 9));
        let from_zero = match self.side {
            16 => self.has(ZERO) && (self.has(BLANKS) || !self.zero_repeats_in_a_row()),
            MAX_SIDE => self.has(LETTERS) || !spaced,
            _ => false,
        };
        // At side 16, short numbers beside a written blank may as well be hexadecimal.
        let may_be_hexadecimal = self.side == 16 && self.has(BLANKS) && self.has(!BLANKS);
        let numbers = has_long_numbers || spaced && self.side > 9 && !may_be_hexadecimal;
        [
            (numbers, Alphabet::Numbers),
            (self.side <= LETTER_COUNT && self.has(LETTERS), Alphabet::Letters),
            (from_zero, Alphabet::FromZero),
            (self.side < MAX_SIDE, Alphabet::FromOne),
        ]
        .into_iter()
        .filter_map(|(possible, alphabet)| possible.then_some(alphabet))
    }

    /// The first alphabet that has every symbol, or else the one that has the most.
    pub(super) fn choose(&self, spaced: bool) -> Choice {
        let misfits = |alphabet: &Alphabet| {
            let refused = !self.accepted(alphabet);
            let is_refused = |&&symbol: &&Symbol| refused >> symbol & 1 == 1;
            self.symbols.iter().filter(is_refused).count()
        };
        let alphabet = (self.candidates(spaced))
            .find(|alphabet| !self.has(!self.accepted(alphabet)))
            .or_else(|| self.candidates(spaced).min_by_key(misfits))
            .unwrap_or(Alphabet::Numbers);
        let doubt = self.doubt(&alphabet);
        Choice { alphabet, doubt }
    }

    fn doubt(&self, alphabet: &Alphabet) -> Option<&'static str> {
        let last = || 1 << members(alphabet, self.side).ilog2();
        if *alphabet != Alphabet::FromOne || self.has(last()) {
            None
        } else if self.side == 16 && !self.has(ZERO) && self.has(ONE_TO_NINE) {
            Some("the clues have neither 0 nor G, so the symbols could be 0-F as well as 1-9 A-G")
        } else if self.has(ZERO) && self.has(BLANKS) && !self.zero_repeats_in_a_row() {
            Some("the grid has two kinds of blank, so 0 could be a symbol as well as a blank")
        } else {
            None
        }
    }

    /// The digits that the symbols stand for, or the index of the first that stands for none.
    pub(super) fn digits(&self, alphabet: &Alphabet) -> Result<Vec<u8>, usize> {
        let refused = !self.accepted(alphabet);
        let is_refused = |&symbol: &Symbol| refused >> symbol & 1 == 1;
        if self.has(refused) {
            return Err(self.symbols.iter().position(is_refused).unwrap_or(0));
        }
        let mut digits = [0; 256];
        let mut rest = members(alphabet, self.side);
        for digit in 1..=self.side as u8 {
            digits[rest.trailing_zeros() as usize] = digit;
            rest &= rest - 1;
        }
        let digit = |&symbol: &Symbol| digits[usize::from(symbol)];
        Ok(self.symbols.iter().map(digit).collect())
    }
}

/// Names an alphabet by its ranges, such as `1-9 A-G`.
pub(super) fn describe(alphabet: &Alphabet, side: usize) -> String {
    let letter = |place: usize| char::from(b'@' + place as u8);
    match alphabet {
        Alphabet::FromOne if side > 9 => format!("1-9 A-{}", letter(side - 9)),
        Alphabet::FromOne | Alphabet::Numbers => format!("1-{side}"),
        Alphabet::FromZero => format!("0-9 A-{}", letter(side - 10)),
        Alphabet::Letters => format!("A-{}", letter(side)),
        Alphabet::Given(_) => "those given".into(),
    }
}
