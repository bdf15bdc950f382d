//! The values of flags that clap cannot read by itself.

use eigentone_model::Medium;
use eigentone_model::Note;
use eigentone_workflow::typed::{keys, numbers};

/// Parses a range of notes such as `C3..C6`.
pub(super) fn range(typed: &str) -> Result<[Note; 2], String> {
    let keys = keys(typed)?;
    keys.first().zip(keys.last()).map(|(&low, &high)| [low, high]).ok_or("names no note".into())
}

/// Parses a number and a set such as `2=bells`.
pub(super) fn assignment(typed: &str) -> Result<(u16, String), String> {
    let parts = typed
        .split_once('=')
        .and_then(|(number, set)| Some((number.trim().parse().ok()?, set.into())));
    parts.ok_or("needs a number and a set, as in 2=bells; `eigentone play` lists the number of each track and its channel".into())
}

/// Parses a vector such as `0,1,0`.
pub(super) fn vector(typed: &str) -> Result<[f64; 3], String> {
    numbers(typed, ',', "0,1,0")?
        .try_into()
        .map_err(|_| "needs three numbers, such as 0,1,0".into())
}

/// Parses two places such as `-90,0,500:90,0,500`.
pub(super) fn ears(typed: &str) -> Result<[[f64; 3]; 2], String> {
    let (left, right) =
        typed.split_once(':').ok_or("needs two places, such as -90,0,500:90,0,500")?;
    let place = |typed: &str| -> Result<[f64; 3], String> {
        let lengths_mm: Vec<_> =
            typed.split(',').map(eigentone_workflow::typed::length_mm).collect::<Result<_, _>>()?;
        lengths_mm
            .try_into()
            .map_err(|_| "needs three lengths for each ear, such as -90,0,500".into())
    };
    Ok([place(left)?, place(right)?])
}

/// Parses a span such as `100:5000`, or `440` for both ends.
pub(super) fn span(typed: &str) -> Result<[f64; 2], String> {
    match numbers(typed, ':', "100:5000")?[..] {
        [both] => Ok([both; 2]),
        [from, to] => Ok([from, to]),
        _ => Err("needs one number or two, such as 100:5000".into()),
    }
}

/// One value that holds a list. Clap would take a plain `Vec` as a repeated flag.
pub(super) type List<T> = Vec<T>;

/// The medium that pitches are in.
#[derive(Debug, Clone, Copy, clap::Args)]
pub(super) struct MediumFlags {
    /// Leave out the air, which lowers the pitch of every real piece
    #[arg(long)]
    in_vacuum: bool,
    /// Allow for the air, even for a design that was made with --in-vacuum
    #[arg(long, conflicts_with = "in_vacuum")]
    in_air: bool,
}

impl MediumFlags {
    /// The medium, if one was named.
    pub(super) fn named(self) -> Option<Medium> {
        self.in_vacuum.then_some(Medium::Vacuum).or(self.in_air.then_some(Medium::Air))
    }
}
