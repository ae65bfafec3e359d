//! A problem and its words, as both formats see them.

use std::borrow::Cow;

use crate::formats::decimal::CostScale;
use crate::formats::names::Texts;
use crate::problem::Model;

#[derive(Clone, Copy)]
pub(super) struct Named<'a> {
    pub(super) model: &'a Model,
    pub(super) items: &'a Texts,
    pub(super) colors: &'a Texts,
    pub(super) scale: CostScale,
}

impl<'a> Named<'a> {
    pub(super) fn item(self, item: u32) -> Cow<'a, str> {
        self.items.get(item as usize).map_or_else(|| (item + 1).to_string().into(), Cow::from)
    }

    pub(super) fn color(self, number: u32) -> Cow<'a, str> {
        self.colors.get(number as usize).map_or_else(|| number.to_string().into(), Cow::from)
    }
}
