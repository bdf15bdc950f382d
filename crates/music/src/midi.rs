//! Reading a standard MIDI file into onsets.
//!
//! midly ends a track silently at the first event that it cannot read, so this reads event by
//! event, and checks that each track reached its end and that no track is missing.

use std::collections::{BTreeSet, HashMap, VecDeque};

use eigentone_model::{Ensemble, Note};
use midly::{EventIter, Format, MetaMessage, Timing, TrackEventKind};

use crate::pedals::Pedals;
use crate::tempo::TempoMap;
use crate::{Fader, Gesture, LONGEST_S, Origin};

/// A track's name is cut to this many characters.
const LONGEST_NAME: usize = 60;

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
    /// From 1.
    pub track: u16,
    /// From 1 to 16.
    pub channel: u8,
}

impl Onset {
    /// Whether it is on channel 10, where keys name drums rather than pitches.
    pub fn is_drum(&self) -> bool {
        self.channel == 10
    }

    /// Whether it is one of those, which an ensemble neither asks for nor gives to a set.
    pub fn is_unwanted_drum(&self, ensemble: &Ensemble) -> bool {
        let is_given = || ensemble.sets.iter().any(|set| self.origin().is_given_to(set));
        self.is_drum() && !ensemble.rules.drums && !is_given()
    }

    /// Its track and its channel.
    pub fn origin(&self) -> Origin {
        Origin { track: Some(self.track), channel: Some(self.channel) }
    }
}

/// A track that has notes.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
pub struct Staff {
    /// Its place in the file, from 1.
    pub number: u16,
    /// Empty if it has none.
    pub name: String,
    /// Those that its notes are on.
    pub channels: BTreeSet<u8>,
    /// Its note-ons.
    pub notes: usize,
}

/// What a MIDI file holds.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Score {
    /// Every note-on, in order of time.
    pub onsets: Vec<Onset>,
    /// In their order.
    pub tracks: Vec<Staff>,
    /// One for each channel.
    pub faders: [Fader; 16],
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
    name: Option<String>,
    /// Each move of a controller, with its tick and its channel from 0.
    moves: Vec<(u64, u8, Gesture)>,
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

        let mut score = Self::default();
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
            let mut moves: Vec<_> = tracks.iter().flat_map(|track| &track.moves).copied().collect();
            moves.sort_by_key(|moved| moved.0);
            for &(tick, channel, gesture) in &moves {
                score.faders[usize::from(channel)].take(time_s(tick), gesture);
            }
            let pedals = Pedals::new(&moves);
            for (index, track) in tracks.iter().enumerate() {
                let number = u16::try_from(group + index + 1).unwrap_or(u16::MAX);
                score.tracks.extend(track.staff(number));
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
                        track: number,
                        channel: key.channel + 1,
                    }
                }));
                if let Some(damage) = &track.damage {
                    let end_s = time_s(track.end_tick);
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

    /// When the last key comes up, or the pedal that holds it does.
    pub fn length_s(&self) -> f64 {
        let ends = self.onsets.iter().flat_map(|onset| [onset.end_s, onset.damped_s]);
        ends.filter(|end_s| end_s.is_finite()).fold(0.0, f64::max).min(LONGEST_S)
    }

    /// When the last note starts.
    pub fn last_onset_s(&self) -> Option<f64> {
        self.onsets.last().map(|onset| onset.time_s)
    }
}

/// For each channel and key, the track's keys that are still down, the oldest first.
type Down = [HashMap<Note, VecDeque<usize>>; 16];

impl Track {
    fn take(&mut self, channel: u8, gesture: Gesture, down: &mut Down) {
        let tick = self.end_tick;
        match gesture {
            Gesture::Press(note, velocity) => {
                down[usize::from(channel)].entry(note).or_default().push_back(self.keys.len());
                self.keys.push(Key { down_tick: tick, up_tick: None, channel, note, velocity });
            }
            Gesture::Release(note) => {
                let keys = down[usize::from(channel)].get_mut(&note);
                if let Some(index) = keys.and_then(VecDeque::pop_front) {
                    self.keys[index].up_tick = Some(tick);
                }
            }
            Gesture::ReleaseAll => {
                let keys = down[usize::from(channel)].drain().flat_map(|(_, keys)| keys);
                keys.for_each(|index| self.keys[index].up_tick = Some(tick));
            }
            _ => self.moves.push((tick, channel, gesture)),
        }
    }

    fn staff(&self, number: u16) -> Option<Staff> {
        (!self.keys.is_empty()).then(|| Staff {
            number,
            name: self.name.clone().unwrap_or_default(),
            channels: self.keys.iter().map(|key| key.channel + 1).collect(),
            notes: self.keys.len(),
        })
    }

    fn read(mut events: EventIter<'_>) -> Self {
        let (mut track, mut ended) = (Self::default(), false);
        let mut down = Down::default();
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
                    if let Some(gesture) = Gesture::of(message) {
                        track.take(channel.as_int(), gesture, &mut down);
                    }
                }
                TrackEventKind::Meta(MetaMessage::TrackName(bytes)) if track.name.is_none() => {
                    let name = String::from_utf8_lossy(bytes).replace(char::is_control, " ");
                    track.name = Some(name.trim().chars().take(LONGEST_NAME).collect());
                }
                _ => {}
            }
        }
    }
}
