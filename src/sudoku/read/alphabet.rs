//! The symbols that cells hold, and the alphabet that a puzzle's symbols belong to.

use std::ops::Range;

use super::record::GIVEN;
use crate::sudoku::shape::MAX_SIDE;
use crate::sudoku::style::Alphabet;
use crate::text::words::{is_missing, whole_number};

/// What a cell holds before the alphabet is known: a number up to 36, a letter, or one of these.
pub(super) type Symbol = u8;

const A: Symbol = MAX_SIDE as Symbol + 1;
const LETTER_COUNT: usize = 26;
/// The digits from 1 that are one character long.
const NUMERAL_COUNT: usize = 9;
const HEXADECIMAL_SIDE: usize = 16;
const G: Symbol = A + b'G' - b'A';
const X: Symbol = A + b'X' - b'A';
pub(super) const BLANK: Symbol = 63;
const QUESTION_MARK: Symbol = 64;
const MINUS_ONE: Symbol = 65;
/// Several different symbols, as pencil marks are.
pub(super) const SET: Symbol = 66;
/// Belongs to no alphabet.
pub(super) const STRAY: Symbol = 67;

/// Each is a blank only in a grid that has no other.
const SPARE_BLANKS: [Symbol; 3] = [X, QUESTION_MARK, MINUS_ONE];

pub(super) const fn is_blank(glyph: u8) -> bool {
    matches!(glyph, b'.' | b'*' | b'-' | b'_')
}

/// Whether the symbol is a blank, or the `0` that usually is one.
pub(super) fn is_empty_cell(symbol: Symbol) -> bool {
    symbol == 0 || symbol == BLANK
}

pub(super) fn is_letter(symbol: Symbol) -> bool {
    (A..BLANK).contains(&symbol)
}

/// Whether a symbol is the digit, as a number or as a letter.
pub(super) fn is_digit(symbol: Symbol, digit: u8) -> bool {
    symbol == digit || symbol == A + digit - 1
}

pub(super) fn symbol_of(glyph: u8) -> Symbol {
    match glyph {
        b'0'..=b'9' => glyph - b'0',
        b'?' => QUESTION_MARK,
        _ if glyph.is_ascii_alphabetic() => A + glyph.to_ascii_uppercase() - b'A',
        _ if glyph > GIVEN && glyph - GIVEN < A => glyph - GIVEN,
        _ if is_blank(glyph) => BLANK,
        _ => STRAY,
    }
}

pub(super) fn symbol_of_word(word: &[u8], side: usize) -> Symbol {
    match *word {
        [glyph] => return symbol_of(glyph),
        [] | [b'0', b'0'] => return BLANK,
        [first, second] if first == second && is_blank(first) => return BLANK,
        _ if is_missing(word) => return BLANK,
        _ => {}
    }
    // `5.0` is one number, but `005` is three cells.
    let may_be_number = word.len() == 2 || word[1..].iter().any(|glyph| b".+".contains(glyph));
    let number = if may_be_number { whole_number(word) } else { None };
    match number {
        Some(-1) => MINUS_ONE,
        Some(number) if word[0].is_ascii_digit() && number <= side as i64 => number as u8,
        _ if is_set(word, side) => SET,
        _ => STRAY,
    }
}

/// Whether a word is pencil marks: different symbols of a grid of this side. If it has them all
/// they must ascend, since in any other order they are a packed row.
pub(super) fn is_set(word: &[u8], side: usize) -> bool {
    let symbols = || word.iter().map(|&glyph| symbol_of(glyph));
    let is_clue =
        |symbol| is_in_some_alphabet(symbol, side) && (symbol != 0 || side == HEXADECIMAL_SIDE);
    let is_short_enough = word.len() < side || word.len() == side && symbols().is_sorted();
    if !is_short_enough || !symbols().all(is_clue) {
        return false;
    }
    let distinct = symbols().fold(0u64, |seen, symbol| seen | 1 << symbol);
    distinct.count_ones() as usize == word.len()
}

pub(super) fn is_in_some_alphabet(symbol: Symbol, side: usize) -> bool {
    usize::from(symbol) <= side || is_letter(symbol) && usize::from(symbol - A) < side
}

