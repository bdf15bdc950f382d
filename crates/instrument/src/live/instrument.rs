//! Playing a solved design: at any place, on any key, or one mode alone. Nothing here solves.

use std::cell::OnceCell;
use std::f64::consts::TAU;
use std::sync::Arc;

use eigentone_modal::Force;
use eigentone_model::ExtremeByValue;
use eigentone_model::{Damper, Design, Macros, Note, Resonator, Sound, Strike, Tool};
use eigentone_synth::{Partial, Pulse, Touch, Voice};
use nalgebra::Vector3;
use num_complex::Complex64;

use super::SolvedDesign;
use crate::aftertouch::Aftertouch;
use crate::exciter::{DAMPING_S, Exciter, SWEEP_S, held_for};
use crate::voicing::{ModeAir, PartAir, PlacedVoice, ResonatorCoupling};
use crate::{Technique, numbering, striking};

/// One mode alone peaks at this share of full scale.
const LONE_PEAK: f64 = 0.2;
const FIRM: f64 = 0.8;
/// The note of a struck tongue is sought among this many of the lowest modes.
const TONGUE_MODES: usize = 32;

/// A voice whose sound has a full scale of 1, and what is done to it.
#[derive(Debug, Clone)]
pub struct Excitation {
    /// One partial for each mode, and then those of any resonators.
    pub voice: Voice,
    /// The touch that starts the sound. A continuous touch stays until it is lifted.
    pub touch: Touch,
    /// The touch that lands when the note is let go.
    pub damper: Option<Touch>,
    /// On a design with several notes, the mode of the one that a key chose.
    pub keyed_mode: Option<usize>,
    /// A mallet's blow of the same strength.
    pulse: Pulse,
    /// The gain that brings the tool to a blow's loudness.
    makeup_gain: f64,
    /// What pressure on the key does.
    pub(super) aftertouch: Aftertouch,
}

impl Excitation {
    /// This excitation, with a mallet's blow in place of any continuous tool.
    #[must_use]
    pub fn with_mallet(self) -> Self {
        if !matches!(self.touch, Touch::Held(..)) {
            return self;
        }
        let voice = self.voice.amplified(self.makeup_gain.recip());
        Self { voice, touch: self.pulse.into(), makeup_gain: 1.0, ..self }
    }

    /// Roughly each partial's amplitude just after a mallet's blow.
    pub fn levels(&self) -> Vec<f64> {
        self.voice.onset_amplitudes(self.pulse).map(|level| level / self.makeup_gain).collect()
    }
}

/// A solved design, and how and where it is played.
#[derive(Clone)]
pub struct Instrument {
    solved: Arc<SolvedDesign>,
    /// The solved design, with the latest tubes, boxes and sound.
    design: Design,
    technique: Technique,
    strike: Strike,
    placed: PlacedVoice,
    resonator_coupling: Option<ResonatorCoupling>,
    /// The voice of each of the design's contacts, once its key has been played.
    contact_voices: Vec<OnceCell<PlacedVoice>>,

    /// The gain to full scale. It is kept as the strike moves, so that a blow on a nodal line is as much
    /// softer as it should be.
    gain: f64,
}

impl Instrument {
    /// Plays a solved design, with the tubes, boxes and sound of a later `design` if those fit it.
    pub fn new(solved: Arc<SolvedDesign>, design: &Design, technique: Technique) -> Self {
        let design = Self::with_sound_of(&solved.design, design);
        let technique = technique.on(&design);
        let (placed, resonator_coupling) = solved.placed(&design, &solved.strike, technique);
        let instrument = Self {
            strike: solved.strike.clone(),
            contact_voices: vec![OnceCell::new(); design.contacts.len()],

            gain: 1.0,
            technique: Technique {
                tool: Some(match design.tool() {
                    Tool::Pluck => Tool::Pluck,
                    Tool::Blow if !design.body.has_shape() => Tool::Blow,
                    _ => Tool::Strike,
                }),
                ..Technique::default()
            },
            design,
            placed,
            resonator_coupling,
            solved,
        };
        let Excitation { voice, touch, .. } = instrument.blow(FIRM);
        Self { gain: super::level::even_gain(voice, touch), technique, ..instrument }
    }

