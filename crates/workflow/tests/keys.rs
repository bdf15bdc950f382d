//! An ensemble, played live by the bytes that a MIDI port would give.

use std::sync::{Arc, mpsc};

use eigentone_model::{Document, Note};
use eigentone_music::{Gesture, Origin};
use eigentone_synth::{Backing, Partial, Player, Pulse, Voice};
use eigentone_workflow::ensemble::{Bandstand, Lineup, Programme};

const DAMPED: &str = r#"{"version": 1, "sets": [{"name": "a", "playing": {"damper": "felt"}, "channels": [1],
    "members": [{"note": "A4", "design": {"version": 1,
    "body": {"type": "table", "modes": [{"hz": 440, "t60_s": 60, "gain": 1}]}}}]}]}"#;

fn lineup() -> Lineup {
    let Ok(Document::Ensemble(ensemble)) = Document::parse(DAMPED.as_bytes()) else { panic!() };
    let ((wake, woken), (score, transport)) = (mpsc::channel(), Default::default());
    let mut bandstand = Bandstand::new(move || _ = wake.send(()));
    bandstand.give(
        Programme { ensemble: Arc::from(ensemble), score, transport, rate_hz: 48e3 },
        Arc::default(),
    );
    let ready = woken.iter().find_map(|()| bandstand.bulletins().find(|own| own.waiting == 0));
    ready.unwrap().lineup.unwrap().unwrap()
}

/// The level a second after a message.
fn after_db(Lineup { band, keys, .. }: &mut Lineup, message: [u8; 3]) -> f32 {
    let (channel, gesture) = Gesture::parse(&message).unwrap();
    keys.take(Origin { track: None, channel: Some(channel) }, gesture);
    let mut sound = vec![[0.0; 2]; 48_000];
    band.add_to(&mut sound, false);
    20.0 * sound[47_000..].iter().fold(1e-20_f32, |most, frame| most.max(frame[0].abs())).log10()
}

#[test]
fn the_pedal_holds_the_damper_off_and_the_volume_follows_general_midi() {
    let mut lineup = lineup();
    assert!(after_db(&mut lineup, [0x91, 69, 100]) < -200.0, "channel 2 has no set");
    let struck_db = after_db(&mut lineup, [0x90, 69, 100]);
    after_db(&mut lineup, [0xB0, 64, 127]);
    // It loses a decibel in each second.
    assert!((after_db(&mut lineup, [0x80, 69, 0]) - struck_db + 2.0).abs() < 0.1);
    let halved_db = after_db(&mut lineup, [0xB0, 7, 50]);
    assert!((halved_db - struck_db + 3.0 - 40.0 * 0.5_f32.log10()).abs() < 0.1);
    assert!(after_db(&mut lineup, [0xB0, 64, 0]) < halved_db - 40.0);
}

/// Five seconds of a hundred notes a second, and a second more.
fn pedalled(mut player: Player, mut press: impl FnMut(u8)) -> Vec<f32> {
    let (mut random, mut sound) = (fastrand::Rng::with_seed(1), vec![[0.0; 2]; 6 * 48_000]);
    for (index, block) in sound.chunks_mut(480).enumerate() {
        if index < 500 {
            press(random.u8(57..=69));
        }
        player.render(block);
    }
    sound.iter().map(|frame| frame[0]).collect()
}

/// Tones up to ω bend by at most (ω/rate)² of their peak in a sample, which is 0.3 % at 440 Hz. One
/// note of 24 that was cut off would jump by several times the 2 % that is allowed here.
#[track_caller]
fn assert_level_and_smooth(sound: &[f32]) {
    let peak = sound.iter().fold(0.0_f32, |most, own| most.max(own.abs()));
    let bend = sound.array_windows().map(|[a, b, c]| (a - 2.0 * b + c).abs()).fold(0.0, f32::max);
    assert!((0.1..=1.0).contains(&peak) && bend < 0.02 * peak, "{bend} of {peak}");
}

#[test]
fn five_hundred_notes_under_the_pedal_neither_clip_nor_click() {
    let (Lineup { band, mut keys, sources, .. }, (player, mut remote)) =
        (lineup(), Player::new(48e3));
    assert!(sources.len() <= 128, "each key rings on one voice, however often it is played");
    remote.set_backing(Some(Box::new(band)));
    let origin = Origin { track: None, channel: Some(1) };
    keys.take(origin, Gesture::Pedal(true));
    assert_level_and_smooth(&pedalled(player, |key| {
        let note = Note::new(key.into()).unwrap();
        keys.take(origin, Gesture::Press(note, 100));
        keys.take(origin, Gesture::Release(note));
    }));
}

#[test]
fn five_hundred_single_notes_make_room_for_each_other_without_a_click() {
    let (player, mut remote) = Player::new(48e3);
    assert_level_and_smooth(&pedalled(player, |key| {
        let hz = Note::new(key.into()).unwrap().usual_hz();
        let voice = Voice::rigid(vec![Partial::new(hz, 60.0, 1.0, [1.0.into(); 2])]);
        remote.strike(&voice, Pulse { impulse_n_s: 0.1, duration_s: 1e-3 }).unwrap();
    }));
}
