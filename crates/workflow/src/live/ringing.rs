//! A design's modes, ready to be seen and struck.

use std::sync::{Arc, OnceLock};

use eigentone_geometry::Part;
use eigentone_modal::{Error, Means, Mode, Request, Solved};
use eigentone_model::{Body, Design, Strike};
use eigentone_synth::Voice;
use nalgebra::Vector3;

use super::Picture;
use crate::hearing::{Hearing, MOST_PANELS};
use crate::voice::{self, AUDIBLE_HZ};
use crate::{staleness, striking};

/// The lowest modes of a design in one piece that are previewed, and that are refined to a cent.
const PREVIEWED: usize = 6;
const REFINED: usize = 12;
/// The modes added for each further piece, up to a number in all.
const FOR_EACH_PART: usize = 3;
const MOST_REFINED: usize = 120;
/// The rows of a table that are played live.
const MOST_TYPED: usize = 2000;

/// How far a solve has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// One coarse solve, with no error bars.
    Preview,
    /// The lowest modes, to a cent.
    Refined,
    /// Those, and the rest that can be heard, to the looser tolerance of a sound.
    Audible,
}

/// One answer for one design.
pub struct Ringing {
    /// What was solved.
    pub design: Design,
    /// How well.
    pub stage: Stage,
    /// In rising order.
    pub modes: Vec<Mode>,
    /// The body and its modes' shapes; empty for a table.
    pub picture: Picture,
    /// The highest mode, if audible ones above it were left out.
    pub capped_at_hz: Option<f64>,
    pub(super) parts: Vec<Part>,
    /// Each gives the modes above those of the one before.
    solves: Vec<Arc<Solved>>,
    /// For each part, once it has been struck.
    hearings: Vec<OnceLock<Hearing>>,
    /// The design's own strike, or else the liveliest.
    pub strike: Strike,
}

impl Ringing {
    /// Solves a validated design with a shape, at the first stage. `parts` are its [`Part::all_of`].
    pub fn preview(design: &Design, parts: &[Part], means: Means<'_>) -> Result<Self, Error> {
        let request = Request::preview(count(PREVIEWED, parts));
        let solved = Solved::new(design, parts, &request, means)?;
        Ok(Self::new(design, parts, vec![solved.into()], Stage::Preview))
    }

    /// The same, at the second stage.
    pub fn refined(design: &Design, parts: &[Part], means: Means<'_>) -> Result<Self, Error> {
        let request = Request::lowest(count(REFINED, parts), 1.0);
        let solved = Solved::new(design, parts, &request, means)?;
        Ok(Self::new(design, parts, vec![solved.into()], Stage::Refined))
    }

    /// A refined answer, taken to the last stage. Modes that cannot be solved count as capped.
    pub fn audible(&self, means: Means<'_>) -> Result<Self, Error> {
        let (request, most) = voice::request(&self.parts, &[None]);
        let (mut solves, mut is_capped) = (self.solves.clone(), false);
        if self.modes.last().is_some_and(|mode| mode.hz < AUDIBLE_HZ) {
            let request = Request { part: None, ..request };
            match Solved::new(&self.design, &self.parts, &request, means) {
                Ok(solved) => {
                    is_capped = solved.modes().len() >= most;
                    solves.push(solved.into());
                }
                Err(error) if error.is_cancelled() => return Err(error),
                Err(_) => is_capped = true,
            }
        }
        let ringing = Self::new(&self.design, &self.parts, solves, Stage::Audible);
        let capped_at_hz = ringing.modes.last().map(|mode| mode.hz).filter(|_| is_capped);
        Ok(Self { capped_at_hz, ..ringing })
    }

    /// A table's rows, which need no solve.
    pub(super) fn of_table(design: &Design) -> Option<Self> {
        let Body::Table(table) = &design.body else { return None };
        let modes: Vec<_> = table.rising().iter().take(MOST_TYPED).map(Mode::from).collect();
        Some(Self {
            design: design.clone(),
            stage: Stage::Audible,
            capped_at_hz: (table.modes.len() > MOST_TYPED).then(|| modes[MOST_TYPED - 1].hz),
            modes,
            picture: Picture::default(),
            parts: Vec::new(),
            solves: Vec::new(),
            hearings: Vec::new(),
            strike: Strike::on_bar(),
        })
    }

