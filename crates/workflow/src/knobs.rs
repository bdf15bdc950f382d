//! The large controls, as positions from 0 to 1 that are read from a document and written to it.

use eigentone_model::{Design, Effects, Ensemble, Macros, Scene, Sound, in_figures, limits};
use serde::{Deserialize, Serialize};

/// The size knob moves by semitones, so that it keeps a score in tune with others.
pub const SIZE_STEPS: f64 = 48.0;
/// The place knob moves by the steps of a voice's path.
pub const PLACE_STEPS: f64 = 16.0;
/// The room knob's position for the small room. Well below it there is no room, and above it a hall.
const SMALL_ROOM: f64 = 0.2;
/// The room knob's position at which the hall begins.
const FIRST_HALL: f64 = 0.3;
/// The hall's share of the power at the end of the room knob.
const MAX_REVERB: f64 = 0.7;

/// One of the large controls.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "`Knob::about` describes each")]
pub enum Knob {
    Size,
    Ring,
    Hardness,
    Place,
    Unevenness,
    Room,
}

/// The settings of a document that the knobs turn.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct KnobSettings {
    macros: Macros,
    unevenness_cents: f64,
    reverb: Option<f64>,
}

impl Default for KnobSettings {
    fn default() -> Self {
        Self { macros: Macros::default(), unevenness_cents: Sound::UNEVENNESS_CENTS, reverb: None }
    }
}

/// A document that has knobs.
pub trait Turnable {
    /// Where the knobs stand.
    fn knobs(&self) -> KnobSettings;

    /// Turns a knob to a position from 0 to 1.
    fn turn(&mut self, knob: Knob, position: f64);
}

impl Knob {
    /// The knobs, from left to right.
    pub const ALL: [Self; 6] =
        [Self::Size, Self::Ring, Self::Hardness, Self::Place, Self::Unevenness, Self::Room];

    /// The knob's name.
    pub fn name(self) -> &'static str {
        ["Size", "Ring", "Hardness", "Place", "Unevenness", "Room"][self as usize]
    }

    /// What the knob does, and what does the same over MIDI.
    pub fn about(self) -> &'static str {
        match self {
            Self::Size => {
                "The body as if it were larger or smaller all over, by semitones. The drawing stays as it is. Pitch bend shifts it further."
            }
            Self::Ring => "How long every mode rings. Pressure on a key lays a hand on the body.",
            Self::Hardness => {
                "How hard the mallet or the plectrum is. The mod wheel makes it harder."
            }
            Self::Place => {
                "Where the body is played, from its middle to its edge. Controller 74, which is MPE's slide, moves it further."
            }
            Self::Unevenness => "How far a round body is out of true, which makes it beat.",
            Self::Room => "No room, a small room, or more and more of a hall.",
        }
    }

    /// The position of a knob that has not been turned.
    pub fn default_position(self) -> f64 {
        KnobSettings::default().position(self)
    }
}

impl KnobSettings {
    /// A knob's position, from 0 to 1.
    pub fn position(&self, knob: Knob) -> f64 {
        let position = match (knob, self.reverb) {
            (Knob::Size, _) => factor_position(self.macros.size, *limits::SIZE_FACTOR.end()),
            (Knob::Ring, _) => factor_position(self.macros.ring, *limits::RING_FACTOR.end()),
            (Knob::Hardness, _) => {
                factor_position(self.macros.hardness, *limits::HARDNESS_FACTOR.end())
            }
            (Knob::Place, _) => (1.0 + self.macros.place) / 2.0,
            (Knob::Unevenness, _) => {
                (self.unevenness_cents / limits::UNEVENNESS_CENTS.end()).sqrt()
            }
            (Knob::Room, None) => SMALL_ROOM,
            (Knob::Room, Some(0.0)) => 0.0,
            (Knob::Room, Some(mix)) => FIRST_HALL + (1.0 - FIRST_HALL) * mix / MAX_REVERB,
        };
        position.clamp(0.0, 1.0)
    }

    /// A knob's value, in a few letters.
    pub fn text(&self, knob: Knob) -> String {
        let factor = |factor: f64| format!("× {}", in_figures(factor, 2));
        match (knob, self.macros.place, self.reverb) {
            (Knob::Size, ..) => format!("× {}", in_figures(self.macros.size, 3)),
            (Knob::Ring, ..) => factor(self.macros.ring),
            (Knob::Hardness, ..) => factor(self.macros.hardness),
            (Knob::Place, 0.0, _) => "as set".into(),
            (Knob::Place, place, _) => {
                format!("{:.0} % {}", 100.0 * place.abs(), if place < 0.0 { "in" } else { "out" })
            }
            (Knob::Unevenness, ..) => format!("{} cents", in_figures(self.unevenness_cents, 2)),
            (Knob::Room, _, None) => "small".into(),
            (Knob::Room, _, Some(0.0)) => "none".into(),
            (Knob::Room, _, Some(mix)) => format!("hall {:.0} %", 100.0 * mix),
        }
    }

