//! The verbs that say why there is no solution.

use super::progress::PacedReporter;
use super::{Outcome, Search};
use crate::error::Error;
use crate::problem::{Item, OptionId};
use crate::relax::Shortage;
use crate::solve::{Core, CoreRule, Shrinker};

/// Items, required options and forbidden options whose rules cannot all hold, whatever the other
/// items allow. [`Search::why`] finds one.
#[derive(Clone, Debug)]
pub struct Conflict {
    items: Vec<Item>,
    required: Vec<OptionId>,
    forbidden: Vec<OptionId>,
    is_minimal: bool,
    shortage: Option<Shortage>,
}

impl Conflict {
    /// The items, in the order of their declaration.
    pub fn items(&self) -> &[Item] {
        &self.items
    }

    /// The required options that take part, ascending.
    pub fn required(&self) -> &[OptionId] {
        &self.required
    }

    /// The forbidden options that take part, ascending.
    pub fn forbidden(&self) -> &[OptionId] {
        &self.forbidden
    }

    /// Whether the rest has a solution without any one member. It is `false` if a limit cut the
    /// shrinking short.
    pub fn is_minimal(&self) -> bool {
        self.is_minimal
    }

    /// Where it is a matter of room: what some of the items need in all, and the smaller amount
    /// that the others allow. Each bound counts as many times as its item's [weight](Self::weights)
    /// says.
    pub fn sums(&self) -> Option<(u64, u64)> {
        self.shortage.as_ref().map(|shortage| (shortage.needed, shortage.allowed))
    }

    /// With the [`sums`](Self::sums), a weight for each of the [`items`](Self::items): positive if
    /// it needs, and negative if it allows. The weights of no option's items add up to more than
    /// zero.
    pub fn weights(&self) -> Option<&[i64]> {
        self.shortage.as_ref().map(|shortage| &shortage.weights[..])
    }
}

impl Search {
    /// Finds a minimal [`Conflict`], or `None` if there is a solution.
    ///
    /// The outcome is stopped only if that much is still unknown. A limit that comes later gives a
    /// conflict that is not [minimal](Conflict::is_minimal).
    ///
    /// ```
    /// let mut builder = gavotte::LabeledBuilder::new();
    /// builder.primary_between("room", 0..=2)?;
    /// for guest in ["a", "b", "c"] {
    ///     builder.option().items([guest, "room"]).add()?;
    /// }
    /// builder.option().item("lunch").add()?;
    /// let conflict = builder.build()?.search().why()?.complete()?.unwrap();
    /// assert_eq!(conflict.items().len(), 4);
    /// assert_eq!(conflict.sums(), Some((3, 2)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn why(&self) -> Result<Outcome<Option<Conflict>>, Error> {
        self.conflict(false)
    }

    /// As [`why`](Self::why), but every item stands, and the conflict is among the
    /// [required](Self::require) and [forbidden](Self::forbid) options alone.
    ///
    /// ```
    /// use gavotte::{OptionId, Problem};
    ///
    /// let problem = Problem::from_options([vec!["a", "b"], vec!["b"], vec!["c"], vec!["a"]])?;
    /// let [both, b, c] = [0, 1, 2].map(OptionId::new);
    /// let search = problem.search().require(both).require(b).require(c);
    /// assert_eq!(search.why_among_options()?.complete()?.unwrap().required(), [both, b]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn why_among_options(&self) -> Result<Outcome<Option<Conflict>>, Error> {
        self.conflict(true)
    }

    fn conflict(&self, keeps_items: bool) -> Result<Outcome<Option<Conflict>>, Error> {
        self.refuse_checkpoint()?;
        let task = self.task()?;
        let mut reporter = PacedReporter::new(self);
        let mut watcher = |fraction_left| {
            if let Some(reporter) = reporter.if_due() {
                reporter.scored(fraction_left, None, None);
            }
        };
        let mut shrinker = Shrinker::new(&task, keeps_items, &mut watcher);
        Ok(match shrinker.conflict() {
            Ok(found) => Outcome::new(found.map(|core| self.explain(core)), None, shrinker.stats),
            Err(stop) => Outcome::new(None, Some(stop), shrinker.stats),
        })
    }

    fn explain(&self, Core { rules, is_minimal, shortage }: Core) -> Conflict {
        let mut conflict = Conflict {
            items: Vec::new(),
            required: Vec::new(),
            forbidden: Vec::new(),
            is_minimal,
            shortage,
        };
        for rule in rules {
            match rule {
                CoreRule::Item(item) => conflict.items.push(self.problem.item(item)),
                CoreRule::Required(option) => {
                    conflict.required.push(OptionId::new(option as usize))
                }
                CoreRule::Forbidden(option) => {
                    conflict.forbidden.push(OptionId::new(option as usize))
                }
            }
        }
        conflict
    }
}
