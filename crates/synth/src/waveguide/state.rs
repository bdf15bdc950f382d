//! The state of a waveguide in motion.
//!
//! It holds waves of velocity, from the end with the filters to the far end and back, with the far
//! end's change of sign left out. A place on the wire is two taps, one on each leg.

use std::f64::consts::TAU;

use num_complex::Complex64;

use super::filters::FirstOrderFilter;
use super::jet::JetState;
use super::parameters::{LOW_CUT, Waveguide};
use super::resampler::Resampler;
use super::round_trip::RoundTrip;
use crate::coupled_hop::CoupledHop;
use crate::junction::{DrivingPoint, Junction};
use crate::load::LoadState;

/// How many partials have their amplitudes measured.
const MEASURED_PARTIALS: usize = 8;

pub(crate) struct WaveguideState {
    line: DelayLine,
    resampler: Resampler,
    /// The impulse that pulses have given since the delay line's last step.
    waiting_impulse: f64,
    /// The factor on the decay time that the line now has.
    ring: f64,
}

struct DelayLine {
    trip: RoundTrip,
    /// A ring buffer whose oldest wave is at `end`, with the newest just before it.
    waves: Vec<f64>,
    end: usize,
    /// For each place, the samples that its two waves have still to go.
    taps: [[usize; 2]; 2],
    load_state: Option<LoadState>,
    jet_state: Option<JetState>,
    low_cuts: [FirstOrderFilter; 2],
    waveguide: Waveguide,
    rate_hz: f64,
}

impl WaveguideState {
    /// A waveguide at rest, unless it is too high to tune at this rate.
    pub(crate) fn new(waveguide: &Waveguide, rate_hz: f64) -> Option<Self> {
        let cycle = rate_hz / waveguide.hz;
        let angle = TAU * waveguide.hz / rate_hz;
        let trip = (cycle >= RoundTrip::MIN_CYCLE).then(|| RoundTrip::new(waveguide, rate_hz))?;
        let taps = |share: f64| {
            let apart =
                ((share.min(1.0 - share) * cycle).round() as usize).clamp(1, trip.samples - 1);
            let back = (trip.samples - 1 - apart) / 2;
            [back + apart, back]
        };
        let kept = trip.filters.iter().map(|filter| filter.response(angle).norm()).product::<f64>();
        let line = DelayLine {
            waves: vec![0.0; trip.samples],
            end: 0,
            taps: waveguide.places.map(taps),
            load_state: waveguide.load.map(|load| LoadState::new(&load, rate_hz)),
            jet_state: waveguide
                .jet
                .map(|jet| JetState::new(jet, waveguide.hz, kept * trip.gain, rate_hz)),
            low_cuts: [FirstOrderFilter::high_pass(LOW_CUT * angle); 2],
            waveguide: *waveguide,
            rate_hz,
            trip,
        };
        Some(Self { line, resampler: Resampler::new(), waiting_impulse: 0.0, ring: 1.0 })
    }

    /// Multiplies the pitch by `ratio`, and divides the decay time by as much.
    pub(crate) fn bend(&mut self, ratio: f64) {
        self.resampler.speed = ratio;
    }

    /// Multiplies a wire's decay time by a factor. A pipe's losses decide whether it speaks, and so stay.
    pub(crate) fn sustain(&mut self, factor: f64) {
        let DelayLine { trip, waveguide, rate_hz, .. } = &mut self.line;
        if waveguide.jet.is_none() && std::mem::replace(&mut self.ring, factor) != factor {
            trip.sustain(waveguide, factor, *rate_hz);
        }
    }

    /// Advances one hop, in which the sound fades by `damping` at each sample.
    pub(crate) fn run(
        &mut self,
        junctions: &mut Vec<Junction>,
        CoupledHop { impulses, signal, damping, output, .. }: CoupledHop<'_>,
    ) {
        let Self { resampler, line, waiting_impulse, .. } = self;
        let ageing_s = (line.rate_hz * resampler.speed).recip();
        junctions.iter_mut().for_each(|junction| junction.ageing_s = ageing_s);
        let mut level = 1.0;
        for (frame, (sound, impulse)) in output.iter_mut().zip(impulses).enumerate() {
            *waiting_impulse += impulse;
            let heard = resampler.next(|| {
                line.step(junctions, frame, std::mem::take(waiting_impulse), signal[frame])
            });
            *sound = [0, 1].map(|ear| sound[ear] + level * heard * line.waveguide.ears[ear]);
            level *= damping;
        }
        if damping < 1.0 {
            self.scale(level);
        }
    }