/// Whether the symbol can stand in a grid of this side.
pub(super) fn is_possible(symbol: Symbol, side: usize) -> bool {
    is_in_some_alphabet(symbol, side) || symbol == X || (BLANK..STRAY).contains(&symbol)
}

/// Whether nine in ten are of one alphabet, which sets damaged cells apart from a hash or a word.
pub(super) fn are_mostly_cells(symbols: &[Symbol], side: usize) -> bool {
    let digits =
        members(&Alphabet::Numbers, side) | members(&Alphabet::FromOne, side.min(MAX_SIDE - 1));
    let letters = members(&Alphabet::Letters, side.min(LETTER_COUNT));
    [digits, letters].into_iter().any(|members| {
        let accepted = members | ZERO | BLANKS | 1 << X;
        let is_foreign = |&&symbol: &&Symbol| match symbol {
            ..=BLANK => accepted >> symbol & 1 == 0,
            _ => symbol == STRAY,
        };
        symbols.iter().filter(is_foreign).count() * 10 <= symbols.len()
    })
}

/// Makes a blank of `?`, `x` or `-1`, where that is no symbol and the grid has no other blank.
/// The error is the index of the first that is left.
pub(super) fn settle_spare_blanks(symbols: &mut [Symbol], side: usize) -> Result<(), usize> {
    let has = |range: Range<Symbol>| symbols.iter().any(|symbol| range.contains(symbol));
    let has_long_numbers = has(10..A);
    let has_numerals = has(1..10);
    let letter_count = if has_long_numbers {
        0
    } else if has_numerals {
        side.saturating_sub(NUMERAL_COUNT)
    } else {
        side
    };
    let is_x_a_symbol = letter_count > usize::from(X - A);
    let is_spare = |symbol| SPARE_BLANKS.contains(&symbol) && !(symbol == X && is_x_a_symbol);
    let Some(first) = symbols.iter().position(|&symbol| is_spare(symbol)) else { return Ok(()) };
    let is_hexadecimal = side == HEXADECIMAL_SIDE
        && has(A..G)
        && !has(G..X)
        && !zero_repeats_in_a_row(symbols, side);
    let is_zero_a_symbol = is_hexadecimal || side == MAX_SIDE && letter_count > 0;
    if symbols.contains(&BLANK) || symbols.contains(&0) && !is_zero_a_symbol {
        return Err(first);
    }
    let spare = symbols[first];
    for symbol in symbols.iter_mut().filter(|symbol| **symbol == spare) {
        *symbol = BLANK;
    }
    match symbols.iter().position(|&symbol| is_spare(symbol)) {
        Some(left) => Err(left),
        None => Ok(()),
    }
}

fn zero_repeats_in_a_row(symbols: &[Symbol], side: usize) -> bool {
    symbols.chunks(side).any(|row| row.iter().filter(|&&symbol| symbol == 0).count() > 1)
}

/// Why a puzzle's symbols suit another alphabet as well as the one that was chosen.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Doubt {
    /// The alphabet could start at `0`, and then the zeros are clues.
    Zero,
    /// The one symbol that no clue has could be `0` or `G`. The solutions are the same.
    Hexadecimal,
}

impl Doubt {
    pub(super) fn cause(self) -> &'static str {
        match self {
            Self::Zero => {
                "no clue has the highest digit, so 0 could be a symbol as well as a blank"
            }
            Self::Hexadecimal => {
                "the clues have neither 0 nor G, so the symbols could be 0-F as well as 1-9 A-G"
            }
        }
    }
}

/// The symbols of one puzzle, none of them above [`BLANK`].
pub(super) struct Census<'a> {
    symbols: &'a [Symbol],
    side: usize,
    /// A bit for each symbol that occurs.
    seen: u64,
}

/// The set of `count` symbols from `first` on.
const fn run(first: Symbol, count: usize) -> u64 {
    ((1 << count) - 1) << first
}

const ZERO: u64 = 1;
const BLANKS: u64 = 1 << BLANK;
const LETTERS: u64 = run(A, LETTER_COUNT);
const ONE_TO_NINE: u64 = run(1, NUMERAL_COUNT);
const LONG_NUMBERS: u64 = run(10, MAX_SIDE - NUMERAL_COUNT);

