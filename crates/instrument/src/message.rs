//! Words for the user that may name settings, which each front end calls by its own names.

use std::fmt::{self, Display};
use std::ops::Deref;

use serde::{Serialize, Serializer};

use crate::Setting;

/// Joins strings, [`Setting`]s and other messages into one [`Message`].
#[macro_export]
macro_rules! message {
    ($($part:expr),+ $(,)?) => {
        [$($crate::Message::from($part)),+].into_iter().collect::<$crate::Message>()
    };
}

/// A warning, or the cause of an error. `Display` and `Serialize` name settings as flags, so any other
/// front end uses [`Self::worded`].
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Message(Vec<Fragment>);

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Fragment {
    Words(String),
    Setting(Setting),
}

impl Message {
    /// The whole text, with a front end's `name` for each setting.
    pub fn worded(&self, name: impl Fn(Setting) -> String) -> String {
        let text = |fragment: &Fragment| match fragment {
            Fragment::Words(words) => words.clone(),
            Fragment::Setting(setting) => name(*setting),
        };
        self.0.iter().map(text).collect()
    }
}

impl From<String> for Message {
    fn from(words: String) -> Self {
        Self(vec![Fragment::Words(words)])
    }
}

impl From<&str> for Message {
    fn from(words: &str) -> Self {
        words.to_owned().into()
    }
}

impl From<Setting> for Message {
    fn from(setting: Setting) -> Self {
        Self(vec![Fragment::Setting(setting)])
    }
}

impl FromIterator<Self> for Message {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        Self(parts.into_iter().flat_map(|part| part.0).collect())
    }
}

impl Display for Message {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.worded(|setting| format!("--{}", setting.key())))
    }
}

impl Serialize for Message {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// What the user should know of an action that did not fail.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Warnings(Vec<Message>);

impl Warnings {
    /// Adds one warning at the end.
    pub fn push(&mut self, warning: impl Into<Message>) {
        self.0.push(warning.into());
    }

    /// Drops each warning that an earlier one repeats.
    pub fn dedup(&mut self) {
        let mut seen = std::collections::BTreeSet::new();
        self.0.retain(|warning| seen.insert(warning.clone()));
    }
}

impl Deref for Warnings {
    type Target = [Message];

    fn deref(&self) -> &[Message] {
        &self.0
    }
}

impl<T: Into<Message>> Extend<T> for Warnings {
    fn extend<I: IntoIterator<Item = T>>(&mut self, warnings: I) {
        self.0.extend(warnings.into_iter().map(T::into));
    }
}

impl<T: Into<Message>> FromIterator<T> for Warnings {
    fn from_iter<I: IntoIterator<Item = T>>(warnings: I) -> Self {
        Self(warnings.into_iter().map(T::into).collect())
    }
}

impl IntoIterator for Warnings {
    type Item = Message;
    type IntoIter = std::vec::IntoIter<Message>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

#[test]
fn a_front_end_names_the_settings_and_leaves_a_users_text_alone() {
    let message = message!["my--modes.json is too large; lower ", Setting::Modes];
    assert_eq!(message.to_string(), "my--modes.json is too large; lower --modes");
    assert_eq!(message.worded(|_| "Modes".into()), "my--modes.json is too large; lower Modes");
}
