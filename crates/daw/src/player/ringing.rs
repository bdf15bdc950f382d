//! The voices that the keys play, and others that are still ringing: those that they replaced, and the window's
//! strikes. Releases, pedals and bends reach them all, so a change of sound leaves no note hanging.

use eigentone_music::{Hop, HopSettings};
use rtrb::Producer;

use crate::delivery::{Delivery, Voices};

/// Beyond this many other voices, or this many modes in the largest voice of each together, the oldest fade.
const MAX_UNFADED: usize = 10;
const MAX_UNFADED_MODES: usize = 4000;
/// Each hop of a fade multiplies the gain by this, and a fade of this many hops takes off 90 dB.
const FADE: f32 = 0.9;
const FADE_HOPS: usize = 100;

pub(super) struct Ringing {
    pub(super) keys: Option<Box<Voices>>,
    /// The oldest comes first. It never outgrows its capacity.
    #[allow(
        clippy::vec_box,
        reason = "to take voices out of their box would free it on the audio thread"
    )]
    others: Vec<Box<Voices>>,
}

impl Ringing {
    /// The most voices that are held at once, with those of the keys.
    pub(super) const MAX_VOICES: usize = 16;

    pub(super) fn new() -> Self {
        Self { keys: None, others: Vec::with_capacity(Self::MAX_VOICES - 1) }
    }

    pub(super) fn all(&mut self) -> impl Iterator<Item = &mut Box<Voices>> {
        self.others.iter_mut().chain(&mut self.keys)
    }

    /// The queue must have room for one more.
    pub(super) fn replace_keys(&mut self, voices: Box<Voices>, retired: &mut Producer<Delivery>) {
        if let Some(replaced) = self.keys.replace(voices) {
            self.add(replaced, retired);
        }
    }

    /// The queue must have room for one more.
    pub(super) fn add(&mut self, voices: Box<Voices>, retired: &mut Producer<Delivery>) {
        if self.others.len() == Self::MAX_VOICES - 1 {
            _ = retired.push(Delivery::Strike(self.others.remove(0)));
        }
        self.others.push(voices);
    }

    pub(super) fn add_hop(
        &mut self,
        settings: HopSettings<'_>,
        sounds: &mut [Hop],
        mut on_sound: impl FnMut(usize),
        retired: &mut Producer<Delivery>,
    ) {
        let mut modes = 0;
        for (newer, voices) in self.others.iter_mut().rev().enumerate() {
            modes += voices.max_modes;
            let is_fading = voices.faded_hops > 0
                || newer >= MAX_UNFADED
                || (newer > 0 && modes > MAX_UNFADED_MODES);
            voices.faded_hops += usize::from(is_fading);
            voices.keys.sink().add_hop(
                settings,
                if is_fading { FADE } else { 1.0 },
                sounds,
                &mut on_sound,
            );
        }
        self.keys
            .iter_mut()
            .for_each(|voices| voices.keys.sink().add_hop(settings, 1.0, sounds, &mut on_sound));
        let has_ended = |voices: &mut Box<Voices>| {
            voices.faded_hops >= FADE_HOPS || voices.keys.sink().is_asleep()
        };
        let room = retired.slots();
        self.others
            .extract_if(.., has_ended)
            .take(room)
            .for_each(|voices| _ = retired.push(Delivery::Strike(voices)));
    }

    pub(super) fn reset(&mut self) {
        for voices in self.all() {
            voices.keys.sink().reset();
            voices.keys.restart();
        }
    }

    /// Sends every voice back. The queue always has room for all that are held.
    pub(super) fn give_up(&mut self, retired: &mut Producer<Delivery>) {
        self.others
            .drain(..)
            .chain(self.keys.take())
            .for_each(|voices| _ = retired.push(Delivery::Strike(voices)));
    }
}
