//! A scene's things, as they were solved.

use std::sync::Arc;

use eigentone_model::{Scene, Thing, ThingKind};
use eigentone_synth::{Pulse, Voice};
use rapier2d::parry::query::contact;
use rapier2d::prelude::SharedShape;

use crate::rigid::{half_size_m, in_m};
use crate::{Pose, Timbre};

/// A scene, and a timbre for each of its things.
#[derive(Debug, Clone, Default)]
pub struct SolvedScene {
    /// The scene, which has been validated.
    pub scene: Scene,
    /// The timbre of each of the scene's things, in their order.
    pub timbres: Vec<Arc<Timbre>>,
}

impl SolvedScene {
    /// The engine's voices: a left and a right one for each thing.
    pub fn voices(&self) -> Vec<Voice> {
        self.timbres.iter().flat_map(|timbre| timbre.sides()).collect()
    }

    /// Each thing, with its timbre.
    pub fn things(&self) -> impl Iterator<Item = (&Thing, &Arc<Timbre>)> {
        self.scene.things.iter().zip(&self.timbres)
    }

    /// The pairs of things that appear together, one inside the other, but for those that are both fixed.
    pub fn overlaps(&self) -> impl Iterator<Item = [usize; 2]> {
        const ALLOWED_M: f32 = 1e-3;
        let things = &self.scene.things;
        let placed = |(thing, timbre): (&Thing, &Arc<Timbre>)| {
            let half = half_size_m(timbre);
            let Pose { at_mm, angle_rad } = Pose::initial(thing, timbre.size_mm);
            let shape = match thing.kind {
                ThingKind::Ball => SharedShape::ball(half.x),
                _ => SharedShape::cuboid(half.x, half.y),
            };
            (rapier2d::prelude::Pose::new(in_m(at_mm), angle_rad as f32), shape, half.length())
        };
        let placed: Vec<_> = self.things().map(placed).collect();
        let pairs = (0..things.len()).flat_map(|later| (0..later).map(move |first| [first, later]));
        pairs.filter(move |pair| {
            let [a, b] = pair.map(|index| &things[index]);
            let [(pose_a, shape_a, reach_a_m), (pose_b, shape_b, reach_b_m)] =
                pair.map(|index| &placed[index]);
            let can_meet = match [a, b].map(Thing::is_fixed) {
                [false, false] => a.start_s.unwrap_or(0.0) == b.start_s.unwrap_or(0.0),
                [first, second] => first != second,
            };
            let is_near = pose_a.translation.distance(pose_b.translation) < reach_a_m + reach_b_m;
            let touch = || contact(pose_a, &**shape_a, pose_b, &**shape_b, 0.0).ok().flatten();
            can_meet && is_near && touch().is_some_and(|contact| contact.dist < -ALLOWED_M)
        })
    }

    /// Roughly the pressure when the lightest loose thing hits any other at walking pace.
    pub(crate) fn typical_pa(&self) -> f64 {
        const BALL_KG: f64 = 0.02;
        let loose =
            self.things().filter(|(thing, _)| !thing.is_fixed()).map(|(_, timbre)| timbre.mass_kg);
        let impulse_n_s = loose.reduce(f64::min).unwrap_or(BALL_KG).min(BALL_KG) * 2.0;
        let pulse = Pulse { impulse_n_s, duration_s: 2e-4 };
        let level =
            |timbre: &Arc<Timbre>| timbre.voice.onset_amplitudes(pulse).fold(0.0, f64::hypot);
        let ringing = self.timbres.iter().filter(|timbre| timbre.hz.is_some());
        ringing.map(level).fold(0.05, f64::max)
    }
}
