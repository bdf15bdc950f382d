//! Solving with a factor, forward through L and back through Lᵀ.

use std::array::from_fn;

use pulp::{Arch, Simd, WithSimd};

use crate::block::{Block, LANES, Row, gather, scatter};
use crate::factor::{Entries, Factor};
use crate::{Error, Job};

impl Factor<'_> {
    /// (K − σM)⁻¹b for each column b.
    pub(crate) fn solve(&self, mut block: Block, job: Job<'_>) -> Result<Block, Error> {
        let size = block.len();
        block.resize(self.entries.pivots.len(), Row::default());
        Arch::new().dispatch(Forward { factor: self, block: &mut block, job })?;
        Arch::new().dispatch(Backward { factor: self, block: &mut block, job })?;
        block.truncate(size);
        Ok(block)
    }

    /// bᵀ(K − σM)⁻¹b for each column b, which needs only the way forward.
    pub(crate) fn compliances(
        &self,
        mut block: Block,
        job: Job<'_>,
    ) -> Result<[f64; LANES], Error> {
        block.resize(self.entries.pivots.len(), Row::default());
        Arch::new().dispatch(Forward { factor: self, block: &mut block, job })?;
        let add = |sums: [f64; LANES], (Row(row), pivot): (&Row, &f64)| {
            from_fn(|lane| sums[lane] + row[lane] * row[lane] * pivot)
        };
        Ok(block.iter().zip(&self.entries.pivots).fold([0.0; LANES], add))
    }
}

/// The kernel that takes b to D⁻¹L⁻¹b.
struct Forward<'a> {
    factor: &'a Factor<'a>,
    block: &'a mut [Row],
    job: Job<'a>,
}

impl WithSimd for Forward<'_> {
    type Output = Result<(), Error>;

    /// Four rows of a panel go at a time, which fills the registers.
    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Self::Output {
        let Self { factor, block, job } = self;
        let Entries { values, pivots, .. } = &factor.entries;
        let panels = &factor.pencil.panels;
        let mut panel_block = Vec::new();
        for panel in panels {
            job.check_cancelled()?;
            let width = panel.columns.len();
            let entries = &values[panel.entries()];
            let line = |row: usize| &entries[row * width..];
            let given = &block[panel.columns.clone()];
            panel_block.clear();
            for top in (0..width).step_by(4) {
                let lines = from_fn(|row| line((top + row).min(width - 1)));
                panel_block.extend(gather(
                    simd,
                    [Row::default(); 4],
                    lines,
                    &given[..width.min(top + 4)],
                ));
            }
            panel_block.truncate(width);

            let (fours, rest) = panel.rows.as_chunks::<4>();
            for (rows, top) in fours.iter().zip((width..).step_by(4)) {
                let sums = from_fn(|row| block[rows[row] as usize]);
                let sums: [_; 4] = gather(simd, sums, from_fn(|row| line(top + row)), &panel_block);
                (0..4).for_each(|row| block[rows[row] as usize] = sums[row]);
            }
            for (&row, top) in rest.iter().zip(width + 4 * fours.len()..) {
                [block[row as usize]] =
                    gather(simd, [block[row as usize]], [line(top)], &panel_block);
            }
            for (column, solved) in panel.columns.clone().zip(&panel_block) {
                block[column] = solved.times(pivots[column].recip());
            }
        }

        Ok(())
    }
}

/// The kernel that takes y to L⁻ᵀy.
struct Backward<'a> {
    factor: &'a Factor<'a>,
    block: &'a mut [Row],
    job: Job<'a>,
}

impl WithSimd for Backward<'_> {
    type Output = Result<(), Error>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Self::Output {
        let Self { factor, block, job } = self;
        let values = &factor.entries.values;
        let mut panel_block = Vec::new();
        for panel in factor.pencil.panels.iter().rev() {
            job.check_cancelled()?;
            let width = panel.columns.len();
            let entries = &values[panel.entries()];
            let line = |row: usize| &entries[row * width..];
            panel_block.clear();
            panel_block.extend_from_slice(&block[panel.columns.clone()]);
            let (fours, rest) = panel.rows.as_chunks::<4>();
            for (rows, top) in fours.iter().zip((width..).step_by(4)) {
                let known: [_; 4] = from_fn(|row| block[rows[row] as usize]);
                scatter(simd, &mut panel_block, from_fn(|row| line(top + row)), known);
            }
            for (&row, top) in rest.iter().zip(width + 4 * fours.len()..) {
                scatter(simd, &mut panel_block, [line(top)], [block[row as usize]]);
            }

            let solved = &mut block[panel.columns.clone()];
            solved.fill(Row::default());
            panel_block.resize(width.next_multiple_of(4), Row::default());
            for (known, top) in panel_block.as_chunks::<4>().0.iter().zip((0..).step_by(4)) {
                let lines = from_fn(|row| line((top + row).min(width - 1)));
                scatter(simd, &mut solved[..width.min(top + 4)], lines, *known);
            }
        }
        Ok(())
    }
}
