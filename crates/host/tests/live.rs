//! Solving while editing, and what the studio keeps between runs.

use std::collections::BTreeMap;
use std::f64::consts::PI;
use std::path::Path;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};

use eigentone_host::home::HomeFolder;
use eigentone_host::on_cpu;
use eigentone_instrument::Technique;
use eigentone_instrument::live::{Instrument, SolvedDesign, Stage};
use eigentone_model::{Contact, Design, Document, Note, Strike, Target, Tool, cents};
use eigentone_solver::Cache;
use eigentone_synth::{self as synth, EffectChain, Engine, EngineSettings};
use eigentone_workflow::home::Home;
use eigentone_workflow::recovery::{Origin, Role, UnsavedWork};
use eigentone_workflow::workers::{Answer, DesignWorker};
use eigentone_workflow::{Host, editing};

/// A thin, pinned steel rectangle 100 mm high and 5 mm thick, in vacuum.
fn plate(width_mm: f64, holes: &str) -> Design {
    let text = format!(
        r#"{{"version": 1, "material": "steel", "medium": "vacuum", "supports": [{{"type": "pinned", "edge": "outer"}}],
            "body": {{"type": "plate", "theory": "thin", "thickness_mm": 5, "holes": [{holes}],
                      "outline": {{"shape": "rectangle", "width_mm": {width_mm}, "height_mm": 100}}}}}}"#
    );
    let Ok(Document::Design(design)) = Document::parse(text.as_bytes()) else { panic!() };
    *design
}

/// Navier's solution.
fn exact_hz(width_mm: f64, waves: f64) -> f64 {
    let speed_m_s = (210e9 / (12.0 * 7800.0 * (1.0 - 0.31_f64.powi(2)))).sqrt();
    PI / 2.0 * 0.005 * speed_m_s * ((waves * 1e3 / width_mm).powi(2) + 100.0)
}

struct Waiting(DesignWorker, Receiver<()>);

impl Waiting {
    fn new() -> Self {
        let (excitability, woken) = mpsc::channel();
        Self(DesignWorker::new(&on_cpu(), move || _ = excitability.send(())), woken)
    }

    fn answers(&mut self) -> Vec<Answer> {
        let mut answers = Vec::new();
        while self.0.is_busy() {
            self.1.recv().unwrap();
            answers.extend(self.0.answer());
        }
        answers
    }
}

#[test]
fn an_edit_is_previewed_and_then_refined_and_cancels_the_one_before() {
    let mut solver = Waiting::new();
    solver.0.edit(&plate(900.0, ""), false);
    solver.0.edit(&plate(150.0, ""), false);
    let answers: Vec<_> = solver.answers().into_iter().map(Result::unwrap).collect();
    let stages: Vec<_> = answers.iter().map(|solved| solved.stage).collect();
    assert_eq!(stages, [Stage::Preview, Stage::Refined, Stage::Audible]);
    for (solved, tolerance) in answers.iter().zip([50.0, 1.0, 1.0]) {
        assert!(cents(solved.modes[0].hz, exact_hz(150.0, 1.0)).abs() < tolerance);
        assert_eq!(solved.is_converged(), solved.stage != Stage::Preview);
    }

    (0..40).for_each(|step| solver.0.edit(&plate(160.0 + f64::from(step), ""), true));
    let last = solver.answers().pop().unwrap().unwrap();
    assert!(cents(last.modes[0].hz, exact_hz(199.0, 1.0)).abs() < 1.0);
}

#[test]
fn an_edit_that_an_exact_law_covers_is_not_solved() {
    let (mut solver, mut design) = (Waiting::new(), plate(150.0, ""));
    solver.0.edit(&design, false);
    assert!(solver.answers().iter().all(|answer| !answer.as_ref().unwrap().is_scaled));
    // A lower pitch brings more modes within hearing, and those are solved.
    for (denser, pitch) in [(0.25, 2.0), (9.0, 2.0 / 3.0)] {
        design.material.as_mut().unwrap().density_kg_m3 *= denser;
        solver.0.edit(&design, false);
        let answers: Vec<_> = solver.answers().into_iter().map(Result::unwrap).collect();
        assert!(answers.iter().map(|answer| answer.stage).eq([Stage::Refined, Stage::Audible]));
        for solved in &answers {
            assert!(solved.is_scaled && solved.is_converged());
            assert!(cents(solved.modes[0].hz, pitch * exact_hz(150.0, 1.0)).abs() < 1.0);
        }
        assert!(answers[1].modes.last().unwrap().hz > 17_000.0);
    }
}

#[derive(Default)]
struct MemoryCache(Mutex<BTreeMap<[u8; 32], Vec<u8>>>);

