//! A length, a width or a thickness for each note of a range.

use std::str::FromStr;

use eigentone_model::{SortByValue, length};

/// How a size changes from the lowest note to the highest.
#[derive(Debug, Clone, PartialEq)]
pub enum Grading {
    /// In even steps from the first size to the second, in millimetres.
    Even([f64; 2]),
    /// Widths and thicknesses are the sizes in stock, each for an equal share of the notes, with the largest in the
    /// bass. Lengths are one for each note, from the bass up.
    List(Vec<f64>),
}

impl Grading {
    /// Reads `64..40` or `57,51,44`. A bare number is in inches if `inches` is set.
    pub fn parse(typed: &str, inches: bool) -> Result<Self, String> {
        let size_mm = |item: &str| {
            length::parse_mm(item, inches).ok_or(format!("{item:?} is not a length; write a range such as 64..40, or a list such as 2in,1-1/2in"))
        };
        if let Some((first, last)) = typed.split_once("..") {
            return Ok(Self::Even([size_mm(first)?, size_mm(last)?]));
        }
        typed.split(',').map(size_mm).collect::<Result<_, _>>().map(Self::List)
    }

    /// Every size that was given.
    pub(super) fn given_mm(&self) -> &[f64] {
        match self {
            Self::Even(ends_mm) => ends_mm,
            Self::List(sizes_mm) => sizes_mm,
        }
    }

    /// The size of one of some rising notes. An even grade goes in tenths of a millimetre.
    pub(super) fn size_mm(&self, index: usize, count: usize) -> f64 {
        match self {
            &Self::Even([first_mm, last_mm]) => {
                first_mm
                    + ((last_mm - first_mm) * 10.0 * index as f64 / (count.max(2) - 1) as f64)
                        .round()
                        / 10.0
            }
            Self::List(sizes_mm) => {
                let mut falling_mm = sizes_mm.clone();
                falling_mm.sort_falling(|&mm| mm);
                falling_mm[index * sizes_mm.len() / count]
            }
        }
    }

    /// The length of one of some rising notes. A list keeps its order, since a frame's second row may be the longer.
    pub(super) fn length_mm(&self, index: usize, count: usize) -> f64 {
        match self {
            Self::Even(_) => self.size_mm(index, count),
            Self::List(lengths_mm) => lengths_mm[index],
        }
    }
}

impl FromStr for Grading {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        Self::parse(typed, false)
    }
}

#[test]
fn sizes_fall_evenly_or_by_the_stock() {
    let sizes = |typed: &str| {
        (0..5).map(|index| typed.parse::<Grading>().unwrap().size_mm(index, 5)).collect::<Vec<_>>()
    };
    assert_eq!(sizes("64..40"), [64.0, 58.0, 52.0, 46.0, 40.0]);
    assert_eq!(sizes("1-1/2in, 2in"), [50.8, 50.8, 50.8, 38.1, 38.1]);
}
