//! A table as CSV that a spreadsheet opens as it was meant.

use std::io::{self, Write};

use crate::text::printable;

/// One entry of a CSV table.
#[derive(Debug, Clone, PartialEq)]
pub enum CsvCell {
    /// Text, which never becomes a formula.
    Text(String),
    /// A number and its decimal places. The cell is empty if there is no number.
    Number(Option<f64>, usize),
}

/// Writes rows of headings and cells as CSV; every row has the same headings. Excel needs the
/// byte-order mark to read UTF-8.
pub fn write_csv(rows: &[Vec<(String, CsvCell)>], mut sink: impl Write) -> io::Result<()> {
    sink.write_all("\u{feff}".as_bytes())?;
    let mut table = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(sink);
    table.write_record(rows.iter().take(1).flatten().map(|(heading, _)| heading))?;
    for row in rows {
        table.write_record(row.iter().map(|(_, cell)| cell.text()))?;
    }
    table.flush()
}

impl CsvCell {
    fn text(&self) -> String {
        match *self {
            Self::Text(ref words) => {
                let words = printable(words);
                let is_formula = words.trim_start().starts_with(['=', '+', '-', '@']);
                if is_formula { format!("'{words}") } else { words }
            }
            Self::Number(None, _) => String::new(),
            Self::Number(Some(value), decimals) => {
                let scale = 10_f64.powi(decimals as i32);
                format!("{:.decimals$}", (value * scale).round() / scale + 0.0)
            }
        }
    }
}
