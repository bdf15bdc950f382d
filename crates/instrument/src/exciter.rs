//! From a tool and a velocity to a touch that suits one voice.
//!
//! A player fits the force to the body. So each tool's strength is taken from the blow of a mallet
//! that suits it, or for a bow from what makes it speak.

use std::f64::consts::{PI, TAU};

use eigentone_model::{Damper, Design, Layout, Macros, Mallet, Tool};
use eigentone_synth::{
    self as synth, Bow, Held, Jet, Mechanism, Partial, Pluck, Pulse, Touch, Voice,
};

use crate::Technique;
use crate::aftertouch::Aftertouch;
use crate::voicing::AUDIBLE_HZ;

/// A graded mallet is at most this many times the mass of the lightest mode that it meets.
const MAX_MASS_RATIO: f64 = 2.0;
/// The mass given to a table's strongest mode, for every tool but a mallet. A table says nothing of mass.
const TABLE_KG: f64 = 0.1;
/// A bow's speed on a string, at velocity 1.
const STRING_BOW_M_S: f64 = 0.25;
/// A bow's speed on any body but a string, at velocity 1.
const BOW_M_S: f64 = 0.125;
/// A bow's share of Schelleng's greatest force on a string, at the default pressure.
const STRING_FORCE: f64 = 0.37;
/// The nepers by which a bow makes the easiest mode grow in a cycle, on any body but a string. More would
/// drag the pitch flat.
const GROWTH_A_CYCLE: f64 = 0.03;
/// The bounds on a bowed mode's growth, in nepers a second.
const GROWTH_A_SECOND: [f64; 2] = [2.0, 14.0];
/// The mobility of a bow's hair, as a share of a string's own.
const STRING_TWIST_MOBILITY: f64 = 0.1;
/// The cutoff, as a multiple of the pitch, and the order of the low-pass filter that stands for the width
/// and spring of a bow's hair on a string.
const STRING_HAIR_FILTER: (f64, i32) = (10.0, 1);
/// The cutoff and the order of the hair's filter on any body but a string.
const HAIR_FILTER: (f64, i32) = (1.5, 2);
/// What a rub at the default pressure adds to the decay rate of the mode that moves most under it.
const RUB_DECAY: f64 = 8.0;
/// The turns a second at which a finger or a stick goes round a rim.
const RUB_TURNS_PER_S: f64 = 0.5;
/// On a heavy body a felt is larger, with at least this many N·s/m for each kilogram of the lightest mode.
const FELT_RATE: f64 = 100.0;
/// A felt is broad, and so is taken round a round body this fast.
const FELT_TURNS_PER_S: f64 = 5.0;
/// A tool that travels must keep moving its mode's crests along with it, and so presses this much harder.
const TRAVELLING_FORCE: f64 = 1.5;
/// The greatest share by which a hand's speed and force wander. The level then moves by under 1 dB.
const HAND_DRIFT: f64 = 0.06;
/// The roughness of a finger as it slides off. It is an estimate.
const PLUCK_ROUGHNESS: f64 = 0.01;
/// About the peak of a pipe under full breath.
const BLOWN_PA: f64 = 1.0;
/// What a hand under full pressure adds to the decay rate of the mode that moves most, for a T60 of 0.2 s.
const PRESSED_DECAY: f64 = 35.0;
/// The rate of impacts of a bow that has no continuous contact.
const IMPACTS_HZ: f64 = 120.0;

/// Played live, one sweep takes this long, and then starts again.
pub(crate) const SWEEP_S: f64 = 8.0;
/// Played live, a damper stays this long, by when it has done its work.
pub(crate) const DAMPING_S: f64 = 4.0;

/// The same touch, held for another time if it is held at all.
pub(crate) fn held_for(touch: Touch, hold_s: f64) -> Touch {
    if let Touch::Held(held, _) = touch { Touch::Held(held, hold_s) } else { touch }
}

