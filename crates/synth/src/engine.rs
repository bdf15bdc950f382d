//! The engine: strikes in, pressure at two ears out.

use std::iter::Peekable;

use pulp::Arch;

use crate::body::Body;
use crate::spectral::Spectrum;
use crate::{Frame, Pulse, Voice};

/// One blow on one voice.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Strike {
    /// The sample at which the force begins, counted from the engine's first.
    pub frame: u64,
    /// An index into the engine's voices.
    pub voice: usize,
    /// The force.
    pub pulse: Pulse,
}

/// A source of strikes in order of time. The engine reads it up to one hop ahead of its output.
pub trait Strikes {
    /// Takes the next strike, if it begins before `frame`.
    fn next_before(&mut self, frame: u64) -> Option<Strike>;
}

impl<I: Iterator<Item = Strike>> Strikes for Peekable<I> {
    fn next_before(&mut self, frame: u64) -> Option<Strike> {
        self.next_if(|strike| strike.frame < frame)
    }
}

/// How an engine runs.
#[derive(Debug, Clone, Copy)]
pub struct Settings {
    /// Samples a second.
    pub rate_hz: f64,
    /// The samples computed at once: a power of two, from 32. It changes the output by rounding alone.
    pub hop: usize,
    /// The vector instructions to use.
    pub arch: Arch,
}

impl Settings {
    /// For rendering ahead of time, with the widest instructions that this processor has.
    ///
    /// Ringing costs less with a longer hop and a strike costs more, so the hop grows with the
    /// number of modes for each body.
    pub fn offline(rate_hz: f64, voices: &[Voice]) -> Self {
        let most_modes = voices.iter().map(|voice| voice.partials.len()).max().unwrap_or(0);
        Self { rate_hz, hop: most_modes.next_power_of_two().clamp(512, 4096), arch: Arch::new() }
    }

    /// For playing live, with a hop of under 3 ms at the usual rates.
    pub fn live(rate_hz: f64) -> Self {
        Self { rate_hz, hop: 128, arch: Arch::new() }
    }
}

/// Rings a fixed set of voices.
pub struct Engine {
    settings: Settings,
    pub(crate) bodies: Vec<Body>,
    spectrum: Spectrum,
    /// The current hop, of which `delivered` frames have been handed out.
    sound: Vec<[f64; 2]>,
    delivered: usize,
    next_hop_frame: u64,
}

impl Engine {
    /// Builds every table and buffer that rendering will need.
    pub fn new(voices: &[Voice], settings: Settings) -> Self {
        assert!(
            settings.hop.is_power_of_two() && settings.hop >= 32,
            "the hop is a power of two, from 32"
        );
        Self {
            settings,
            bodies: voices.iter().map(|voice| Body::new(voice, settings)).collect(),
            spectrum: Spectrum::new(settings.hop),
            sound: vec![[0.0; 2]; settings.hop],
            delivered: settings.hop,
            next_hop_frame: 0,
        }
    }

    /// Fills `output` with the next frames, in pascals. It does not allocate.
    ///
    /// Hops are counted from the first sample, so the result is the same however it is divided
    /// between calls. A strike that arrives too late begins with the next hop.
    pub fn render(&mut self, strikes: &mut impl Strikes, mut output: &mut [Frame]) {
        while !output.is_empty() {
            if self.delivered == self.sound.len() {
                self.run_hop(strikes);
            }
            let ready = &self.sound[self.delivered..];
            let (filled, rest) = output.split_at_mut(ready.len().min(output.len()));
            filled
                .iter_mut()
                .zip(ready)
                .for_each(|(frame, sound)| *frame = sound.map(|sample| sample as f32));
            self.delivered += filled.len();
            output = rest;
        }
    }

    /// Silences one voice for good.
    pub(crate) fn damp(&mut self, voice: usize) {
        self.bodies[voice].damp(self.settings);
    }

    fn run_hop(&mut self, strikes: &mut impl Strikes) {
        let start = self.next_hop_frame;
        self.next_hop_frame += self.settings.hop as u64;
        while let Some(strike) = strikes.next_before(self.next_hop_frame) {
            let offset = strike.frame.saturating_sub(start) as usize;
            self.bodies[strike.voice].strike(offset, strike.pulse, self.settings.rate_hz);
        }
        self.sound.fill([0.0; 2]);
        for body in &mut self.bodies {
            body.run(self.settings.arch, &mut self.sound, &mut self.spectrum);
        }
        self.spectrum.drain_into(&mut self.sound);
        self.delivered = 0;
    }
}