    fn turned(mut self, knob: Knob, position: f64) -> Self {
        let position = position.clamp(0.0, 1.0);
        let stepped = |steps: f64| 2.0 * (position * steps).round() / steps - 1.0;
        let factor = |max: f64, figures: usize| {
            in_figures(max.powf(2.0 * position - 1.0), figures).max(max.recip())
        };
        match knob {
            Knob::Size => {
                self.macros.size =
                    in_figures(limits::SIZE_FACTOR.end().powf(stepped(SIZE_STEPS)), 6)
            }
            Knob::Ring => self.macros.ring = factor(*limits::RING_FACTOR.end(), 2),
            Knob::Hardness => self.macros.hardness = factor(*limits::HARDNESS_FACTOR.end(), 2),
            Knob::Place => self.macros.place = stepped(PLACE_STEPS),
            Knob::Unevenness => {
                self.unevenness_cents =
                    in_figures(position.powi(2) * limits::UNEVENNESS_CENTS.end(), 2)
            }
            Knob::Room if position < SMALL_ROOM / 2.0 => self.reverb = Some(0.0),
            Knob::Room => {
                let mix = (100.0 * MAX_REVERB * (position - FIRST_HALL) / (1.0 - FIRST_HALL))
                    .round()
                    / 100.0;
                self.reverb = (mix > 0.0).then_some(mix);
            }
        }
        self
    }
}

impl Turnable for Design {
    fn knobs(&self) -> KnobSettings {
        KnobSettings {
            macros: self.macros(),
            unevenness_cents: self.unevenness_cents(),
            reverb: self.effects().reverb,
        }
    }

    fn turn(&mut self, knob: Knob, position: f64) {
        let turned = self.knobs().turned(knob, position);
        if turned == self.knobs() {
            return;
        }
        let sound = self.sound.get_or_insert_default();
        sound.macros = turned.macros;
        sound.effects.reverb = turned.reverb;
        if knob == Knob::Unevenness {
            sound.unevenness_cents = Some(turned.unevenness_cents);
        }
        self.sound.take_if(|sound| *sound == Sound::default());
    }
}

impl Turnable for Ensemble {
    fn knobs(&self) -> KnobSettings {
        let unevenness_cents =
            self.middle_design().map_or(Sound::UNEVENNESS_CENTS, Design::unevenness_cents);
        KnobSettings { macros: self.macros, unevenness_cents, reverb: self.all_effects().reverb }
    }

    fn turn(&mut self, knob: Knob, position: f64) {
        let turned = self.knobs().turned(knob, position);
        self.macros = turned.macros;
        let designs =
            self.sets.iter_mut().flat_map(|set| &mut set.members).map(|member| &mut member.design);
        match knob {
            Knob::Unevenness => designs.for_each(|design| design.turn(knob, position)),
            Knob::Room => {
                // The small room is what is left when neither the ensemble nor its bodies name a reverb.
                let sounds = designs
                    .filter_map(|design| design.sound.as_mut())
                    .filter(|_| turned.reverb.is_none());
                sounds.for_each(|sound| sound.effects.reverb = None);
                self.effects = Effects { reverb: turned.reverb, ..self.effects.clone() };
            }
            _ => {}
        }
    }
}

/// Only the room is a scene's own.
impl Turnable for Scene {
    fn knobs(&self) -> KnobSettings {
        KnobSettings { reverb: self.effects.reverb, ..KnobSettings::default() }
    }

    fn turn(&mut self, knob: Knob, position: f64) {
        self.effects.reverb = self.knobs().turned(knob, position).reverb;
    }
}

/// The position of a factor on a knob that runs from 1/`max` to `max`.
pub fn factor_position(factor: f64, max: f64) -> f64 {
    (1.0 + factor.log(max)) / 2.0
}

#[test]
fn every_position_is_valid_and_is_read_back_and_the_default_leaves_no_trace() {
    let blank = crate::editing::preset(&crate::presets::INSTRUMENTS[4]).contents;
    for knob in Knob::ALL {
        for step in 0..=127 {
            let mut design = blank.clone();
            let position = f64::from(step) / 127.0;
            design.turn(knob, position);
            assert_eq!(design.validate(), Ok(()), "{knob:?} at {position}");
            let tolerance = if knob == Knob::Room { 0.11 } else { 0.04 };
            assert!(
                (design.knobs().position(knob) - position).abs() < tolerance,
                "{knob:?} at {position}"
            );
            design.turn(knob, knob.default_position());
            assert_eq!(design.knobs(), blank.knobs(), "{knob:?}");
        }
    }
}
