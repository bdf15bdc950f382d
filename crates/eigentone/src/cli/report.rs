//! What every command's result has in common.

use std::path::Path;

use comfy_table::{CellAlignment, Table, presets};
use eigentone_instrument::Warnings;
use eigentone_model::length;
use itertools::Itertools;
use serde::Serialize;

/// A result, ready to print.
pub(super) struct Outcome {
    pub(super) text: String,
    pub(super) warnings: Warnings,
    /// Whether the command missed a target.
    pub(super) fell_short: bool,
}

impl From<String> for Outcome {
    fn from(text: String) -> Self {
        Self { text, warnings: Warnings::default(), fell_short: false }
    }
}

/// How every report is printed.
#[derive(Debug, Clone, Copy)]
pub(super) struct Style {
    pub(super) json: bool,
    pub(super) unit: Unit,
}

/// The unit that lengths are printed in. It displays as its name.
#[derive(Debug, Clone, Copy)]
pub(super) struct Unit {
    pub(super) inches: bool,
}

impl Unit {
    /// A length without its unit, to some decimals of a millimetre.
    pub(super) fn number(self, mm: f64, decimals: usize) -> String {
        if self.inches {
            length::number(mm, true, decimals.max(2))
        } else {
            format!("{mm:.decimals$}")
        }
    }
}

impl std::fmt::Display for Unit {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(length::unit(self.inches))
    }
}

/// A result that can be shown to a person or, as JSON, to a script.
pub(super) trait Report: Serialize {
    /// Paragraphs and tables for a person.
    fn paragraphs(&self, unit: Unit) -> Vec<String>;

    /// Lines for standard error.
    fn warnings(&self) -> Warnings {
        Warnings::default()
    }

    /// Whether it missed a target.
    fn fell_short(&self) -> bool {
        false
    }

    fn outcome(&self, style: Style, written: Option<&Path>) -> Outcome {
        self.outcome_with_files(style, &[written])
    }

    /// The result of a command that may have written several files.
    fn outcome_with_files(
        &self,
        Style { json, unit }: Style,
        written: &[Option<&Path>],
    ) -> Outcome {
        let text = if json {
            serde_json::to_string(self).expect("reports have string keys")
        } else {
            let mut paragraphs = self.paragraphs(unit);
            paragraphs.push(
                written.iter().flatten().map(|path| format!("Wrote {}", path.display())).join("\n"),
            );
            paragraphs.retain(|paragraph| !paragraph.is_empty());
            paragraphs.join("\n\n")
        };
        Outcome { text, warnings: self.warnings(), fell_short: self.fell_short() }
    }
}

/// The studio's result, which is only that it has closed.
#[derive(Serialize)]
pub(super) struct Closed {}

impl Report for Closed {
    fn paragraphs(&self, _: Unit) -> Vec<String> {
        Vec::new()
    }
}

/// A plain table. A heading that starts with `>` has its column aligned to the right.
pub(super) fn table<H: AsRef<str>>(
    headings: &[H],
    rows: impl IntoIterator<Item = Vec<String>>,
) -> String {
    let mut table = Table::new();
    table
        .load_preset(presets::NOTHING)
        .set_header(headings.iter().map(|heading| heading.as_ref().trim_start_matches('>')));
    table.add_rows(rows);
    for (column, heading) in table.column_iter_mut().zip(headings) {
        column.set_padding((0, 2));
        if heading.as_ref().starts_with('>') {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt()
}

/// A count with its noun, such as `1 bar` or `2 bars`.
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A number with its sign, and never as −0.
pub(super) fn signed(value: f64, decimals: usize) -> String {
    let scale = 10_f64.powi(decimals as i32);
    format!("{:+.decimals$}", (value * scale).round() / scale + 0.0)
}

/// An error bar, rounded up so that it still bounds the error.
pub(super) fn error_bar(cents: f64) -> String {
    format!("±{:.2}", (cents * 100.0).ceil() / 100.0)
}
