//! Errors and warnings in the studio's words, which name each setting by its control.

use eigentone_instrument::{Message, Setting};
use eigentone_workflow::Error;

use crate::theme;

/// A message's text, with each setting as the label of its control.
pub(crate) fn worded(message: &Message) -> String {
    message.worded(|setting| format!("\"{}\"", label(setting)))
}

/// An error's text, with each setting as the label of its control.
pub(crate) fn error_text(error: impl Into<Error>) -> String {
    worded(&error.into().message())
}

/// The label of a setting's control.
pub(crate) fn label(setting: Setting) -> String {
    let label = match setting {
        Setting::A4 => "A4",
        Setting::At => "Gains at",
        Setting::AvoidClashes => "Change the width to avoid clashes",
        Setting::BeatHz => "Beat",
        Setting::By => "Tune it by",
        Setting::MountingHolesMm => "Mounting holes",
        Setting::PartnerHz => "Higher by",
        Setting::TemperatureC => "Temperature",
        Setting::CutterMm => "Allow for a cutter",
        Setting::Drums => "Play channel 10 as pitches",
        Setting::FloorMm => "At least",
        Setting::GapMm => "Between a keyboard's bars",
        Setting::HoleMm => "Their diameter",
        Setting::Hz => "Its tap",
        Setting::InAir => "Tune the pitch in air",
        Setting::KerfMm => "Kerf",
        Setting::Layers => "Velocity layers",
        Setting::LeastMm => "No narrower than",
        Setting::MarginCents => "Leave sharp",
        Setting::MassG => "Mass",
        Setting::Modes => "Modes",
        Setting::Note => "Note",
        Setting::Notes => "Notes",
        Setting::Pairing => "Use pairing",
        Setting::Partials | Setting::Strongest => "The note is",
        Setting::Ratios => "Ratios",
        Setting::RatiosFrom => "Ratios from",
        Setting::Recut => "I have recut it",
        Setting::Search => "Search",
        Setting::Seconds => "Longest sample",
        Setting::SolveMissing => "Solve missing",
        Setting::StretchCents => "Stretch",
        Setting::Takes => "Round robins",
        Setting::Tool => "Played by",
        Setting::Vary => "Vary",
        Setting::DecaysS => "Decays, s",
        Setting::LevelsDb => "Levels, dB",
        Setting::Backend => "Compute",
        Setting::Only => "Sets",
        Setting::Resize => "To a width of",
        Setting::Units => "Drawn in",
        Setting::ThicknessMm => "Sheet thickness",
        // A key is a flag's name, whose last word may be a unit.
        other => {
            let words = other
                .key()
                .split('-')
                .filter(|word| !["mm", "hz", "db", "s", "g", "n", "m"].contains(word));
            return theme::capitalised(&words.collect::<Vec<_>>().join(" "));
        }
    };
    label.into()
}

#[test]
fn settings_become_labels_and_names_of_files_stay() {
    use eigentone_instrument::message;

    let too_many = Setting::Ratios.check_aspect("their number", 13.0, 1.0..=12.0).unwrap_err();
    assert!(error_text(too_many).starts_with("\"Ratios\" (their number): "));
    for (message, shown) in [
        (Setting::FloorMm.fault("must be less").message(), "\"At least\": must be less"),
        (
            message!["lower ", Setting::Seconds, ", or ", Setting::Takes],
            "lower \"Longest sample\", or \"Round robins\"",
        ),
        (message!["notes left out of my--notes.json"], "notes left out of my--notes.json"),
    ] {
        assert_eq!(worded(&message), shown);
    }
}
