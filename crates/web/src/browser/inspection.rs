//! What the tests and the benchmark ask of the page, since a canvas shows a script nothing.

use std::collections::HashMap;
use std::path::Path;

use eframe::egui::accesskit::Node;
use eframe::egui::{Context, FullOutput, Plugin};
use eigentone_studio::Studio;
use eigentone_workflow::host::{Threads, thread_pool};
use eigentone_workflow::{Error, Job, SolveOptions, editing, solve};
use serde_json::{Value, json};
use wasm_bindgen::prelude::wasm_bindgen;

use super::app::with_studio;
use super::machine;
use super::messages::tell;
use super::threads::Workers;
use crate::Topic;

/// The controls of the last frame, as a screen reader would be given them.
#[derive(Default)]
struct Controls(Vec<Value>);

impl Plugin for Controls {
    fn debug_name(&self) -> &'static str {
        "controls"
    }

    fn output_hook(&mut self, _: &Context, output: &mut FullOutput) {
        let trees = output.platform_output.accesskit_update.iter();
        let nodes: HashMap<_, _> =
            trees.flat_map(|tree| &tree.nodes).map(|(id, node)| (id, node)).collect();
        let control = |node: &Node| {
            let area = node.bounds()?;
            let caption = node.labelled_by().first().and_then(|id| nodes.get(id)?.value());
            Some(json!({
                "label": node.label().or(caption).or(node.value())?,
                "value": node.value(),
                "area": [area.x0, area.y0, area.x1, area.y1],
            }))
        };
        self.0 = nodes.values().filter_map(|node| control(node)).collect();
    }
}

fn description(studio: &Studio, context: &Context) -> Value {
    let controls = context.with_plugin(|controls: &mut Controls| controls.0.clone());
    if controls.is_none() {
        context.enable_accesskit();
        context.add_plugin(Controls::default());
        context.request_repaint();
    }
    let modes = studio.instrument().into_iter().flat_map(|instrument| &instrument.solved().modes);

    json!({
        "controls": controls.unwrap_or_default(),
        "document": studio.document_on_screen().to_json(),
        "modes_hz": Vec::from_iter(modes.map(|mode| mode.hz)),
        "solve_count": studio.solve_count(),


        "ringing_notes": studio.ringing_notes(),
        "score_s": studio.transport().position_s(),
    })
}

/// The studio's state, as JSON. The controls are listed from the frame after the first call.
#[wasm_bindgen]
pub fn describe() -> Option<String> {
    with_studio(|studio, context| description(studio, context).to_string())
}

/// Where a place in the sketch is on the canvas.
#[wasm_bindgen(js_name = onScreen)]
pub fn on_screen(x_mm: f64, y_mm: f64) -> Option<Vec<f32>> {
    with_studio(|studio, _| <[f32; 2]>::from(studio.on_screen([x_mm, y_mm].into())).into())
}

/// Does what `eigentone solve --json` does, on one thread and with no cache, and sends [`Topic::Report`] with the time that it took.
#[wasm_bindgen(js_name = solveOnOneThread)]
pub fn solve_on_one_thread(source: String, count: usize, cents: f64) {
    let run = move || -> Result<Value, Error> {
        let host = machine::host();
        let path = Path::new(&source);
        let design = editing::open(path, &host)?.contents;
        let options = SolveOptions { count, cents, convergence: false, medium: None, plot: None };
        let start = Workers.now();
        let report = solve(path, design, &options, &host, Job { cache: None, ..host.plain_job() })?;
        Ok(json!({ "seconds": (Workers.now() - start).as_secs_f64(), "report": report }))
    };
    Workers.spawn(Box::new(move || {
        let report = thread_pool(&Workers, 1).install(|| eigentone_instrument::guarded(run));
        let report = report.unwrap_or_else(|error| json!({ "error": error.to_string() }));
        tell(Topic::Report, &report.to_string(), &[]);
    }));
}

/// Makes each of the solver's threads panic once, or else run out of memory, as a bug or a vast job would.
#[wasm_bindgen(js_name = failInWorker)]
pub fn fail_in_worker(is_out_of_memory: bool) {
    Workers.spawn(Box::new(move || {
        let outcome = eigentone_instrument::guarded(|| -> Result<(), Error> {
            rayon::broadcast(|_| {
                assert!(is_out_of_memory, "a test asked for this panic");
                std::hint::black_box(
                    [(); 3].map(|()| Vec::<u8>::with_capacity(isize::MAX as usize / 4 * 3)),
                );
            });
            Ok(())
        });
        let error = outcome.err().map(|error| error.to_string());
        tell(Topic::Report, &json!({ "error": error }).to_string(), &[]);
    }));
}
