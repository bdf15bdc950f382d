//! Where the factor's entries lie, which depends on K's pattern alone and so serves every shift.

use std::ops::Range;

use crate::{Error, SymmetricMatrix, memory_limit};

/// The entries of one factor, which take 6 GB on a desktop.
pub const MAX_FACTOR_ENTRIES: usize = memory_limit(750_000_000);

/// A panel's products are then quick enough to cancel between, and still run at full speed.
const MAX_COLUMNS: usize = 128;
/// A panel may hold this share of zeros, and this many more, for the sake of being wider.
const ZERO_SHARE: f64 = 0.06;
const FREE_ZEROS: usize = 32;
/// The rows of a panel that one thread takes at a time.
pub(crate) const PIECE: usize = 384;

/// Neighbouring columns of the factor, which have the same rows and are stored densely, row by row.
pub(crate) struct Panel {
    pub(crate) columns: Range<usize>,
    /// The rows below the panel's own square, in rising order.
    pub(crate) rows: Vec<u32>,
    /// The index of the panel's first entry in the factor.
    pub(crate) offset: usize,
    /// Each earlier panel that has rows among its columns, and which of its rows those are.
    pub(crate) sources: Vec<(usize, Range<usize>)>,
}

impl Panel {
    pub(crate) fn entries(&self) -> Range<usize> {
        self.offset..self.offset + self.columns.len() * (self.columns.len() + self.rows.len())
    }
}

/// The panels for a lower triangle whose unknowns are eliminated as they are numbered.
///
/// A column of the factor has its own rows of K, and those of each panel whose first row it is.
pub(crate) fn panels(lower: &SymmetricMatrix) -> Result<Vec<Panel>, Error> {
    let size = lower.size();
    let mut panels = Vec::<Panel>::new();
    let mut children = vec![Vec::<usize>::new(); size];
    // The first column of the last panel that each row was met in, and the panel of each column.
    let mut met_in = vec![usize::MAX; size];
    let mut owners = Vec::with_capacity(size);
    let mut first = 0;
    let mut offset = 0;
    while first < size {
        let mut rows = Vec::new();
        let mut end = first;
        let mut zeros = 0;
        while end == first || (end < size.min(first + MAX_COLUMNS) && met_in[end] == first) {
            let known = rows.len();
            let inherited = children[end].iter().flat_map(|&child| &panels[child].rows);
            let column_rows =
                if end > first && lower.continues(end) { &[] } else { lower.column(end).0 };
            [end as u32].iter().chain(column_rows).chain(inherited).for_each(|&row| {
                if std::mem::replace(&mut met_in[row as usize], first) != first {
                    rows.push(row);
                }
            });
            zeros += (rows.len() - known) * (end - first);
            if zeros > FREE_ZEROS + (ZERO_SHARE * (known * (end - first)) as f64) as usize {
                rows.truncate(known);
                break;
            }
            end += 1;
        }
        rows.retain(|&row| row as usize >= end);
        rows.sort();
        if let Some(&parent) = rows.first() {
            children[parent as usize].push(panels.len());
        }
        owners.resize(end, panels.len());
        let panel = Panel { columns: first..end, rows, offset, sources: Vec::new() };
        first = end;
        offset = panel.entries().end;
        if offset > MAX_FACTOR_ENTRIES {
            return Err(Error::TooLarge);
        }
        panels.push(panel);
    }

    for source in 0..panels.len() {
        let (earlier, later) = panels.split_at_mut(source + 1);
        let rows = &earlier[source].rows;
        let mut start = 0;
        while let Some(&row) = rows.get(start) {
            let target = &mut later[owners[row as usize] - source - 1];
            let end = rows.partition_point(|&row| (row as usize) < target.columns.end);
            target.sources.push((source, start..end));
            start = end;
        }
    }
    Ok(panels)
}
