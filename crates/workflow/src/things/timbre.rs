//! From a thing to its design, and from that to its timbre.

use std::f64::consts::PI;

use eigentone_acoustics::{AIR_DENSITY_KG_M3, SOUND_SPEED_M_S};
use eigentone_geometry::{Elasticity, Part};
use eigentone_instrument::voicing::{self, AUDIBLE_HZ, VoiceRequest};
use eigentone_instrument::{Error, striking};
use eigentone_modal::{Request, Solved};
use eigentone_model::{
    Body, Design, Mount, MountKind, Note, NoteName, Pitch, Resonator, ResonatorKind, Role, Scene,
    Strike, Thing, ThingKind, cents, limits, within,
};
use eigentone_scene::Timbre;
use eigentone_synth::{Partial, Voice};
use eigentone_tuning::{BodyTuning, TuneOptions};
use num_complex::Complex64;

use crate::Job;

const MAX_MODES: usize = 24;
/// A thinner design collides as if it were this thick, so that nothing falls through it.
const MIN_THICKNESS_MM: f64 = 2.0;
/// The steps along a beam at which it can be touched.
const STEPS: u32 = 64;
/// Everything is heard from about this far, since a bar throws little of its fundamental further.
const RANGE_M: f64 = 0.12;
/// A sphere's lowest mode is at 0.796 of its shear waves' speed over its diameter, or above.
const SPHERE_CUTOFF: f64 = 0.78;

/// All that decides how a thing rings.
pub(super) struct ThingDesign<'a> {
    blank: Design,
    note: Option<Note>,
    scale: &'a [NoteName],
}

impl<'a> ThingDesign<'a> {
    /// The design and the note of one of a scene's things.
    pub(super) fn of(scene: &'a Scene, thing: &Thing) -> Self {
        if let Some(design) = &thing.design {
            return Self { blank: Design::clone(design), note: None, scale: &[] };
        }
        let size_mm = thing.size_mm();
        let is_keyed = matches!(thing.kind, ThingKind::Bar | ThingKind::Chime);
        let body = thing
            .section()
            .map_or_else(|| Body::sphere(size_mm), |section| Body::beam(size_mm, section));
        let mut blank = Design::new(body, Some(thing.material()));
        let resting =
            |kind, resistance| Mount { resistance_n_s_m: Some(resistance), ..Mount::new(kind) };
        blank.mounts.extend(match thing.kind {
            ThingKind::Ball => None,
            ThingKind::Ramp => {
                Some(Mount { width_mm: Some(size_mm / 3.0), ..resting(MountKind::Felt, 30.0) })
            }
            _ if thing.cord_mm().is_some() => Some(resting(MountKind::Cord, 0.1)),
            _ => Some(resting(MountKind::Felt, 1.0)),
        });
        let has_tube = thing.kind == ThingKind::Bar && thing.is_fixed();
        blank.resonators.extend(has_tube.then(|| Resonator::new(ResonatorKind::Tube)));
        blank.strike = Some(Strike::off_centre());
        Self {
            blank,
            note: thing.note,
            scale: if is_keyed && thing.note.is_none() { &scene.scale } else { &[] },
        }
    }

    pub(super) fn key(&self) -> String {
        serde_json::to_string(&(&self.blank, self.note, self.scale)).expect("its keys are text")
    }

    pub(super) fn is_tuned(&self) -> bool {
        self.note.is_some() || !self.scale.is_empty()
    }

    /// Cut to its note, or to the scale.
    pub(super) fn design(mut self, job: Job<'_>) -> Result<Design, Error> {
        if !self.is_tuned() {
            return Ok(self.blank);
        }
        let parts = Part::validated(&self.blank).map_err(Error::Document)?;
        let solved = Solved::new(&self.blank, &parts, &Request::lowest(1, 1.0), job.quiet());
        let hz = solved?.modes()[0].hz;
        let off = |note: &Note| cents(note.default_hz(), hz).abs();
        let nearest = Note::all()
            .filter(|note| self.scale.contains(&note.name()))
            .min_by(|a, b| off(a).total_cmp(&off(b)));
        let note = self.note.or(nearest).expect("every name has notes");

        // A thin beam's pitch goes as the inverse square of its length, which gives the search its start.
        if let Some(mut length) = self.blank.body.parameter(Role::Extent(0)) {
            let length_mm = length.value() * (hz / note.default_hz()).sqrt();
            length.set(length_mm.clamp(*limits::THING_MM.start(), *limits::THING_MM.end()));
        }
        let (design, report) =
            BodyTuning::new(self.blank, &[Pitch::Key(note)], &TuneOptions::default(), None, job)?
                .run(&|_, _| {})?;
        let field = format!("note (the length that gives {note})");
        within(&field, report.length_mm.unwrap_or(0.0), limits::THING_MM)
            .map_err(Error::Document)?;
        if !report.reached {
            return Err(Error::in_document(format!(
                "note: no length gives {note}; change its section"
            )));
        }
        Ok(design)
    }
}

