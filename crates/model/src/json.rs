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
        if message == "recursion limit exceeded" {
            // Its whole path would be 128 indices long.
            let field = path.split('[').next().unwrap_or_default();
            return Invalid::new(field, "is nested deeper than the limit of 128");
        }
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
                .replace("u8", "a whole number up to 255")
                .replace("u16", "a whole number up to 65535")
                .replace("u32", "a whole number")
                .replace("usize", "a whole number");
        }
    };
    let typed = quoted.next().unwrap_or_default();
    unknown(what, typed, &quoted.collect::<Vec<_>>())
}

/// Reads a count, which some programs write as `1.0`.
pub(crate) fn whole_number<'de, D: Deserializer<'de>, T: TryFrom<u64>>(
    source: D,
) -> Result<T, D::Error> {
    let number = f64::deserialize(source)?;
    let whole = T::try_from(number as u64).ok().filter(|_| number >= 0.0 && number.fract() == 0.0);
    whole.ok_or_else(|| de::Error::custom(format!("{number} is not a count")))
}

/// Says that a name is unknown, with the nearest known one and then all of them.
pub(crate) fn unknown(what: &str, typed: &str, known: &[&str]) -> String {
    let nearest = nearest_name(typed, known.iter().copied());
    let hint = nearest.map(|name| format!("; did you mean {name:?}?")).unwrap_or_default();
    format!("unknown {what} {typed:?}{hint} (known: {})", known.join(", "))
}

/// An object's entries, held back until one of them has said which type the rest belong to.
///
/// Serde's own tagged enums lose the path to a bad value inside them.
pub(crate) struct Entries(Vec<(String, Value)>);

/// A type's name, and how to read the rest of an object that has it.
type Reader<T> = (&'static str, fn(Entries) -> Result<T, Invalid>);

impl Entries {
    /// Reads the entries as the type that the one under `key` names, in any letter case.
    pub(crate) fn read_as<T, E: de::Error>(
        mut self,
        key: &'static str,
        readers: &[Reader<T>],
    ) -> Result<T, E> {
        let index = self.0.iter().position(|entry| entry.0 == key);
        let tag = self.0.remove(index.ok_or_else(|| E::missing_field(key))?).1;
        let name = tag.as_str().map_or_else(|| tag.to_string(), str::to_owned);
        let names: Vec<_> = readers.iter().map(|reader| reader.0).collect();
        let index = position_of(key, &name, &names).map_err(|cause| Invalid::new(key, cause));
        index.and_then(|index| readers[index].1(self)).map_err(|fault| nested(&fault))
    }

    /// Reads the entries as a `T`.
    pub(crate) fn read<T: DeserializeOwned>(self) -> Result<T, Invalid> {
        read(MapDeserializer::new(self.0.into_iter()))
    }
}

/// The place of a name among the known ones, in any letter case.
pub(crate) fn position_of(what: &str, typed: &str, known: &[&str]) -> Result<usize, String> {
    let position = known.iter().position(|name| name.eq_ignore_ascii_case(typed.trim()));
    position.ok_or_else(|| unknown(what, typed, known))
}

/// Defines an enum that is written as one of some names, and read in any letter case.
macro_rules! named_enum {
    ($(#[$doc:meta])* $type:ident $what:literal { $($variant:ident $name:literal),+ }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, schemars::JsonSchema)]
        #[allow(missing_docs, reason = "the names explain themselves")]
        pub enum $type { $(#[serde(rename = $name)] $variant),+ }

        impl std::str::FromStr for $type {
            type Err = String;

            fn from_str(typed: &str) -> Result<Self, String> {
                $crate::json::position_of($what, typed, &[$($name),+]).map(|index| [$(Self::$variant),+][index])
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                out.write_str([$($name),+][*self as usize])
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
                String::deserialize(source)?.parse().map_err(serde::de::Error::custom)
            }
        }
    };
}
pub(crate) use named_enum;

/// Passes a fault up through serde. A leading dot tells [`read`] that the path goes on.
fn nested<E: de::Error>(fault: &Invalid) -> E {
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

/// Whether a field has its default value, and so need not be written.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
