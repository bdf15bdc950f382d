//! A scene's things, as they were solved.

use std::sync::Arc;

use eigentone_model::{Scene, Thing, ThingKind};
use eigentone_synth::{Pulse, Voice};
use rapier2d::parry::query::contact;
use rapier2d::prelude::SharedShape;

use crate::Pose;
use crate::actor::{half_size_m, in_m};

/// What a thing weighs and how it rings.
#[derive(Debug, Clone, PartialEq)]
pub struct Timbre {
    /// Both ears are alike. A beam's further places lie evenly from end to end, and a ball has none.
    pub voice: Voice,
    /// A ball's diameter, or a beam's length once it is cut to any note.
    pub size_mm: f64,
    /// Of all of it.
    pub mass_kg: f64,
    /// Its lowest mode, if that can be heard.
    pub hz: Option<f64>,
}

/// A scene, and a timbre for each of its things.
#[derive(Debug, Clone, Default)]
pub struct Cast {
    /// Validated.
    pub scene: Scene,
    /// In their order.
    pub timbres: Vec<Arc<Timbre>>,
}

impl Timbre {
    /// As the left ear alone hears it, and the right. Each contact is shared between the two by its
    /// place, so a thing rings on where it was hit.
    pub(crate) fn sides(&self) -> [Voice; 2] {
        [[1.0, 0.0], [0.0, 1.0]].map(|gains| self.voice.clone().balanced(gains))
    }

    /// The voice's place that is nearest to a share of its length.
    pub(crate) fn place(&self, along: f64) -> usize {
        let last = self.voice.further_inputs.len().checked_sub(1);
        last.map_or(0, |last| 1 + (along.clamp(0.0, 1.0) * last as f64).round() as usize)
    }
}

impl Cast {
    /// Two for each thing.
    pub fn voices(&self) -> Vec<Voice> {
        self.timbres.iter().flat_map(|timbre| timbre.sides()).collect()
    }

    /// Each thing, with its timbre.
    pub fn each(&self) -> impl Iterator<Item = (&Thing, &Arc<Timbre>)> {
        self.scene.things.iter().zip(&self.timbres)
    }

    /// The pairs of things that appear together, one inside the other, but for those that are both fixed.
    pub fn overlaps(&self) -> impl Iterator<Item = [usize; 2]> {
        const ALLOWED_M: f32 = 1e-3;
        let placed = |(thing, timbre): (&Thing, &Arc<Timbre>)| {
            let (half, pose) = (half_size_m(thing, timbre), Pose::first(thing, timbre.size_mm));
            let shape = match thing.kind {
                ThingKind::Ball => SharedShape::ball(half.x),
                _ => SharedShape::cuboid(half.x, half.y),
            };
            (
                rapier2d::prelude::Pose::new(in_m(pose.at_mm), pose.angle as f32),
                shape,
                half.length(),
            )
        };
        let (things, placed): (_, Vec<_>) = (&self.scene.things, self.each().map(placed).collect());
        let pairs = (0..things.len()).flat_map(|later| (0..later).map(move |first| [first, later]));
        pairs.filter(move |pair| {
            let ([own, other], [(here, shape, reach_m), (there, its, its_reach_m)]) =
                (pair.map(|index| &things[index]), pair.map(|index| &placed[index]));
            let can_meet = match [own, other].map(Thing::is_fixed) {
                [false, false] => own.start_s.unwrap_or(0.0) == other.start_s.unwrap_or(0.0),
                [first, second] => first != second,
            };
            let is_near = here.translation.distance(there.translation) < reach_m + its_reach_m;
            let touch = || contact(here, &**shape, there, &**its, 0.0).ok().flatten();
            can_meet && is_near && touch().is_some_and(|own| own.dist < -ALLOWED_M)
        })
    }

    /// Roughly the pressure when the lightest of its loose things hits any other at walking pace.
    pub(crate) fn usual_pa(&self) -> f64 {
        const BALL_KG: f64 = 0.02;
        let loose = self.each().filter(|own| !own.0.is_fixed()).map(|own| own.1.mass_kg);
        let impulse_n_s = loose.reduce(f64::min).unwrap_or(BALL_KG).min(BALL_KG) * 2.0;
        let pulse = Pulse { impulse_n_s, duration_s: 2e-4 };
        let level = |timbre: &Arc<Timbre>| timbre.voice.starts(pulse).fold(0.0, f64::hypot);
        let ringing = self.timbres.iter().filter(|timbre| timbre.hz.is_some());
        ringing.map(level).fold(0.05, f64::max)
    }
}