    fn with_sound_of(solved: &Design, later: &Design) -> Design {
        let mut design = solved.clone();
        design.sound.clone_from(&later.sound);
        if solved.cavity().is_none() && later.cavity().is_none() {
            design.resonators.clone_from(&later.resonators);
        }
        if design.validate().is_ok() { design } else { solved.clone() }
    }

    /// Takes up a technique, and a later design's tubes, boxes and sound. Returns whether that
    /// changed anything.
    pub fn follow(&mut self, later: &Design, asked: Technique) -> bool {
        let technique = asked.on(later);
        if (&later.sound, &later.resonators, technique)
            == (&self.design.sound, &self.design.resonators, self.technique)
        {
            return false;
        }
        let design = Self::with_sound_of(&self.solved.design, later);
        let voicing = |design: &Design, technique: Technique| {
            (
                design.resonators.clone(),
                design.sound.as_ref().and_then(|sound: &Sound| sound.ears_mm),
                design.unevenness_cents(),
                technique.region_on(design),
            )
        };
        let is_changed = (&design, technique) != (&self.design, self.technique);
        if voicing(&design, technique) != voicing(&self.design, self.technique) {
            let revoiced = Self::new(self.solved.clone(), &design, asked);
            let strike = std::mem::replace(self, revoiced).strike;
            self.move_strike(&strike);
        }
        self.design = design;
        self.technique = technique;
        is_changed
    }

    /// The solved design that is played.
    pub fn solved(&self) -> &Arc<SolvedDesign> {
        &self.solved
    }

    /// The solved design, with the latest tubes, boxes and sound.
    pub fn design(&self) -> &Design {
        &self.design
    }

    /// Where the body is struck.
    pub fn strike(&self) -> &Strike {
        &self.strike
    }

    /// The size, ring, hardness and place that the body is played with.
    pub fn macros(&self) -> Macros {
        self.technique.macros
    }

    /// Turns the place control back to the strike itself.
    pub fn forget_place(&mut self) {
        self.technique.macros.place = 0.0;
    }

    /// Whether the place control moves the touch. It does not on a table, a waveguide or a part with several notes.
    pub fn can_slide(&self) -> bool {
        !self.placed.voice.path.is_empty()
    }

    /// The tubes and boxes under the struck part, each with every size filled in.
    pub fn resonators(&self) -> impl Iterator<Item = &Resonator> {
        self.resonator_coupling
            .iter()
            .flat_map(|coupling| &coupling.mouths)
            .map(|placed| &placed.resonator)
    }

    /// One mode's air, for drawing.
    pub fn air(&self, mode: usize) -> ModeAir {
        let air = || {
            Some(PartAir {
                vibration: self.solved.vibration.as_ref()?,
                radiation: self.solved.radiation(self.strike.part.unwrap_or(0))?,
                coupling: self.resonator_coupling.as_ref()?,
            })
        };
        air().map(|air| air.of_mode(mode)).unwrap_or_default()
    }

    /// The strike's place on the surface, and the direction of its force. A table has neither.
    pub fn strike_arrow(&self) -> Option<[Vector3<f64>; 2]> {
        let Some(vibration) = &self.solved.vibration else {
            return self
                .design
                .body
                .guide_hz()
                .map(|_| [Vector3::x() * self.strike.at[0], -Vector3::z()]);
        };
        let place = if self.can_slide() { self.macros().place } else { 0.0 };
        let Force { position_m, direction, .. } =
            striking::force(&vibration.parts, &self.strike.slid(place));
        Some([position_m, direction])
    }

    /// The places of the left and the right ear.
    pub fn ears_m(&self) -> Option<[Vector3<f64>; 2]> {
        self.placed.ears_m
    }

    /// The places of the two ears, from the middle of the design.
    pub fn ears_mm(&self) -> Option<[[f64; 3]; 2]> {
        let [low, high] = self.solved.vibration.as_ref()?.bounds_m();
        Some(
            self.ears_m()?.map(|ear_m| ((ear_m - (low + high) / 2.0) * 1e3).map(f64::round).into()),
        )
    }

    /// Projects the modes on another place, if the design has it.
    pub fn move_strike(&mut self, strike: &Strike) {
        if *strike != self.strike && strike.validate(&self.design.body).is_ok() {
            (self.placed, self.resonator_coupling) = self.placed_at(strike);
            self.strike = strike.clone();
        }
    }

