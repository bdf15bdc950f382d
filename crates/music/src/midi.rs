//! Reading a standard MIDI file into onsets.
//!
//! midly ends a track silently at the first event that it cannot read, so this reads event by
//! event, and checks that each track reached its end and that no track is missing.

use std::collections::{HashMap, VecDeque};

use eigentone_model::Note;
use midly::{EventIter, Format, MetaMessage, MidiMessage, Timing, TrackEventKind};

use crate::LONGEST_S;
use crate::pedals::Pedals;
use crate::tempo::TempoMap;

/// Channel 10, counted from 0.
const DRUM_CHANNEL: u8 = 9;
/// The sustain pedal's controller.
const SUSTAIN: u8 = 64;

/// Why a file cannot be played.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum MidiError {
    /// It has no MIDI header, or a broken one.
    #[error("not a MIDI file: {0}")]
    NotMidi(&'static str),
    /// Its ticks have no length.
    #[error("the MIDI header's time division is zero, so its notes have no times")]
    NoDivision,
    /// Its last note is too late.
    #[error("the score is {:.1} hours long, and the limit is {} hours", .0 / 3600.0, LONGEST_S / 3600.0)]
    TooLong(f64),
}

/// One note.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Onset {
    /// From the start of the score.
    pub time_s: f64,
    /// When its key comes up, or else its track ends.
    pub end_s: f64,
    /// When the sustain pedal is up too.
    pub damped_s: f64,
    /// The key.
    pub note: Note,
    /// From 1 to 127.
    pub velocity: u8,
    /// Whether it is on channel 10, where keys name drums rather than pitches.
    pub is_drum: bool,
}

/// What a MIDI file holds.
#[derive(Debug, Clone, PartialEq)]
pub struct Score {
    /// Every note-on, in order of time.
    pub onsets: Vec<Onset>,
    /// Signs that the file is damaged, and what was lost.
    pub warnings: Vec<String>,
}

/// One note-on.
struct Key {
    down_tick: u64,
    up_tick: Option<u64>,
    channel: u8,
    note: Note,
    velocity: u8,
}

/// One track, with its times still in ticks.
#[derive(Default)]
struct Track {
    keys: Vec<Key>,
    /// Each move of a sustain pedal: its tick, its channel, and whether it goes down.
    pedals: Vec<(u64, u8, bool)>,
    tempos: Vec<(u64, u32)>,
    end_tick: u64,
    damage: Option<String>,
}

impl Score {
    /// The largest file that is read.
    pub const MOST_BYTES: u64 = 16 << 20;

    /// Reads formats 0, 1 and 2, bare or wrapped as RMID.
    pub fn parse(bytes: &[u8]) -> Result<Self, MidiError> {
        let (header, chunks) = midly::parse(bytes).map_err(|error| {
            MidiError::NotMidi(match error.kind().message() {
                "not a midi file" => "it does not begin with MThd or RIFF",
                cause => cause,
            })
        })?;
        if header.timing == Timing::Metrical(0.into())
            || matches!(header.timing, Timing::Timecode(_, 0))
        {
            return Err(MidiError::NoDivision);
        }
        let promised = chunks.size_hint().0;
        let tracks: Vec<_> = chunks.flatten().map(Track::read).collect();

        let mut score = Self { onsets: Vec::new(), warnings: Vec::new() };
        if tracks.len() < promised {
            score.warnings.push(format!(
                "the file is damaged: of the {promised} tracks that it promises, it holds {}",
                tracks.len()
            ));
        }
        // Format 2 tracks play in turn, each at its own tempo; the others share one tempo map.
        let together = if header.format == Format::Sequential { 1 } else { tracks.len().max(1) };
        let mut start_s = 0.0;
        for (group, tracks) in tracks.chunks(together).enumerate() {
            let map = TempoMap::new(
                header.timing,
                tracks.iter().flat_map(|track| &track.tempos).copied().collect(),
            );
            let time_s = |tick: u64| start_s + map.time_s(tick);
            let pedals = Pedals::new(tracks.iter().flat_map(|track| &track.pedals).copied());
            for (index, track) in tracks.iter().enumerate() {
                score.onsets.extend(track.keys.iter().map(|key| {
                    let up_tick = key.up_tick.unwrap_or(track.end_tick);
                    Onset {
                        time_s: time_s(key.down_tick),
                        end_s: time_s(up_tick),
                        damped_s: pedals
                            .up_from(key.channel, up_tick)
                            .map_or(f64::INFINITY, time_s),
                        note: key.note,
                        velocity: key.velocity,
                        is_drum: key.channel == DRUM_CHANNEL,
                    }
                }));
                if let Some(damage) = &track.damage {
                    let (number, end_s) = (group + index + 1, time_s(track.end_tick));
                    score.warnings.push(format!(
                        "track {number} is damaged and stops at {end_s:.1} s: {damage}"
                    ));
                }
            }
            start_s = time_s(tracks[0].end_tick);
        }

        score.onsets.sort_by(|a, b| a.time_s.total_cmp(&b.time_s));
        match score.last_onset_s() {
            Some(last_s) if last_s > LONGEST_S => Err(MidiError::TooLong(last_s)),
            _ => Ok(score),
        }
    }

