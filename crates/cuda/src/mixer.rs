//! Launching the mode kernels. A hop's launches queue on one stream.

use std::collections::BTreeMap;
use std::sync::Arc;

use cudarc::driver::{
    CudaFunction, CudaModule, CudaSlice, CudaStream, DevicePtr, DeviceRepr, LaunchConfig,
    PushKernelArg, ValidAsZeroBits,
};
use eigentone_synth::{Accelerator, DecayKernel, HopWork, ModeTables};
use num_complex::{Complex32, Complex64};

use crate::bank::Bank;
use crate::fault::CudaError;
use crate::gate::Gate;

/// These two must equal their namesakes in `kernels/modes.cu`.
const TAPS: u32 = 8;
const TILE: u32 = 16;
const THREADS_IN_BLOCK: u32 = 128;
/// The pieces that `sample` cuts a body into: a quarter of a million threads at the longest hop.
const MAX_CHUNKS: u32 = 1024;

/// Launches a kernel on a number of threads.
macro_rules! launch {
    ($stream:expr, $kernel:expr, $threads:expr, $($argument:expr),+) => {{
        let config = LaunchConfig {
            grid_dim: (u32::div_ceil($threads, THREADS_IN_BLOCK).max(1), 1, 1),
            block_dim: (THREADS_IN_BLOCK, 1, 1),
            shared_mem_bytes: 0,
        };
        // SAFETY: the arguments are those of the kernel, which stays within the counts among them,
        // and the buffers have been sized for those counts.
        unsafe { $stream.launch_builder(&$kernel)$(.arg($argument))+.launch(config) }?;
    }};
}

struct Kernels {
    spread: CudaFunction,
    gather: CudaFunction,
    leap: CudaFunction,
    sample: CudaFunction,
    total: CudaFunction,
    coast: CudaFunction,
    convolve: CudaFunction,
    push: CudaFunction,
}

/// The stream, the kernels and the buffers that all bodies share.
struct Launcher {
    stream: Arc<CudaStream>,
    kernels: Kernels,
    hop: u32,
    slots: u32,
    /// The hop's sound, and then its bins.
    mix: CudaSlice<f64>,
    impulses: CudaSlice<f64>,
    run_sums: CudaSlice<f32>,
    chunk_sums: CudaSlice<f64>,
    /// The table of the bodies that decay through the spectrum.
    ringing: CudaSlice<u64>,
}

pub(crate) struct Mixer {
    gate: Gate,
    launcher: Launcher,
    banks: BTreeMap<usize, Bank>,
    /// Each voice that decays through the spectrum in this hop, with the hops since its last force.
    ringing: Vec<(usize, u64)>,
    /// Each voice that is forced in this hop, with its impulses and its damping. They come after its decay.
    forces: Vec<(usize, Vec<f64>, f64)>,
}

impl Mixer {
    pub(crate) fn new(
        gate: Gate,
        stream: Arc<CudaStream>,
        module: &Arc<CudaModule>,
    ) -> Result<Self, CudaError> {
        let kernels = Kernels {
            spread: module.load_function("spread")?,
            gather: module.load_function("gather")?,
            leap: module.load_function("leap")?,
            sample: module.load_function("sample")?,
            total: module.load_function("total")?,
            coast: module.load_function("coast")?,
            convolve: module.load_function("convolve")?,
            push: module.load_function("push")?,
        };
        let launcher = Launcher {
            mix: stream.alloc_zeros(1)?,
            impulses: stream.alloc_zeros(1)?,
            run_sums: stream.alloc_zeros(1)?,
            chunk_sums: stream.alloc_zeros(1)?,
            ringing: stream.alloc_zeros(1)?,
            hop: 0,
            slots: 0,
            kernels,
            stream,
        };
        Ok(Self { gate, launcher, banks: BTreeMap::new(), ringing: Vec::new(), forces: Vec::new() })
    }

    fn take(&mut self, voice: usize, tables: &ModeTables<'_>) -> Result<(), CudaError> {
        let launcher = &mut self.launcher;
        let &ModeTables { hop, slots, .. } = tables;
        if self.banks.is_empty() {
            (launcher.hop, launcher.slots) = (hop as u32, slots as u32);
        }
        assert!(
            (hop, slots) == (launcher.hop as usize, launcher.slots as usize)
                && hop.is_multiple_of(TILE as usize),
            "an engine has one hop, of whole tiles"
        );
        let bank = Bank::new(&launcher.stream, tables)?;
        reserve(&mut launcher.mix, 2 * hop + 4 * slots)?;
        reserve(&mut launcher.impulses, hop)?;
        reserve(&mut launcher.chunk_sums, 2 * hop * bank.mode_count.min(MAX_CHUNKS) as usize)?;
        self.banks.insert(voice, bank);
        Ok(())
    }

