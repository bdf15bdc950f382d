//! What a user lets the tuner change.

use std::fmt::{self, Display};
use std::str::FromStr;

use eigentone_model::{length, nearest_name};

/// A way to change a body.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "docs/reference/tuning.md says what each is on each body")]
pub enum Dimension {
    Length,
    Width,
    Height,
    Scale,
    Thickness,
    Tension,
    Undercut,
    Holes,
    Slits,
    Roots,
    Tips,
    Profile,
    Outline,
    Masses,
    Arching,
    Graduation,
    Fields,
    Braces,
}

pub(super) const NAMED: [(Dimension, &str); 18] = [
    (Dimension::Length, "length"),
    (Dimension::Width, "width"),
    (Dimension::Height, "height"),
    (Dimension::Scale, "scale"),
    (Dimension::Thickness, "thickness"),
    (Dimension::Tension, "tension"),
    (Dimension::Undercut, "undercut"),
    (Dimension::Holes, "holes"),
    (Dimension::Slits, "slits"),
    (Dimension::Roots, "roots"),
    (Dimension::Tips, "tips"),
    (Dimension::Profile, "profile"),
    (Dimension::Outline, "outline"),
    (Dimension::Masses, "masses"),
    (Dimension::Arching, "arching"),
    (Dimension::Graduation, "graduation"),
    (Dimension::Fields, "fields"),
    (Dimension::Braces, "braces"),
];

/// A dimension, and how far it may go.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Varied {
    /// Which.
    pub dimension: Dimension,
    /// In its own unit if it has one, and otherwise as factors. A factor of four either way when absent.
    pub bounds: Option<[f64; 2]>,
}

impl From<Dimension> for Varied {
    fn from(dimension: Dimension) -> Self {
        Self { dimension, bounds: None }
    }
}

impl Display for Dimension {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(NAMED[*self as usize].1)
    }
}

/// `width`, or `width=150:250`.
impl FromStr for Varied {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let (name, bounds) =
            typed.split_once('=').map_or((typed, None), |(name, bounds)| (name, Some(bounds)));
        let found = NAMED.iter().find(|(_, known)| known.eq_ignore_ascii_case(name.trim()));
        let &(dimension, _) = found.ok_or_else(|| {
            let names = NAMED.map(|(_, name)| name);
            let hint = nearest_name(name, names).map(|near| format!("did you mean {near:?}? "));
            format!("{}The dimensions are {}", hint.unwrap_or_default(), names.join(", "))
        })?;
        let read = |bounds: &str| {
            let (low, high) = bounds.split_once(':')?;
            let [low, high] = [length::parse_mm(low, false)?, length::parse_mm(high, false)?];
            (1e-9 < low && low < high && high < 1e9).then_some([low, high])
        };
        let fault = "bounds are two rising, positive numbers, as in width=150:250";
        Ok(Self { dimension, bounds: bounds.map(|bounds| read(bounds).ok_or(fault)).transpose()? })
    }
}