    /// When the last note starts.
    pub fn last_onset_s(&self) -> Option<f64> {
        self.onsets.last().map(|onset| onset.time_s)
    }
}

/// For each channel and key, the track's keys that are still down, the oldest first.
type Down = HashMap<(u8, u8), VecDeque<usize>>;

impl Track {
    fn take(&mut self, channel: u8, message: MidiMessage, down: &mut Down) {
        match message {
            MidiMessage::NoteOn { key, vel } if vel > 0 => {
                down.entry((channel, key.as_int())).or_default().push_back(self.keys.len());
                self.keys.push(Key {
                    down_tick: self.end_tick,
                    up_tick: None,
                    channel,
                    note: Note::new(key.as_int().into()).expect("a key has seven bits"),
                    velocity: vel.as_int(),
                });
            }
            MidiMessage::NoteOn { key, .. } | MidiMessage::NoteOff { key, .. } => {
                if let Some(index) =
                    down.get_mut(&(channel, key.as_int())).and_then(VecDeque::pop_front)
                {
                    self.keys[index].up_tick = Some(self.end_tick);
                }
            }
            MidiMessage::Controller { controller, value } if controller == SUSTAIN => {
                self.pedals.push((self.end_tick, channel, value >= 64));
            }
            _ => {}
        }
    }

    fn read(mut events: EventIter<'_>) -> Self {
        let (mut track, mut ended) = (Self::default(), false);
        let mut down = Down::new();
        loop {
            let (unread, status) = (events.unread(), events.running_status());
            // Some writers pad a track with zeros after its end.
            if ended && unread.iter().all(|&byte| byte == 0) {
                return track;
            }
            if ended && unread.starts_with(b"MTrk") {
                track.damage = Some("its length runs on into the next track".into());
                return track;
            }
            // midly gives up at a SMPTE offset that is out of range, and we have no use for one.
            if let [0, 0xff, 0x54, 5, _, _, _, _, _, rest @ ..] = unread {
                events = EventIter::new(rest);
                *events.running_status_mut() = status;
                continue;
            }
            let Some(Ok(event)) = events.next() else {
                track.damage = Some(match unread.len() {
                    0 => "its end is missing".into(),
                    bytes => format!("its last {bytes} bytes cannot be read"),
                });
                return track;
            };
            // The standard cancels running status at meta and sysex events, but files carry it on.
            *events.running_status_mut() = events.running_status().or(status);

            track.end_tick += u64::from(event.delta.as_int());
            ended = event.kind == TrackEventKind::Meta(MetaMessage::EndOfTrack);
            match event.kind {
                TrackEventKind::Meta(MetaMessage::Tempo(beat_us)) if beat_us > 0 => {
                    track.tempos.push((track.end_tick, beat_us.as_int()))
                }
                TrackEventKind::Midi { channel, message } => {
                    track.take(channel.as_int(), message, &mut down);
                }
                _ => {}
            }
        }
    }
}
