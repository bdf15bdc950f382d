//! Reading a standard MIDI file into a score, by playing its tracks together through a receiver.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use midly::{Format, Timing};

use crate::tempo::TempoMap;
use crate::track::{Devices, Track};
use crate::{MAX_LENGTH_S, Receiver, Score, TrackSummary};

/// A track's name is cut to this many characters.
const MAX_NAME_CHARS: usize = 60;
/// The most changes to the tuning of single notes, which keeps them under 400 MB.
const MAX_RETUNINGS: usize = 10_000_000;

/// Why a MIDI file cannot be played.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum MidiError {
    /// The file has no MIDI header, or a broken one.
    #[error("not a MIDI file: {0}")]
    NotMidi(&'static str),
    /// The file's ticks have no length.
    #[error("the MIDI header's time division is zero, so its notes have no times")]
    NoDivision,
    /// The last note starts too late, at this many seconds.
    #[error("the score is {:.1} hours long, and the limit is {} hours", .0 / 3600.0, MAX_LENGTH_S / 3600.0)]
    TooLong(f64),
    /// The file has too many tuning messages, MPE bends and changes of pressure.
    #[error(
        "the score retunes or presses single notes more often than the limit of {MAX_RETUNINGS} times"
    )]
    TooManyRetunings,
}

impl Score {
    /// The size of the largest file that is read.
    pub const MAX_BYTES: u64 = 16 << 20;

    /// Reads a MIDI file of format 0, 1 or 2, bare or wrapped as RMID.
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
        let mut devices = Devices::new();
        let tracks: Vec<_> =
            chunks.flatten().map(|events| Track::read(events, &mut devices)).collect();

        let mut score = Self::default();
        if tracks.len() < promised {
            score.warnings.push(format!(
                "the file is damaged: of the {promised} tracks that it promises, it holds {}",
                tracks.len()
            ));
        }
        // Format 2 tracks play in turn, each at its own tempo; the others share one tempo map.
        let together = if header.format == Format::Sequential { 1 } else { tracks.len().max(1) };
        let mut receiver = Receiver::default();
        let mut start_s = 0.0;
        for (group, tracks) in tracks.chunks(together).enumerate() {
            let tempos = tracks.iter().flat_map(|track| &track.tempos).copied().collect();
            let map = TempoMap::new(header.timing, tempos);
            let time_s = |tick: u64| start_s + map.time_s(tick);
            score.play(tracks, group, time_s, &mut receiver)?;
            if group == 0 {
                let meters = tracks.iter().flat_map(|track| &track.meters).copied().collect();
                let end_tick = tracks.iter().map(|track| track.end_tick).max().unwrap_or(0);
                score.beats = map.beats(header.timing, meters, end_tick);
            }
            start_s = time_s(tracks[0].end_tick);
        }
        score.tracks = summaries(&tracks, &score);
        match score.last_onset_s() {
            Some(last_s) if last_s > MAX_LENGTH_S => Err(MidiError::TooLong(last_s)),
            _ => Ok(score),
        }
    }

    /// Records some tracks that play together, which have `skipped` others before them in the file.
    fn play(
        &mut self,
        tracks: &[Track<'_>],
        skipped: usize,
        time_s: impl Fn(u64) -> f64,
        receiver: &mut Receiver,
    ) -> Result<(), MidiError> {
        let mut events = Vec::new();
        for (index, track) in tracks.iter().enumerate() {
            let number = track_number(skipped + index);
            events.extend(track.events.iter().map(|event| (number, event)));
            if let Some(damage) = &track.damage {
                let end_s = time_s(track.end_tick);
                self.warnings
                    .push(format!("track {number} is damaged and stops at {end_s:.1} s: {damage}"));
            }
        }
        events.sort_by_key(|(_, event)| (event.tick, !event.is_early));
        for instant in events.chunk_by(|(_, a), (_, b)| a.tick == b.tick) {
            let now_s = time_s(instant[0].1.tick);
            receiver.next_instant();
            for &(track, event) in instant {
                let mut record = |action| self.record(now_s, track, action);
                receiver.take(event.port.into(), track, &event.message, &mut record);
                if receiver.retunings() > MAX_RETUNINGS {
                    return Err(MidiError::TooManyRetunings);
                }
            }
        }
        Ok(())
    }
}

fn track_number(index: usize) -> u16 {
    u16::try_from(index + 1).unwrap_or(u16::MAX)
}

/// The tracks that have notes. A file does not say how its names are encoded, so chardetng judges
/// that from them all.
fn summaries(tracks: &[Track<'_>], score: &Score) -> Vec<TrackSummary> {
    let names: Vec<_> = tracks.iter().map(|track| track.name.unwrap_or_default()).collect();
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Allow);
    detector.feed(&names.join(&b' '), true);
    let encoding = detector.guess(None, Utf8Detection::Allow);
    let summary = |(index, name): (usize, &[u8])| {
        let name = encoding.decode(name).0.replace(char::is_control, " ");
        let name = name.trim().chars().take(MAX_NAME_CHARS).collect();
        TrackSummary { number: track_number(index), name, channels: Default::default(), notes: 0 }
    };
    let mut summaries: Vec<_> = names.into_iter().enumerate().map(summary).collect();
    for onset in &score.onsets {
        let summary = &mut summaries[usize::from(onset.track) - 1];
        summary.channels.insert(onset.channel);
        summary.notes += 1;
    }
    summaries.retain(|summary| summary.notes > 0);
    summaries
}
