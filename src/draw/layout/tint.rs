//! Colours.

use std::fmt;

/// A pale colour to draw on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tint {
    rgb: u32,
    ansi: u8,
}

impl Tint {
    /// What sets a clue off.
    pub const CLUE: Self = Self::new(0xe2e8f0, 253);

    pub(super) const fn new(rgb: u32, ansi: u8) -> Self {
        Self { rgb, ansi }
    }

    /// The one of a terminal's 256 colours that stands for it.
    pub fn ansi(self) -> u8 {
        self.ansi
    }
}

/// As SVG names it.
impl fmt::Display for Tint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:06x}", self.rgb)
    }
}
