//! The one error of this crate: which field is wrong, and why.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;

/// A value that cannot be used.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub struct Invalid {
    /// The path to the value, such as `body.undercut_mm[2]`; empty for a whole document.
    pub field: String,
    /// What is wrong with the value.
    pub cause: String,
    /// Where a contour goes wrong, in its own plane, if that is one place.
    pub at_mm: Option<[f64; 2]>,
}

impl Invalid {
    /// A fault in one field.
    pub fn new(field: impl Into<String>, cause: impl Into<String>) -> Self {
        let field = field.into();
        let cause = cause.into();
        Self { field, cause, at_mm: None }
    }

    /// The fault with the place where it lies.
    #[must_use]
    pub fn at(self, place_mm: [f64; 2]) -> Self {
        Self { at_mm: Some(place_mm), ..self }
    }

    /// The fault as seen from the object that holds its field under `parent`.
    #[must_use]
    pub fn under(mut self, parent: &str) -> Self {
        let dot = if self.field.is_empty() { "" } else { "." };
        self.field = format!("{parent}{dot}{}", self.field);
        self
    }

    /// Checks each item of the list `field`, and names the first that fails by its index.
    pub fn among<T>(
        field: &str,
        items: &[T],
        mut check: impl FnMut(&T) -> Result<(), Self>,
    ) -> Result<(), Self> {
        items.iter().enumerate().try_for_each(|(index, item)| {
            check(item).map_err(|fault| fault.under(&format!("{field}[{index}]")))
        })
    }
}

impl Display for Invalid {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.field.as_str() {
            "" => write!(out, "{}", self.cause),
            field => write!(out, "{field}: {}", self.cause),
        }
    }
}

/// Checks a number against its limits; NaN is outside any.
pub fn within(field: &str, value: f64, limits: RangeInclusive<f64>) -> Result<(), Invalid> {
    if limits.contains(&value) {
        return Ok(());
    }
    let [value, min, max] = [value, *limits.start(), *limits.end()].map(readable);
    let cause = format!("{value} is outside the limits, {min} to {max}");
    Err(Invalid::new(field, cause))
}

/// Checks a number against its limits, unless it is absent.
pub fn within_if_given(
    field: &str,
    value: Option<f64>,
    range: RangeInclusive<f64>,
) -> Result<(), Invalid> {
    value.map_or(Ok(()), |value| within(field, value, range))
}

/// Checks the length of a list against its limit.
pub(crate) fn check_count(field: &str, count: usize, limit: usize) -> Result<(), Invalid> {
    if count <= limit {
        return Ok(());
    }
    let cause = format!("has {count} entries, and the limit is {limit}");
    Err(Invalid::new(field, cause))
}

fn readable(value: f64) -> String {
    if value == 0.0 || (1e-4..1e10).contains(&value.abs()) {
        value.to_string()
    } else {
        format!("{value:e}")
    }
}

/// The known name that `typed` most resembles, if any does.
pub fn nearest_name<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed: String = typed.to_lowercase().chars().take(64).collect();
    let likeness = |name: &str| strsim::jaro_winkler(&typed, name);
    known
        .into_iter()
        .filter(|name| likeness(name) > 0.72)
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}