impl MemoryCache {
    fn keys(&self) -> Vec<[u8; 32]> {
        self.0.lock().unwrap().keys().copied().collect()
    }
}

impl Cache for MemoryCache {
    fn load(&self, key: &[u8; 32]) -> Option<Vec<u8>> {
        self.0.lock().unwrap().get(key).cloned()
    }

    fn store(&self, key: &[u8; 32], bytes: &[u8]) {
        self.0.lock().unwrap().insert(*key, bytes.into());
    }

    fn forget(&self, key: &[u8; 32]) {
        self.0.lock().unwrap().remove(key);
    }
}

#[test]
fn the_last_solve_alone_is_kept_and_the_next_run_sounds_the_same_from_it() {
    let cache = Arc::new(MemoryCache::default());
    let host = Host { cache: cache.clone(), ..on_cpu() };
    let start = || {
        let (wake, woken) = mpsc::channel();
        Waiting(DesignWorker::keeping_last_solve(&host, move || _ = wake.send(())), woken)
    };
    let preset = |name: &str| editing::open(Path::new(name), &host).unwrap().contents;
    let in_air = |width_mm: f64, height_mm: f64| {
        let json = Document::Design(plate(width_mm, "").into()).to_json().replace("vacuum", "air");
        let json = json.replace(r#""height_mm": 100.0"#, &format!(r#""height_mm": {height_mm}"#));
        let Ok(Document::Design(design)) = Document::parse(json.as_bytes()) else { panic!() };
        *design
    };
    // The second plate is scaled from the first, and has modes of its own above those. The third is scaled whole.
    let designs = [
        (in_air(150.0, 100.0), false),
        (in_air(300.0, 200.0), true),
        (in_air(120.0, 80.0), true),
        (in_air(151.0, 100.0), false),
        (preset("kettledrum"), false),
        (preset("kalimba-tine"), false),
    ];
    let mut first_run = start();
    for (design, is_scaled) in designs {
        let before = cache.keys();
        first_run.0.edit(&design, false);
        let solved = first_run.answers().pop().unwrap().unwrap();
        assert_eq!(solved.is_scaled, is_scaled);
        let is_stored = (0..6000).any(|_| {
            std::thread::sleep(std::time::Duration::from_millis(20));
            cache.keys().iter().any(|key| !before.contains(key))
        });
        assert!(is_stored && cache.keys().len() == 1);

        let mut next_run = start();
        let mut renamed = design.clone();
        renamed.name = Some("Renamed".into());
        next_run.0.edit(&renamed, false);
        let mut answers: Vec<_> = next_run.answers().into_iter().map(Result::unwrap).collect();
        assert!(answers.iter().map(|answer| answer.stage).eq([Stage::Preview, Stage::Audible]));
        let restored = answers.remove(1);
        assert!(restored.is_scaled == is_scaled && restored.capped_at_hz == solved.capped_at_hz);
        assert_eq!(restored.modes, solved.modes);
        let [kept, again] = [solved, restored].map(|solved| {
            let blow = Instrument::new(solved, &design, Technique::default()).blow(0.8);
            let mut frames = vec![[0.0; 2]; 4800];
            Engine::new(&[blow.voice], EngineSettings::live(48e3)).render(
                &mut [synth::TouchEvent::new(0, 0, blow.touch)].into_iter().peekable(),
                &mut frames,
            );
            frames
        });
        assert!(kept == again && kept.as_flattened().iter().any(|sample| sample.abs() > 0.01));
    }

    cache.0.lock().unwrap().values_mut().for_each(|bytes| bytes.truncate(bytes.len() / 2));
    let mut after_damage = start();
    after_damage.0.edit(&preset("kalimba-tine"), false);
    assert_eq!(after_damage.answers().into_iter().flatten().count(), 3);
}

#[test]
fn every_tool_is_about_as_loud_as_a_blow_on_a_heavy_body_and_a_light_one() {
    for name in ["church-bell", "kalimba-tine", "string", "bell-plate", "vibraphone"] {
        let (mut solver, design) =
            (Waiting::new(), editing::open(Path::new(name), &on_cpu()).unwrap().contents);
        solver.0.edit(&design, false);
        let solved = solver.answers().pop().unwrap().unwrap();
        for tool in [Tool::Strike, Tool::Pluck, Tool::Bow, Tool::Rub, Tool::Sustain] {
            let technique = Technique { tool: Some(tool), ..Technique::default() };
            let blow = Instrument::new(solved.clone(), &design, technique).blow(0.8);
            let strike = synth::TouchEvent::new(0, 0, blow.touch);
            let mut frames = vec![[0.0; 2]; 96_000];
            Engine::new(&[blow.voice], EngineSettings::live(48e3))
                .render(&mut [strike].into_iter().peekable(), &mut frames);
            let peak =
                frames.as_flattened().iter().fold(0.0, |peak, sample| sample.abs().max(peak));
            assert!((0.05..1.5).contains(&peak), "{tool} on {name}: {peak}");
        }
    }
}

#[test]
fn a_preview_has_the_note_even_where_that_is_a_high_mode() {
    for (name, hz) in [("church-bell", 1046.5), ("gong", 415.3), ("tubular-bell", 1046.5)] {
        let (mut solver, design) =
            (Waiting::new(), editing::open(Path::new(name), &on_cpu()).unwrap().contents);
        solver.0.edit(&design, false);
        for solved in solver.answers() {
            let instrument = Instrument::new(solved.unwrap(), &design, Technique::default());
            let found_hz = instrument.solved().modes[instrument.pitch_mode()].hz;
            assert!(cents(found_hz, hz).abs() < 100.0, "{name}: {found_hz}");
        }
    }
}

#[test]
fn an_invalid_shape_is_answered_with_its_place() {
    let mut solver = Waiting::new();
    solver.0.edit(
        &plate(150.0, r#"{"shape": "circle", "radius_mm": 10, "center_mm": [150, 50]}"#),
        false,
    );
    let Some(Err(fault)) = solver.answers().pop() else { panic!() };
    let [x, y] = fault.at_mm.unwrap();
    assert_eq!(fault.field, "body.holes[0]");
    assert!((x - 150.0).abs() + ((y - 50.0).abs() - 10.0).abs() < 0.01);
}

#[test]
fn a_strike_wakes_each_mode_as_its_shape_says_and_keys_are_in_tune() {
    let mut solver = Waiting::new();
    solver.0.edit(&plate(150.0, ""), false);
    let mut instrument = Instrument::new(
        solver.answers().pop().unwrap().unwrap(),
        &plate(150.0, ""),
        Default::default(),
    );
    for [x, y] in [[0.5, 0.5], [0.25, 0.5], [0.1, 0.3]] {
        instrument.move_strike(&Strike::at(vec![x, y]));
        for (mode, waves) in [1.0, 2.0].into_iter().enumerate() {
            let exact = ((waves * PI * x).sin() * (PI * y).sin()).abs();
            assert!((instrument.excitability(mode).unwrap() - exact).abs() < 0.005);
        }
    }
    let key = instrument.key(Note::new(69).unwrap(), 0.5).voice.partials;
    assert!(cents(key[0].hz(), 440.0).abs() < 1e-6);
    assert!(cents(key[1].hz(), 440.0 * exact_hz(150.0, 2.0) / exact_hz(150.0, 1.0)).abs() < 1.0);
    let heard: Vec<_> =
        instrument.mode_alone(1).levels().iter().map(|&level| level > 0.0).take(3).collect();
    assert_eq!(heard, [false, true, false]);
}

#[test]
fn unsaved_work_is_offered_only_once_its_studio_has_gone() {
    let (home, design) = (tempfile::tempdir().unwrap(), Document::Design(plate(123.0, "").into()));
    let (mut crashed, mut tidy) = (
        HomeFolder(home.path().into()).new_recovery().unwrap(),
        HomeFolder(home.path().into()).new_recovery().unwrap(),
    );
    let origin = Origin { role: Role::Proposal, file: None };
    let work = |origin: &Origin| {
        let earlier = (200..).map(|width_mm| Document::Design(plate(width_mm.into(), "").into()));
        let undo_steps = Box::new(earlier.take(9000));
        Some(UnsavedWork { document: design.clone(), origin: origin.clone(), undo_steps })
    };
    crashed.keep(work(&Origin::default()));
    crashed.keep(work(&origin));
    tidy.keep(work(&origin));
    tidy.keep(None);
    drop(tidy);
    assert!(HomeFolder(home.path().into()).recover().is_empty());

    drop(crashed);
    let rescued = HomeFolder(home.path().into()).recover();
    assert_eq!(rescued.iter().map(|rescued| &rescued.document).collect::<Vec<_>>(), [&design]);
    assert_eq!(rescued[0].origin, origin);
    let steps = &rescued[0].undo_steps;
    assert_eq!(steps[1], Document::Design(plate(201.0, "").into()));
    let bytes: usize = steps.iter().map(|step| step.to_json().len()).sum();
    assert!((2_000_000..=2 << 20).contains(&bytes), "{bytes}");
    rescued.into_iter().for_each(|mut rescued| rescued.recovery.keep(None));
    assert_eq!(home.path().join("recovery").read_dir().unwrap().count(), 0);
}

#[test]
fn a_stored_studio_folder_still_opens() {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/stored/v1-studio");
    let settings = HomeFolder(stored.to_path_buf()).load_settings();
    assert_eq!(
        (settings.inches, settings.volume, settings.device.as_deref()),
        (true, 0.5, Some("alsa:default"))
    );
    assert_eq!(settings.recent, [Path::new("/designs/leaf.json")]);

    let home = tempfile::tempdir().unwrap();
    std::fs::create_dir(home.path().join("recovery")).unwrap();
    for file in ["recovery/design-a1.json", "recovery/design-a1.lock"] {
        std::fs::copy(stored.join(file), home.path().join(file)).unwrap();
    }
    let Document::Design(design) = &HomeFolder(home.path().into()).recover()[0].document else {
        panic!()
    };
    assert_eq!(design.name.as_deref(), Some("Bell plate"));
}

#[test]
fn a_stored_window_opens_whole() {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/stored/v1-window");
    let text = std::fs::read(stored.join("studio.json")).unwrap();
    let settings = serde_json::to_value(HomeFolder(stored).load_settings()).unwrap();
    assert_eq!(settings, serde_json::from_slice::<serde_json::Value>(&text).unwrap());
}

#[test]
fn a_stored_proposal_still_knows_its_file() {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/stored/v1-proposal");
    let home = tempfile::tempdir().unwrap();
    std::fs::create_dir(home.path().join("recovery")).unwrap();
    for ending in ["json", "origin.json", "lock"] {
        let file = format!("recovery/design-b2.{ending}");
        std::fs::copy(stored.join(&file), home.path().join(&file)).unwrap();
    }
    let Origin { role, file } = HomeFolder(home.path().into()).recover().remove(0).origin;
    assert_eq!((role, file.unwrap().path), (Role::Proposal, "/designs/plank.json".into()));
}

#[test]
fn a_key_sounds_the_note_of_a_body_whose_first_ratio_is_not_one() {
    let hum_hz = exact_hz(150.0, 1.0);
    let mut design = plate(150.0, "");
    design.contacts.push(Contact {
        note: Note::naming(2.0 * hum_hz).0,
        hz: Some(2.0 * hum_hz),
        margin_cents: None,
        strike: Strike::at(vec![0.3, 0.3]),
        targets: vec![Target::new(1, hum_hz)],
    });
    let mut solver = Waiting::new();
    solver.0.edit(&design, false);
    let solved = solver.answers().pop().unwrap().unwrap();
    let key = Instrument::new(solved, &design, Default::default()).key(Note::new(69).unwrap(), 0.5);
    assert!(cents(key.voice.partials[0].hz(), 220.0).abs() < 1e-6);
}

#[test]
fn an_ensemble_opens_as_a_copy_that_cannot_replace_it() {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../instruments/marimba.json");
    let opened = editing::open(&file, &on_cpu()).unwrap();
    assert_eq!((opened.path(), opened.contents.name.as_deref()), (None, Some("marimba F#4")));
}

#[test]
fn presets_are_about_as_loud_as_each_other_and_ring_up_to_the_top_of_hearing_from_the_preview() {
    let mut levels_db = Vec::new();
    for preset in eigentone_workflow::presets::INSTRUMENTS {
        let design = editing::preset(&preset).contents;
        let solved = SolvedDesign::unsolved(&design).unwrap_or_else(|| {
            let parts = eigentone_geometry::Part::all_of(&design).unwrap();
            SolvedDesign::preview(&design, &parts, Default::default()).unwrap()
        });
        let is_capped = solved.capped_at_hz.is_some_and(|hz| hz < 10e3);
        let blow = Instrument::new(solved.into(), &design, Technique::default()).blow(0.8);
        assert!(
            !is_capped || blow.voice.statistical().last().unwrap().hz() > 12e3,
            "{}",
            preset.name
        );

        let mut frames = vec![[0.0; 2]; 19_200];
        let mut events = [synth::TouchEvent::new(0, 0, blow.touch)].into_iter().peekable();
        Engine::new(&[blow.voice], EngineSettings::live(48e3)).render(&mut events, &mut frames);
        EffectChain::new(&synth::Effects { low_cut_hz: Some(70.0), ..Default::default() }, 48e3)
            .process(&mut frames);
        let power: f32 = frames.as_flattened().iter().map(|sample| sample * sample).sum();
        levels_db.push((preset.name, (10.0 * (power / 38_400.0).log10()).round()));
    }
    // A bell and a gong peak high for their loudness, and so are the quietest.
    assert!(levels_db.iter().all(|(_, db)| (-32.0..=-20.0).contains(db)), "{levels_db:?}");
}