/// A technique, fitted to one voice.
#[derive(Debug, Clone)]
pub struct Exciter {
    /// The voice, with its inputs scaled and filtered for the tool.
    pub voice: Voice,
    /// The tool that plays the voice.
    pub tool: Tool,
    technique: Technique,
    mallet: Mallet,
    head: synth::Mallet,
    pitch_hz: f64,
    /// The mean square of the partials' inputs, before a bow filters them.
    mean_square: f64,
    /// Whether the tool drives the body by friction, as a bow does, and a finger on a rim.
    has_friction: bool,
}

impl Exciter {
    /// Fits a technique to a voice. If `is_graded`, the mallet is the one that a player would pick for the
    /// pitch and the body's weight.
    pub fn new(
        mut voice: Voice,
        pitch_hz: f64,
        design: &Design,
        technique: Technique,
        is_graded: bool,
    ) -> Self {
        let tool = technique.tool_on(design);
        let Macros { size, ring, place, .. } = technique.macros;
        let pitch_hz = pitch_hz / size;
        if place != 0.0 {
            voice = voice.slid(place);
        }
        // With a constant loss factor, a body rings for as many cycles at any size.
        voice = voice.transposed(size.recip()).sustained(size * ring);
        let mallet = technique.mallet.unwrap_or(design.mallet());
        let mut head = match mallet {
            Mallet::Soft => synth::Mallet::YARN,
            Mallet::Medium => synth::Mallet::RUBBER,
            Mallet::Hard => synth::Mallet::PLASTIC,
            Mallet::Metal => synth::Mallet::METAL,
        };
        if is_graded {
            head = head.for_pitch(pitch_hz).no_heavier_than(MAX_MASS_RATIO * voice.struck_mass_kg);
        }
        if let Some(grams) = design.sound.as_ref().and_then(|sound| sound.mallet_g) {
            // A larger head of one kind stays about as long.
            head.stiffness = head.stiffness * grams / 1e3 / head.mass_kg;
            head.mass_kg = grams / 1e3;
        }
        head.mass_kg = technique.mallet_g.map_or(head.mass_kg, |grams| grams / 1e3);
        let stored = design.sound.as_ref().filter(|_| technique.mallet.is_none());
        let stiffness =
            technique.mallet_stiffness.or(stored.and_then(|sound| sound.mallet_stiffness));
        head.stiffness = stiffness.unwrap_or(head.stiffness);

        let needs_mass = technique.damper.is_some()
            || !matches!(tool, Tool::Strike | Tool::Region | Tool::Repeat);
        let scale = (lightest_kg(&voice) / TABLE_KG).sqrt();
        if voice.struck_mass_kg.is_infinite() && needs_mass && scale.is_finite() {
            voice = scaled(voice, scale).amplified(scale.recip());
        }
        let squares: f64 = voice.solved().iter().map(|partial| partial.input.powi(2)).sum();
        let mean_square = (squares / voice.solved().len() as f64).max(1e-9);
        let has_rim = design.body.capabilities().layout == Layout::Profile;
        let has_friction =
            (tool == Tool::Bow && !technique.no_contact) || (tool == Tool::Rub && has_rim);
        let body_partials = voice.solved_count + voice.statistical_count;
        // Only a blow jolts the body as a whole, and the head's knock comes first. Other tools have no treble.
        let excited = match tool {
            Tool::Strike | Tool::Region | Tool::Repeat => usize::MAX,
            Tool::Pluck => body_partials + 1,
            Tool::Sweep => body_partials,
            Tool::Bow | Tool::Rub | Tool::Sustain | Tool::Blow => voice.solved_count,
        };
        voice.mute(excited..usize::MAX);
        if has_friction {
            let (ratio, order) = if is_string(&voice) { STRING_HAIR_FILTER } else { HAIR_FILTER };
            let attenuation = |hz: f64| (hz / (ratio * pitch_hz)).hypot(1.0).powi(order);
            for (input, partial) in
                voice.path.iter_mut().flat_map(|inputs| inputs.iter_mut().zip(&voice.partials))
            {
                *input /= attenuation(partial.hz());
            }
            voice = voice.map_partials(|partial| partial.input /= attenuation(partial.hz()));
        }
        Self { voice, tool, technique, mallet, head, pitch_hz, mean_square, has_friction }
    }

