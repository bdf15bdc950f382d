//! An ensemble, played live by the bytes that a MIDI port would give.

use std::sync::{Arc, mpsc};

use eigentone_model::Document;
use eigentone_music::{Gesture, Origin};
use eigentone_synth::Backing;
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
