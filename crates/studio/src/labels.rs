//! The workflows' messages name settings by their flags. In the studio those have labels.

pub(crate) fn in_tuning(message: impl ToString) -> String {
    let labels = [
        ("--margin-cents=", "\"Leave sharp\": "),
        ("--margin-cents", "\"Leave sharp\""),
        (", or name them with --hz and --modes", ""),
        ("with --hz", "under \"Its tap\""),
        ("--hz", "\"Its tap\""),
        ("--mass-g", "\"Mass\""),
        ("--floor-mm", "\"At least\""),
    ];
    labelled(message, &labels)
}

pub(crate) fn in_export(message: impl ToString) -> String {
    let labels = [
        (" --seconds", " \"Longest sample\""),
        (" --layers", " \"Velocity layers\""),
        (" --takes", " \"Round robins\""),
        (" --modes", " \"Modes\""),
        (" --at", " \"Gains at\""),
    ];
    labelled(message, &labels)
}

fn labelled(message: impl ToString, labels: &[(&str, &str)]) -> String {
    labels.iter().fold(message.to_string(), |text, (flag, label)| text.replace(flag, label))
}
