//! Times a scene of 200 bodies as the studio plays it, motion and sound on one thread, and prints that
//! as JSON. 120 balls are dropped again and again through 60 tuned bars, past 20 chimes.

use std::path::Path;
use std::sync::mpsc;
use std::time::Instant;

use eigentone_model::{NoteName, Scene, Thing, ThingKind};
use eigentone_scene::Simulation;
use eigentone_synth::{Engine, EngineSettings};
use eigentone_workflow::editing;
use eigentone_workflow::workers::SceneWorker;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const RATE_HZ: f64 = 48_000.0;
const BLOCK: usize = 128;
const SECONDS: f64 = 20.0;

fn scene() -> Scene {
    let mut scene = Scene::default();
    let mut random = fastrand::Rng::with_seed(1);
    scene.size_mm = [3400.0, 2400.0];
    scene.scale = NoteName::all().collect();
    let bar = |index: u32| Thing {
        length_mm: Some(150.0 + f64::from(index * 37 % 100)),
        angle_deg: Some(if index.is_multiple_of(2) { 14.0 } else { -14.0 }),
        ..Thing::new(
            ThingKind::Bar,
            [
                200.0 + 320.0 * f64::from(index % 10) + 150.0 * f64::from(index / 10 % 2),
                900.0 + 200.0 * f64::from(index / 10),
            ],
        )
    };
    let chime = |index: u32| Thing {
        length_mm: Some(350.0 + 10.0 * f64::from(index)),
        ..Thing::new(ThingKind::Chime, [150.0 + 160.0 * f64::from(index), 750.0])
    };
    let ball = |index: u32| Thing {
        start_s: Some(3.0 * random.f64()),
        every_s: Some(3.0),
        ..Thing::new(ThingKind::Ball, [100.0 + 27.0 * f64::from(index), 2200.0])
    };
    scene.things = (0..60).map(bar).chain((0..20).map(chime)).chain((0..120).map(ball)).collect();
    scene
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let host = eigentone_host::on_cpu();
    let named = std::env::args().skip(1).find(|argument| argument != "--bench");
    let opened = named
        .map(|name| editing::open_document(Path::new(&name), &host))
        .transpose()?
        .and_then(editing::OpenedDocument::into_scene);
    let scene = opened.map_or_else(scene, |opened| opened.contents);
    let (wake, woken) = mpsc::channel();
    let mut worker = SceneWorker::new(&host, move || _ = wake.send(()));
    let solved = loop {
        match worker.follow(&scene, &host) {
            Some(answer) => break answer?,
            None => woken.recv()?,
        }
    };
    let mut engine = Engine::new(&solved.voices(), EngineSettings::live(RATE_HZ));
    let mut simulation = Simulation::new(&solved, RATE_HZ);
    let mut events = Vec::new();
    let mut sound = [[0.0; 2]; BLOCK];
    let [mut moving_s, mut sounding_s] = [0.0; 2];
    for frame in (BLOCK..(SECONDS * RATE_HZ) as usize).step_by(BLOCK) {
        let start = Instant::now();
        simulation.advance(frame as u64, &mut events);
        let moved = Instant::now();
        engine.render(&mut events.drain(..).peekable(), &mut sound);
        moving_s += (moved - start).as_secs_f64();
        sounding_s += moved.elapsed().as_secs_f64();
    }
    let figures = serde_json::json!({
        "bodies": scene.things.len(),
        "collisions_a_second": simulation.collisions() as f64 / SECONDS,
        "fades_a_second": simulation.fades() as f64 / SECONDS,
        "moving_share": moving_s / SECONDS,
        "sounding_share": sounding_s / SECONDS,
    });
    println!("{figures}");
    Ok(())
}