    fn new(design: &Design, parts: &[Part], solves: Vec<Arc<Solved>>, stage: Stage) -> Self {
        let mut ringing = Self {
            design: design.clone(),
            stage,
            modes: stacked(solves.iter().map(|solved| solved.modes().to_vec())),
            picture: Picture::default(),
            capped_at_hz: None,
            parts: parts.to_vec(),
            hearings: parts.iter().map(|_| OnceLock::new()).collect(),
            strike: design
                .default_strike()
                .unwrap_or_else(|| striking::liveliest(parts, &solves[0])),
            solves,
        };
        let edges = (0..parts.len()).flat_map(|part| ringing.solves[0].mesh_edges(part));
        let vertices = [600, 3000, 8000][stage as usize];
        let edges = edges.collect();
        // The first blow must not wait for its hearing.
        let hear = || _ = ringing.hearing(ringing.strike.part.unwrap_or(0));
        ringing.picture = rayon::join(hear, || Picture::new(&ringing, vertices, edges)).1;
        ringing
    }

    /// Whether every mode that should be within a cent is.
    pub fn is_converged(&self) -> bool {
        self.solves
            .iter()
            .take(1)
            .flat_map(|solved| solved.modes())
            .all(|mode| mode.error_cents <= 1.0)
    }

    /// The mode that gives a part its pitch: the one that it was tuned by, or else a bar's first
    /// bending mode, or else the lowest.
    pub fn pitch_mode(&self, part: usize) -> Option<usize> {
        let mut contacts = self.design.contacts.iter();
        let contact = contacts.find(|contact| contact.strike.part.unwrap_or(0) == part);
        contact
            .and_then(|contact| staleness::note_mode(&self.design, contact, &self.modes))
            .or_else(|| self.modes.iter().position(|mode| mode.bends_lengthwise))
            .or_else(|| self.modes.iter().position(|mode| mode.part == part))
    }

    /// A warning, if the design no longer sounds what it was tuned to.
    pub fn staleness(&self) -> Option<String> {
        let mut contacts = self.design.contacts.iter();
        contacts.find_map(|contact| staleness::warning(&self.design, contact, &self.modes))
    }

    /// Its voice at a strike, with one partial for each mode.
    pub(super) fn voice(&self, strike: &Strike) -> Voice {
        if let Body::Table(table) = &self.design.body {
            return voice::of_table(&table.rising()[..self.modes.len()]).voice;
        }
        let force = striking::force(&self.parts, strike);
        let motions = self.displacements(force.part, &[force.position_m]).remove(0);
        self.hearing(force.part).voice(&self.parts[force.part].shape, &self.modes, &motions, force)
    }

    /// As [`Solved::displacements`].
    pub(super) fn displacements(
        &self,
        part: usize,
        points_m: &[Vector3<f64>],
    ) -> Vec<Vec<Vector3<f64>>> {
        let mut each: Vec<_> = self
            .solves
            .iter()
            .map(|solved| solved.displacements(part, points_m).into_iter())
            .collect();
        points_m.iter().map(|_| stacked(each.iter_mut().flat_map(Iterator::next))).collect()
    }

    fn hearing(&self, part: usize) -> &Hearing {
        self.hearings[part].get_or_init(|| {
            let panels = [200.0, 1000.0, MOST_PANELS][self.stage as usize];
            Hearing::new(&self.parts[part].shape, &self.modes, panels, |points_m| {
                self.displacements(part, points_m)
            })
        })
    }
}

fn count(for_one: usize, parts: &[Part]) -> usize {
    (for_one + FOR_EACH_PART * (parts.len() - 1)).min(MOST_REFINED)
}

/// The first list, continued by what each later one has beyond it.
fn stacked<T>(lists: impl Iterator<Item = Vec<T>>) -> Vec<T> {
    let join = |mut all: Vec<T>, more: Vec<T>| {
        all.extend(more.into_iter().skip(all.len()));
        all
    };
    lists.reduce(join).unwrap_or_default()
}