    /// Does the work that waits for the end of a hop, and returns the hop's sound and bins.
    fn end_hop(&mut self) -> Result<Vec<f64>, CudaError> {
        let Self { launcher, banks, ringing, forces, .. } = self;
        if !ringing.is_empty() {
            launcher
                .ring_spectrally(ringing.drain(..).map(|(voice, hops)| (&banks[&voice], hops)))?;
        }
        for (voice, impulses, damping) in forces.drain(..) {
            launcher.force(banks.get_mut(&voice).expect("it has been run"), &impulses, damping)?;
        }
        let Launcher { stream, mix, .. } = launcher;
        let numbers = stream.clone_dtoh(&*mix)?;
        stream.synchronize()?;
        stream.memset_zeros(mix)?;
        Ok(numbers)
    }

    /// Runs calls into CUDA on one voice's bank.
    fn with_bank(
        &mut self,
        voice: usize,
        work: impl FnOnce(&mut Launcher, &mut Bank) -> Result<(), CudaError>,
    ) -> Result<(), String> {
        let bank = self.banks.get_mut(&voice).expect("every voice has been loaded");
        self.gate.guarded(|| work(&mut self.launcher, bank))
    }
}

impl Launcher {
    /// Advances some bodies, each of which comes with the hops since its last force.
    fn ring_spectrally<'a>(
        &mut self,
        bodies: impl Iterator<Item = (&'a Bank, u64)>,
    ) -> Result<(), CudaError> {
        let Self { stream, kernels, hop, slots, mix, run_sums, ringing, .. } = self;
        let [mut runs, mut lines] = [0, 0];
        // Each entry is the kernels' `Ringing`.
        let mut table = Vec::new();
        for (bank, free_hops) in bodies {
            table.push([
                bank.lines.device_ptr(stream).0,
                bank.leaps.device_ptr(stream).0,
                bank.states.device_ptr(stream).0,
                bank.run_starts.device_ptr(stream).0,
                bank.slot_runs.device_ptr(stream).0,
                runs,
                lines,
                free_hops,
            ]);
            runs += u64::from(bank.run_count);
            lines += u64::from(bank.line_count);
        }
        let count = table.len() as u32;
        table.push([0, 0, 0, 0, 0, runs, lines, 0]);
        let [Ok(taps), Ok(lines)] = [u64::from(TAPS) * runs, lines].map(u32::try_from) else {
            return Err(CudaError("more modes ring at once than one launch can number".into()));
        };
        reserve(run_sums, 4 * taps as usize)?;
        reserve(ringing, table.as_flattened().len())?;
        stream.memcpy_htod(table.as_flattened(), ringing)?;
        // The copy may still be reading the table.
        stream.synchronize()?;
        let mut bins = mix.slice_mut(2 * *hop as usize..);
        launch!(stream, kernels.spread, taps, &*ringing, &count, &mut *run_sums);
        launch!(
            stream,
            kernels.gather,
            4 * *slots,
            &*ringing,
            &count,
            &*run_sums,
            &*slots,
            &mut bins
        );
        launch!(stream, kernels.leap, lines, &*ringing, &count);
        Ok(())
    }

    fn ring_directly(&mut self, bank: &mut Bank, damping: f64) -> Result<(), CudaError> {
        let chunks = self.sample(bank, false, damping)?;
        let Self { stream, kernels, hop, mix, chunk_sums, .. } = self;
        let count = bank.mode_count;
        launch!(stream, kernels.total, 2 * *hop, &*chunk_sums, &chunks, &*hop, mix);
        launch!(
            stream,
            kernels.coast,
            count,
            &bank.modes,
            &count,
            &*hop,
            &damping,
            &mut bank.states
        );
        Ok(())
    }

    /// Fills the chunks' sums, and returns how many there are.
    fn sample(&mut self, bank: &Bank, of_inputs: bool, damping: f64) -> Result<u32, CudaError> {
        let hop = self.hop;
        let count = bank.mode_count;
        let of_inputs = u32::from(of_inputs);
        let chunks = count.min(MAX_CHUNKS);
        launch!(
            self.stream,
            self.kernels.sample,
            chunks * (hop / TILE),
            &bank.modes,
            &bank.states,
            &count,
            &of_inputs,
            &chunks,
            &hop,
            &damping,
            &mut self.chunk_sums
        );
        Ok(chunks)
    }

