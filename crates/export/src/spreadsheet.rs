//! A table as CSV that a spreadsheet opens as it was meant.

use std::io::{self, Write};

use crate::text::printable;

/// One entry.
#[derive(Debug, Clone, PartialEq)]
pub enum Cell {
    /// It never becomes a formula.
    Text(String),
    /// With its decimal places; nothing when absent.
    Number(Option<f64>, usize),
}

/// Each row has the same headings. Excel needs the byte-order mark to read UTF-8.
pub fn write_csv(rows: &[Vec<(String, Cell)>], mut sink: impl Write) -> io::Result<()> {
    sink.write_all("\u{feff}".as_bytes())?;
    let mut table = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(sink);
    table.write_record(rows.iter().take(1).flatten().map(|own| &own.0))?;
    for row in rows {
        table.write_record(row.iter().map(|own| own.1.text()))?;
    }
    table.flush()
}

impl Cell {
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
