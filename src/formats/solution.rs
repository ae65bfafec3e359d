//! A solution as the numbers of its options.

use std::io::Read;

use super::{Document, MAX_LINE_BYTES};
use crate::OptionId;
use crate::text::{Line, Lines, ReadError};

impl Document {
    /// Reads one line of option numbers, counted from 1, as `gavotte cover --format line` prints
    /// them. What stands before a colon, such as a cost, is passed over.
    ///
    /// [`Problem::check`](crate::Problem::check) tells whether they are a solution.
    ///
    /// ```
    /// let document = gavotte::formats::Document::read("a b\na |5\na b\nb |7".as_bytes(), None)?;
    /// let options = document.read_options("12: 1 3\n".as_bytes())?;
    /// assert_eq!(document.problem().check(&options)?.cost(), 12);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// At a word that is not the number of an option, or at a second line.
    pub fn read_options(&self, source: impl Read) -> Result<Vec<OptionId>, ReadError> {
        let mut lines = Lines::new(source, MAX_LINE_BYTES);
        let mut options = None;
        while let Some(line) = lines.next_line()? {
            let text = line.text.trim();
            if text.is_empty() {
                continue;
            }
            let numbers = text.rsplit_once(':').map_or(text, |(_, numbers)| numbers);
            let ids = numbers.split_whitespace().map(|word| self.parse_option(line, word));
            if options.replace(ids.collect::<Result<_, _>>()?).is_some() {
                let error = line.error_at(text, "a second solution starts here");
                return Err(error.with_fix("give one solution, on one line"));
            }
        }
        Ok(options.unwrap_or_default())
    }

    fn parse_option(&self, line: Line, word: &str) -> Result<OptionId, ReadError> {
        let last = self.problem.option_count();
        match word.parse() {
            Ok(number) if (1..=last).contains(&number) => Ok(OptionId::new(number - 1)),
            _ => {
                let found = ReadError::quote(word);
                let message = format!("expected an option from 1 to {last}, found {found}");
                let error = line.error_at(word, message);
                Err(error.with_fix("write a solution as the `line` format prints it"))
            }
        }
    }
}
