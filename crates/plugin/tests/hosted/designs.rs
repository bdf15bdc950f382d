//! Documents whose sound is known without a solve, and a folder for them.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

/// One mode.
pub fn tone(hz: f64, t60_s: f64) -> Value {
    json!({ "version": 1, "body": { "type": "table", "modes": [{ "hz": hz, "t60_s": t60_s, "gain": 1 }] } })
}

/// A set of one A4 that rings for 8 s, with some more of a set's fields.
pub fn set(name: &str, mut fields: Value) -> Value {
    fields["name"] = name.into();
    fields["members"] = json!([{ "note": "A4", "design": tone(440.0, 8.0) }]);
    fields
}

/// An ensemble whose repeated notes do not vary.
pub fn ensemble(sets: &[Value]) -> Value {
    json!({ "version": 1, "rules": { "variation": 0 }, "sets": sets })
}

pub struct Folder(pub tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn save(&self, name: &str, contents: impl ToString) -> PathBuf {
        let path = self.0.path().join(name);
        std::fs::write(&path, contents.to_string()).unwrap();
        path
    }

    /// An ensemble of one plain [`set`].
    pub fn tone(&self) -> PathBuf {
        self.save("tone.json", ensemble(&[set("tone", json!({}))]))
    }
}

/// Tries again until some work in the background has had its effect. The limit only keeps a failure from hanging.
#[track_caller]
pub fn eventually(mut is_so: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(start.elapsed() < Duration::from_secs(120), "it never came about");
        std::thread::sleep(Duration::from_millis(5));
    }
}
