//! The parts of the reference that are generated from the code. `UPDATE_MANUAL=1` rewrites them.

use std::collections::BTreeMap;
use std::{env, fs};

use serde_json::Value;

use crate::folder::{Folder, text};
use crate::manual::root;

/// The line of a page after which its text is generated.
const MARKER: &str = "<!-- The rest of this page is generated. See internals/testing.md. -->\n";

/// The unit that each ending of a limit's name stands for. The first match counts.
const UNITS: [(&str, &str); 14] = [
    ("_N_S_M", " N·s/m"),
    ("_N_M", " N/m"),
    ("_M_S2", " m/s²"),
    ("_M_S", " m/s"),
    ("_KG_M3", " kg/m³"),
    ("_MM", " mm"),
    ("_GPA", " GPa"),
    ("_HZ", " Hz"),
    ("_DB", " dB"),
    ("_DEG", "°"),
    ("_CENTS", " cents"),
    ("_G", " g"),
    ("_L", " litres"),
    ("_S", " s"),
];

fn assert_page_ends_with(page: &str, generated: &str) {
    let path = root().join("docs/reference").join(page);
    let stored = fs::read_to_string(&path).unwrap();
    let (introduction, _) = stored.split_once(MARKER).unwrap();
    let current = format!("{introduction}{MARKER}{generated}");
    if env::var_os("UPDATE_MANUAL").is_some() {
        fs::write(path, current).unwrap();
    } else {
        assert!(stored == current, "{page} is out of date; run this test with UPDATE_MANUAL=1");
    }
}

fn stdout_of(arguments: &str) -> String {
    let folder = Folder::new();
    let output = folder.command(arguments).env("COLUMNS", "100").output().unwrap();
    assert!(output.status.success(), "eigentone {arguments}");
    text(&output.stdout).trim_end().to_owned()
}

#[test]
fn the_flags_are_those_of_the_help() {
    let overview = stdout_of("-h");
    let listing = overview.split("\n\n").find_map(|part| part.strip_prefix("Commands:\n")).unwrap();
    let commands = listing.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let mut page = format!("\n```text\n{overview}\n```\n");
    // Commands share groups of flags, and the page shows each group once.
    let mut first_shown_under = BTreeMap::new();
    for command in commands.filter(|name| !["", "help"].contains(name)) {
        let mut parts = Vec::new();
        for part in stdout_of(&format!("{command} -h")).split("\n\n") {
            let heading = part.lines().next().unwrap();
            let first = *first_shown_under.entry(part.to_owned()).or_insert(command);
            if first != command && part.lines().count() > 3 && !overview.contains(part) {
                parts.push(format!("{heading} as for `{first}`"));
            } else if !overview.contains(part) {
                parts.push(part.to_owned());
            }
        }
        page += &format!("\n## {command}\n\n```text\n{}\n```\n", parts.join("\n\n"));
    }
    assert_page_ends_with("flags.md", &page);
}

fn description(schema: &Value) -> String {
    schema["description"].as_str().unwrap_or("").split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The values that a schema allows, in words, with a link to each named type.
fn allowed_values(schema: &Value) -> String {
    let any_of = |choices: &[Value], words: fn(&Value) -> String| {
        let present = choices.iter().filter(|choice| *choice != "null" && choice["type"] != "null");
        present.map(words).collect::<Vec<_>>().join(" or ")
    };
    let choices = ["allOf", "anyOf", "oneOf", "enum"].iter().find_map(|key| schema[key].as_array());
    if let Some(word) = schema.as_str().or(schema["const"].as_str()) {
        format!("`{word}`")
    } else if let Some(path) = schema["$ref"].as_str() {
        let name = path.rsplit('/').next().unwrap();
        format!("[{name}](#{})", name.to_lowercase())
    } else if let Some(choices) = choices {
        any_of(choices, allowed_values)
    } else if let Some(items) = schema.get("items") {
        let count = schema.get("maxItems").map(|count| format!("{count} × ")).unwrap_or_default();
        format!("list of {count}{}", allowed_values(items))
    } else if let Some(types) = schema["type"].as_array() {
        any_of(types, |name| name.as_str().unwrap().to_owned())
    } else {
        schema["type"].as_str().unwrap().to_owned()
    }
}

/// A type's description, followed by a table of its keys, its variants or its values.
fn type_section(schema: &Value) -> String {
    let mut section = format!("\n{}\n", description(schema));
    let variants = schema["oneOf"].as_array().filter(|list| list[0]["properties"].is_object());
    if let Some(variants) = variants {
        for variant in variants {
            let mut keys = variant["properties"].as_object().unwrap().values();
            let tag = keys.find_map(|value| value["const"].as_str()).unwrap();
            section += &format!("\n#### `{tag}`\n{}", type_section(variant));
        }
    } else if let Some(keys) = schema["properties"].as_object() {
        section += "\n| Key | Value | Meaning |\n|---|---|---|\n";
        let required = schema["required"].as_array().cloned().unwrap_or_default();
        let is_required = |key: &str| required.contains(&key.into());
        let mut keys: Vec<_> = keys.iter().collect();
        keys.sort_by_key(|(key, value)| (value["const"].is_null(), !is_required(key), *key));
        for (key, value) in keys {
            let bold = if is_required(key) { "**" } else { "" };
            let values = allowed_values(value);
            section += &format!("| {bold}`{key}`{bold} | {values} | {} |\n", description(value));
        }
    } else {
        section += &format!("\nValue: {}.\n", allowed_values(schema));
    }
    section
}

#[test]
fn the_keys_are_those_of_the_schemas() {
    // An ensemble holds designs, so its schema defines every type that a design has.
    let mut types = BTreeMap::new();
    for arguments in ["schema --ensemble", "schema --scene"] {
        let schema: Value = serde_json::from_str(&stdout_of(arguments)).unwrap();
        types.extend(schema["definitions"].as_object().unwrap().clone());
        types.insert(schema["title"].as_str().unwrap().to_owned(), schema);
    }
    let mut types: Vec<_> = types.into_iter().collect();
    types.sort_by_key(|(name, _)| !["Design", "Ensemble", "Scene"].contains(&name.as_str()));
    let sections =
        types.iter().map(|(name, schema)| format!("\n### {name}\n{}", type_section(schema)));
    assert_page_ends_with("formats.md", &sections.collect::<String>());
}

#[test]
fn the_limits_are_those_of_the_constants() {
    let source = fs::read_to_string(root().join("crates/model/src/limits.rs")).unwrap();
    let mut table = String::from("\n| What | Limit |\n|---|---|\n");
    let mut doc_lines = Vec::new();
    for line in source.lines() {
        doc_lines.extend(line.strip_prefix("/// "));
        let Some(constant) = line.strip_prefix("pub const ") else { continue };
        let (name, _) = constant.split_once(':').unwrap();
        let (_, literal) = constant.trim_end_matches(';').split_once(" = ").unwrap();
        let number = |literal: &str| {
            literal.trim_end_matches(".0").replace('_', ",").replace(" << 20", " MiB")
        };
        let limit = match literal.split_once("..=") {
            Some((min, max)) => format!("{} to {}", number(min), number(max)),
            None => format!("at most {}", number(literal)),
        };
        let unit = UNITS.iter().find(|(end, _)| name.ends_with(end)).map_or("", |(_, unit)| unit);
        table += &format!("| {} | {limit}{unit} |\n", doc_lines.join(" ").trim_end_matches('.'));
        doc_lines.clear();
    }
    assert_page_ends_with("limits.md", &table);
}
