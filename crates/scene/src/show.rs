//! A scene as it is played out.

use eigentone_model::Scene;
use eigentone_synth::{Strike, Voice};

use crate::conductor::Conductor;
use crate::meeting::Contact;
use crate::world::{STEP_S, World};
use crate::{Cast, Pose};

/// Its things' motion, which is the same at any sample rate, and the strikes that come of it.
pub struct Show {
    pub(crate) world: World,
    conductor: Conductor,
    rate_hz: f64,
    /// In order of time.
    waiting: Vec<Contact>,
}

impl Show {
    /// At its start. Its strikes are for the cast's [voices](Cast::voices).
    pub fn new(cast: &Cast, rate_hz: f64) -> Self {
        let mut show = Self::empty(rate_hz);
        let _ = show.recast(cast);
        show
    }

    pub(crate) fn empty(rate_hz: f64) -> Self {
        Self { world: World::new(), conductor: Conductor::default(), rate_hz, waiting: Vec::new() }
    }

    /// Takes up a later cast. Returns the voices that are new, by rising index.
    pub(crate) fn recast(&mut self, cast: &Cast) -> impl Iterator<Item = (usize, Voice)> {
        self.conductor.width_m = cast.scene.size_mm[0] / 1e3;
        self.conductor.budget = cast.scene.voices.unwrap_or(Scene::VOICES).into();
        let mut slots = self.world.recast(cast);
        slots.sort_unstable();
        slots.iter().for_each(|&slot| self.conductor.forget(slot));
        let actors = &self.world.actors;
        let sides = move |slot: usize| {
            actors[slot].iter().flat_map(move |own| (2 * slot..).zip(own.timbre.sides()))
        };
        slots.into_iter().flat_map(sides)
    }

    /// Adds the strikes that begin before a frame, in order.
    pub fn advance(&mut self, frame: u64, strikes: &mut Vec<Strike>) {
        let frame_of = |contact: &Contact| (contact.time_s * self.rate_hz).round() as u64;
        while self.world.time_s() < frame as f64 / self.rate_hz + STEP_S {
            self.world.step(&mut self.waiting);
        }
        self.waiting.sort_by(|a, b| a.time_s.total_cmp(&b.time_s));
        for contact in
            self.waiting.drain(..self.waiting.partition_point(|own| frame_of(own) < frame))
        {
            if let Some(actor) = &self.world.actors[contact.slot] {
                self.conductor.take((contact, &actor.timbre), frame_of(&contact), strikes);
            }
        }
    }

    /// So far.
    pub fn collisions(&self) -> u64 {
        self.world.collisions
    }

    /// How often a thing that could be heard has had to make room.
    pub fn fades(&self) -> u64 {
        self.conductor.fades
    }

    /// For each thing, where it is if it is on stage, and roughly its pressure.
    pub fn poses(&self) -> impl Iterator<Item = (Option<Pose>, f64)> {
        self.world
            .poses()
            .map(|(slot, pose)| (pose, self.conductor.level(slot, self.world.time_s())))
    }
}
