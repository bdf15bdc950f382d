//! What the plug-in owes to the host's threads.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use clack_host::events::event_types::NoteExpressionType as Kind;
use eigentone_daw::{Instance, Parameter, Player};
use eigentone_music::peak;
use eigentone_solver::Cache;
use eigentone_workflow::host::Threads;

use crate::daw::{Daw, MULTI_OUT, Sent};
use crate::designs::{Folder, eventually};
use crate::{RATE_HZ, bouncing, entry};

const SYSTEM_MESSAGES: [&[u8]; 4] = [
    &[0xf0, 0x7e, 0x7f, 9, 1, 0xf7],
    &[0xf0, 0x7f, 0x7f, 8, 2, 3, 2, 60, 61, 0, 0, 62, 50, 9, 9, 0xf7],
    &[0xf0, 0x7f, 0x7f, 8, 8, 3, 127, 127, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 0xf7],
    &[],
];

fn any_event(random: &mut fastrand::Rng) -> Sent {
    let [key, id] = [random.u8(..128), random.u8(..16)];
    let kinds = [Kind::Tuning, Kind::Volume, Kind::Pan, Kind::Brightness, Kind::Pressure];
    let wild = [f64::NAN, -1e9, 1e9];
    let value = if random.u8(..20) == 0 { random.choice(wild).unwrap() } else { random.f64() };
    match random.u8(..16) {
        0..=3 => Sent::On(key, id.into()),
        4 | 5 => Sent::Off(id.into()),
        6 => Sent::Choke(id.into()),
        7 | 8 => Sent::Express(id.into(), random.choice(kinds).unwrap(), value),
        9 => Sent::SysEx(random.choice(SYSTEM_MESSAGES).unwrap()),
        10 | 11 => {
            let parameter = *random.choice(Parameter::ALL).unwrap();
            Sent::Turn(parameter, value * parameter.max_position())
        }
        12 => Sent::Midi([
            0xb0 | id,
            random.choice([1, 6, 7, 10, 64, 66, 74, 100, 101, 120, 123]).unwrap(),
            key,
        ]),
        _ => Sent::Midi([random.u8(0x80..), key, random.u8(..)]),
    }
}

#[test]
fn no_events_automation_or_change_of_instrument_make_the_audio_thread_use_the_heap() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut daw = Daw::new(&entry(), MULTI_OUT);
    let input: Vec<_> = (0..12_000).map(|_| 0.1 * (random.f32() - 0.5)).collect();
    daw.open("wire".as_ref());
    daw.activate(RATE_HZ, 256);
    for preset in ["wire", "vibraphone@A4", "chime-tube", "kalimba", "string", "pipe"] {
        daw.open(preset.as_ref());
        // Waiting for the voices must not use it either.
        daw.set_offline(true);
        daw.render(&[(0, Sent::Turn(Parameter::Gain, 0.75)), (0, Sent::On(60, 0))], &[], 256);
        daw.set_offline(false);
        let mut loudest = 0.0_f32;
        for round in 0..4 {
            daw.block = random.usize(1..=256);
            let mut events: Vec<_> =
                (0..300).map(|_| (random.usize(..12_000), any_event(&mut random))).collect();
            events.sort_by_key(|event| event.0);
            let outputs = daw.render(&events, &input[..6000 * (round % 3)], 12_000);
            assert!(
                outputs.iter().flatten().flatten().all(|sample| sample.abs() < 1.0),
                "{preset}"
            );
            loudest = loudest.max(peak(&outputs[0]));
        }
        daw.reset();
        assert!(loudest > 0.01 && daw.heap_uses == 0, "{preset}: {loudest}, {}", daw.heap_uses);
    }
    // Far more controllers in one hop than any queue would hold.
    let chord = (0..128).map(|key| (0, Sent::On(key, key.into())));
    let flood = (0..2000).map(|step| (1, Sent::Midi([0xb0, 7, (step % 128) as u8])));
    daw.render(&chord.chain(flood).collect::<Vec<_>>(), &[], 512);
    assert_eq!(daw.heap_uses, 0);
}

#[test]
fn two_instances_have_their_own_sound_and_parameters() {
    let folder = Folder::new();
    let mut first = bouncing(folder.tone());
    let alone = first.bounce(&[(0, Sent::On(69, 1))], 0.2);
    let mut second = bouncing("wire");
    second.set(Parameter::Size, "2");
    second.bounce(&[(0, Sent::Midi([0xe0, 0, 0])), (0, Sent::On(60, 1))], 0.2);
    assert!(first.bounce(&[(0, Sent::On(69, 1))], 0.2) == alone);
}

struct NoCache;

impl Cache for NoCache {
    fn load(&self, _: &[u8; 32]) -> Option<Vec<u8>> {
        None
    }

    fn store(&self, _: &[u8; 32], _: &[u8]) {}
}

#[test]
fn a_played_key_is_solved_first_and_borrows_a_body_until_then_and_closing_ends_the_work() {
    let cache = Arc::new(NoCache);
    let instance = Instance::new(eigentone_workflow::Host {
        cache: cache.clone(),
        ..eigentone_host::on_cpu()
    });
    let mut player = instance.player(RATE_HZ, 1);
    let mut play = |key: u8| {
        player.reset();
        player.take_midi(&[0x90, key, 100]);
        (0..4).for_each(|_| player.advance(128));
        peak(player.output(0))
    };
    let is_solved =
        |key: u8| instance.status().solved.iter().any(|(source, _)| source.note.number() == key);
    // In the order of the keyboard, the top notes would come last.
    eventually(|| play(95) > 0.0 && is_solved(95));
    // A machine with many cores solves most of the keyboard at once.
    let is_small = std::thread::available_parallelism().unwrap().get() <= 8;
    assert!(!(is_small && is_solved(94)) && play(94) > 0.0);
    drop((player, instance));
    eventually(|| Arc::strong_count(&cache) == 1);
}

/// The machine's threads, with a clock that panics once when it is told to.
struct FailingClock(Arc<dyn Threads>, AtomicBool);

impl Threads for FailingClock {
    fn spawn(&self, work: Box<dyn FnOnce() + Send>) {
        self.0.spawn(work)
    }

    fn now(&self) -> Duration {
        assert!(!self.1.swap(false, SeqCst), "the clock fails");
        self.0.now()
    }

    fn sleep(&self, time: Duration) {
        self.0.sleep(time)
    }
}

#[test]
fn after_a_panic_the_sound_comes_back_with_a_message_and_a_second_failure_does_not_hang_a_bounce() {
    let folder = Folder::new();
    let host = eigentone_host::on_cpu();
    let clock = Arc::new(FailingClock(host.threads.clone(), false.into()));
    let instance = Instance::new(eigentone_workflow::Host { threads: clock.clone(), ..host });
    instance.open(&folder.tone());
    instance.set_offline(true);
    let mut player = instance.player(RATE_HZ, 1);
    let played_peak = |player: &mut Player| {
        player.reset();
        player.take_midi(&[0x90, 69, 100]);
        (0..4).for_each(|_| player.advance(128));
        peak(player.output(0))
    };
    let says = |words: &str| {
        instance.status().fault.is_some_and(|fault| fault.to_string().contains(words))
    };
    let first_peak = played_peak(&mut player);
    clock.1.store(true, SeqCst);
    eventually(|| says("solved again"));
    assert!(first_peak > 0.01 && (played_peak(&mut player) / first_peak - 1.0).abs() < 1e-5);
    player.fail();
    assert!(played_peak(&mut player) == 0.0 && says("failed twice"));
}
