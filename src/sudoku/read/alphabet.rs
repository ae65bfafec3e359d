//! The symbols that cells hold, and the alphabet that a puzzle's symbols belong to.

use super::record::GIVEN;
use crate::sudoku::shape::MAX_SIDE;
use crate::sudoku::style::Alphabet;
use crate::text::words::{is_missing, whole_number};

/// What a cell holds before the alphabet is known: a number up to 36, a letter, or one of these.
pub(super) type Symbol = u8;

const A: Symbol = MAX_SIDE as Symbol + 1;
const LETTER_COUNT: usize = 26;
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

pub(super) const fn is_blank(mark: u8) -> bool {
    matches!(mark, b'.' | b'*' | b'-' | b'_')
}

pub(super) fn is_letter(symbol: Symbol) -> bool {
    (A..BLANK).contains(&symbol)
}

/// Whether a symbol is the digit, as a number or as a letter.
pub(super) fn is_digit(symbol: Symbol, digit: u8) -> bool {
    symbol == digit || symbol == A + digit - 1
}

pub(super) fn symbol_of(mark: u8) -> Symbol {
    match mark {
        b'0'..=b'9' => mark - b'0',
        b'?' => QUESTION_MARK,
        _ if mark.is_ascii_alphabetic() => A + mark.to_ascii_uppercase() - b'A',
        _ if mark > GIVEN && mark - GIVEN < A => mark - GIVEN,
        _ if is_blank(mark) => BLANK,
        _ => STRAY,
    }
}

pub(super) fn symbol_of_word(word: &[u8], side: usize) -> Symbol {
    match *word {
        [mark] => symbol_of(mark),
        [] | [b'0', b'0'] => BLANK,
        [first, second] if first == second && is_blank(first) => BLANK,
        _ if is_missing(word) => BLANK,
        // `005` is three cells.
        _ => match whole_number(word)
            .filter(|_| word.len() == 2 || word[1..].iter().any(|mark| b".+".contains(mark)))
        {
            Some(-1) => MINUS_ONE,
            Some(number) if word[0].is_ascii_digit() && number <= side as i64 => number as u8,
            _ if is_set(word, side) => SET,
            _ => STRAY,
        },
    }
}

/// All the symbols in another order than their own are a packed row.
pub(super) fn is_set(word: &[u8], side: usize) -> bool {
    let symbols = || word.iter().map(|&mark| symbol_of(mark));
    let is_clue = |symbol| is_in_some_alphabet(symbol, side) && (symbol != 0 || side == 16);
    (word.len() < side || word.len() == side && symbols().is_sorted())
        && symbols().all(is_clue)
        && symbols().fold(0u64, |seen, symbol| seen | 1 << symbol).count_ones() == word.len() as u32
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
/// Otherwise it gives the index of the first that is left.
pub(super) fn settle_spare_blanks(symbols: &mut [Symbol], side: usize) -> Result<(), usize> {
    let has = |range: std::ops::Range<Symbol>| symbols.iter().any(|symbol| range.contains(symbol));
    let letters = if has(10..A) {
        0
    } else if has(1..10) {
        side.saturating_sub(9)
    } else {
        side
    };
    let is_spare = |symbol| SPARE_BLANKS.contains(&symbol) && (symbol != X || letters < 24);
    let Some(first) = symbols.iter().position(|&symbol| is_spare(symbol)) else { return Ok(()) };
    let zero_is_symbol = side == MAX_SIDE && letters > 0
        || side == 16 && has(A..X) && !has(A + 6..X) && !zero_repeats_in_a_row(symbols, side);
    let spare = symbols[first];
    if has(BLANK..BLANK + 1) || has(0..1) && !zero_is_symbol {
        return Err(first);
    }
    symbols.iter_mut().filter(|symbol| **symbol == spare).for_each(|symbol| *symbol = BLANK);
    symbols.iter().position(|&symbol| is_spare(symbol)).map_or(Ok(()), Err)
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
    seen: u64,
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
            16 => {
                self.has(ZERO)
                    && (self.has(BLANKS) || !zero_repeats_in_a_row(self.symbols, self.side))
            }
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
    pub(super) fn choose(&self, spaced: bool) -> Alphabet {
        let misfits = |alphabet: &Alphabet| {
            let refused = !self.accepted(alphabet);
            let is_refused = |&&symbol: &&Symbol| refused >> symbol & 1 == 1;
            self.symbols.iter().filter(is_refused).count()
        };
        (self.candidates(spaced))
            .find(|alphabet| !self.has(!self.accepted(alphabet)))
            .or_else(|| self.candidates(spaced).min_by_key(misfits))
            .unwrap_or(Alphabet::Numbers)
    }

    /// Why the symbols would suit another alphabet, with different values, as well as this one.
    pub(super) fn doubt(&self, alphabet: &Alphabet) -> Option<Doubt> {
        let highest = 1 << members(alphabet, self.side).ilog2();
        if matches!(alphabet, Alphabet::FromZero | Alphabet::Given(_)) || self.has(highest) {
            None
        } else if self.has(ZERO) {
            let may_be_clues = !zero_repeats_in_a_row(self.symbols, self.side);
            may_be_clues.then_some(Doubt::Zero)
        } else if self.side == 16 && *alphabet == Alphabet::FromOne && self.has(ONE_TO_NINE) {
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
    let letter = |place: usize| char::from(b'@' + place as u8);
    match alphabet {
        Alphabet::FromOne if side > 9 => format!("1-9 A-{}", letter(side - 9)),
        Alphabet::FromOne | Alphabet::Numbers => format!("1-{side}"),
        Alphabet::FromZero => format!("0-9 A-{}", letter(side - 10)),
        Alphabet::Letters => format!("A-{}", letter(side)),
        Alphabet::Given(_) => "those given".into(),
    }
}
