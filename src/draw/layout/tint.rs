//! Colours.

use std::fmt;

/// A pale colour to draw on, as red, green and blue, and the one of a terminal's 256 that stands for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tint(pub(super) u32, pub(super) u8);

impl Tint {
    /// What sets a clue off.
    pub const CLUE: Self = Self(0xe2e8f0, 253);

    pub fn ansi(self) -> u8 {
        self.1
    }
}

/// As SVG names it.
impl fmt::Display for Tint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:06x}", self.0)
    }
}
