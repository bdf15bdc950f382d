//! The keys that scripts read from `--json`. They are the names of fields, so a rename would change them.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::folder::{Folder, text};

/// Pairs of lines: a command, and the path of each key in its report.
const PINNED: &str = include_str!("stored/json-keys.txt");

fn paths(value: &Value, parent: &str) -> BTreeSet<String> {
    match value {
        Value::Array(items) => items.iter().flat_map(|item| paths(item, parent)).collect(),
        Value::Object(fields) => {
            let nested = |(key, field)| {
                let path = format!("{parent}.{key}");
                paths(field, &path).into_iter().chain([path])
            };
            fields.iter().flat_map(nested).collect()
        }
        _ => BTreeSet::new(),
    }
}

#[test]
fn every_released_key_is_still_reported() {
    let folder = Folder::new();
    folder.save("plank.json", include_bytes!("../instruments/plank.json"));
    folder.save("leaf.svg", include_bytes!("../examples/stock/leaf.svg"));
    folder.save("blank.json", include_bytes!("faults/taps/treble-blank.json"));
    folder.save("tap.wav", include_bytes!("faults/taps/treble-blank-tap.wav"));
    let lines: Vec<_> = PINNED.lines().collect();
    assert!(lines.len() > 30);
    for [command, pinned] in lines.as_chunks().0 {
        let output = folder.run(&format!("{command} --json"));
        let report = serde_json::from_slice(&output.stdout);
        let found =
            paths(&report.unwrap_or_else(|_| panic!("{command}: {}", text(&output.stderr))), "");
        let lost: Vec<_> = pinned.split_whitespace().filter(|&key| !found.contains(key)).collect();
        assert!(lost.is_empty(), "{command} no longer reports {lost:?}");
    }
}