    pub(crate) fn scale(&mut self, factor: f64) {
        self.line.scale(factor);
        self.resampler.scale(factor);
    }

    pub(crate) fn energy(&self) -> f64 {
        self.line.energy()
    }

    /// Sets the first `states` to about the size that the partials would have as modes.
    pub(crate) fn measure(&self, states: &mut [Complex64]) {
        self.line.measure(states);
    }
}

impl DelayLine {
    /// Advances one sample, under an impulse and the junctions that have started by `frame`.
    /// Returns the sound.
    #[inline]
    fn step(
        &mut self,
        junctions: &mut Vec<Junction>,
        frame: usize,
        impulse: f64,
        signal: f32,
    ) -> f64 {
        let impedance = self.waveguide.impedance();
        let mobility = self.rate_hz / impedance;
        let mut breath = 0.0_f64;
        junctions.retain_mut(|junction| {
            if frame < junction.start {
                return true;
            }
            let place = junction.place().min(1);
            let [out, back] = self.slots(place);
            let velocity = self.waves[out] - self.waves[back];
            let impulse = junction.impulse(DrivingPoint { velocity, mobility }, signal);
            breath = breath.max(junction.breath());
            impulse.inspect(|impulse| self.push(place, impulse * mobility / 2.0)).is_some()
        });
        self.push(0, impulse * mobility / 2.0);

        let arriving = self.waves[self.end];
        let mut wave =
            self.load_state.as_mut().map_or(arriving, |load| load.reflect(arriving, impedance));
        let [drive, hiss] =
            self.jet_state.as_mut().map_or([0.0; 2], |jet| jet.process(wave, breath));
        wave += drive;
        let heard =
            self.low_cuts.iter_mut().fold(arriving + wave + hiss, |sound, cut| cut.process(sound));
        let filters = self.trip.filters.iter_mut();
        self.waves[self.end] = filters.fold(wave * self.trip.gain, |wave, next| next.process(wave));
        self.end = if self.end + 1 == self.waves.len() { 0 } else { self.end + 1 };
        heard
    }

    fn slots(&self, place: usize) -> [usize; 2] {
        self.taps[place].map(|ahead| (self.end + ahead) % self.waves.len())
    }

    fn push(&mut self, place: usize, velocity: f64) {
        if velocity != 0.0 {
            let [out, back] = self.slots(place);
            self.waves[out] += velocity;
            self.waves[back] -= velocity;
        }
    }

    fn scale(&mut self, factor: f64) {
        let filters = self.trip.filters.iter_mut().chain(&mut self.low_cuts);
        self.waves
            .iter_mut()
            .chain(filters.map(|filter| &mut filter.state))
            .for_each(|value| *value *= factor);
        self.load_state.iter_mut().for_each(|load_state| load_state.scale(factor));
        self.jet_state.iter_mut().filter(|_| factor == 0.0).for_each(JetState::stop);
    }

    fn energy(&self) -> f64 {
        let travelling = self.waves.iter().map(|wave| wave * wave);
        let squares: f64 =
            travelling.chain(self.trip.filters.iter().map(FirstOrderFilter::held)).sum();
        squares * self.waveguide.impedance() / self.rate_hz
            + self.load_state.as_ref().map_or(0.0, LoadState::energy)
    }

    fn measure(&self, states: &mut [Complex64]) {
        let (older, newer) = (&self.waves[self.end..], &self.waves[..self.end]);
        let scale = (8.0 * self.waveguide.mass_kg).sqrt() / self.waves.len() as f64;
        for (state, rank) in states.iter_mut().zip(1..).take(MEASURED_PARTIALS) {
            let turn = Complex64::cis(TAU * self.waveguide.partial_hz(rank.into()) / self.rate_hz);
            *state = scale
                * older.iter().chain(newer).fold(Complex64::ZERO, |sum, wave| sum * turn + wave);
        }
    }
}
