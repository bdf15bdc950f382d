//! An ensemble, played live by the bytes that a MIDI port would give.

use std::sync::{Arc, mpsc};

use eigentone_instrument::ensemble::{PlayRequest, PreparedEnsemble};
use eigentone_model::{Document, Note};
use eigentone_music::Receiver;
use eigentone_synth::{Backing, Frame, Partial, Player, Pulse, Voice};
use eigentone_workflow::workers::EnsembleWorker;

const DAMPED: &str = r#"{"version": 1, "sets": [{"name": "a", "playing": {"damper": "felt"}, "channels": [1],
    "members": [{"note": "A4", "design": {"version": 1,
    "body": {"type": "table", "modes": [{"hz": 440, "t60_s": 60, "gain": 1}]}}}]}]}"#;

fn prepared() -> PreparedEnsemble {
    let Ok(Document::Ensemble(ensemble)) = Document::parse(DAMPED.as_bytes()) else { panic!() };
    let (wake, woken) = mpsc::channel();
    let (score, transport) = Default::default();
    let host = eigentone_host::on_cpu();
    let mut worker = EnsembleWorker::new(&host, move || _ = wake.send(()));
    worker.submit(
        PlayRequest { ensemble: Arc::from(ensemble), score, transport, rate_hz: 48e3 },
        None,
        &host,
    );
    let ready = woken.iter().find_map(|()| worker.updates().find(|update| update.waiting == 0));
    ready.unwrap().prepared.unwrap().unwrap()
}

/// A band, and the ports that play it.
struct Stage {
    prepared: PreparedEnsemble,
    receiver: Receiver,
}

impl Stage {
    fn new() -> Self {
        Self { prepared: prepared(), receiver: Receiver::default() }
    }

    fn send(&mut self, port: usize, message: &[u8]) {
        self.receiver.take_live(port, message, |action| self.prepared.keys.follow(action));
    }

    /// The second after a message.
    fn after(&mut self, port: usize, message: &[u8]) -> Vec<Frame> {
        self.send(port, message);
        let mut sound = vec![[0.0; 2]; 48_000];
        self.prepared.band.add_to(&mut sound, false);
        sound
    }

    /// The level at the end of that, for the first port.
    fn after_db(&mut self, message: [u8; 3]) -> f32 {
        level_db(&self.after(0, &message))
    }

    /// The pitch of one tone in its second half, from the first and the last time that it rises through zero.
    fn after_hz(&mut self, port: usize, message: &[u8]) -> f64 {
        let sound = self.after(port, message);
        let rise = |(at, [before, after]): (usize, &[Frame; 2])| {
            (before[0] < 0.0 && after[0] >= 0.0)
                .then(|| at as f64 + f64::from(before[0] / (before[0] - after[0])))
        };
        let rises: Vec<_> = sound[24_000..].array_windows().enumerate().filter_map(rise).collect();
        48e3 * (rises.len() - 1) as f64 / (rises[rises.len() - 1] - rises[0])
    }
}

fn level_db(sound: &[Frame]) -> f32 {
    20.0 * sound[47_000..].iter().fold(1e-20_f32, |most, frame| most.max(frame[0].abs())).log10()
}

#[test]
fn the_pedal_holds_the_damper_off_and_the_volume_follows_general_midi() {
    let mut stage = Stage::new();
    assert!(stage.after_db([0x91, 69, 100]) < -200.0, "channel 2 has no set");
    let struck_db = stage.after_db([0x90, 69, 100]);
    stage.after_db([0xB0, 64, 127]);
    // It loses a decibel in each second.
    assert!((stage.after_db([0x80, 69, 0]) - struck_db + 2.0).abs() < 0.1);
    let halved_db = stage.after_db([0xB0, 7, 50]);
    assert!((halved_db - struck_db + 3.0 - 40.0 * 0.5_f32.log10()).abs() < 0.1);
    assert!(stage.after_db([0xB0, 64, 0]) < halved_db - 40.0);
}

#[test]
fn a_ringing_note_follows_its_own_ports_bend_tuning_and_volume() {
    let mut stage = Stage::new();
    let assert_sharp = |hz: f64, semitones: f64| {
        assert!((1200.0 * (hz / 440.0).log2() - 100.0 * semitones).abs() < 0.01, "{hz}");
    };
    stage.send(0, &[0x90, 69, 100]);
    assert_sharp(stage.after_hz(0, &[0xe0, 0, 0x60]), 1.0);
    assert_sharp(stage.after_hz(1, &[0xe0, 0, 0]), 1.0);
    assert_sharp(stage.after_hz(0, &[0xf0, 0x7f, 0x7f, 8, 2, 0, 1, 69, 70, 0x20, 0, 0xf7]), 2.25);
    assert!(level_db(&stage.after(1, &[0xb0, 7, 0])) > -40.0);
    assert!(level_db(&stage.after(0, &[0xb0, 7, 0])) < -200.0);
}

