//! Choosing what to take from a drawing.
