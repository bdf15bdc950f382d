//! Serde, with errors that name the field and suggest the nearest key.

use std::fmt;

use serde::de::value::MapDeserializer;
use serde::de::{self, DeserializeOwned, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::invalid::{Invalid, nearest_name};

/// Reads a whole text, which must already be known to be well-formed JSON.
pub(crate) fn from_text<T: DeserializeOwned>(text: &str) -> Result<T, Invalid> {
    read(&mut serde_json::Deserializer::from_str(text))
}

fn read<'de, T, D>(source: D) -> Result<T, Invalid>
where
    T: Deserialize<'de>,
    D: Deserializer<'de, Error = serde_json::Error>,
{
    serde_path_to_error::deserialize(source).map_err(|error| {
        let path = error.path().to_string();
        let path = path.trim_start_matches('.');
        let message = error.into_inner().to_string();
        let message = message.rsplit_once(" at line ").map_or(&*message, |split| split.0);
        match message.strip_prefix('.').and_then(|rest| rest.split_once(": ")) {
            Some((inner, cause)) => Invalid::new(inner, cause).under(path),
            None => Invalid::new(path, reworded(message)),
        }
    })
}

/// Serde quotes the offending name and then the known ones, each between backticks.
fn reworded(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    let what = match message.split(" `").next() {
        Some("unknown field") => "key",
        Some("unknown variant") => "name",
        Some("missing field" | "duplicate field") => {
            return message.replace("field", "key").replace('`', "\"");
        }
        _ => {
            return message
                .replace("f64", "a number")
                .replace("u32", "a whole number")
                .replace("usize", "a whole number");
        }
    };
    let typed = quoted.next().unwrap_or_default();
    unknown(what, typed, &quoted.collect::<Vec<_>>())
}

/// Reads a count, which some programs write as `1.0`.
pub(crate) fn whole_number<'de, D: Deserializer<'de>, T: TryFrom<u64>>(source: D) -> Result<T, D::Error> {
    let number = f64::deserialize(source)?;
    let whole = T::try_from(number as u64).ok().filter(|_| number >= 0.0 && number.fract() == 0.0);
    whole.ok_or_else(|| de::Error::custom(format!("{number} is not a count")))
}

/// Says that a name is unknown, with the nearest known one and then all of them.
pub(crate) fn unknown(what: &str, typed: &str, known: &[&str]) -> String {
    let nearest = nearest_name(typed, known.iter().copied()).unwrap_or_default();
    let known = known.join(", ");
    format!("unknown {what} {typed:?}; did you mean {nearest:?}? (known: {known})")
}

/// An object's entries, held back until one of them has said which type the rest belong to.
///
/// Serde's own tagged enums lose the path to a bad value inside them.
pub(crate) struct Entries(Vec<(String, Value)>);

impl Entries {
    /// Removes the entry that names the type, and returns that name in lower case.
    pub(crate) fn take_tag<E: de::Error>(&mut self, key: &'static str) -> Result<String, E> {
        let index = self.0.iter().position(|entry| entry.0 == key);
        match self.0.remove(index.ok_or_else(|| E::missing_field(key))?).1 {
            Value::String(name) => Ok(name.trim().to_lowercase()),
            other => Err(nested(&Invalid::new(key, format!("{other} is not a name")))),
        }
    }

    /// Reads the entries as a `T`.
    pub(crate) fn read<T: DeserializeOwned, E: de::Error>(self) -> Result<T, E> {
        read(MapDeserializer::new(self.0.into_iter())).map_err(|fault| nested(&fault))
    }
}

/// Passes a fault up through serde. A leading dot tells [`read`] that the path goes on.
pub(crate) fn nested<E: de::Error>(fault: &Invalid) -> E {
    E::custom(format!(".{}: {}", fault.field, fault.cause))
}

impl<'de> Deserialize<'de> for Entries {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        struct Object;
        impl<'de> Visitor<'de> for Object {
            type Value = Entries;

            fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                out.write_str("an object")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Entries, A::Error> {
                let entries = std::iter::from_fn(|| map.next_entry().transpose());
                entries.collect::<Result<_, _>>().map(Entries)
            }
        }
        source.deserialize_map(Object)
    }
}
