//! A score and keys on the design that is being edited, with the player stepped by hand.

use std::sync::Arc;

use eigentone_instrument::live::{Instrument, ScoreCursor, Solo, SoloRole, SolvedDesign};
use eigentone_model::Document;
use eigentone_music::{Band, Origin, Receiver, Score, Transport};
use eigentone_synth::{BackingLayer, EffectChain, Effects, Limiter, Player, PlayerHandle};

const RATE_HZ: f64 = 48_000.0;

/// One mode, whose key is A4.
fn instrument(t60_s: f64) -> Option<Instrument> {
    let text = format!(
        r#"{{"version": 1, "body": {{"type": "table", "modes": [{{"hz": 440, "t60_s": {t60_s}, "gain": 1}}]}}, "sound": {{"mallet": "metal"}}}}"#
    );
    let Ok(Document::Design(design)) = Document::parse(text.as_bytes()) else { panic!() };
    Some(Instrument::new(SolvedDesign::unsolved(&design)?.into(), &design, Default::default()))
}

struct Stage {
    player: Player,
    handle: PlayerHandle,
    solo: Solo,
    cursor: ScoreCursor,
    score: Score,
    transport: Arc<Transport>,
    random: fastrand::Rng,
}

impl Stage {
    /// A4 on each of eight beats, half a second apart.
    fn new(t60_s: f64) -> Self {
        let track =
            [[0, 0x90, 69, 100, 96, 0x80, 69, 0].repeat(8), vec![0, 0xff, 0x2f, 0]].concat();
        let score = Score::parse(
            &[&b"MThd\0\0\0\x06\0\0\0\x01\0\x60MTrk\0\0\0"[..], &[track.len() as u8], &track]
                .concat(),
        )
        .unwrap();
        let (player, mut handle) = Player::new(RATE_HZ);
        let transport = Arc::<Transport>::default();
        let (band, ..) = Band::new(Vec::new(), RATE_HZ, 1.0, transport.clone(), score.length_s());
        handle.set_backing(BackingLayer::Band, Some(Box::new(band)));
        handle.set_effects(EffectChain::new(
            &Effects { has_small_room: false, ..Effects::default() },
            RATE_HZ,
        ));
        let mut solo = Solo::default();
        solo.instrument = instrument(t60_s);
        solo.role = SoloRole::Alone;
        Self {
            player,
            handle,
            solo,
            cursor: ScoreCursor::default(),
            score,
            transport,
            random: fastrand::Rng::with_seed(1),
        }
    }

    /// The left ear for some time. The score is followed at uneven moments, up to 60 ms apart.
    fn hear(&mut self, seconds: f64) -> Vec<f32> {
        let mut sound = vec![[0.0; 2]; (seconds * RATE_HZ) as usize];
        let mut rest = &mut sound[..];
        while !rest.is_empty() {
            self.solo.follow_score(
                &self.score,
                &self.transport,
                &mut self.cursor,
                &mut self.handle,
            );
            let (block, later) = rest.split_at_mut(self.random.usize(1..2900).min(rest.len()));
            self.player.render(block);
            rest = later;
        }
        sound.into_iter().map(|frame| frame[0]).collect()
    }
}

/// The frames at which a sound rises out of silence.
fn onsets(sound: &[f32]) -> Vec<usize> {
    let loud: Vec<_> = (0..sound.len()).filter(|&frame| sound[frame].abs() > 1e-3).collect();
    loud.chunk_by(|a, b| b - a < 2000).map(|note| note[0] - Limiter::DELAY).collect()
}

fn level_db(sound: &[f32], time_s: f64) -> f32 {
    20.0 * sound[(time_s * RATE_HZ) as usize..][..480]
        .iter()
        .fold(1e-12_f32, |peak, sample| peak.max(sample.abs()))
        .log10()
}

#[test]
fn notes_land_on_their_samples_however_unevenly_the_score_is_followed_and_round_a_loop() {
    let mut stage = Stage::new(0.1);
    stage.transport.set_loop(Some([0.25, 1.5]));
    stage.transport.set_playing(true);
    let onsets = onsets(&stage.hear(4.2));
    let from_first: Vec<_> = onsets.iter().map(|onset| onset - onsets[0]).collect();
    assert!(onsets[0] < 10, "{onsets:?}");
    assert_eq!(
        from_first,
        [0.0, 0.5, 1.0, 1.75, 2.25, 3.0, 3.5].map(|time_s| (time_s * RATE_HZ) as usize)
    );
}

#[test]
fn a_pause_and_a_seek_neither_lose_nor_repeat_a_note_and_the_score_ends() {
    let mut stage = Stage::new(0.1);
    stage.transport.set_playing(true);
    assert_eq!(onsets(&stage.hear(0.8)).len(), 2);
    stage.transport.set_playing(false);
    assert_eq!(onsets(&stage.hear(1.0)), [0; 0]);
    stage.transport.set_playing(true);
    assert_eq!(onsets(&stage.hear(0.5)).len(), 1);
    stage.transport.seek(3.0);
    assert_eq!(onsets(&stage.hear(2.0)).len(), 2);
    assert!(!stage.transport.is_playing());
}

#[test]
fn an_edit_is_heard_on_the_next_note_and_the_last_rings_on() {
    let mut stage = Stage::new(0.6);
    stage.transport.set_playing(true);
    let mut sound = stage.hear(0.1);
    stage.solo.instrument = instrument(0.3);
    sound.extend(stage.hear(0.9));
    let fall_db = |from_s: f64| level_db(&sound, from_s) - level_db(&sound, from_s + 0.1);
    assert!((fall_db(0.2) - 10.0).abs() < 0.3, "{}", fall_db(0.2));
    assert!((fall_db(0.52) - 20.0).abs() < 0.5, "{}", fall_db(0.52));
}

#[test]
fn a_key_does_not_wait_behind_the_scores_notes() {
    let mut stage = Stage::new(0.1);
    stage.transport.set_playing(true);
    stage.hear(0.45);
    stage.solo.follow_score(&stage.score, &stage.transport, &mut stage.cursor, &mut stage.handle);
    Receiver::default().take_live(0, &[0x90, 81, 100], |action| {
        stage.solo.follow(action, Origin::default(), &mut stage.handle)
    });
    assert!(onsets(&stage.hear(0.02))[0] < 140);
}
