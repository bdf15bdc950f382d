//! A scene as it is played out.

use eigentone_model::{Scene, SortByValue};
use eigentone_synth::{TouchEvent, Voice};

use crate::allocator::VoiceAllocator;
use crate::contact_point::ThingTouch;
use crate::world::{STEP_S, World};
use crate::{Pose, SolvedScene};

/// The motion of a scene's things, which is the same at any sample rate, and the touches that come
/// of it.
pub struct Simulation {
    pub(crate) world: World,
    allocator: VoiceAllocator,
    rate_hz: f64,
    /// The touches that are not yet due, in order of time.
    waiting: Vec<ThingTouch>,
}

/// Where one thing is, and how loudly it rings.
#[derive(Debug, Clone, Copy)]
pub struct ThingState {
    /// The thing's pose, unless it has not started or has left the scene.
    pub pose: Option<Pose>,
    /// Roughly the amplitude of the thing's sound.
    pub level: f64,
}

impl Simulation {
    /// A simulation at its start. Its events are for the scene's [voices](SolvedScene::voices).
    pub fn new(solved: &SolvedScene, rate_hz: f64) -> Self {
        let mut simulation = Self::empty(rate_hz);
        let _ = simulation.load(solved);
        simulation
    }

    pub(crate) fn empty(rate_hz: f64) -> Self {
        Self {
            world: World::new(),
            allocator: VoiceAllocator::default(),
            rate_hz,
            waiting: Vec::new(),
        }
    }

    /// Takes up an edited scene. Returns the voices that are new, by rising index.
    pub(crate) fn load(&mut self, solved: &SolvedScene) -> impl Iterator<Item = (usize, Voice)> {
        self.allocator.width_m = solved.scene.size_mm[0] / 1e3;
        self.allocator.budget = solved.scene.voices.unwrap_or(Scene::VOICES).into();
        let mut slots = self.world.load(solved);
        slots.sort_unstable();
        slots.iter().for_each(|&slot| self.allocator.forget(slot));
        let rigid_things = &self.world.rigid_things;
        let sides = move |slot: usize| {
            rigid_things[slot].iter().flat_map(move |rigid| (2 * slot..).zip(rigid.timbre.sides()))
        };
        slots.into_iter().flat_map(sides)
    }

    /// Runs up to a frame, and adds the events that begin before it, in order.
    pub fn advance(&mut self, frame: u64, events: &mut Vec<TouchEvent>) {
        let frame_of = |contact: &ThingTouch| (contact.time_s * self.rate_hz).round() as u64;
        while self.world.time_s() < frame as f64 / self.rate_hz + STEP_S {
            self.world.step(&mut self.waiting);
        }
        self.waiting.sort_rising(|contact| contact.time_s);
        for contact in
            self.waiting.drain(..self.waiting.partition_point(|contact| frame_of(contact) < frame))
        {
            if let Some(rigid) = &self.world.rigid_things[contact.slot] {
                self.allocator.add(contact, &rigid.timbre, frame_of(&contact), events);
            }
        }
    }

    /// The number of collisions so far.
    pub fn collisions(&self) -> u64 {
        self.world.collisions
    }

    /// How often a thing that could be heard has had to make room.
    pub fn fades(&self) -> u64 {
        self.allocator.fades
    }

    /// The state of each of the scene's things, with its level in pascals.
    pub fn thing_states(&self) -> impl Iterator<Item = ThingState> {
        let level = |slot| self.allocator.level(slot, self.world.time_s());
        self.world.poses().map(move |(slot, pose)| ThingState { pose, level: level(slot) })
    }
}
