//! One body's tables and states on the device, laid out as `kernels/modes.cu` declares them.

use std::sync::Arc;

use cudarc::driver::{CudaSlice, CudaStream, DeviceRepr, ValidAsZeroBits};
use eigentone_synth::{DirectMode, ModeTables, SpectralLine};

use crate::fault::CudaError;

/// The shortest run of lines. One thread sums a run, and another the runs of a slot, so a run's
/// length is the square root of the slot's lines. Shorter runs would cost as much memory in sums as
/// in lines.
const MIN_RUN: usize = 16;

pub(crate) struct Bank {
    pub(crate) mode_count: u32,
    pub(crate) line_count: u32,
    pub(crate) run_count: u32,
    pub(crate) modes: CudaSlice<f64>,
    pub(crate) states: CudaSlice<f64>,
    pub(crate) lines: CudaSlice<f32>,
    pub(crate) leaps: CudaSlice<f64>,
    /// Each run's first line, and then the count of lines.
    pub(crate) run_starts: CudaSlice<u32>,
    /// For each slot and one more, the number of runs that begin below it.
    pub(crate) slot_runs: CudaSlice<u32>,
    /// The first hop after a unit impulse, and the damping that it was made with.
    pub(crate) response: Option<(CudaSlice<f64>, f64)>,
    /// Whether the modes that have no line may be moving.
    pub(crate) has_lineless_motion: bool,
}

impl Bank {
    pub(crate) fn new(
        stream: &Arc<CudaStream>,
        tables: &ModeTables<'_>,
    ) -> Result<Self, CudaError> {
        let ModeTables { slots, direct_modes, lines, .. } = tables;
        let mode_count = i32::try_from(direct_modes.len()).map_err(|_| {
            CudaError("a body has over 2³¹ modes, which is the kernels' limit".into())
        })?;
        let mut run_starts = Vec::new();
        let mut first = 0;
        for alike in lines.chunk_by(|a, b| a.first_slot == b.first_slot) {
            let length = alike.len().isqrt().max(MIN_RUN);
            run_starts.extend((first..first + alike.len()).step_by(length));
            first += alike.len();
        }
        let runs_below = |slot| run_starts.partition_point(|&line| lines[line].first_slot < slot);

        let mode = |&DirectMode { step, input, ears: [left, right] }: &DirectMode| {
            [step.re, step.im, left.re, left.im, right.re, right.im, input]
        };
        let line = |line: &SpectralLine| {
            let [left, right] = line.ears;
            line.taps.into_iter().chain([left.re, left.im, right.re, right.im])
        };
        let leap = |line: &SpectralLine| {
            [
                line.hop_factor.re,
                line.hop_factor.im,
                line.lifetime_hops as f64,
                line.min_state.into(),
            ]
        };
        Ok(Self {
            mode_count: mode_count as u32,
            line_count: lines.len() as u32,
            run_count: run_starts.len() as u32,
            modes: upload(stream, direct_modes.iter().flat_map(mode))?,
            states: stream.alloc_zeros(2 * direct_modes.len().max(1))?,
            lines: upload(stream, lines.iter().flat_map(line))?,
            leaps: upload(stream, lines.iter().flat_map(leap))?,
            run_starts: upload(stream, run_starts.iter().chain([&first]).map(|&line| line as u32))?,
            slot_runs: upload(stream, (0..=*slots).map(|slot| runs_below(slot) as u32))?,
            response: None,
            has_lineless_motion: false,
        })
    }
}

fn upload<T: DeviceRepr + ValidAsZeroBits>(
    stream: &Arc<CudaStream>,
    numbers: impl Iterator<Item = T>,
) -> Result<CudaSlice<T>, CudaError> {
    let numbers: Vec<_> = numbers.collect();
    // The driver refuses to allocate nothing.
    let buffer =
        if numbers.is_empty() { stream.alloc_zeros(1)? } else { stream.clone_htod(&numbers)? };
    // The copy may still be reading the numbers.
    stream.synchronize()?;
    Ok(buffer)
}