    /// The touch at a velocity from 0 to 1. Only a continuous tool is held.
    pub fn touch(&self, velocity: f64, hold_s: f64) -> Touch {
        self.plain_touch(velocity, hold_s).hardened(self.technique.macros.hardness)
    }

    fn plain_touch(&self, velocity: f64, hold_s: f64) -> Touch {
        let swing = self.head.swing(velocity);
        let pressure = self.technique.pressure.unwrap_or(Technique::PRESSURE);
        let per_second = self.technique.per_second.unwrap_or(Technique::PER_SECOND);
        let mass_kg = lightest_kg(&self.voice).min(1e9);
        let firmness = 16_f64.powf(pressure - 0.5);
        let level_pa = self.voice.onset_amplitudes(self.pulse(velocity)).fold(0.0, f64::hypot);
        // Noise of unit strength holds a mode at φ/√(2σ). Its peaks are about three times its mean.
        let noise = |cutoff_hz: f64, resistance_n_s_m: f64| {
            let held = |partial: &Partial| {
                let decay =
                    (resistance_n_s_m * partial.input.powi(2) / 2.0 - partial.pole.re).max(1.0);
                partial.amplitude()
                    / (2.0 * decay).sqrt()
                    / (1.0 + (partial.hz() / cutoff_hz).powi(2))
            };
            let unit_pa = self.voice.partials.iter().map(held).fold(1e-30, f64::hypot);
            Held::Noise { impulse_n_s: level_pa / (2.0 * unit_pa), cutoff_hz, resistance_n_s_m }
        };
        let held = match self.tool {
            Tool::Strike | Tool::Region => return Touch::Swing(swing),
            Tool::Pluck => {
                let release_s = match self.mallet {
                    Mallet::Soft => 1.5e-3,
                    Mallet::Medium => 4e-4,
                    Mallet::Hard => 1.2e-4,
                    Mallet::Metal => 4e-5_f64,
                };
                return Touch::Pluck(Pluck {
                    force_n: self.pulse(velocity).impulse_n_s * TAU * self.pitch_hz,
                    resistance_n_s_m: mass_kg * self.pitch_hz,
                    draw_s: (4.0 / self.pitch_hz).clamp(0.002, 0.025),
                    release_s: release_s.min(0.5 / self.pitch_hz),
                    roughness: PLUCK_ROUGHNESS,
                });
            }
            Tool::Repeat => Held::Roll { swing, every_s: per_second.recip(), unevenness: 0.05 },
            Tool::Bow | Tool::Rub if self.has_friction => Held::Bow(self.bow(velocity, firmness)),
            Tool::Bow => {
                let light =
                    self.head.no_heavier_than(0.08 * mass_kg.min(self.head.mass_kg) * firmness);
                Held::Roll {
                    swing: light.swing(velocity),
                    every_s: IMPACTS_HZ.recip(),
                    unevenness: 0.6,
                }
            }
            Tool::Rub => {
                noise(self.pitch_hz * (0.5 + 2.0 * velocity), 2.0 * RUB_DECAY * firmness * mass_kg)
            }
            Tool::Blow if self.jet().is_some() => Held::Breath(velocity),
            Tool::Sustain | Tool::Blow => noise(2.0 * self.pitch_hz, 0.0),
            Tool::Sweep => {
                let hz @ [from_hz, to_hz] = self.sweep_hz();
                let sweep_s = hold_s.clamp(0.05, 3600.0);
                // A mode takes up the tone for as long as that stays near, or until it has settled.
                let reached = |partial: &Partial| {
                    let passing = (partial.hz() * (to_hz / from_hz).ln().abs() / sweep_s).sqrt();
                    partial.amplitude() / (2.0 * passing.max(-partial.pole.re).max(0.5))
                };
                Held::Sweep {
                    force_n: level_pa
                        / self.voice.partials.iter().map(reached).fold(1e-30, f64::max),
                    hz,
                    sweep_s,
                }
            }
        };
        Touch::Held(held, hold_s)
    }

