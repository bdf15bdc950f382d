//! Solving a scene's things, with one solve for all that are alike.

mod timbre;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use eigentone_instrument::Error;
use eigentone_model::{Design, Ensemble, Member, Scene, limits};
use eigentone_scene::{SolvedScene, Timbre};
use timbre::ThingDesign;

use crate::{InFile, Job};

/// The timbres of the last scene that was solved. Things that are alike share one.
#[derive(Default)]
pub(crate) struct TimbreCache {
    by_key: BTreeMap<String, Arc<Timbre>>,
}

impl TimbreCache {
    /// Solves the things of a validated scene, and gives the first pair that overlaps.
    pub(crate) fn solve(
        &mut self,
        scene: &Scene,
        job: Job<'_>,
    ) -> Result<(SolvedScene, Option<[usize; 2]>), Error> {
        let keys: Vec<_> =
            scene.things.iter().map(|thing| ThingDesign::of(scene, thing).key()).collect();
        let firsts: BTreeMap<_, _> =
            keys.iter().enumerate().rev().map(|(index, key)| (key, index)).collect();
        let new: Vec<_> = firsts
            .iter()
            .filter(|(key, _)| !self.by_key.contains_key(key.as_str()))
            .map(|(_, index)| *index)
            .collect();
        let timbres = job.map_parallel("Solving things", &new, |&index| {
            let design = design_of(scene, index, job)?;
            timbre::of(&design, &scene.things[index], job)
                .map_err(|error| error.under(&format!("things[{index}]")))
        })?;
        self.by_key.retain(|key, _| firsts.contains_key(key));
        self.by_key.extend(
            new.iter().zip(timbres).map(|(&index, timbre)| (keys[index].clone(), timbre.into())),
        );
        let timbres = keys.iter().map(|key| self.by_key[key].clone()).collect();
        let solved = SolvedScene { scene: scene.clone(), timbres };
        // The work of a heap in one place grows as its square.
        let overlaps: Vec<_> = solved.overlaps().take(limits::OVERLAPS + 1).collect();
        if let Some([first, other]) = overlaps.get(limits::OVERLAPS) {
            let max_overlaps = limits::OVERLAPS;
            let cause = format!(
                "things: more than {max_overlaps} pairs start one inside the other, such as {first} and {other}; \
                 move them apart, or give each its own start_s"
            );
            return Err(Error::in_document(cause));
        }
        Ok((solved, overlaps.first().copied()))
    }
}

fn design_of(scene: &Scene, index: usize, job: Job<'_>) -> Result<Design, Error> {
    let design = ThingDesign::of(scene, &scene.things[index]).design(job.quiet());
    design.map_err(|error| error.under(&format!("things[{index}]")))
}

/// A scene's things that are cut to a note, as one set with a body for each note.
pub(crate) fn ensemble(path: &Path, scene: &Scene, job: Job<'_>) -> Result<Ensemble, crate::Error> {
    let mut seen = BTreeSet::new();
    let is_new = |&index: &usize| {
        let thing_design = ThingDesign::of(scene, &scene.things[index]);
        thing_design.is_tuned() && seen.insert(thing_design.key())
    };
    let tuned: Vec<_> = (0..scene.things.len()).filter(is_new).collect();
    let designs =
        job.map_parallel("Tuning", &tuned, |&index| design_of(scene, index, job)).in_file(path)?;
    let by_note: BTreeMap<_, _> =
        designs.into_iter().rev().map(|design| (design.contacts[0].note, design)).collect();
    if by_note.is_empty() {
        return Err(crate::Mismatch::UntunedScene.of_file(path));
    }
    let member = |(note, mut design): (_, Design)| {
        design.name = Some(format!("{note}"));
        Member::new(Some(note), design)
    };
    let name = crate::file_names::name(scene.name.as_deref(), path);
    let mut ensemble = Ensemble::of_one_set(name, by_note.into_iter().map(member).collect());
    ensemble.effects.clone_from(&scene.effects);
    Ok(ensemble)
}
