//! Writes a problem down, for people and for other solvers.

mod dlx;
mod lp;
mod named;
mod spelling;

use std::borrow::Cow;

use self::named::Named;
use super::decimal::CostScale;
use super::names::Texts;
use crate::{Goal, OptionId, Problem};

/// A problem with words for its items and colours, to be written in Knuth's format or as an LP.
///
/// Any text will do as a name. What a format cannot hold is replaced, and names stay distinct.
/// Knuth's programs take eight bytes for an item and one for a colour.
///
/// ```
/// use gavotte::formats::Writer;
///
/// let problem = gavotte::Problem::from_options([vec![0, 1], vec![1]])?;
/// let writer = Writer::new(&problem).item_names(["tea", "hot pie"]);
/// assert!(writer.to_dlx().ends_with("\ntea hot_pie\ntea hot_pie\nhot_pie\n"));
/// # Ok::<(), gavotte::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Writer<'a> {
    problem: &'a Problem,
    items: Cow<'a, Texts>,
    colors: Cow<'a, Texts>,
    /// `None` unless the problem is known to have costs.
    scale: Option<CostScale>,
}

impl<'a> Writer<'a> {
    /// A writer that numbers the items from 1, and calls each colour by its number.
    pub fn new(problem: &'a Problem) -> Self {
        Self { problem, items: Cow::default(), colors: Cow::default(), scale: None }
    }

    pub(super) fn with_texts(self, items: &'a Texts, colors: &'a Texts) -> Self {
        Self { items: Cow::Borrowed(items), colors: Cow::Borrowed(colors), ..self }
    }

    /// Names the items, in the order of their declaration.
    pub fn item_names(self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self { items: Cow::Owned(names.into_iter().collect()), ..self }
    }

    /// Names the colours with the numbers 0, 1, 2 and so on.
    ///
    /// ```
    /// let mut builder = gavotte::Problem::builder();
    /// let (meal, wine) = (builder.primary(), builder.secondary());
    /// builder.option().item(meal).colored(wine, gavotte::Color::new(1)).add()?;
    /// let problem = builder.build()?;
    /// let writer = gavotte::formats::Writer::new(&problem).color_names(["white", "red"]);
    /// assert_eq!(writer.to_dlx(), "| 2:r is the colour \"red\"\n1 | 2\n1 2:r\n");
    /// # Ok::<(), gavotte::Error>(())
    /// ```
    pub fn color_names(self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self { colors: Cow::Owned(names.into_iter().collect()), ..self }
    }

    /// Writes the costs as the decimals that they stand for, and states them even if all are 0.
    ///
    /// ```
    /// use gavotte::formats::{CostScale, Writer};
    ///
    /// let (scale, costs) = CostScale::fit(["2.5"])?;
    /// let mut builder = gavotte::LabeledBuilder::new();
    /// builder.option().item("tea").cost(costs[0]).add()?;
    /// let problem = builder.build()?;
    /// let writer = Writer::new(&problem).item_names(["tea"]).cost_scale(scale);
    /// assert_eq!(writer.to_dlx(), "tea\ntea |2.5\n");
    /// # Ok::<(), gavotte::Error>(())
    /// ```
    pub fn cost_scale(self, scale: CostScale) -> Self {
        Self { scale: Some(scale), ..self }
    }

    /// The problem in Knuth's format. Options keep their numbers; primary items come first.
    pub fn to_dlx(&self) -> String {
        dlx::write(self.named(), self.scale.is_some())
    }

    /// The problem as a 0/1 program in CPLEX LP form, in which `x1` is the first option.
    ///
    /// With [`Goal::Count`] the objective is zero. The `required` options are fixed at 1, and the
    /// `forbidden` ones at 0.
    ///
    /// ```
    /// use gavotte::Goal;
    ///
    /// let document = gavotte::formats::Document::read("tea\ntea |2\ntea |3".as_bytes(), None)?;
    /// let lp = document.writer().to_lp(Goal::Minimize, &[], &[]);
    /// assert!(lp.contains("cost: 2 x1 + 3 x2") && lp.contains("i1_tea: x1 + x2 = 1"));
    /// # Ok::<(), gavotte::ReadError>(())
    /// ```
    ///
    /// # Panics
    ///
    /// If the problem lacks an option that is required or forbidden.
    pub fn to_lp(&self, goal: Goal, required: &[OptionId], forbidden: &[OptionId]) -> String {
        let index = |&id: &OptionId| {
            self.problem.model().index_of(id).expect("the option is the problem's")
        };
        let indices = |ids: &[OptionId]| Vec::from_iter(ids.iter().map(index));
        lp::write(self.named(), goal, &indices(required), &indices(forbidden))
    }

    fn named(&self) -> Named<'_> {
        let model = self.problem.model();
        Named {
            model,
            items: &self.items,
            colors: &self.colors,
            scale: self.scale.unwrap_or_default(),
        }
    }
}
