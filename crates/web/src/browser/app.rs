//! The studio on the page's canvas, and the events that the scripts give it.

use std::any::Any;
use std::cell::{OnceCell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::AcqRel;

use eframe::egui::{Context, Ui};
use eframe::web_sys::{self, HtmlCanvasElement};
use eframe::{WebOptions, WebRunner};
use eigentone_model::Document;
use eigentone_studio::{Platform, Setup, SolveStatus, Studio, WebPage};
use eigentone_workflow::home::Home;
use wasm_bindgen::JsValue;
use wasm_bindgen::prelude::wasm_bindgen;

use super::audio::PageOutput;
use super::failures;
use super::machine::{self, CpuOnly, FILES};
use super::messages::tell;
use super::midi::PageMidi;
use super::threads::Workers;
use crate::{PageHome, Topic, link};

/// Whether the scripts have been told to draw the page, and have yet to do so.
static IS_WAKING: AtomicBool = AtomicBool::new(false);

thread_local! {
    /// What eframe runs the studio in, on the window's thread.
    static WINDOW: OnceCell<(WebRunner, Context)> = const { OnceCell::new() };
    /// What has happened since the last frame.
    static EVENTS: RefCell<Vec<Event>> = const { RefCell::new(Vec::new()) };
    /// The recovery copies that the studio is to start with, each with its key.
    static LEFT_BEHIND: RefCell<Vec<(String, Vec<u8>)>> = const { RefCell::new(Vec::new()) };
}

enum Event {
    Open(Vec<PathBuf>),
    Link(PathBuf),
    Warning(String),
}

struct PageApp {
    studio: Studio,
    /// What the scripts were last told of the solving, the title and any running task.
    told: [String; 3],
}

impl eframe::App for PageApp {
    fn as_any_mut(&mut self) -> Option<&mut dyn Any> {
        Some(self)
    }

    fn ui(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) {
        let draw = || {
            for event in EVENTS.take() {
                match event {
                    Event::Open(paths) => self.studio.take_dropped(ui.ctx(), paths),
                    Event::Link(path) => self.studio.open_linked(ui.ctx(), &path),
                    Event::Warning(text) => self.studio.warn(text),
                }
            }
            self.studio.ui(ui, frame);
        };
        if catch_unwind(AssertUnwindSafe(draw)).is_err() {
            return tell(Topic::Failed, "the window failed, which is a bug", &[]);
        }
        let status = match self.studio.solve_status() {
            SolveStatus::Solving => "solving",
            SolveStatus::Solved => "solved",
            SolveStatus::Failed => "failed",
        };
        let task = if self.studio.has_running_task() { "running" } else { "" };
        let news = [
            (Topic::Status, status),
            (Topic::Task, task),
            (Topic::Title, self.studio.window_title()),
        ];
        for ((topic, text), told) in news.into_iter().zip(&mut self.told) {
            if told != text {
                tell(topic, text, &[]);
                text.clone_into(told);
            }
        }
    }
}

/// Adds a recovery copy for the studio to start with.
#[wasm_bindgen(js_name = restoreRecovery)]
pub fn restore_recovery(key: String, copy: Vec<u8>) {
    LEFT_BEHIND.with_borrow_mut(|copies| copies.push((key, copy)));
}

/// Starts the studio on a canvas. `tab` is a name that no other tab has.
#[wasm_bindgen(js_name = startStudio)]
pub async fn start_studio(
    canvas: HtmlCanvasElement,
    tab: String,
    settings: Vec<u8>,
    resumes_work: bool,
) -> Result<(), JsValue> {
    // A page whose start panics goes no further.
    AssertUnwindSafe(start(canvas, tab, settings, resumes_work)).await
}

async fn start(
    canvas: HtmlCanvasElement,
    tab: String,
    settings: Vec<u8>,
    resumes_work: bool,
) -> Result<(), JsValue> {
    let host = machine::host();
    let mut home = PageHome::new(tab, &settings, &Workers, Arc::new(tell));
    LEFT_BEHIND.take().into_iter().for_each(|(key, copy)| home.restore(key, copy));
    let setup =
        Setup::new(None, None, home.load_settings(), &host).map_err(|error| error.to_string())?;
    let setup = Setup { is_backend_given: true, ..setup };
    let platform = Platform {
        host,
        home: Some(Box::new(home)),
        speaker: Box::new(PageOutput),
        midi: Arc::new(PageMidi),
        start_backend: Arc::new(|_| Ok(Arc::new(CpuOnly))),
        file_dialog: machine::pick_file,
        web_page: Some(WebPage { link_to, wake, resumes_work }),
    };
    let runner = WebRunner::new();
    // eframe has just set a hook that stops the window after any thread's panic.
    failures::set_hooks();
    let running = runner.clone();
    let create: eframe::AppCreator<'_> = Box::new(move |creation| {
        if let Some(gpu) = &creation.wgpu_render_state {
            gpu.device.set_device_lost_callback(|_, _| {
                tell(Topic::Failed, "the browser took its graphics away", &[])
            });
        }
        let _ = WINDOW.with(|window| window.set((running, creation.egui_ctx.clone())));
        Ok(Box::new(PageApp {
            studio: Studio::new(creation, setup, platform),
            told: Default::default(),
        }))
    });
    runner.start(canvas, WebOptions { dithering: false, ..WebOptions::default() }, create).await
}

/// Looks at the studio between its frames, if it has started.
pub(super) fn with_studio<T>(look: impl FnOnce(&Studio, &Context) -> T) -> Option<T> {
    WINDOW.with(|window| {
        let (runner, context) = window.get()?;
        Some(look(&runner.app_mut::<PageApp>()?.studio, context))
    })
}

fn link_to(document: &Document) -> Result<String, String> {
    let address =
        web_sys::window().and_then(|window| window.location().href().ok()).unwrap_or_default();
    let page = address.split('#').next().unwrap_or_default();
    Ok(format!("{page}{}", link::fragment(document)?))
}

/// Has the page drawn again, from any thread but the audio thread.
pub(super) fn wake() {
    if !IS_WAKING.swap(true, AcqRel) {
        tell(Topic::Wake, "", &[]);
    }
}

/// Asks for a frame, in answer to [`Topic::Wake`].
#[wasm_bindgen]
pub fn repaint() {
    IS_WAKING.swap(false, AcqRel);
    WINDOW.with(|window| window.get().map(|(_, context)| context.request_repaint()));
}

fn queue(event: Event) {
    EVENTS.with_borrow_mut(|events| events.push(event));
    wake();
}

/// Opens files that have been added, or presets, as if they had been dropped on the window.
#[wasm_bindgen(js_name = openFiles)]
pub fn open_files(names: Vec<String>) {
    queue(Event::Open(names.into_iter().map(PathBuf::from).collect()));
}

/// Opens the document in the end of the page's address, and returns whether that was such a link.
#[wasm_bindgen(js_name = openLink)]
pub fn open_link(fragment: &str) -> bool {
    let is_link = fragment.starts_with(link::PREFIX);
    if is_link {
        let path = link::file(fragment)
            .and_then(|(name, json)| FILES.add(&name, &json).map_err(|error| error.to_string()));
        queue(path.map_or_else(Event::Warning, Event::Link));
    }
    is_link
}

/// Shows a warning.
#[wasm_bindgen]
pub fn warn(text: String) {
    queue(Event::Warning(text));
}
