//! The tokenizer for rows of grids, weights and matrices.
//!
//! It works on bytes and gives ranges of them. Only ASCII separates, so a range of UTF-8 is text.

use std::ops::Range;

/// What a spreadsheet puts between cells. Two in a row have an empty cell between them.
pub(crate) const fn is_delimiter(byte: u8) -> bool {
    matches!(byte, b'\t' | b',' | b';')
}

/// The upright of a drawn frame.
pub(crate) const fn is_bar(byte: u8) -> bool {
    matches!(byte, b'|' | b'!')
}

/// What a line can be made of and still be empty.
pub(crate) const fn is_padding(byte: u8) -> bool {
    const FORM_FEED: u8 = 0x0C;
    const DOS_END_OF_FILE: u8 = 0x1A;
    is_delimiter(byte) || matches!(byte, b' ' | b'"' | FORM_FEED | DOS_END_OF_FILE)
}

/// Whether the byte ends a word.
pub(crate) const fn is_separator(byte: u8) -> bool {
    is_padding(byte) || is_bar(byte) || matches!(byte, b':' | b'=' | b'\'')
}

/// The longest runs of bytes that have no separator in them.
pub(crate) fn runs(
    row: &[u8],
    separates: impl Fn(u8) -> bool,
) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + row[end..].iter().position(|&byte| !separates(byte))?;
        let length = row[start..].iter().position(|&byte| separates(byte));
        end = length.map_or(row.len(), |length| start + length);
        Some(start..end)
    })
}

/// What stands between spaces, delimiters, quotes and bars.
pub(crate) fn words(row: &[u8]) -> impl Iterator<Item = Range<usize>> {
    runs(row, is_separator)
}

/// The delimiter of a spreadsheet's row, if the row has one.
pub(crate) fn delimiter(row: &[u8]) -> Option<u8> {
    [b',', b';', b'\t'].into_iter().find(|delimiter| row.contains(delimiter))
}

/// What stands between delimiters, without the spaces and quotes around it. It may be empty.
pub(crate) fn columns(row: &[u8], delimiter: u8) -> impl Iterator<Item = Range<usize>> {
    let mut next = 0;
    row.split(move |&byte| byte == delimiter).map(move |part| {
        let start = next;
        next += part.len() + 1;
        let first = part.iter().position(|&byte| !is_separator(byte)).unwrap_or(0);
        let end = part.iter().rposition(|&byte| !is_separator(byte)).map_or(0, |last| last + 1);
        start + first..start + end
    })
}

/// The value of `5`, or of `5.`, `5.0` or `5.000e+00` as NumPy and pandas write it.
pub(crate) fn whole_number(word: &[u8]) -> Option<i64> {
    /// Below this, a float holds every whole number exactly.
    const EXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
    let word = str::from_utf8(word).ok()?;
    if let Ok(number) = word.parse() {
        return Some(number);
    }
    // `1E1` and `.0` are likelier to be packed cells.
    let is_float = word.contains(['.', '+']) && !word.starts_with('.');
    if !is_float {
        return None;
    }
    let number: f64 = word.parse().ok()?;
    (number.fract() == 0.0 && number.abs() < EXACT).then_some(number as i64)
}

/// Whether a word is how some program writes a missing value.
pub(crate) fn is_missing(word: &[u8]) -> bool {
    matches!(word, b"null" | b"None" | b"nil" | b"nan" | b"NaN" | b"NA" | b"<NA>")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_keep_their_empty_cells() {
        let row = "\"a b\", 1 ,,2,";
        let cells: Vec<_> = columns(row.as_bytes(), b',').map(|cell| &row[cell]).collect();
        assert_eq!(cells, ["a b", "1", "", "2", ""]);
    }

    #[test]
    fn only_whole_numbers_have_a_value() {
        for word in ["50", "50.", "50.00", "5.000000000000000000e+01", "5e+01"] {
            assert_eq!(whole_number(word.as_bytes()), Some(50), "{word}");
        }
        for word in ["", ".", ".0", "5.5", "1E1", "+inf", "1.0e300", "5.."] {
            assert_eq!(whole_number(word.as_bytes()), None, "{word}");
        }
    }
}