    /// Whether the struck part is round, so that its modes come in pairs which unevenness splits.
    pub fn has_pairs(&self) -> bool {
        self.solved.vibration.as_ref().is_some_and(|vibration| {
            vibration.has_pairs(&self.design, self.strike.part.unwrap_or(0))
        })
    }

    /// The mode that gives the struck part its pitch.
    pub fn pitch_mode(&self) -> usize {
        self.placed.pitch
    }

    /// The mode that is heard as the note of the strike. On a part with tongues, that is the struck tongue's.
    pub fn struck_mode(&self) -> usize {
        let modes = &self.solved.modes;
        let shapes = &self.solved.shapes;
        let contacts = self.design.contacts_on(self.strike.part.unwrap_or(0));
        let mut notes: Vec<_> = contacts
            .filter_map(|contact| numbering::note_mode(&self.design, contact, modes))
            .collect();
        if notes.len() < 2
            && self.design.body.sheet().is_some()
            && shapes.is_local(self.placed.pitch)
        {
            notes =
                (0..modes.len().min(TONGUE_MODES)).filter(|&mode| shapes.is_local(mode)).collect();
        }
        // A tongue's overtones move its tip as much as its note does, so the lower mode is favoured.
        let strength = |&mode: &usize| self.placed.mode_inputs[mode].abs() / modes[mode].hz;
        notes.into_iter().max_by_value(strength).unwrap_or(self.placed.pitch)
    }

    /// A mode's decay time, with that of any resonator under the struck part.
    pub fn t60_s(&self, mode: usize) -> f64 {
        self.placed.voice.partials[mode].t60_s()
    }

    /// How strongly the strike excites a mode: 0 on a nodal line, and 1 where the mode moves most.
    pub fn excitability(&self, mode: usize) -> Option<f64> {
        let peak = f64::from(*self.solved.shapes.peaks.get(mode)?);
        Some((self.placed.mode_inputs[mode].abs() / peak).min(1.0))
    }

    /// Each mode's displacement for each newton of a steady tone at the strike.
    pub fn driven(&self, hz: f64) -> Vec<Complex64> {
        let drive = Complex64::new(0.0, TAU * hz);
        let partials = self.placed.voice.partials.iter().zip(&self.placed.mode_inputs);
        partials
            .map(|(Partial { pole, .. }, input)| input / ((drive - pole) * (drive - pole.conj())))
            .collect()
    }

    /// The chosen tool on the body at its own pitch, at a velocity from 0 to 1.
    pub fn blow(&self, velocity: f64) -> Excitation {
        self.transposed(&self.placed, self.placed.pitch, 1.0, velocity, self.technique)
    }

    /// The body borrowed for a key, with every frequency scaled to put it in tune. A design with
    /// several notes lends the nearest.
    pub fn key(&self, note: Note, velocity: f64) -> Excitation {
        self.key_with(note, velocity, Macros::default())
    }

    /// A key whose controllers have turned some macros further.
    pub(super) fn key_with(&self, note: Note, velocity: f64, macros: Macros) -> Excitation {
        let (placed, mode, hz) = self.nearest_to(note);
        let technique =
            Technique { macros: macros.within(self.technique.macros), ..self.technique };
        Excitation {
            keyed_mode: self.keyed(mode),
            ..self.transposed(placed, mode, note.default_hz() / hz, velocity, technique)
        }
    }

    /// One of the body's notes as an ensemble plays it, in pascals: shifted by a ratio, whatever its pitch now is.
    pub(super) fn as_member(
        &self,
        source: Note,
        ratio: f64,
        velocity: f64,
        asked: Technique,
    ) -> Excitation {
        let (placed, mode, _) = self.nearest_to(source);
        let mut blow = self.transposed(placed, mode, ratio, velocity, asked.on(&self.design));
        blow.voice = blow.voice.amplified((self.gain * blow.makeup_gain).recip());
        Excitation { keyed_mode: self.keyed(mode), ..blow }
    }

    fn keyed(&self, mode: usize) -> Option<usize> {
        (self.design.contacts.len() > 1).then_some(mode)
    }