#[test]
fn an_mpe_note_plays_its_masters_set_and_keeps_its_pitch_once_its_key_is_up() {
    let mut stage = Stage::new();
    for message in [[0xb0, 101, 0], [0xb0, 100, 6], [0xb0, 6, 15], [0xb0, 64, 127], [0x99, 69, 100]]
    {
        stage.send(0, &message);
    }
    // A quarter of the way up 48 semitones.
    assert!((stage.after_hz(0, &[0xe9, 0, 0x50]) - 880.0).abs() < 0.01);
    stage.send(0, &[0x89, 69, 0]);
    assert!((stage.after_hz(0, &[0xe9, 0, 0x40]) - 880.0).abs() < 0.01);
}

#[test]
fn sostenuto_holds_a_note_and_all_sound_off_stops_it() {
    let mut stage = Stage::new();
    let struck_db = stage.after_db([0x90, 69, 100]);
    stage.send(0, &[0xb0, 66, 127]);
    assert!(stage.after_db([0x80, 69, 0]) > struck_db - 1.1);
    assert!(stage.after_db([0xb0, 120, 0]) < -200.0);
    assert!((stage.after_db([0x90, 69, 100]) - struck_db).abs() < 2.0);
}

/// Five seconds of a hundred notes a second, and a second more.
fn pedalled(mut player: Player, mut press: impl FnMut(u8)) -> Vec<f32> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut sound = vec![[0.0; 2]; 6 * 48_000];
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
    let peak = sound.iter().fold(0.0_f32, |most, sample| most.max(sample.abs()));
    let bend = sound.array_windows().map(|[a, b, c]| (a - 2.0 * b + c).abs()).fold(0.0, f32::max);
    assert!((0.1..=1.0).contains(&peak) && bend < 0.02 * peak, "{bend} of {peak}");
}

#[test]
fn five_hundred_notes_under_the_pedal_neither_clip_nor_click() {
    let PreparedEnsemble { band, mut keys, sources, .. } = prepared();
    let (player, mut handle) = Player::new(48e3);
    assert!(sources.len() <= 128, "each key rings on one voice, however often it is played");
    handle.set_backing(eigentone_synth::BackingLayer::Band, Some(Box::new(band)));
    let mut receiver = Receiver::default();
    let mut send = |message: [u8; 3]| receiver.take_live(0, &message, |action| keys.follow(action));
    send([0xb0, 64, 127]);
    assert_level_and_smooth(&pedalled(player, |key| {
        send([0x90, key, 100]);
        send([0x80, key, 0]);
    }));
}

#[test]
fn five_hundred_single_notes_make_room_for_each_other_without_a_click() {
    let (player, mut handle) = Player::new(48e3);
    assert_level_and_smooth(&pedalled(player, |key| {
        let hz = Note::new(key.into()).unwrap().default_hz();
        let voice = Voice::rigid(vec![Partial::new(hz, 60.0, 1.0, [1.0.into(); 2])]);
        handle.start_note(&voice, Pulse { impulse_n_s: 0.1, duration_s: 1e-3 }).unwrap();
    }));
}

#[test]
fn the_way_from_a_message_to_its_touch_allocates_nothing_and_keeps_its_sample_time() {
    let PreparedEnsemble { mut band, mut keys, .. } = prepared();
    let mut receiver = Receiver::with_live_ports(1);
    let messages = [
        [0xb0, 64, 127],
        [0x90, 69, 100],
        [0xe0, 0, 0x50],
        [0xb0, 7, 90],
        [0x80, 69, 0],
        [0xb0, 64, 0],
    ];
    let counted = allocation_counter::measure(|| {
        for message in messages {
            receiver.take_live(0, &message, |action| keys.follow_at(300, action));
        }
    });
    assert_eq!(counted.count_total, 0);
    let mut sound = vec![[0.0; 2]; 1024];
    band.add_to(&mut sound, false);
    let onset = sound.iter().position(|frame| frame[0] != 0.0).unwrap();
    assert!((300..=302).contains(&onset), "{onset}");
}