    fn force(&mut self, bank: &mut Bank, impulses: &[f64], damping: f64) -> Result<(), CudaError> {
        let Some(first) = impulses.iter().position(|&impulse| impulse != 0.0) else {
            return Ok(());
        };
        let response = match bank.response.take() {
            Some((response, made_with)) if made_with == damping => response,
            _ => {
                let chunks = self.sample(bank, true, damping)?;
                let hop = self.hop;
                let mut response = self.stream.alloc_zeros(2 * hop as usize)?;
                launch!(
                    self.stream,
                    self.kernels.total,
                    2 * hop,
                    &self.chunk_sums,
                    &chunks,
                    &hop,
                    &mut response
                );
                response
            }
        };
        let Self { stream, kernels, mix, impulses: on_device, .. } = self;
        stream.memcpy_htod(&impulses[first..], on_device)?;
        // The copy may still be reading the impulses.
        stream.synchronize()?;
        let first = first as u32;
        let end = impulses.len() as u32;
        let hop = self.hop;
        let count = bank.mode_count;
        launch!(stream, kernels.convolve, 2 * hop, &*on_device, &first, &end, &response, &hop, mix);
        launch!(
            stream,
            kernels.push,
            count,
            &*on_device,
            &first,
            &end,
            &bank.modes,
            &count,
            &hop,
            &damping,
            &mut bank.states
        );
        bank.response = Some((response, damping));
        bank.has_lineless_motion = bank.line_count < count;
        Ok(())
    }
}

impl Accelerator for Mixer {
    fn load(&mut self, voice: usize, tables: &ModeTables<'_>) -> Result<(), String> {
        self.gate.clone().guarded(|| self.take(voice, tables))
    }

    fn run(&mut self, voice: usize, hop: HopWork<'_>) -> Result<(), String> {
        assert!(hop.impulses.len() <= self.launcher.hop as usize, "the force lies within the hop");
        if let DecayKernel::Spectral(free_hops) = hop.decay {
            self.ringing.push((voice, free_hops));
        }
        if !hop.impulses.is_empty() {
            self.forces.push((voice, hop.impulses.into(), hop.damping));
        }
        self.with_bank(voice, |launcher, bank| {
            if hop.decay != DecayKernel::Direct && std::mem::take(&mut bank.has_lineless_motion) {
                let mut lineless = bank.states.slice_mut(2 * bank.line_count as usize..);
                launcher.stream.memset_zeros(&mut lineless)?;
            }
            if hop.decay == DecayKernel::Direct {
                launcher.ring_directly(bank, hop.damping)
            } else {
                Ok(())
            }
        })
    }

    fn drain(
        &mut self,
        sound: &mut [[f64; 2]],
        slots: &mut [Vec<Complex32>; 2],
    ) -> Result<(), String> {
        let numbers = self.gate.clone().guarded(|| self.end_hop())?;
        let (frames, bins) = numbers.split_at(2 * sound.len());
        sound.as_flattened_mut().iter_mut().zip(frames).for_each(|(sum, sample)| *sum += sample);
        for (ear, slots) in slots.iter_mut().enumerate() {
            for (slot, parts) in slots.iter_mut().zip(bins.chunks(4)) {
                *slot = Complex32::new(parts[2 * ear] as f32, parts[2 * ear + 1] as f32);
            }
        }
        Ok(())
    }

    fn write_states(&mut self, voice: usize, states: &[Complex64]) -> Result<(), String> {
        self.with_bank(voice, |launcher, bank| {
            bank.has_lineless_motion = bank.line_count < bank.mode_count;
            launcher
                .stream
                .memcpy_htod(bytemuck::cast_slice::<_, f64>(states), &mut bank.states)?;
            Ok(launcher.stream.synchronize()?)
        })
    }

    fn read_states(&mut self, voice: usize, states: &mut [Complex64]) -> Result<(), String> {
        let numbers = bytemuck::cast_slice_mut::<_, f64>(states);
        self.with_bank(voice, |launcher, bank| {
            launcher.stream.memcpy_dtoh(&bank.states.slice(..numbers.len()), numbers)?;
            Ok(launcher.stream.synchronize()?)
        })
    }
}

/// Replaces a buffer by one of zeros, if it is too short.
fn reserve<T: DeviceRepr + ValidAsZeroBits>(
    buffer: &mut CudaSlice<T>,
    length: usize,
) -> Result<(), CudaError> {
    if buffer.len() < length {
        *buffer = buffer.stream().alloc_zeros(length)?;
    }
    Ok(())
}