    /// The pluck if that is the tool, and otherwise the mallet's blow.
    pub(crate) fn blow(&self, velocity: f64) -> Touch {
        if self.tool == Tool::Pluck {
            self.plain_touch(velocity, 0.0)
        } else {
            Touch::Swing(self.head.swing(velocity))
        }
    }

    fn jet(&self) -> Option<Jet> {
        if let Some(Mechanism::Waveguide(guide)) = &self.voice.mechanism { guide.jet } else { None }
    }

    /// A warning, if breath at this velocity will not make the body speak.
    pub fn breath_warning(&self, velocity: f64) -> Option<String> {
        match self.jet() {
            _ if self.tool != Tool::Blow => None,
            None => Some("only a pipe has a jet, so breath on this body is noise".into()),
            Some(Jet { speaking, .. }) => (velocity > 0.0 && velocity <= speaking).then(|| {
                format!(
                    "the pipe speaks only above a velocity of {speaking}, so the file is silent"
                )
            }),
        }
    }

    /// The mallet's blow, were the body a free mass.
    pub fn pulse(&self, velocity: f64) -> Pulse {
        self.head.pulse(velocity, self.voice.struck_mass_kg)
    }

    /// The square of the damper's input to the mode that moves most under it, in 1/kg.
    fn max_damper_input_squared(&self) -> f64 {
        self.voice.solved().iter().map(|partial| partial.damper_input.powi(2)).fold(1e-9, f64::max)
    }

    /// The touch of a damper that stays for a time. A firmer damper would only hold its place still.
    pub fn damper(&self, damper: Damper, hold_s: f64) -> Touch {
        let max_square = self.max_damper_input_squared();
        let is_felt = damper == Damper::Felt;
        let default_n_s_m: f64 = if is_felt { (FELT_RATE / max_square).max(20.0) } else { 4.0 };
        let share = if is_felt { 1.0 } else { 0.2 };
        Touch::Held(
            Held::Damper {
                resistance_n_s_m: default_n_s_m.min(share * 4.0 * self.pitch_hz / max_square),
                turns_per_s: if is_felt { FELT_TURNS_PER_S } else { 0.0 },
            },
            hold_s,
        )
    }

    /// What pressure on a key does to a touch of this exciter's, whose frequencies are multiplied by `ratio`.
    pub(crate) fn aftertouch(&self, touch: Touch, ratio: f64) -> Aftertouch {
        let max_square = self.max_damper_input_squared();
        let decay = PRESSED_DECAY.min(self.pitch_hz * ratio);
        match touch {
            Touch::Held(held, _) => Aftertouch::Tool(held),
            _ => Aftertouch::Hand { resistance_n_s_m: 2.0 * decay / max_square },
        }
    }

    /// The place along the voice's path that its macros give, moved by a controller.
    pub(crate) fn slide(&self, by: f64) -> Touch {
        Touch::Slide(self.technique.macros.place + by)
    }

    /// The first and the last frequency of a sweep.
    pub fn sweep_hz(&self) -> [f64; 2] {
        let top_hz = self
            .voice
            .solved()
            .iter()
            .chain(self.voice.statistical())
            .map(Partial::hz)
            .fold(0.0, f64::max);
        let low_hz = self.voice.solved().iter().map(Partial::hz).fold(self.pitch_hz, f64::min);
        self.technique
            .sweep_hz
            .unwrap_or([low_hz / 1.5, (1.2 * top_hz).min(AUDIBLE_HZ).max(1.5 * low_hz)])
    }

