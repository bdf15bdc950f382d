//! The CUDA kernels against the CPU engine and closed forms, on a GPU or on the host's stand-in.

#[path = "../../synth/tests/engine/pieces.rs"]
mod pieces;

use eigentone_cuda::{Gate, Gpu};
use eigentone_synth::{
    Engine, EngineSettings, Frame, Held, Mallet, Motor, Player, Touch, TouchEvent, Voice,
    render_reference,
};
use nalgebra::{DMatrix, dmatrix};
use pieces::{RATE_HZ, TAP, error_db, piece, sine, tapped_sine};

fn gpu() -> Gpu {
    Gpu::start(&Gate::default()).unwrap()
}

fn engine(voices: &[Voice], hop: usize, gpu: Option<&Gpu>) -> Engine {
    let mut engine = Engine::new(voices, EngineSettings { hop, ..EngineSettings::live(RATE_HZ) });
    gpu.into_iter().for_each(|gpu| engine.accelerate(gpu.accelerator()));
    engine
}

fn render(mut engine: Engine, events: &[TouchEvent], frames: usize) -> Vec<Frame> {
    let mut output = vec![[0.0; 2]; frames];
    engine.render(&mut events.iter().copied().peekable(), &mut output);
    assert_eq!(engine.take_fault(), None);
    output
}

fn widened(frames: Vec<Frame>) -> Vec<[f64; 2]> {
    frames.into_iter().map(|frame| frame.map(f64::from)).collect()
}

#[test]
#[ignore = "needs a GPU, or the stand-in of .ci/cuda"]
fn every_hop_matches_the_cpu_engine_and_the_plain_kernel() {
    let gpu = gpu();
    for (seed, hop) in (0..24).zip([32, 128, 512, 4096].into_iter().cycle()) {
        let (voices, events) = piece(seed, 40_000);
        let [on_gpu, on_cpu] =
            [Some(&gpu), None].map(|gpu| render(engine(&voices, hop, gpu), &events, 40_000));
        let exact = render_reference(&voices, &events, RATE_HZ, 40_000);
        let errors = [error_db(&on_gpu, &exact), error_db(&on_gpu, &widened(on_cpu))];
        assert!(errors[0] < -116.0 && errors[1] < -110.0, "{errors:.1?} dB, seed {seed}");
        let onset = on_gpu.iter().position(|&frame| frame != [0.0; 2]);
        assert_eq!(onset, Some(events[0].frame as usize));
    }
}

#[test]
#[ignore = "needs a GPU, or the stand-in of .ci/cuda"]
fn crowded_bins_and_thousands_of_overlapping_strikes_add_up() {
    let mut voices = piece(7, 2).0;
    voices[0].partials = (0..5000)
        .flat_map(|n| sine(440.0 + f64::from(n) / 99.0, 9.0)[0].partials.clone())
        .collect();
    voices[2].partials.clear();
    let event = |index: u64| TouchEvent {
        frame: 2 * index,
        voice: index as usize % 3,
        place: 0,
        touch: Mallet::YARN.pulse(0.1 + (index % 7) as f64 / 8.0, 0.2).into(),
    };
    let (gpu, events) = (gpu(), (0..3000).map(event).collect::<Vec<_>>());
    let [first, again, on_cpu] = [Some(&gpu), Some(&gpu), None]
        .map(|gpu| render(engine(&voices, 512, gpu), &events, 12_000));
    assert!(first == again);
    assert!(error_db(&first, &widened(on_cpu)) < -110.0);
}

