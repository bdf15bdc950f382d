//! The workflows' messages name settings by their flags. In the studio those have labels.

/// Each flag, and the label of the control that does its job.
const LABELS: [(&str, &str); 31] = [
    ("a4", "A4"),
    ("at", "Gains at"),
    ("avoid-clashes", "Change the width to avoid clashes"),
    ("beat-hz", "Beat"),
    ("cutter-mm", "Allow for a cutter"),
    ("drums", "Play channel 10 as pitches"),
    ("floor-mm", "At least"),
    ("gap-mm", "Between a keyboard's bars"),
    ("hole-mm", "Their diameter"),
    ("hz", "Its tap"),
    ("in-air", "Tune the pitch in air"),
    ("kerf-mm", "Saw kerf"),
    ("layers", "Velocity layers"),
    ("least-mm", "No narrower than"),
    ("margin-cents", "Leave sharp"),
    ("mass-g", "Mass"),
    ("modes", "Modes"),
    ("note", "Note"),
    ("notes", "Notes"),
    ("pairing", "Use pairing"),
    ("partials", "The note is"),
    ("ratios", "Ratios"),
    ("ratios-from", "Ratios from"),
    ("search", "Search"),
    ("seconds", "Longest sample"),
    ("solve-missing", "Solve missing"),
    ("stretch-cents", "Stretch"),
    ("strongest", "The note is"),
    ("takes", "Round robins"),
    ("tool", "Played by"),
    ("vary", "Vary"),
];

/// A message with a label in place of each flag, and of the setting that it opens with.
pub(crate) fn for_flags(message: &str) -> String {
    let label = |flag: &str| {
        LABELS.iter().find(|(known, _)| *known == flag).map(|(_, label)| format!("\"{label}\""))
    };
    let labelled = |(index, word): (usize, &str)| {
        let bare = word.strip_prefix("--");
        let text = bare.unwrap_or(word);
        let length = text.find(|letter: char| !letter.is_ascii_alphanumeric() && letter != '-');
        let (flag, rest) = text.split_at(length.unwrap_or(text.len()));
        let opens = index == 0 && (rest == ":" || message[word.len()..].starts_with(" ("));
        match label(flag).filter(|_| bare.is_some() || opens) {
            Some(label) => label + &rest.replacen('=', ": ", 1),
            None => word.into(),
        }
    };
    message.split(' ').enumerate().map(labelled).collect::<Vec<_>>().join(" ")
}

#[test]
fn flags_become_labels_and_names_of_files_stay() {
    for (message, shown) in [
        ("floor-mm: must be less", "\"At least\": must be less"),
        ("ratios (their number): too many", "\"Ratios\" (their number): too many"),
        ("lower --seconds, or --takes", "lower \"Longest sample\", or \"Round robins\""),
        ("give --margin-cents=3,-1", "give \"Leave sharp\": 3,-1"),
        ("notes left out of my--notes.json", "notes left out of my--notes.json"),
    ] {
        assert_eq!(for_flags(message), shown);
    }
}
