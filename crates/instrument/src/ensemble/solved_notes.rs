//! An ensemble's notes, as they were solved.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use eigentone_modal::Mode;
use eigentone_model::{Contact, Design, Ensemble, Playable, Strike, Tool, cents};
use eigentone_music::{Meters, Source};
use eigentone_synth::Voice;
use nalgebra::Vector3;
use rayon::prelude::*;

use crate::voicing::{self, Places, Sounding};
use eigentone_solver::Job;
use crate::{Error, ModeShapes, Technique, numbering, staleness, striking};

/// Those of a body that is one of many on the screen.
const VERTICES: usize = 260;

/// Whether a body sounds its note.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    /// Within a cent and its error bar, as are any overtones that it was tuned to.
    InTune,
    /// It has changed since it was tuned, or was missed, or was only given its key.
    Off,
}

/// One note of one body.
pub struct Solo {
    /// The pitch that it is solved to have, in vacuum.
    pub hz: f64,
    /// How far that is above what it should be.
    pub cents: f64,
    /// What that and its overtones amount to.
    pub standing: Standing,
    /// What its user should know of that.
    pub warning: Option<String>,
    /// In rising order.
    pub modes: Vec<Mode>,
    /// Where it is struck; a table has no place.
    pub strike: Option<Strike>,
    /// If that was asked for, and it has a shape.
    pub portrait: Option<Portrait>,
    pub(crate) voice: Voice,
    pub capped_at_hz: Option<f64>,
    design: Arc<Design>,
    is_region: bool,
}

/// A note's body, to be drawn.
pub struct Portrait {
    /// With its lowest modes.
    pub picture: Arc<ModeShapes>,
    /// The place on it that is struck.
    pub strike_m: Vector3<f64>,
}

/// Notes that have been solved, or that cannot be.
#[derive(Clone, Default)]
pub struct Roster {
    solos: BTreeMap<Source, Arc<Solo>>,
    faults: BTreeMap<Source, (Arc<Design>, String)>,
}

impl Roster {
    /// A note, unless its body has changed since it was solved.
    pub fn current(&self, ensemble: &Ensemble, source: Source) -> Option<&Arc<Solo>> {
        let design = &source.member_in(ensemble)?.design;
        self.solos.get(&source).filter(|solo| *solo.design == *design)
    }

    /// A note as it was last solved.
    pub fn last(&self, source: Source) -> Option<&Arc<Solo>> {
        self.solos.get(&source)
    }

    /// Why a note cannot be solved.
    pub fn fault(&self, ensemble: &Ensemble, source: Source) -> Option<&str> {
        let (design, cause) = self.faults.get(&source)?;
        (**design == source.member_in(ensemble)?.design).then_some(cause)
    }

    /// Solves each body once, however many of its notes are wanted.
    pub fn of(
        (ensemble): (&Path, &Ensemble),
        wanted: impl IntoIterator<Item = Source>,
        technique: Technique,
        job: Job<'_>,
    ) -> Result<Self, Error> {
        Ok(Self::takes(ensemble, wanted, technique, 1, job)?.remove(0))
    }

    /// The same, and then again for each further take, which is struck a little to one side.
    pub fn takes(
        (ensemble): (&Path, &Ensemble),
        wanted: impl IntoIterator<Item = Source>,
        technique: Technique, takes: usize,
        job: Job<'_>,
    ) -> Result<Vec<Self>, Error> {
        let bodies = bodies(ensemble, wanted);
        let solved = job.map_parallel("Solving bodies", &bodies, |notes| {
            solos(ensemble, notes, technique, takes, false, job)
        })?;
        let take = |take: usize| {
            let own = solved.iter().flatten().skip(take).step_by(takes).cloned();
            Self { solos: bodies.iter().flatten().copied().zip(own).collect(), ..Self::default() }
        };
        Ok((0..takes).map(take).collect())
    }

    /// Those of its notes that a later ensemble still has, wherever they now stand.
    pub fn kept_for(&self, ensemble: &Ensemble) -> Self {
        let mut by_note = BTreeMap::<_, Vec<_>>::new();
        self.solos
            .iter()
            .for_each(|(source, solo)| by_note.entry(source.note).or_default().push(solo));
        let kept = |source: Source| {
            let design = &source.member_in(ensemble)?.design;
            let is_region =
                technique_of(ensemble, source, Technique::default()).tool == Some(Tool::Region);
            let is_same =
                |solo: &&&Arc<Solo>| solo.is_region == is_region && *solo.design == *design;
            Some((source, Arc::clone(by_note.get(&source.note)?.iter().find(is_same)?)))
        };
        Self { solos: Source::all_of(ensemble).filter_map(kept).collect(), ..Self::default() }
    }

    /// Solves some of [`bodies`], with their portraits, and keeps any faults.
    pub fn add(&mut self, ensemble: &Ensemble, bodies: &[Vec<Source>], job: Job<'_>) {
        let solve = |notes: &Vec<Source>| {
            crate::guarded(|| {
                solos(ensemble, notes, Technique::default(), 1, true, job)
            })
        };
        for (notes, solved) in bodies.iter().zip(bodies.par_iter().map(solve).collect::<Vec<_>>()) {
            match solved {
                Ok(solos) => self.solos.extend(notes.iter().copied().zip(solos)),
                Err(Error::Cancelled) => {}
                Err(error) => {
                    let design = Arc::new(playable(ensemble, notes[0]).design.clone());
                    let cause = error.to_string();
                    self.faults
                        .extend(notes.iter().map(|&note| (note, (design.clone(), cause.clone()))));
                }
            }
        }
    }