#[test]
#[ignore = "needs a GPU, or the stand-in of .ci/cuda"]
fn a_body_that_is_touched_goes_to_the_cpu_and_back_with_its_state() {
    let mut voices: Vec<_> =
        piece(5, 2).0.into_iter().map(|voice| Voice::new(voice.partials)).collect();
    voices[1].motor = Some(Motor { hz: 5.0, partials: voices[1].partials.clone() });
    let touches = [
        Touch::Swing(Mallet::RUBBER.swing(0.6)),
        Mallet::YARN.pulse(0.5, 1.0).into(),
        Touch::Held(Held::Damper { resistance_n_s_m: 0.5, turns_per_s: 0.0 }, 0.01),
        Touch::Held(
            Held::Noise { impulse_n_s: 0.1, cutoff_hz: 900.0, resistance_n_s_m: 0.0 },
            0.02,
        ),
    ];
    let event = |index: usize| TouchEvent {
        frame: 1777 * index as u64,
        voice: index % 3,
        place: 0,
        touch: touches[index % 4],
    };
    let (gpu, events) = (gpu(), (0..20).map(event).collect::<Vec<_>>());
    for hop in [128, 1024] {
        let [on_gpu, on_cpu] =
            [Some(&gpu), None].map(|gpu| render(engine(&voices, hop, gpu), &events, 48_000));
        assert!(error_db(&on_gpu, &widened(on_cpu)) < -110.0);
    }
}

#[test]
#[ignore = "needs a GPU, or the stand-in of .ci/cuda"]
fn the_phase_is_right_after_an_hour() {
    let (hz, t60_s) = (19_876.543, 36_000.0);
    let mut engine = engine(&sine(hz, t60_s), 4096, Some(&gpu()));
    let mut events = [TouchEvent::new(0, 0, TAP.into())].into_iter().peekable();
    let mut second = vec![[0.0; 2]; RATE_HZ as usize];
    (0..=3600).for_each(|_| engine.render(&mut events, &mut second));
    let exact = |frame: usize| {
        let z = tapped_sine(hz, t60_s, 3600.0 + frame as f64 / RATE_HZ);
        [z.re, z.im]
    };
    assert_eq!(engine.take_fault(), None);
    assert!(error_db(&second, &(0..second.len()).map(exact).collect::<Vec<_>>()) < -110.0);
}

#[test]
#[ignore = "needs a GPU, or the stand-in of .ci/cuda"]
fn live_notes_are_damped_stolen_and_metered_as_on_the_cpu() {
    let (gpu, voices) = (gpu(), piece(3, 2).0);
    let [on_gpu, on_cpu] = [Some(&gpu), None].map(|gpu| {
        let (mut player, mut handle) = Player::new(RATE_HZ);
        gpu.into_iter().for_each(|gpu| player.accelerate(gpu.accelerator()));
        let (mut sound, mut meters) = (vec![[0.0; 2]; 70 * 300], Vec::new());
        for (index, block) in sound.chunks_mut(300).enumerate() {
            let note = handle.start_note(&voices[index % 3], Mallet::YARN.pulse(0.5, 1.0)).unwrap();
            if index % 5 == 0 {
                handle.damp(note);
            }
            player.render(block);
            let mut amplitudes = handle.amplitudes(note).unwrap();
            meters.extend((0..25).map(|_| [(); 2].map(|()| amplitudes.next().unwrap())));
        }
        assert_eq!(handle.fault(), None);
        [sound, meters]
    });
    for (on_gpu, on_cpu) in on_gpu.into_iter().zip(on_cpu) {
        assert!(error_db(&on_gpu, &widened(on_cpu)) < -110.0);
    }
}

#[test]
#[ignore = "needs a GPU, or the stand-in of .ci/cuda"]
fn cusolver_reads_lower_triangles_and_names_a_matrix_that_is_not_definite() {
    let (gpu, a) = (gpu(), dmatrix![2.0, 99.0; 1.0, 2.0]);
    let (values, vectors) = gpu.eigenpairs(a.clone(), &dmatrix![2.0, -99.0; 0.0, 2.0]).unwrap();
    assert!((values[0] - 0.5).abs() + (values[1] - 1.5).abs() < 1e-14);
    let signed = &vectors * DMatrix::from_diagonal(&vectors.row(0).map(f64::signum).transpose());
    assert!((signed - dmatrix![0.5, 0.5; -0.5, 0.5]).amax() < 1e-14);

    let cause = gpu.eigenpairs(a, &dmatrix![1.0, 0.0; 0.0, -1.0]).unwrap_err();
    assert!(cause.contains("not positive definite at row 2"), "{cause}");
}
