//! One voice's ringing state, and the choice of kernel for each hop.

use num_complex::Complex64;
use pulp::Arch;

use crate::direct::DirectBank;
use crate::mallet::LONGEST_CONTACT_S;
use crate::spectral::{MOST_DECAY, SpectralBank, Spectrum};
use crate::{Partial, Pulse, Settings, Voice};

/// A mode that has decayed by this many nepers, 174 dB, is let go.
const SPENT: f64 = 20.0;

/// A voice in the engine.
pub(crate) struct Body {
    /// Each mode's z. Brief modes, too damped for the spectral kernel, come last.
    states: Vec<Complex64>,
    lasting: usize,
    direct: DirectBank,
    brief: DirectBank,
    spectral: SpectralBank,
    /// The impulse in each sample from the start of this hop. Strikes add to it, so any number
    /// of them can overlap.
    impulses: Vec<f64>,
    /// How many of those samples a strike reaches.
    forced: usize,
    /// Hops that the brief and the lasting modes take to be spent.
    lifetimes: [u64; 2],
    /// Hops since the last force.
    free_hops: u64,
}

impl Body {
    pub(crate) fn new(voice: &Voice, Settings { rate_hz, hop, .. }: Settings) -> Self {
        let decay = |partial: &Partial| -partial.pole.re * hop as f64 / rate_hz;
        let mut partials: Vec<_> =
            voice.partials.iter().filter(|partial| partial.sounds_at(rate_hz)).copied().collect();
        // In order of pitch, modes walk through the spectrum's memory once.
        partials.sort_by(|a, b| {
            (decay(a) > MOST_DECAY).cmp(&(decay(b) > MOST_DECAY)).then(a.hz().total_cmp(&b.hz()))
        });
        let (lasting, brief) =
            partials.split_at(partials.partition_point(|partial| decay(partial) <= MOST_DECAY));
        let lifetime = |partials: &[Partial]| {
            partials.iter().map(|partial| (SPENT / decay(partial)).ceil() as u64).max().unwrap_or(0)
        };
        Self {
            states: vec![Complex64::ZERO; partials.len()],
            lasting: lasting.len(),
            direct: DirectBank::new(&partials, rate_hz),
            brief: DirectBank::new(brief, rate_hz),
            spectral: SpectralBank::new(lasting, rate_hz, hop),
            impulses: vec![0.0; hop + (LONGEST_CONTACT_S * rate_hz) as usize + 1],
            forced: 0,
            lifetimes: [lifetime(brief), lifetime(lasting)],
            free_hops: u64::MAX,
        }
    }

    /// Starts a pulse `offset` samples into the coming hop.
    pub(crate) fn strike(&mut self, offset: usize, pulse: Pulse, rate_hz: f64) {
        let samples = pulse.samples(rate_hz);
        self.forced = self.forced.max(offset + samples.len());
        self.impulses[offset..].iter_mut().zip(samples).for_each(|(sum, impulse)| *sum += impulse);
    }

    /// Advances one hop, adding its sound to `output` or to `spectrum`.
    pub(crate) fn run(&mut self, arch: Arch, output: &mut [[f64; 2]], spectrum: &mut Spectrum) {
        let hop = output.len();
        if self.forced > 0 {
            self.direct.run(arch, &mut self.states, &self.impulses[..hop], output);
            let carried = self.forced.saturating_sub(hop);
            self.impulses.copy_within(hop..hop + carried, 0);
            self.impulses[carried..self.forced].fill(0.0);
            (self.forced, self.free_hops) = (carried, 0);
            return;
        }

        let (lasting, brief) = self.states.split_at_mut(self.lasting);
        if self.free_hops < self.lifetimes[0] {
            self.brief.run(arch, brief, &self.impulses[..hop], output);
        }
        if self.free_hops < self.lifetimes[1] {
            self.spectral.run(arch, lasting, spectrum);
        }
        self.free_hops = self.free_hops.saturating_add(1);
        for (states, lifetime) in [brief, lasting].into_iter().zip(self.lifetimes) {
            if self.free_hops == lifetime {
                states.fill(Complex64::ZERO);
            }
        }
    }
}
