//! Finding each tap in a microphone's sound as it comes.

use std::collections::VecDeque;

use eigentone_synth::Frame;

use super::Tap;
use super::blows::Blow;
use super::clipping::clipped_frames;
use crate::Clip;

/// The sound is judged in blocks of this length, each against the loudest of the blocks shortly before it.
const BLOCK_S: f64 = 0.005;
const RECENT_BLOCKS: usize = 9;
/// A block starts a tap if it, or its treble, has this many times the power of those, and reaches this level.
const ONSET_RATIO: f32 = 6.0;
const MIN_PEAK: f32 = 1e-3;
/// No tap starts this soon after another, since a note may still be swelling.
const MIN_GAP_S: f64 = 0.15;
/// Within that gap, a sound with this many times the peak so far is the tap, and what came before was handling.
const LOUDER_RATIO: f32 = 5.0;
/// A tap is first read after this long, and is read again when it has rung for this long or the next one comes.
const FIRST_READING_S: f64 = 0.3;
const MAX_RINGING_S: f64 = 1.5;
/// The length of the room's noise that is kept, and how much louder than that its next stretch may be and replace it.
const ROOM_S: f64 = 0.4;
const ROOM_GROWTH: f32 = 1.15;
/// A sample this large is at the converter's limit.
const FULL_SCALE: f32 = 0.99;
/// Even a quiet microphone's own noise is above this, so a sound that stays under it for this long is muted.
const SILENT_PEAK: f32 = 1e-6;
const SILENT_S: f64 = 2.0;

/// Something that a [`TapListener`] has noticed.
#[derive(Debug, Clone, PartialEq)]
pub enum Heard {
    /// The start of a tap. Its [`Self::Tap`] follows, unless it turns out to have no partials.
    FirstReading(Tap),
    /// A whole tap, and its sound.
    Tap(Tap, Clip),
    /// A tap was too loud for the microphone.
    Clipping,
    /// The microphone has given nothing at all for some time.
    Silence,
}

/// Finds taps in a stream of sound.
pub struct TapListener {
    rate_hz: u32,
    /// The frames that do not yet fill a block, and the last whole block.
    unread: Vec<Frame>,
    last_block: Vec<Frame>,
    /// The power of each recent block, and that of its treble.
    recent_powers: VecDeque<[f32; 2]>,
    /// The quietest recent stretch between taps, the power that another must be under, and the stretch being gathered.
    room: Vec<Frame>,
    room_power: f32,
    next_room: Vec<Frame>,
    /// Whether any stretch between taps has been heard. A microphone with a noise gate leaves each one silent.
    has_heard_room: bool,
    /// The present tap so far.
    ringing: Option<Vec<Frame>>,
    silent_frames: usize,
}

impl TapListener {
    /// A listener for a sample rate.
    pub fn new(rate_hz: u32) -> Self {
        Self {
            rate_hz,
            unread: Vec::new(),
            last_block: Vec::new(),
            recent_powers: VecDeque::new(),
            room: Vec::new(),
            room_power: f32::INFINITY,
            next_room: Vec::new(),
            has_heard_room: false,
            ringing: None,
            silent_frames: 0,
        }
    }

    fn frames(&self, seconds: f64) -> usize {
        (seconds * f64::from(self.rate_hz)) as usize
    }

    /// Takes in the next frames, and returns what they complete.
    pub fn push(&mut self, frames: &[Frame]) -> Vec<Heard> {
        let mut unread = std::mem::take(&mut self.unread);
        unread.extend(
            frames
                .iter()
                .map(|frame| frame.map(|sample| if sample.is_finite() { sample } else { 0.0 })),
        );
        let mut blocks = unread.chunks_exact(self.frames(BLOCK_S));
        let heard = blocks.by_ref().flat_map(|block| self.take_block(block)).collect();
        self.unread = blocks.remainder().into();
        heard
    }

    /// Ends any tap that is ringing, as when the stream stops or has a gap.
    pub fn finish(&mut self) -> Vec<Heard> {
        let Some(ringing) = self.ringing.take() else { return Vec::new() };
        let tap = self.analyze(&ringing);
        let is_clipped = tap.clipped_s.is_some() || peak(&ringing) >= FULL_SCALE;
        let clip = Clip { frames: ringing, rate_hz: self.rate_hz, is_lossy: false };
        let tap = (!tap.partials.is_empty()).then_some(Heard::Tap(tap, clip));
        tap.into_iter().chain(is_clipped.then_some(Heard::Clipping)).collect()
    }