    pub fn solos(&self) -> impl Iterator<Item = (Source, &Solo)> {
        self.solos.iter().map(|(source, solo)| (*source, &**solo))
    }
}

/// For each part that has a wanted note, all its notes, in the order in which they were wanted.
pub fn bodies(
    ensemble: &Ensemble,
    wanted: impl IntoIterator<Item = Source>,
) -> Vec<Vec<Source>> {
    let mut seen = BTreeSet::new();
    let notes = |source: Source| {
        let part = source.playable_in(ensemble)?.part();
        let own = source.member_in(ensemble)?.playable().filter(|own| own.part() == part);
        let notes = own.map(|Playable { note, .. }| Source { note, ..source });
        let firsts = notes.filter(|&note| seen.insert(note)).collect::<Vec<_>>();
        (!firsts.is_empty()).then_some(firsts)
    };
    wanted.into_iter().filter_map(notes).collect()
}

pub fn playable(ensemble: &Ensemble, source: Source) -> Playable<'_> {
    source.playable_in(ensemble).expect("the source is one of this ensemble's")
}

/// What the user `asked` comes before the member's manner, that before its set's, and that before
/// the design's own tool.
pub fn technique_of(ensemble: &Ensemble, source: Source, asked: Technique) -> Technique {
    let set = &ensemble.sets[source.set];
    let member = &set.members[source.member];
    let own = member.playing.within(set.playing);
    Technique {
        tool: asked.tool.or(own.tool).or(Some(member.design.tool())),
        mallet: asked.mallet.or(own.mallet),
        damper: asked.damper.or(own.damper),
        ..asked
    }
}

/// Each take of each of some notes of one part.
fn solos(
    (ensemble): (&Path, &Ensemble),
    notes: &[Source],
    asked: Technique, takes: usize, is_drawn: bool,
    job: Job<'_>,
) -> Result<Vec<Arc<Solo>>, Error> {
    let playables: Vec<_> = notes.iter().map(|&source| playable(ensemble, source)).collect();
    let design = Arc::new(playables[0].design.clone());
    let strikes: Vec<_> = playables.iter().map(Playable::strike).collect();
    let strikes: Vec<_> = strikes.iter().map(Option::as_ref).collect();
    let region = technique_of(ensemble, notes[0], asked).region_on(&design);
    let places = Places { strikes: &strikes, region, more_takes: takes - 1, ..Places::default() };
    let soundings = voicing::of_design(&design, places, job.quiet()).map_err(|error| {
        error.under(&format!("sets[{}].members[{}].design", notes[0].set, notes[0].member))
    })?;

    let drawn = soundings[0].vibration.clone().filter(|_| is_drawn).map(|vibration| {
        let picture = ModeShapes::new(&vibration, VERTICES, Vec::new());
        (vibration, Arc::new(picture.of_lowest(Meters::PARTIALS)))
    });
    let solo = |(playable, sounding): (&Playable<'_>, Sounding)| {
        let (hz, standing, warning) = judged(playable, &sounding);
        let Sounding { voiced, modes, strike, capped_at_hz, .. } = sounding;
        let portrait = match drawn.as_ref().zip(strike.as_ref()) {
            Some(((vibration, picture), strike)) => Some(Portrait {
                picture: picture.clone(),
                strike_m: striking::force(&vibration.parts, strike).position_m,
            }),
            None if is_drawn => {
                ModeShapes::of_guide(&design, modes.len().min(Meters::PARTIALS), VERTICES).map(|own| {
                    Portrait {
                        picture: own.into(),
                        strike_m: Vector3::x()
                            * playable.strike().unwrap_or_else(voicing::usual_pick).at[0],
                    }
                })
            }
            None => None,
        };
        Arc::new(Solo {
            hz,
            cents: cents(hz, playable.hz()),
            standing,
            warning,
            modes,
            strike,
            portrait,
            voice: voiced.voice,
            capped_at_hz,
            design: design.clone(),
            is_region: region.is_some(),
        })
    };
    let each = playables.iter().flat_map(|own| std::iter::repeat_n(own, takes));
    Ok(each.zip(soundings).map(solo).collect())
}

/// Its pitch, its standing, and a warning if a tuned body has changed or is on another key.
fn judged(
    playable @ &Playable { note, design, contact }: &Playable<'_>,
    Sounding { voiced, modes, .. }: &Sounding,
) -> (f64, Standing, Option<String>) {
    let tuned = contact.or(design.contacts.first()).filter(|own| !own.targets.is_empty());
    let index =
        tuned.and_then(|own| numbering::note_mode(design, own, modes)).unwrap_or(voiced.pitch);
    let Some(mode) = modes.get(index) else { return (playable.hz(), Standing::Off, None) };
    let hz = mode.hz * tuned.map_or(1.0, Contact::note_over_first_target);
    let warning = match contact {
        Some(contact) => staleness::warning(design, contact, modes),
        None => design
            .contacts
            .first()
            .map(|own| format!("the body for {note} is tuned to {}", own.note)),
    };
    let is_off = warning.is_some() || staleness::is_off(design, mode, cents(hz, playable.hz()));
    (hz, if is_off { Standing::Off } else { Standing::InTune }, warning)
}
