//! The last few minutes of what was heard and played, so that they can be saved afterwards.

use std::collections::VecDeque;
use std::sync::Arc;

use eigentone_synth::Frame;
use midly::live::LiveEvent;
use midly::{Format, Header, MetaMessage, Timing, TrackEvent, TrackEventKind};

/// Sound below this, −80 dB, is silence.
const SILENT: f32 = 1e-4;
/// Silence that lasts this long ends a phrase, and no more of it is kept.
const PAUSE_S: f64 = 3.0;
/// With more messages than this, the oldest are dropped.
const MAX_MESSAGES: usize = 500_000;
/// At MIDI's default of 120 beats a minute, a tick is about half a millisecond.
const TICKS_PER_BEAT: u16 = 960;

/// A channel message, after the frame at which it was played.
type Stamped = (u64, [u8; 3]);

/// Keeps the latest sound and MIDI messages, with long silences left out of both.
pub struct TakeRecorder {
    rate_hz: f64,
    /// Blocks of sound, each after the frame at which it starts.
    blocks: VecDeque<(u64, Arc<[Frame]>)>,
    messages: VecDeque<Stamped>,
    /// The frames that have been kept so far.
    end: u64,
    /// The frame at which the last phrase starts.
    phrase_start: u64,
    /// The frame after the last sound or note-on, unless a pause has followed that.
    active_until: Option<u64>,
}

/// A stretch of sound, with the messages that were played in it.
pub struct Take {
    /// The sample rate.
    pub rate_hz: f64,
    /// The sound, block by block.
    pub blocks: Vec<Arc<[Frame]>>,
    messages: Vec<Stamped>,
}

impl TakeRecorder {
    /// How much is kept.
    pub const KEPT_S: f64 = 300.0;

    /// A recorder that holds nothing yet.
    pub fn new(rate_hz: f64) -> Self {
        Self {
            rate_hz,
            blocks: VecDeque::new(),
            messages: VecDeque::new(),
            end: 0,
            phrase_start: 0,
            active_until: None,
        }
    }

    /// The sample rate.
    pub fn rate_hz(&self) -> f64 {
        self.rate_hz
    }

    /// Takes the next frames, and returns whether they hold any sound.
    pub fn hear(&mut self, frames: &[Frame]) -> bool {
        let is_sound = frames.as_flattened().iter().any(|sample| sample.abs() > SILENT);
        if is_sound {
            self.stay_active(self.end + frames.len() as u64);
        }
        let pause = (PAUSE_S * self.rate_hz) as u64;
        self.active_until.take_if(|until| self.end > *until + pause);
        if self.active_until.is_some() && !frames.is_empty() {
            self.blocks.push_back((self.end, frames.into()));
            self.end += frames.len() as u64;
        }
        let oldest = self.end.saturating_sub((Self::KEPT_S * self.rate_hz) as u64);
        self.blocks.drain(..self.blocks.partition_point(|block| block.0 < oldest));
        self.messages.drain(..self.messages.partition_point(|message| message.0 < oldest));
        is_sound
    }

    /// Notes a message that is played now. Only channel messages are kept.
    pub fn play(&mut self, bytes: &[u8]) {
        let &[status @ 0x80..0xf0, first, ref rest @ ..] = bytes else { return };
        let second = rest.first().copied().unwrap_or(0);
        if status & 0xf0 == 0x90 && second > 0 {
            self.stay_active(self.end);
        }
        self.messages.drain(..usize::from(self.messages.len() == MAX_MESSAGES));
        self.messages.push_back((self.end, [status, first, second]));
    }

    fn stay_active(&mut self, until: u64) {
        if self.active_until.replace(until).is_none() {
            self.phrase_start = self.end;
        }
    }

    /// Whether nothing has been heard.
    pub fn is_empty(&self) -> bool {
        self.blocks.is_empty()
    }

    /// All that is kept, or else what followed the last pause. The silence at its end is left off.
    pub fn take(&self, is_whole: bool) -> Take {
        let from = if is_whole { 0 } else { self.phrase_start };
        let mut blocks: Vec<_> = self.blocks.iter().filter(|block| block.0 >= from).collect();
        let is_silent = |block: &mut &(u64, Arc<[Frame]>)| {
            block.1.as_flattened().iter().all(|sample| sample.abs() <= SILENT)
        };
        while blocks.pop_if(is_silent).is_some() {}
        let start = blocks.first().map_or(from, |block| block.0);
        // A pedal or a wheel that was moved before the take still stands where it was left.
        let is_note = |bytes: [u8; 3]| bytes[0] < 0xb0;
        let messages =
            self.messages.iter().filter(|&&(frame, bytes)| frame >= start || !is_note(bytes));
        Take {
            rate_hz: self.rate_hz,
            blocks: blocks.into_iter().map(|block| block.1.clone()).collect(),
            messages: messages
                .map(|&(frame, bytes)| (frame.saturating_sub(start), bytes))
                .collect(),
        }
    }
}

impl Take {
    /// The length of the sound.
    pub fn seconds(&self) -> f64 {
        self.blocks.iter().map(|block| block.len()).sum::<usize>() as f64 / self.rate_hz
    }

    /// A standard MIDI file that lines up with the sound, or `None` if no note was played by hand.
    pub fn to_midi(&self) -> Option<Vec<u8>> {
        self.messages.iter().find(|(_, bytes)| bytes[0] & 0xf0 == 0x90)?;
        let mut last_tick = 0;
        let event = |(frame, bytes): &Stamped| {
            let LiveEvent::Midi { channel, message } = LiveEvent::parse(bytes).ok()? else {
                return None;
            };
            let tick =
                (*frame as f64 / self.rate_hz * 2.0 * f64::from(TICKS_PER_BEAT)).round() as u32;
            let delta = (tick - std::mem::replace(&mut last_tick, tick)).into();
            Some(TrackEvent { delta, kind: TrackEventKind::Midi { channel, message } })
        };
        let end =
            TrackEvent { delta: 0.into(), kind: TrackEventKind::Meta(MetaMessage::EndOfTrack) };
        let track: Vec<_> = self.messages.iter().filter_map(event).chain([end]).collect();
        let header = Header::new(Format::SingleTrack, Timing::Metrical(TICKS_PER_BEAT.into()));
        let mut bytes = Vec::new();
        midly::write_std(&header, [&track], &mut bytes).ok()?;
        Some(bytes)
    }
}
