//! A score under a transport, on the audio thread.

use std::sync::Arc;

use eigentone_music::{
    Band, Bus, Event, EventKind, EventSender, EventSink, Performance, Transport,
};
use eigentone_synth::{Backing, Frame, Held, Mallet, Partial, Touch, TouchEvent, Voice};
use num_complex::Complex64;

const RATE: usize = 48_000;

fn blow() -> Touch {
    Mallet::RUBBER.pulse(0.8, 1.0).into()
}

fn event(bus: usize, kind: EventKind) -> Event {
    Event { bus, voice: 0, kind }
}

/// Short notes at 0.1 and 0.6 s in a score of 1 s, and a second bus with no strikes.
fn band() -> (Band, EventSender, Arc<Transport>) {
    let bus = |frames: &[u64]| {
        let voices = vec![Voice::rigid(vec![Partial::new(500.0, 0.05, 1.0, [Complex64::ONE; 2])])];
        let events = frames.iter().map(|&frame| TouchEvent::new(frame, 0, blow())).collect();
        Bus::from(Performance { voices, events, rate_hz: RATE as f64, signal: None })
    };
    let transport = Arc::new(Transport::default());
    let (band, sender, _) =
        Band::new(vec![bus(&[4800, 28_800]), bus(&[])], RATE as f64, 1.0, transport.clone(), 1.0);
    transport.set_playing(true);
    (band, sender, transport)
}

fn heard(band: &mut Band, frames: usize) -> Vec<Frame> {
    let mut sound = vec![[0.0; 2]; frames];
    let counted = allocation_counter::measure(|| {
        sound.chunks_mut(331).for_each(|block| band.add_to(block, false))
    });
    assert_eq!(counted.count_total, 0);
    sound
}

/// The times at which notes start, in milliseconds.
fn onsets(sound: &[Frame]) -> Vec<usize> {
    let peak = sound.iter().fold(0.0_f32, |peak, frame| peak.max(frame[0].abs()));
    let loud: Vec<_> =
        (0..sound.len()).filter(|&frame| sound[frame][0].abs() > 0.002 * peak).collect();
    loud.chunk_by(|a, b| b - a < 480).map(|note| note[0] / 48).collect()
}

#[test]
fn it_plays_to_the_end_and_then_stops_at_the_start() {
    let (mut band, _, transport) = band();
    assert_eq!(onsets(&heard(&mut band, 2 * RATE)), [100, 600]);
    assert_eq!((transport.is_playing(), transport.position_s()), (false, 0.0));
}

#[test]
fn a_loop_keeps_time_and_a_seek_skips() {
    let (mut band, _, transport) = band();
    transport.seek(0.5);
    transport.set_loop(Some([0.5, 0.75]));
    assert_eq!(onsets(&heard(&mut band, RATE)), [100, 350, 600, 850]);
}

#[test]
fn a_live_note_adds_to_the_score_and_leaves_it_as_it_was() {
    let played = |is_playing: bool, has_live_note: bool| {
        let (mut band, mut sender, transport) = band();
        transport.set_playing(is_playing);
        heard(&mut band, 4864);
        if has_live_note {
            sender.send_at(0, event(1, EventKind::Touch(0, blow())));
        }
        heard(&mut band, RATE)
    };
    let [both, score, note] = [played(true, true), played(true, false), played(false, true)];
    let peak = note.iter().fold(0.0_f32, |peak, frame| peak.max(frame[0].abs()));
    assert!(
        peak > 0.0
            && (0..RATE).all(|at| (both[at][0] - score[at][0] - note[at][0]).abs() < 1e-5 * peak)
    );
}

#[test]
fn a_stalled_band_still_gets_its_release() {
    let (mut band, mut sender, transport) = band();
    transport.set_playing(false);
    let noise = Held::Noise { impulse_n_s: 1.0, cutoff_hz: 1000.0, resistance_n_s_m: 0.0 };
    sender.send_at(0, event(1, EventKind::Touch(0, Touch::Held(noise, f64::INFINITY))));
    assert!(heard(&mut band, RATE)[RATE - 1][0] != 0.0);
    (0..10_000).for_each(|_| sender.send_at(0, event(0, EventKind::Touch(0, blow()))));
    sender.send_at(0, event(1, EventKind::Lift(0)));
    assert_eq!(heard(&mut band, RATE)[RATE - 1], [0.0; 2]);
}

#[test]
fn a_timed_event_lands_on_its_sample_and_an_untimed_one_on_the_next_hop() {
    // After 300 frames the band has computed up to frame 384.
    for (offset, expected) in [(None, 84), (Some(10), 84), (Some(85), 85), (Some(1001), 1001)] {
        let (mut band, mut sender, transport) = band();
        transport.set_playing(false);
        heard(&mut band, 300);
        let note = event(1, EventKind::Touch(0, blow()));
        match offset {
            Some(offset) => sender.send_at(offset, note),
            None => sender.send_at(0, note),
        }
        assert_eq!(heard(&mut band, 2000).iter().position(|frame| frame[0] != 0.0), Some(expected));
    }
}