    fn bow(&self, velocity: f64, firmness: f64) -> Bow {
        let partials = &self.voice.partials;
        let is_string = is_string(&self.voice);
        let speed_m_s = if is_string { STRING_BOW_M_S } else { BOW_M_S } * velocity;
        if is_string {
            // Over its modes, φ² averages one over a string's mass, and the first's is 2·sin²(πβ) of that.
            let mean = self.mean_square;
            let share =
                ((partials[0].input.powi(2) / (2.0 * mean)).min(1.0).sqrt().asin() / PI).max(0.02);
            let impedance = 2.0 * partials[0].hz() / mean;
            let force_n = STRING_FORCE * firmness * Bow::max_force_n(speed_m_s, impedance, share);
            let twist_mobility = STRING_TWIST_MOBILITY / (2.0 * impedance);
            return Bow { twist_mobility, drift: HAND_DRIFT, ..Bow::steady(speed_m_s, force_n) };
        }
        let force_n =
            firmness * self.easiest_partial(speed_m_s).map_or(1e9, |(_, force_n)| force_n.min(1e9));
        let default = if self.tool == Tool::Rub { RUB_TURNS_PER_S } else { 0.0 };
        let is_round = !self.voice.pairs.is_empty();
        let turns_per_s =
            if is_round { self.technique.turns_per_second.unwrap_or(default) } else { 0.0 };
        let force_n = if turns_per_s > 0.0 { TRAVELLING_FORCE * force_n } else { force_n };
        Bow { drift: HAND_DRIFT, turns_per_s, ..Bow::steady(speed_m_s, force_n) }
    }

    /// The partial that a bow makes grow with the least force, and that force.
    fn easiest_partial(&self, speed_m_s: f64) -> Option<(&Partial, f64)> {
        let [min_growth, max_growth] = GROWTH_A_SECOND;
        let needed_n = |partial: &Partial| {
            let growth = (GROWTH_A_CYCLE * partial.hz()).clamp(min_growth, max_growth)
                - 1.5 * partial.pole.re;
            2.0 * growth / (Bow::slope(speed_m_s) * partial.input.powi(2))
        };
        let each = self.voice.solved().iter().map(|partial| (partial, needed_n(partial)));
        each.min_by(|(_, a), (_, b)| a.total_cmp(b))
    }

    /// The gain that brings the tool to about a blow's loudness. A bow moves any body at its own speed,
    /// which is little for a tine, and a hundred times what a mallet gives a church bell.
    pub(crate) fn makeup_gain(&self) -> f64 {
        if self.tool == Tool::Blow && self.jet().is_some() {
            return self.voice.onset_amplitudes(self.pulse(1.0)).fold(0.0, f64::hypot) / BLOWN_PA;
        } else if (self.tool != Tool::Bow && !self.has_friction) || is_string(&self.voice) {
            return 1.0;
        } else if !self.has_friction {
            return 3.0;
        }
        let blow_pa = self.voice.onset_amplitudes(self.pulse(1.0)).fold(0.0, f64::hypot);
        let bow_pa = self
            .easiest_partial(BOW_M_S)
            .map_or(0.0, |(partial, _)| BOW_M_S * partial.amplitude() / partial.input.powi(2));
        Some(blow_pa / bow_pa).filter(|share| share.is_normal()).unwrap_or(1.0)
    }
}

fn lightest_kg(voice: &Voice) -> f64 {
    voice.solved().iter().map(|partial| partial.input.powi(2)).fold(0.0, f64::max).recip()
}

fn scaled(voice: Voice, factor: f64) -> Voice {
    voice.map_partials(|partial| {
        partial.input *= factor;
        partial.damper_input *= factor;
    })
}

/// Whether a voice's first partials are harmonics, so that a bow can set up Helmholtz motion.
fn is_string(voice: &Voice) -> bool {
    let is_harmonic = |rank: usize| {
        (voice.partials[rank].hz() / voice.partials[0].hz() / (rank + 1) as f64 - 1.0).abs() < 0.03
    };
    voice.solved().len() >= 6 && (1..4).all(is_harmonic)
}