    fn take_block(&mut self, block: &[Frame]) -> Vec<Heard> {
        let treble = block.windows(2).map(|two| [0, 1].map(|ear| two[1][ear] - two[0][ear]));
        let powers = [power(block.iter().copied()), power(treble)];
        // The block just before may hold the first samples of the same tap.
        let before = |band: usize| {
            self.recent_powers.iter().skip(1).map(|powers| powers[band]).fold(0.0, f32::max)
        };
        let is_sudden = self.recent_powers.len() == RECENT_BLOCKS
            && peak(block) > MIN_PEAK
            && (0..2).any(|band| powers[band] > ONSET_RATIO * before(band));
        self.recent_powers.push_front(powers);
        self.recent_powers.truncate(RECENT_BLOCKS);

        let mut heard = Vec::new();
        let min_gap = self.frames(MIN_GAP_S);
        let was_handling = |ringing: &mut Vec<Frame>| {
            is_sudden
                && (3 * block.len()..=min_gap).contains(&ringing.len())
                && peak(block) > LOUDER_RATIO * peak(&ringing[..ringing.len() - block.len()])
        };
        self.ringing.take_if(was_handling);
        if is_sudden && self.ringing.as_ref().is_none_or(|ringing| ringing.len() > min_gap) {
            self.ringing
                .iter_mut()
                .for_each(|ringing| ringing.truncate(ringing.len() - block.len()));
            heard = self.finish();
            self.ringing = Some(self.last_block.clone());
            self.next_room.clear();
        }
        let [first_reading, longest] =
            [FIRST_READING_S, MAX_RINGING_S].map(|seconds| self.frames(seconds));
        self.ringing.iter_mut().for_each(|ringing| ringing.extend(block));
        match &self.ringing {
            Some(ringing) if ringing.len() >= longest => heard.extend(self.finish()),
            Some(ringing)
                if (first_reading..first_reading + block.len()).contains(&ringing.len()) =>
            {
                heard.extend(
                    Some(self.analyze(ringing))
                        .filter(|tap| !tap.partials.is_empty())
                        .map(Heard::FirstReading),
                );
            }
            Some(_) => {}
            None => self.gather_room(block),
        }
        let was_silent = self.silent_frames >= self.frames(SILENT_S);
        self.silent_frames =
            if peak(block) < SILENT_PEAK { self.silent_frames + block.len() } else { 0 };
        heard.extend(
            (!was_silent && self.silent_frames >= self.frames(SILENT_S)).then_some(Heard::Silence),
        );
        self.last_block = block.into();
        heard
    }

    fn gather_room(&mut self, block: &[Frame]) {
        self.next_room.extend(block);
        if self.next_room.len() >= self.frames(ROOM_S) {
            let stretch = std::mem::take(&mut self.next_room);
            let stretch_power = power(stretch.iter().copied());
            self.room_power *= ROOM_GROWTH;
            self.has_heard_room = true;
            if stretch_power < self.room_power && peak(&stretch) >= SILENT_PEAK {
                self.room_power = stretch_power;
                self.room = stretch;
            }
        }
    }

    fn analyze(&self, ringing: &[Frame]) -> Tap {
        let frames = [&self.room, ringing].concat();
        let blow = Blow {
            ringing: self.room.len()..frames.len(),
            clipped_frames: clipped_frames(ringing),
            room: 0..self.room.len(),
            previous: None,
            other_taps: Vec::new(),
            clicks: Vec::new(),
            is_brief: self.has_heard_room,
        };
        Tap::from_blow(&Clip { frames, rate_hz: self.rate_hz, is_lossy: false }, &blow)
    }
}

fn power(frames: impl ExactSizeIterator<Item = Frame>) -> f32 {
    let count = frames.len() as f32;
    frames.flatten().map(|sample| sample * sample).sum::<f32>() / count
}

/// The size of the largest sample.
pub fn peak(frames: &[Frame]) -> f32 {
    frames.as_flattened().iter().fold(0.0, |peak, sample| peak.max(sample.abs()))
}