/// The symbols of an alphabet, without its blanks. Ascending bits are ascending digits.
fn members(alphabet: &Alphabet, side: usize) -> u64 {
    match alphabet {
        Alphabet::FromOne => {
            run(1, side.min(NUMERAL_COUNT)) | run(A, side.saturating_sub(NUMERAL_COUNT))
        }
        Alphabet::FromZero => ZERO | ONE_TO_NINE | run(A, side - NUMERAL_COUNT - 1),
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

    /// What an alphabet accepts in this puzzle.
    fn accepted(&self, alphabet: &Alphabet) -> u64 {
        // Above side 9, a `0` beside another kind of blank is likelier to be meant as a symbol.
        let zero_is_blank =
            !self.has(BLANKS) || self.side <= NUMERAL_COUNT || *alphabet == Alphabet::Numbers;
        members(alphabet, self.side) | BLANKS | if zero_is_blank { ZERO } else { 0 }
    }

    /// The alphabets that this puzzle could be in, the likeliest first.
    fn candidates(&self, is_spaced: bool) -> Vec<Alphabet> {
        let side = self.side;
        let mut candidates = Vec::new();
        // At side 16, short numbers beside a written blank may as well be hexadecimal.
        let may_be_hexadecimal = side == HEXADECIMAL_SIDE && self.has(BLANKS) && self.has(!BLANKS);
        if self.has(LONG_NUMBERS) || is_spaced && side > NUMERAL_COUNT && !may_be_hexadecimal {
            candidates.push(Alphabet::Numbers);
        }
        if side <= LETTER_COUNT && self.has(LETTERS) {
            candidates.push(Alphabet::Letters);
        }
        let may_start_at_zero = match side {
            HEXADECIMAL_SIDE => {
                self.has(ZERO) && (self.has(BLANKS) || !zero_repeats_in_a_row(self.symbols, side))
            }
            MAX_SIDE => self.has(LETTERS) || !is_spaced,
            _ => false,
        };
        if may_start_at_zero {
            candidates.push(Alphabet::FromZero);
        }
        if side < MAX_SIDE {
            candidates.push(Alphabet::FromOne);
        }
        candidates
    }

    /// The first alphabet that has every symbol, or else the one that has the most.
    pub(super) fn choose(&self, is_spaced: bool) -> Alphabet {
        let misfit_count = |alphabet: &Alphabet| {
            let refused = !self.accepted(alphabet);
            if !self.has(refused) {
                return 0;
            }
            self.symbols.iter().filter(|&&symbol| refused >> symbol & 1 == 1).count()
        };
        self.candidates(is_spaced).into_iter().min_by_key(misfit_count).unwrap_or(Alphabet::Numbers)
    }

    /// Why the symbols would suit another alphabet, with different values, as well as this one.
    pub(super) fn doubt(&self, alphabet: &Alphabet) -> Option<Doubt> {
        let highest = 1 << members(alphabet, self.side).ilog2();
        if matches!(alphabet, Alphabet::FromZero | Alphabet::Given(_)) || self.has(highest) {
            None
        } else if self.has(ZERO) {
            let may_be_clues = !zero_repeats_in_a_row(self.symbols, self.side);
            may_be_clues.then_some(Doubt::Zero)
        } else if self.side == HEXADECIMAL_SIDE
            && *alphabet == Alphabet::FromOne
            && self.has(ONE_TO_NINE)
        {
            Some(Doubt::Hexadecimal)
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
    let last_letter = |count: usize| char::from(b'A' + count as u8 - 1);
    match alphabet {
        Alphabet::FromOne if side > NUMERAL_COUNT => {
            format!("1-9 A-{}", last_letter(side - NUMERAL_COUNT))
        }
        Alphabet::FromOne | Alphabet::Numbers => format!("1-{side}"),
        Alphabet::FromZero => format!("0-9 A-{}", last_letter(side - NUMERAL_COUNT - 1)),
        Alphabet::Letters => format!("A-{}", last_letter(side)),
        Alphabet::Given(_) => "those given".into(),
    }
}
