//! The colours of lines and fills, and finding one by the name that a user types.

use std::fmt::{self, Display};

/// Red, green and blue.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Colour(pub [u8; 3]);

/// What people call a colour that is near one of these. Illustrator's red is #ed1c24, and a CAD
/// program's green is CSS's lime.
const EVERYDAY: [(&str, [u8; 3]); 14] = [
    ("black", [0, 0, 0]),
    ("white", [255, 255, 255]),
    ("grey", [128, 128, 128]),
    ("grey", [192, 192, 192]),
    ("red", [255, 0, 0]),
    ("red", [160, 0, 0]),
    ("green", [0, 255, 0]),
    ("green", [0, 128, 0]),
    ("blue", [0, 0, 255]),
    ("blue", [30, 70, 170]),
    ("yellow", [255, 255, 0]),
    ("cyan", [0, 255, 255]),
    ("magenta", [255, 0, 255]),
    ("orange", [255, 150, 0]),
];

impl Colour {
    pub(super) const BLACK: Self = Self([0; 3]);
    pub(super) const WHITE: Self = Self([255; 3]);

    /// Whether the colour cannot be told from the page.
    pub(super) fn is_white(self) -> bool {
        self.0.iter().all(|&channel| channel >= 250)
    }

    /// Whether the colour is a tint of paper.
    pub(super) fn is_pale(self) -> bool {
        self.0.iter().all(|&channel| channel >= 0xdd)
    }

    /// The nearest everyday name.
    pub fn name(self) -> &'static str {
        let distance = |other: &[u8; 3]| -> u32 {
            self.0.iter().zip(other).map(|(a, &b)| u32::from(a.abs_diff(b)).pow(2)).sum()
        };
        EVERYDAY.iter().min_by_key(|(_, rgb)| distance(rgb)).map_or("", |(name, _)| name)
    }

    /// The colour that is typed exactly, or else the only one that goes by the typed name.
    pub(super) fn find(typed: &str, among: &[Self]) -> Option<Self> {
        let typed = typed.trim().to_lowercase().replace("gray", "grey");
        // A shell takes a bare # for a comment, so it may be left off.
        let parsed = typed.parse().or_else(|_| format!("#{typed}").parse::<svgtypes::Color>());
        let exact = parsed.ok().map(|css| Self([css.red, css.green, css.blue]));
        let mut named = among.iter().copied().filter(|colour| colour.name() == typed);
        let only_named = named.next().filter(|_| named.next().is_none());
        exact.filter(|colour| among.contains(colour)).or(only_named)
    }
}

impl Display for Colour {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(out, "#{red:02x}{green:02x}{blue:02x}")
    }
}
