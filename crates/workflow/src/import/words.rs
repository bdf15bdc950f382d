//! A drawing's findings and faults, in words.

use itertools::Itertools;

use super::{Findings, Remedy, Target};

pub(super) fn left_out_line(findings: &Findings) -> Option<String> {
    let each = findings.left_out.iter().map(|(omission, &count)| omission.words(count)).join(", ");
    (!each.is_empty()).then(|| format!("Left out: {each}"))
}

pub(super) fn healed_line(findings: &Findings) -> Option<String> {
    let each = findings.healed.iter().map(|(repair, &count)| repair.words(count)).join(", ");
    (!each.is_empty()).then(|| format!("Healed: {each}"))
}

pub(super) fn summary(findings: &Findings) -> Vec<String> {
    left_out_line(findings).into_iter().chain(healed_line(findings)).collect()
}

/// A cause, followed by its remedies.
pub fn with_remedies(
    cause: &str,
    remedies: &[Remedy],
    word_remedy: fn(&Remedy) -> String,
) -> String {
    let worded = remedies.iter().map(word_remedy).join("; or ");
    if worded.is_empty() { cause.into() } else { format!("{cause}; {worded}") }
}

/// A remedy, in words that name no flag.
pub fn plain_remedy(remedy: &Remedy) -> String {
    let noun = |target: &Target| match target {
        Target::LineAt(_) => "that line",
        Target::Border => "the rectangle round the page",
        Target::Guides => "the guides",
        Target::Hidden => "the hidden lines",
        Target::OpenLines => "the open lines",
        Target::Unreadable => "what cannot be read",
    };
    match remedy {
        Remedy::Unit => "choose its unit".into(),
        Remedy::Kerf => "give a kerf, if it is a cut".into(),
        Remedy::Axis => "choose the axis".into(),
        Remedy::Layers(_) => "choose the layers to take".into(),
        Remedy::Colours(_) => "choose the colours to take".into(),
        Remedy::LeaveOut(target) => format!("leave out {}", noun(target)),
        Remedy::Keep(target) => format!("keep {}", noun(target)),
        Remedy::Edit(words) => (*words).into(),
    }
}
