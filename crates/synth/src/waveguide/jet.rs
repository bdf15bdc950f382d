//! A jet of air across a pipe's mouth.
//!
//! The flow in the mouth deflects the jet where it leaves the lips. About half a cycle later that
//! reaches the edge, which lets a share tanh(deflection) of the jet into the bore. The player's lips keep the
//! travel time as the breath rises, but do not follow its vibrato, which therefore moves the pitch.

use std::f64::consts::TAU;

use biquad::{Biquad, Coefficients, DirectForm2Transposed};
use serde::{Deserialize, Serialize};

use super::filters::FirstOrderFilter;

/// The loop gain of the jet and the bore, over their losses, in the limit of strong breath.
const MAX_GAIN: f64 = 5.0;
/// How far the jet aims off the edge, in half widths. It makes the even harmonics.
const OFFSET: f64 = 0.4;
/// The jet's travel time in cycles, beyond the phase lead of its drive. It is just under a half, to
/// offset the cent by which a strong jet's harmonics pull the pitch flat. A test holds the pitch
/// within a cent from C4 to G6.
const TRAVEL_CYCLES: f64 = 0.4968;
/// The Q of the band that the jet amplifies.
const Q: f64 = 0.7;
/// The breath follows the player over this time.
const BREATH_GLIDE_S: f64 = 0.012;
/// Vibrato comes in over this time.
const VIBRATO_ONSET_S: f64 = 0.6;
/// The deflection that the tongue gives the jet, and the least that turbulence gives it.
const TONGUE: f64 = 1.0;
const MIN_NOISE: f64 = 0.01;

/// How a pipe is voiced. Pressures are shares of full breath.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Jet {
    /// The pressure below which the pipe is silent.
    pub speaking: f64,
    /// The jet's turbulence, from 0 to 1.
    pub noise: f64,
    /// The share by which vibrato swings the breath.
    pub vibrato: f64,
    /// The rate of the vibrato.
    pub vibrato_hz: f64,
}

/// The state of a jet in motion.
pub(super) struct JetState {
    jet: Jet,
    step_s: f64,
    cycle: f64,
    band: DirectForm2Transposed<f64>,
    /// A ring buffer of the deflections that are on their way to the edge.
    deflections: Vec<f64>,
    newest: usize,
    /// The travel time with no vibrato, in samples.
    travel: f64,
    /// Only a change of flow drives the bore.
    dc_blocker: FirstOrderFilter,
    drive: f64,
    breath: f64,
    /// How long the breath has been above the speaking pressure.
    spoken_s: f64,
    eddy: f64,
    random: fastrand::Rng,
}

impl JetState {
    /// A jet for a bore that keeps the share `kept` of its first partial on each trip.
    pub(super) fn new(jet: Jet, hz: f64, kept: f64, rate_hz: f64) -> Self {
        let cycle = rate_hz / hz;
        let angle = TAU * hz / rate_hz;
        let dc_blocker = FirstOrderFilter::high_pass(angle / 2.0);
        let width = angle.sin() / (2.0 * Q);
        let [b0, a1, a2] =
            [width, -2.0 * angle.cos(), 1.0 - width].map(|term| term / (1.0 + width));
        let lead = dc_blocker.response(angle);
        let slope = OFFSET.cosh().powi(-2);
        Self {
            jet,
            step_s: rate_hz.recip(),
            cycle,
            band: DirectForm2Transposed::new(Coefficients { a1, a2, b0, b1: 0.0, b2: -b0 }),
            deflections: vec![0.0; cycle as usize + 3],
            newest: 0,
            travel: cycle * (TRAVEL_CYCLES + lead.arg() / TAU),
            dc_blocker,
            drive: (kept.recip() - 1.0) / (lead.norm() * slope),
            breath: 0.0,
            spoken_s: 0.0,
            eddy: 0.0,
            random: fastrand::Rng::with_seed((hz as f32).to_bits().into()),
        }
    }

    /// Takes the wave that reaches the mouth. Returns what the jet adds to that wave, and its hiss.
    pub(super) fn process(&mut self, wave: f64, breath: f64) -> [f64; 2] {
        let Jet { speaking, noise, vibrato, vibrato_hz } = self.jet;
        self.breath += (breath - self.breath) * (self.step_s / BREATH_GLIDE_S).min(1.0);
        self.spoken_s = if self.breath > speaking { self.spoken_s + self.step_s } else { 0.0 };
        let depth = vibrato * (self.spoken_s / VIBRATO_ONSET_S).min(1.0).powi(2);
        let swing = 1.0 + depth * (TAU * vibrato_hz * self.spoken_s).sin();
        let pressure = (self.breath * swing).max(1e-9);

        let length = self.deflections.len();
        self.newest = (self.newest + 1) % length;
        self.deflections[self.newest] = self.band.run(wave);
        let travel = (self.travel / swing.sqrt()).min(self.cycle);
        let [near, far] = [0, 1]
            .map(|more| self.deflections[(self.newest + length - travel as usize - more) % length]);
        let deflection = near + (far - near) * travel.fract();

        // Below the speaking pressure the jet is smooth, and its gain is under the bore's loss.
        let gain = MAX_GAIN / (pressure + (MAX_GAIN - 1.0) * speaking);
        let turbulence = (1.0 - speaking / pressure).max(0.0);
        let white = (2.0 * self.random.f64() - 1.0) * (self.cycle / 100.0).sqrt();
        self.eddy += (white - self.eddy) * (4.0 * TAU / self.cycle).min(1.0);
        let cycles = self.spoken_s / (self.cycle * self.step_s);
        let tongue = if cycles < 2.0 { TONGUE * (TAU * cycles).sin() } else { 0.0 };
        let deflection =
            tongue + turbulence * (MIN_NOISE + 2.0 * noise) * self.eddy - gain * deflection;
        let flow = pressure * ((deflection + OFFSET).tanh() - OFFSET.tanh());
        [self.drive * self.dc_blocker.process(flow), noise * turbulence * pressure * self.eddy]
    }

    pub(super) fn stop(&mut self) {
        self.band.reset_state();
        self.deflections.fill(0.0);
        self.dc_blocker.state = 0.0;
        self.breath = 0.0;
    }
}
