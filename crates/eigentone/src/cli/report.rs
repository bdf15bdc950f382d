//! What every command's result has in common.

use std::path::Path;

use comfy_table::{CellAlignment, Table, presets};
use eigentone_instrument::Warnings;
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

/// A result that can be shown to a person or, as JSON, to a script.
pub(super) trait Report: Serialize {
    /// Paragraphs and tables for a person.
    fn paragraphs(&self) -> Vec<String>;

    /// Lines for standard error.
    fn warnings(&self) -> Warnings {
        Warnings::default()
    }

    /// Whether it missed a target.
    fn fell_short(&self) -> bool {
        false
    }

    fn outcome(&self, json: bool, written: Option<&Path>) -> Outcome {
        let text = if json {
            serde_json::to_string(self).expect("reports have string keys")
        } else {
            let mut paragraphs = self.paragraphs();
            paragraphs.retain(|paragraph| !paragraph.is_empty());
            paragraphs.extend(written.map(|path| format!("Wrote {}", path.display())));
            paragraphs.join("\n\n")
        };
        Outcome { text, warnings: self.warnings(), fell_short: self.fell_short() }
    }
}

/// The studio's result, which is only that it has closed.
#[derive(Serialize)]
pub(super) struct Closed {}

impl Report for Closed {
    fn paragraphs(&self) -> Vec<String> {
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
