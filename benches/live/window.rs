//! The cost of a frame of Design, and the audio blocks that are dropped, while a score plays and a handle is dragged.
//!
//! The time is the processor time of the window's thread. It holds the layout, the posing of the body, the
//! tessellation and the handing of the body to the renderer, but not the drawing, which other threads or a GPU do.

use std::error::Error;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use eframe::App;
use eframe::egui::{Context, Event, Modifiers, PointerButton, Pos2, RawInput, Rect, vec2};
use eigentone_sketch::{Facing, Handle, Plan};
use eigentone_speaker::SystemMidi;
use eigentone_studio::{Platform, Setup, Studio, Workspace};
use eigentone_workflow::Host;

use crate::speaker::{Counts, PacedSpeaker};

/// How long the score plays on a still body, and then on one that is dragged.
const STILL: Duration = Duration::from_secs(5);
const DRAGGED: Duration = Duration::from_secs(15);
const FRAME: Duration = Duration::from_micros(16_667);

struct Window {
    context: Context,
    studio: Studio,
    gpu: eframe::egui_wgpu::RenderState,
    counts: Arc<Counts>,
    opened: Instant,
}

impl Window {
    /// Makes one frame, waits for the next to be due, and returns the processor time in milliseconds.
    fn frame(&mut self, events: Vec<Event>) -> Result<f64, Box<dyn Error>> {
        let began = Instant::now();
        let before_ms = thread_time_ms()?;
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1440.0, 900.0)));
        let input = RawInput {
            screen_rect,
            time: Some(self.opened.elapsed().as_secs_f64()),
            events,
            ..RawInput::default()
        };
        let mut output =
            self.context.run_ui(input, |ui| self.studio.ui(ui, &mut eframe::Frame::_new_kittest()));
        output.textures_delta.clear();
        std::hint::black_box(self.context.tessellate(output.shapes, output.pixels_per_point));
        let spent_ms = thread_time_ms()? - before_ms;
        self.gpu.device.poll(eframe::wgpu::PollType::wait_indefinitely())?;
        std::thread::sleep(FRAME.saturating_sub(began.elapsed()));
        Ok(spent_ms)
    }

    /// The median and the 95th percentile of the frames of some time.
    fn frames_ms(
        &mut self,
        time: Duration,
        events: impl Fn(f32) -> Vec<Event>,
    ) -> Result<[f64; 2], Box<dyn Error>> {
        let began = Instant::now();
        let mut times_ms = Vec::new();
        while began.elapsed() < time {
            times_ms.push(self.frame(events(began.elapsed().as_secs_f32()))?);
        }
        times_ms.sort_by(f64::total_cmp);
        Ok([50, 95]
            .map(|percent| (100.0 * times_ms[times_ms.len() * percent / 100]).round() / 100.0))
    }
}

/// The processor time of this thread, as Linux counts it. The count is brought up to date when the thread yields.
fn thread_time_ms() -> Result<f64, Box<dyn Error>> {
    std::thread::yield_now();
    let counts = std::fs::read_to_string("/proc/thread-self/schedstat")?;
    Ok(counts.split(' ').next().unwrap_or_default().parse::<f64>()? / 1e6)
}

impl Window {
    fn open(
        source: &str,
        workspace: Workspace,
        is_drawn: bool,
        host: &Host,
    ) -> Result<Self, Box<dyn Error>> {
        let opened = Instant::now();
        let mut setup =
            Setup::new(Some(Path::new(source)), Some(workspace), Default::default(), host)?;
        setup.is_backend_given = true;
        let speaker = PacedSpeaker::start();
        let counts = speaker.counts.clone();
        let accelerators = host.accelerators.clone();
        let platform = Platform {
            host: host.clone(),
            home: None,
            speaker: Box::new(speaker),
            midi: Arc::new(SystemMidi),
            start_backend: Arc::new(move |_| Ok(accelerators.clone())),
            file_dialog: |_| None,
            web_page: None,
        };
        let context = Context::default();
        let gpu = egui_kittest::wgpu::create_render_state(
            egui_kittest::wgpu::default_wgpu_setup(),
            Default::default(),
        );
        let mut creation = eframe::CreationContext::_new_kittest(context.clone());
        creation.wgpu_render_state = is_drawn.then(|| gpu.clone());
        Ok(Self { studio: Studio::new(&creation, setup, platform), context, gpu, counts, opened })
    }
}

/// The time from opening an ensemble in Music, with its score playing, to the first sound. A software renderer
/// takes the solver's cores if the bodies are drawn.
pub fn music_start_ms(source: &str, is_drawn: bool, host: &Host) -> Result<u128, Box<dyn Error>> {
    let mut window = Window::open(source, Workspace::Music, is_drawn, host)?;
    window.studio.transport().set_playing(true);
    while window.studio.heard().frames().is_empty() {
        window.frame(Vec::new())?;
    }
    Ok(window.opened.elapsed().as_millis())
}

pub fn measure(source: &str, host: &Host) -> Result<serde_json::Value, Box<dyn Error>> {
    let mut window = Window::open(source, Workspace::Design, true, host)?;
    let counts = window.counts.clone();
    while window.studio.instrument().is_none() || window.studio.is_solving() {
        window.frame(Vec::new())?;
    }

    let design = window.studio.design();
    let plan = Plan::of(design, Facing::all_for(&design.body)[0]);
    let handle = plan
        .handles
        .iter()
        .find(|(handle, _)| matches!(handle, Handle::Point(..) | Handle::Extent(_)));
    let pos = window.studio.on_screen(handle.ok_or("it has no handle to drag")?.1);
    window.studio.transport().set_playing(true);
    [&counts.blocks, &counts.dropped, &counts.slowest_us, &counts.slowest_render_us]
        .into_iter()
        .for_each(|count| count.store(0, Relaxed));
    let still_ms = window.frames_ms(STILL, |_| Vec::new())?;
    let solves = window.studio.solve_count();
    window.frame(vec![Event::PointerMoved(pos)])?;
    window.frame(vec![Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed: true,
        modifiers: Modifiers::NONE,
    }])?;
    let dragged_ms = window.frames_ms(DRAGGED, |time_s| {
        vec![Event::PointerMoved(pos + vec2(20.0, 8.0) * (2.0 * time_s).sin())]
    })?;
    Ok(serde_json::json!({
        "still_frame_ms": still_ms,
        "dragged_frame_ms": dragged_ms,
        "edits": window.studio.solve_count() - solves,
        "blocks": counts.blocks.load(Relaxed),
        "dropped_blocks": counts.dropped.load(Relaxed),
        "slowest_block_ms": counts.slowest_us.load(Relaxed) as f64 / 1e3,
        "slowest_render_ms": counts.slowest_render_us.load(Relaxed) as f64 / 1e3,
        "has_priority": counts.has_priority.load(Relaxed),
    }))
}
