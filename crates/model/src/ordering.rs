//! Ordering things by a floating-point value, which the standard `_by_key` methods cannot do.

use std::cmp::Ordering;

fn compare(a: impl Into<f64>, b: impl Into<f64>) -> Ordering {
    a.into().total_cmp(&b.into())
}

/// The item with the least or the greatest value.
pub trait ExtremeByValue: Iterator + Sized {
    /// The first of the least.
    fn min_by_value<V: Into<f64>>(self, value: impl Fn(&Self::Item) -> V) -> Option<Self::Item> {
        self.min_by(|a, b| compare(value(a), value(b)))
    }

    /// The last of the greatest.
    fn max_by_value<V: Into<f64>>(self, value: impl Fn(&Self::Item) -> V) -> Option<Self::Item> {
        self.max_by(|a, b| compare(value(a), value(b)))
    }
}

impl<I: Iterator> ExtremeByValue for I {}

/// Stable sorts by a value.
pub trait SortByValue<T>: AsMut<[T]> {
    /// Puts the least first.
    fn sort_rising<V: Into<f64>>(&mut self, value: impl Fn(&T) -> V) {
        self.as_mut().sort_by(|a, b| compare(value(a), value(b)));
    }

    /// Puts the greatest first.
    fn sort_falling<V: Into<f64>>(&mut self, value: impl Fn(&T) -> V) {
        self.as_mut().sort_by(|a, b| compare(value(b), value(a)));
    }
}

impl<T> SortByValue<T> for [T] {}
