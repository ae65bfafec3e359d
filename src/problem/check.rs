//! The solution checker. It shares no code with the engines, so that it can judge them.

use super::{OptionId, Problem, Solution};
use crate::error::{Error, ErrorKind};

impl Problem {
    /// Checks that these options, in any order, are a solution, and returns it with its cost.
    ///
    /// ```
    /// use gavotte::{OptionId, Problem};
    ///
    /// let problem = Problem::from_options([vec!['a', 'b'], vec!['a'], vec!['b']])?;
    /// assert!(problem.check(&[OptionId::new(0)]).is_ok());
    /// assert!(problem.check(&[OptionId::new(1)]).is_err());
    /// # Ok::<(), gavotte::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Names the first option or item at fault.
    pub fn check(&self, options: &[OptionId]) -> Result<Solution, Error> {
        let model = &self.model;
        let fault = |message| Error::new(ErrorKind::NotASolution, message);
        let indices = options.iter().map(|&option| model.index_of(option));
        let mut chosen = indices.collect::<Result<Vec<u32>, Error>>()?;
        chosen.sort_unstable();
        if let Some(pair) = chosen.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(fault("an option is chosen twice").at_option(pair[0] as usize));
        }

        let mut uses = vec![0; model.item_count()];
        let mut color_ids = vec![0; model.item_count()];
        for &option in &chosen {
            if !model.is_usable(option) {
                return Err(fault("an option has no primary item").at_option(option as usize));
            }
            for entry in model.entries(option) {
                let item = entry.item as usize;
                let shares_a_color = entry.color_id != 0 && entry.color_id == color_ids[item];
                uses[item] += u32::from(!shares_a_color);
                color_ids[item] = entry.color_id;
                if uses[item] > model.demands[item].high {
                    let fault = fault("an item is covered too often").at_item(item);
                    return Err(fault.at_option(option as usize));
                }
            }
        }
        match (0..uses.len()).find(|&item| uses[item] < model.demands[item].low) {
            Some(item) => Err(fault("an item is not covered often enough").at_item(item)),
            None => Ok(Solution::new(model, &chosen)),
        }
    }
}
