//! A jet of air across a pipe's mouth.
//!
//! The flow in the mouth bends the jet where it leaves the lips. About half a cycle later that bend
//! reaches the edge, which lets a share tanh(bend) of the jet into the bore. The player's lips keep the
//! travel time as the breath rises, but do not follow its vibrato, which therefore moves the pitch.

use std::f64::consts::TAU;

use biquad::{Biquad, Coefficients, DirectForm2Transposed};

use super::filters::Section;

/// The gain round the jet and the bore, over their losses, under boundless breath.
const MOST_GAIN: f64 = 5.0;
/// How far the jet aims off the edge, in half widths. It makes the even harmonics.
const OFFSET: f64 = 0.4;
/// In cycles, beyond the lead of its drive. It is just under a half, since the harmonics of a strong jet
/// pull it a cent flat.
const TRAVEL: f64 = 0.4968;
/// Of the band that the jet amplifies.
const Q: f64 = 0.7;
/// The breath follows the player over this time.
const CHEST_S: f64 = 0.012;
/// Vibrato comes in over this time.
const SWELL_S: f64 = 0.6;
/// The bend that the tongue gives the jet, and the least that turbulence does.
const TONGUE: f64 = 1.0;
const LEAST_NOISE: f64 = 0.01;

/// How a pipe is voiced. Pressures are shares of full breath.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Jet {
    /// The pressure below which it is silent.
    pub speaking: f64,
    /// Its turbulence, from 0 to 1.
    pub noise: f64,
    /// The share by which the breath swings.
    pub vibrato: f64,
    /// How often.
    pub vibrato_hz: f64,
}

/// A jet in motion.
pub(super) struct Blowing {
    jet: Jet,
    step_s: f64,
    cycle: f64,
    band: DirectForm2Transposed<f64>,
    /// The bends on their way, the newest of them, and their usual time in samples.
    bends: Vec<f64>,
    newest: usize,
    travel: f64,
    /// Only a change of flow drives the bore.
    steadying: Section,
    drive: f64,
    breath: f64,
    /// How long it has been above the speaking pressure.
    spoken_s: f64,
    eddy: f64,
    random: fastrand::Rng,
}

impl Blowing {
    /// For a bore that keeps some share of its first partial on each trip.
    pub(super) fn new(jet: Jet, hz: f64, kept: f64, rate_hz: f64) -> Self {
        let (cycle, angle) = (rate_hz / hz, TAU * hz / rate_hz);
        let (steadying, width) = (Section::high_pass(angle / 2.0), angle.sin() / (2.0 * Q));
        let [b0, a1, a2] = [width, -2.0 * angle.cos(), 1.0 - width].map(|own| own / (1.0 + width));
        let (lead, slope) = (steadying.response(angle), OFFSET.cosh().powi(-2));
        Self {
            jet,
            step_s: rate_hz.recip(),
            cycle,
            band: DirectForm2Transposed::new(Coefficients { a1, a2, b0, b1: 0.0, b2: -b0 }),
            bends: vec![0.0; cycle as usize + 3],
            newest: 0,
            travel: cycle * (TRAVEL + lead.arg() / TAU),
            steadying,
            drive: (kept.recip() - 1.0) / (lead.norm() * slope),
            breath: 0.0,
            spoken_s: 0.0,
            eddy: 0.0,
            random: fastrand::Rng::with_seed((hz as f32).to_bits().into()),
        }
    }

    /// Takes the wave that reaches the mouth. Returns what it adds to that wave, and its own hiss.
    pub(super) fn pass(&mut self, wave: f64, breath: f64) -> [f64; 2] {
        let Jet { speaking, noise, vibrato, vibrato_hz } = self.jet;
        self.breath += (breath - self.breath) * (self.step_s / CHEST_S).min(1.0);
        self.spoken_s = if self.breath > speaking { self.spoken_s + self.step_s } else { 0.0 };
        let depth = vibrato * (self.spoken_s / SWELL_S).min(1.0).powi(2);
        let swing = 1.0 + depth * (TAU * vibrato_hz * self.spoken_s).sin();
        let pressure = (self.breath * swing).max(1e-9);

        let length = self.bends.len();
        self.newest = (self.newest + 1) % length;
        self.bends[self.newest] = self.band.run(wave);
        let travel = (self.travel / swing.sqrt()).min(self.cycle);
        let [near, far] =
            [0, 1].map(|more| self.bends[(self.newest + length - travel as usize - more) % length]);
        let bend = near + (far - near) * travel.fract();

        // Below the speaking pressure the jet is smooth, and its gain is under the bore's loss.
        let gain = MOST_GAIN / (pressure + (MOST_GAIN - 1.0) * speaking);
        let turbulence = (1.0 - speaking / pressure).max(0.0);
        let white = (2.0 * self.random.f64() - 1.0) * (self.cycle / 100.0).sqrt();
        self.eddy += (white - self.eddy) * (4.0 * TAU / self.cycle).min(1.0);
        let cycles = self.spoken_s / (self.cycle * self.step_s);
        let tongue = if cycles < 2.0 { TONGUE * (TAU * cycles).sin() } else { 0.0 };
        let bend = tongue + turbulence * (LEAST_NOISE + 2.0 * noise) * self.eddy - gain * bend;
        let flow = pressure * ((bend + OFFSET).tanh() - OFFSET.tanh());
        [self.drive * self.steadying.pass(flow), noise * turbulence * pressure * self.eddy]
    }

    pub(super) fn still(&mut self) {
        self.band.reset_state();
        self.bends.fill(0.0);
        (self.steadying.state, self.breath) = (0.0, 0.0);
    }
}