    /// The voice, the mode and the frequency of the design's note that is nearest to a key.
    fn nearest_to(&self, note: Note) -> (&PlacedVoice, usize, f64) {
        let design = &self.design;
        let modes = &self.solved.modes;
        let notes =
            design.contacts.iter().zip(&self.contact_voices).filter_map(|(contact, voice)| {
                let mode = numbering::note_mode(design, contact, modes)?;
                Some((modes[mode].hz * contact.note_over_first_target(), mode, contact, voice))
            });
        let nearest = notes.min_by_value(|&(hz, ..)| (hz / note.default_hz()).ln().abs());
        match nearest.filter(|_| design.contacts.len() > 1) {
            Some((hz, mode, contact, placed)) => {
                (placed.get_or_init(|| self.placed_at(&contact.strike).0), mode, hz)
            }
            None => (&self.placed, self.placed.pitch, self.note_hz()),
        }
    }

    /// The struck part's note. It is the pitch mode's frequency unless that was tuned to another ratio than 1.
    pub fn note_hz(&self) -> f64 {
        self.solved.modes[self.placed.pitch].hz
            * self.design.note_over_mode(self.strike.part.unwrap_or(0))
    }

    /// One mode with its own decay, at a set level wherever the body is struck.
    pub fn mode_alone(&self, mode: usize) -> Excitation {
        let only = |(index, partial): (usize, &Partial)| Partial {
            input: if index == mode { 1.0 } else { 0.0 },
            ears: [Complex64::I; 2],
            ..*partial
        };
        let voice = Voice::rigid(self.placed.voice.solved().iter().enumerate().map(only).collect());
        let pulse = Pulse { impulse_n_s: LONE_PEAK, duration_s: 0.0 };
        let aftertouch = Aftertouch::Hand { resistance_n_s_m: 0.0 };
        Excitation {
            voice,
            touch: pulse.into(),
            damper: None,
            keyed_mode: None,
            pulse,
            makeup_gain: 1.0,
            aftertouch,
        }
    }

    /// Each partial's input at another place, for the tool and for a finger, and that finger's touch. This
    /// is far quicker than moving the strike.
    pub fn inputs_at(&self, place: &Strike) -> Option<([Box<[f64]>; 2], Touch)> {
        let vibration =
            self.solved.vibration.as_ref().filter(|_| place.validate(&self.design.body).is_ok())?;
        let inputs = vibration.inputs(&[striking::force(&vibration.parts, place)]);
        let mut voice = Voice { path: Vec::new(), ..self.placed.voice.clone() };
        for (partial, input) in voice.partials.iter_mut().zip(self.placed.inputs(&inputs)) {
            partial.input = input;
            partial.damper_input = input;
        }
        let exciter =
            Exciter::new(voice, self.placed.pitch_hz(), &self.design, self.technique, true);
        let each = |input: fn(&Partial) -> f64| exciter.voice.partials.iter().map(input).collect();
        let finger = exciter.damper(self.technique.damper.unwrap_or(Damper::Finger), f64::INFINITY);
        Some(([each(|partial| partial.input), each(|partial| partial.damper_input)], finger))
    }

    fn placed_at(&self, strike: &Strike) -> (PlacedVoice, Option<ResonatorCoupling>) {
        self.solved.placed(&self.design, strike, self.technique)
    }

    fn transposed(
        &self,
        placed: &PlacedVoice,
        mode: usize,
        ratio: f64,
        velocity: f64,
        technique: Technique,
    ) -> Excitation {
        let mut exciter = Exciter::new(
            placed.voice.clone(),
            self.solved.modes[mode].hz,
            &self.design,
            technique,
            true,
        );
        // Each note has a voice of its own, which never slides.
        exciter.voice.path = Vec::new();
        let touch = held_for(exciter.touch(velocity, SWEEP_S).transposed(ratio), f64::INFINITY);
        let makeup_gain = exciter.makeup_gain();
        Excitation {
            keyed_mode: None,
            makeup_gain,
            touch,
            aftertouch: exciter.aftertouch(touch, ratio),
            damper: technique
                .damper
                .map(|damper| exciter.damper(damper, DAMPING_S).transposed(ratio)),
            pulse: exciter.voice.equivalent_pulse(
                Touch::from(exciter.pulse(velocity)).transposed(ratio * technique.macros.hardness),
            ),
            voice: exciter.voice.transposed(ratio).amplified(self.gain * makeup_gain),
        }
    }
}