/// The timbre of a thing, whose design is given. Of a design in several parts, it is the first part's.
pub(super) fn of(design: &Design, thing: &Thing, job: Job<'_>) -> Result<Timbre, Error> {
    let parts = Part::validated(design).map_err(Error::Document)?;
    let material = design.material.as_ref().map(Elasticity::new);
    let [low, high] = parts[0].shape.bounds_m();
    let Elasticity { density_kg_m3, shear_pa, .. } = material.expect("a thing has a material");
    let is_ball = thing.kind == ThingKind::Ball;
    // A sphere's flattened profile ends exactly at its poles, but not at its equator.
    let size_m = if is_ball { (high - low).z } else { (high - low).x };
    let mass_kg = density_kg_m3
        * if is_ball { PI / 6.0 * size_m.powi(3) } else { parts[0].shape.volume_m3() };

    let mut voice = Voice::rigid(Vec::new());
    let mut hz = None;
    if !is_ball || SPHERE_CUTOFF * (shear_pa[0] / density_kg_m3).sqrt() / size_m < AUDIBLE_HZ {
        // Off every node and mirror of the thing.
        let mut heard = design.clone();
        let ear_mm = [0.06 * size_m + 0.01, 0.4 * RANGE_M, 0.9 * RANGE_M + (high - low).z / 2.0]
            .map(|m| 1e3 * m);
        heard.sound.get_or_insert_default().ears_mm = Some([ear_mm; 2]);
        // A revolved body is touched by its radius, from above.
        let along = |share: f64| {
            Strike::at(match design.body.profile().filter(|_| !is_ball) {
                Some(_) => vec![(2.0 * share - 1.0).abs(), 1.0],
                None => vec![share, 0.5],
            })
        };
        let strike = along(1.0);
        let places = VoiceRequest {
            strikes: &[Some(&strike)],
            max_modes: Some(MAX_MODES),
            ..VoiceRequest::default()
        };
        let report = voicing::of_design(&heard, places, job.quiet())?.remove(0);
        let vibration = report.vibration.expect("a thing has a shape");
        // No mallet strikes a thing, and a ball has its own click.
        let partials = [report.placed.voice.solved(), report.placed.voice.statistical()].concat();
        let inputs = |step: u32| {
            let place = along(f64::from(step) / f64::from(STEPS));
            let mut inputs =
                report.placed.inputs(&vibration.inputs(&[striking::force(&parts, &place)]));
            inputs.truncate(partials.len());
            inputs
        };
        hz = report
            .modes
            .first()
            .map(|mode| if thing.design.is_some() { report.placed.pitch_hz() } else { mode.hz });
        // A collision's mass already counts the recoil of both things.
        voice = match is_ball {
            true => Voice::rigid(partials),
            false => {
                Voice { extra_inputs: (0..=STEPS).map(inputs).collect(), ..Voice::new(partials) }
            }
        };
    }
    voice.partials.extend(is_ball.then(|| click(size_m / 2.0, mass_kg)));
    let thickness_mm = if thing.design.is_some() {
        (1e3 * (high - low).z).max(MIN_THICKNESS_MM)
    } else {
        thing.thickness_mm()
    };
    Ok(Timbre { voice, size_mm: (1e7 * size_m).round() / 1e4, thickness_mm, mass_kg, hz })
}

/// The sound of a sphere that is jolted. The air round it has the one pole (−1 + i)·c/a, and far along
/// the jolt its pressure is ρ·c·a/(r·m) · Re((1 + i)·z). A small ball's lies too high to sample, so
/// it is given a lower one with the same response below that.
fn click(radius_m: f64, mass_kg: f64) -> Partial {
    const MAX_RATE: f64 = 20_000.0;
    let true_rate = SOUND_SPEED_M_S / radius_m;
    let rate = true_rate.min(MAX_RATE);
    let gain = AIR_DENSITY_KG_M3 * SOUND_SPEED_M_S * radius_m / (RANGE_M * mass_kg)
        * (rate / true_rate).powi(2);
    let ears = [Complex64::new(gain, gain); 2];
    Partial { pole: Complex64::new(-rate, rate), input: 1.0, damper_input: 0.0, ears }
}
