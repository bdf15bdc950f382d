//! A bounce against the command line's render of the same score.

use std::path::Path;

use eigentone_daw::{Instance, Parameter};
use eigentone_music::peak;
use eigentone_workflow::{Named, PlayOptions, Recording, play, source};
use midly::live::LiveEvent;
use midly::{Format, Header, MetaMessage, Smf, Timing, TrackEvent, TrackEventKind};

use crate::daw::Sent;
use crate::designs::{Folder, tone};
use crate::listening::{at, difference_db, read_wav};
use crate::{RATE_HZ, bouncing};

const SECONDS: f64 = 6.0;

/// Notes at any sample and velocity, many of them repeated, with the pedal down for a while and one bend.
fn score() -> Vec<(usize, [u8; 3])> {
    let mut random = fastrand::Rng::with_seed(3);
    let mut events =
        vec![(at(2.01), [0xb0, 64, 127]), (at(3.51), [0xb0, 64, 0]), (at(4.7), [0xe0, 0, 80])];
    for step in 0..36 {
        let key = [53, 60, 64, 67, 72, 84][step % 6];
        let frame = step * at(0.125) + random.usize(..500);
        events
            .extend([(frame, [0x90, key, random.u8(30..128)]), (frame + at(0.3), [0x80, key, 0])]);
    }
    events.sort_by_key(|event| event.0);
    events
}

/// Saves a score whose ticks are frames.
fn save(events: &[(usize, [u8; 3])], path: &Path) {
    let mut now = 0;
    let event = |(frame, bytes): &(usize, [u8; 3])| {
        let Ok(LiveEvent::Midi { channel, message }) = LiveEvent::parse(bytes) else { panic!() };
        let delta = (frame - std::mem::replace(&mut now, *frame)) as u32;
        TrackEvent { delta: delta.into(), kind: TrackEventKind::Midi { channel, message } }
    };
    let end = TrackEvent { delta: 0.into(), kind: TrackEventKind::Meta(MetaMessage::EndOfTrack) };
    let header = Header::new(Format::SingleTrack, Timing::Metrical((at(0.5) as u16).into()));
    Smf { header, tracks: vec![events.iter().map(event).chain([end]).collect()] }
        .save(path)
        .unwrap();
}

/// How far below the sound a bounce's difference from `play` is.
fn difference_from_play_db(preset: &str) -> f64 {
    let folder = Folder::new();
    let [midi, wav] = ["score.mid", "played.wav"].map(|name| folder.0.path().join(name));
    save(&score(), &midi);
    let host = eigentone_host::on_cpu();
    let ensemble = Named {
        path: preset.as_ref(),
        contents: source::ensemble(preset.as_ref(), &host, host.plain_job()).unwrap(),
    };
    let recording = Recording {
        path: Some(wav.clone()),
        seconds: Some(SECONDS),
        dry: true,
        ..Recording::default()
    };
    let contents = &source::score(&midi, &host).unwrap();
    play(
        Named { path: &midi, contents },
        ensemble,
        &PlayOptions::default(),
        &recording,
        &host,
        host.plain_job(),
    )
    .unwrap();

    let mut daw = bouncing(preset);
    // The limiter would ride the loudest chords.
    daw.set(Parameter::Gain, "-12 dB");
    let events: Vec<_> =
        score().into_iter().map(|(frame, bytes)| (frame, Sent::Midi(bytes))).collect();
    difference_db(&daw.bounce(&events, SECONDS), &read_wav(&wav))
}

#[test]
fn a_bounce_of_the_marimba_matches_play() {
    let difference_db = difference_from_play_db("marimba");
    assert!(difference_db < -90.0, "{difference_db}");
}

#[test]
fn a_bounce_with_dampers_and_a_motor_matches_play() {
    let difference_db = difference_from_play_db("vibraphone@A4");
    assert!(difference_db < -60.0, "{difference_db}");
}

#[test]
fn repeated_notes_vary_in_the_same_way_from_each_start_of_the_transport() {
    let folder = Folder::new();
    let instance = Instance::new(eigentone_host::on_cpu());
    instance.open(&folder.save("short.json", tone(440.0, 0.05)));
    instance.set_offline(true);
    let mut player = instance.player(RATE_HZ, 1);
    let peaks = [true, true, false, true, true].map(|is_playing| {
        player.set_playing(is_playing);
        player.take_midi(&[0x90, 69, 100]);
        let hop_peak = |_| {
            player.advance(128);
            peak(player.output(0))
        };
        (0..800).map(hop_peak).fold(0.0, f32::max)
    });
    let is_alike = |[first, second]: [usize; 2]| (peaks[first] / peaks[second] - 1.0).abs() < 1e-4;
    assert_eq!([[0, 1], [0, 3], [1, 4]].map(is_alike), [false, true, true], "{peaks:?}");
}
