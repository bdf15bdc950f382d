//! Playing a solved design: at any place, on any key, or one mode alone. Nothing here solves.

use std::cell::OnceCell;
use std::sync::Arc;

use eigentone_modal::Force;
use eigentone_model::{Mallet, Note, Strike};
use eigentone_synth::{Partial, Pulse, Voice};
use nalgebra::Vector3;
use num_complex::Complex64;

use super::Ringing;
use crate::{staleness, striking, voice};

/// A firm blow where the body was last solved for peaks near this share of full scale.
const PEAK: f64 = 0.4;
const FIRM: f64 = 0.8;

/// A voice whose sound has a full scale of 1, and the force that starts it.
#[derive(Debug, Clone)]
pub struct Blow {
    /// One partial for each mode.
    pub voice: Voice,
    /// The force.
    pub pulse: Pulse,
}

impl Blow {
    /// Roughly each partial's amplitude just after it.
    pub fn levels(&self) -> Vec<f64> {
        self.voice.starts(self.pulse).collect()
    }
}

/// A solved design, and the place where it is struck.
pub struct Instrument {
    ringing: Arc<Ringing>,
    strike: Strike,
    voice: Voice,
    /// For each of the design's contacts, once its key has been played.
    contact_voices: Vec<OnceCell<Voice>>,
    /// Kept as the strike moves, so that a blow on a nodal line is as much softer as it should be.
    gain: f64,
}

impl Instrument {
    /// Struck at `strike` if the design has such a place, and otherwise at its own.
    pub fn new(ringing: Arc<Ringing>, strike: Option<&Strike>) -> Self {
        let mut instrument = Self {
            voice: ringing.voice(&ringing.strike),
            strike: ringing.strike.clone(),
            contact_voices: vec![OnceCell::new(); ringing.design.contacts.len()],
            gain: 1.0,
            ringing,
        };
        let levels = instrument.blow(instrument.ringing.design.mallet(), FIRM).levels();
        // The peak lies between the partials' sum and the root of the sum of their squares.
        let squares: f64 = levels.iter().map(|level| level * level).sum();
        let peak = (levels.iter().sum::<f64>() * squares.sqrt()).sqrt();
        instrument.gain = Some(PEAK / peak).filter(|gain| gain.is_finite()).unwrap_or(1.0);
        strike.into_iter().for_each(|strike| instrument.move_strike(strike));
        instrument
    }

    /// Its modes.
    pub fn ringing(&self) -> &Arc<Ringing> {
        &self.ringing
    }

    /// Where it is struck.
    pub fn strike(&self) -> &Strike {
        &self.strike
    }

    /// That place on the surface, and the direction of the force; a table has neither.
    pub fn strike_arrow(&self) -> Option<[Vector3<f64>; 2]> {
        let parts = Some(&self.ringing.parts).filter(|parts| !parts.is_empty())?;
        let Force { position_m, direction, .. } = striking::force(parts, &self.strike);
        Some([position_m, direction])
    }

    /// Projects the modes on another place, if the design has it.
    pub fn move_strike(&mut self, strike: &Strike) {
        if *strike != self.strike && strike.validate(&self.ringing.design.body).is_ok() {
            (self.voice, self.strike) = (self.ringing.voice(strike), strike.clone());
        }
    }

    /// The mode that gives the struck part its pitch.
    pub fn pitch_mode(&self) -> usize {
        self.ringing.pitch_mode(self.strike.part.unwrap_or(0)).unwrap_or(0)
    }

    /// How strongly the strike wakes a mode: 0 on a nodal line, and 1 where it moves most.
    pub fn wake(&self, mode: usize) -> Option<f64> {
        let peak = f64::from(*self.ringing.picture.peaks.get(mode)?);
        Some((self.voice.partials[mode].input.abs() / peak).min(1.0))
    }

    /// A blow on the body as it is, at a velocity from 0 to 1.
    pub fn blow(&self, mallet: Mallet, velocity: f64) -> Blow {
        self.transposed(&self.voice, self.pitch_mode(), 1.0, mallet, velocity)
    }

    /// The body borrowed for a key, with every frequency scaled to put it in tune. A design with
    /// several notes lends the nearest.
    pub fn key(&self, note: Note, mallet: Mallet, velocity: f64) -> Blow {
        let Ringing { design, modes, .. } = &*self.ringing;
        let ratio = |mode: usize| note.hz(440.0) / modes[mode].hz;
        let notes =
            design.contacts.iter().zip(&self.contact_voices).filter_map(|(contact, voice)| {
                Some((staleness::note_mode(design, contact, modes)?, contact, voice))
            });
        let nearest = notes.min_by(|a, b| ratio(a.0).ln().abs().total_cmp(&ratio(b.0).ln().abs()));
        let (mode, voice) = match nearest.filter(|_| design.contacts.len() > 1) {
            Some((mode, contact, voice)) => {
                (mode, voice.get_or_init(|| self.ringing.voice(&contact.strike)))
            }
            None => (self.pitch_mode(), &self.voice),
        };
        self.transposed(voice, mode, ratio(mode), mallet, velocity)
    }

    /// One mode with its own decay, at a set level wherever the body is struck.
    pub fn alone(&self, mode: usize) -> Blow {
        let only = |(index, partial): (usize, &Partial)| Partial {
            input: if index == mode { 1.0 } else { 0.0 },
            ears: [Complex64::I; 2],
            ..*partial
        };
        let partials = self.voice.partials.iter().enumerate().map(only).collect();
        Blow {
            voice: Voice { partials, struck_mass_kg: f64::INFINITY },
            pulse: Pulse { impulse_n_s: PEAK / 2.0, duration_s: 0.0 },
        }
    }

    fn transposed(
        &self,
        voice: &Voice,
        mode: usize,
        ratio: f64,
        mallet: Mallet,
        velocity: f64,
    ) -> Blow {
        let head = voice::mallet_head(mallet).for_pitch(self.ringing.modes[mode].hz);
        Blow {
            pulse: head.pulse(velocity, voice.struck_mass_kg).transposed(ratio),
            voice: voice.clone().transposed(ratio).amplified(self.gain),
        }
    }
}
