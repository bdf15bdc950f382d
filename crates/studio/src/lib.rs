//! The window. It draws state and turns gestures into calls on `sketch` and `workflow`; it holds no
//! numerics and no file format, and never waits for a solve.

mod app;

mod design;
mod dialogs;
mod document;
mod fields;
mod forms;
mod labels;
mod music;
mod notice;
mod page;
mod scene;
mod screenshot;
mod session;
mod shell;
mod task;
mod theme;
mod viewport;

use std::path::Path;
use std::sync::Arc;

use eframe::egui::ViewportBuilder;
use eigentone_speaker::Speaker;
use eigentone_workflow::backend::Compute;
use eigentone_workflow::home::{self, Settings};
use eigentone_workflow::output::Overwrite;
use eigentone_workflow::{Error, editing};

pub use app::{Setup, Studio, Workspace};
use screenshot::Screenshot;

/// The preset that the Music workspace holds until it is given another.
const DEFAULT_ENSEMBLE: &str = "marimba";
/// The preset that the Scene workspace holds until it is given another.
const DEFAULT_SCENE: &str = "marbles";
/// The preset that is open while a drawing that was named at the start is previewed.
const DESIGN_BEHIND_IMPORT: &str = "bell-plate";

/// Opens the window on a file or a preset, and returns when it closes. With `screenshot`, it saves
/// one frame there once the solve is done, over what `overwrite` allows, and
/// neither reads nor writes the user's settings.
/// Without `compute`, it starts the backend that those name. Without a workspace, a score, an
/// ensemble's file and a preset of several sets open in Music, and a scene in Scene.
pub fn run(
    source: &Path,
    workspace: Option<Workspace>,
    screenshot: Option<&Path>,
    compute: Option<Arc<Compute>>,
    overwrite: Overwrite,
) -> Result<(), Error> {
    let score = editing::is_score(source).then_some(source);
    score.map(editing::open_score).transpose()?;
    let drawing = (editing::is_drawing(source) && screenshot.is_none()).then(|| source.to_owned());
    let source = if drawing.is_some() { Path::new(DESIGN_BEHIND_IMPORT) } else { source };
    let source = if score.is_some() { Path::new(DEFAULT_ENSEMBLE) } else { source };
    let mut found = editing::find(source)?;
    let mut source = source;
    let staged = found.clone().into_scene();
    if staged.is_some() {
        source = Path::new(DEFAULT_ENSEMBLE);
        found = editing::find(source)?;
    }
    let given = found.clone().into_ensemble();
    let mut opened = found.into_design(source)?;
    let is_music = score.is_some()
        || given
            .as_ref()
            .is_some_and(|given| given.file.is_some() || given.contents.sets.len() > 1);
    let default = if is_music { Workspace::Music } else { Workspace::Design };
    let workspace = workspace.unwrap_or(staged.as_ref().map_or(default, |_| Workspace::Scene));
    opened
        .remark
        .take_if(|_| matches!(workspace, Workspace::Music | Workspace::Scene) && given.is_some());
    let scene = match staged {
        Some(scene) => scene,
        None => editing::find(Path::new(DEFAULT_SCENE))?.into_scene().unwrap_or_default(),
    };
    let mut ensemble = match given {
        Some(ensemble) => ensemble,
        None => editing::find(Path::new(DEFAULT_ENSEMBLE))?.into_ensemble().unwrap_or_default(),
    };
    ensemble.contents.score = score.map(music::score_name).or(ensemble.contents.score);
    let home = home::folder().filter(|_| screenshot.is_none());
    let settings = home.as_deref().map(Settings::load).unwrap_or_default();
    let setup = Setup {
        opened,
        ensemble,
        scene,
        speaker: Speaker::new(settings.device.clone()),
        settings,
        home,
        compute,
    };
    let (camera, frames) = screenshot.map(|_| Screenshot::new()).unzip();

    let viewport = ViewportBuilder::default()
        .with_app_id("eigentone")
        .with_inner_size([1280.0, 720.0])
        .with_min_inner_size([480.0, 320.0])
        .with_drag_and_drop(true);
    let options = eframe::NativeOptions { viewport, dithering: false, ..Default::default() };
    let create: eframe::AppCreator<'_> = Box::new(|context| {
        let mut studio = Studio::new(context, setup).shown(workspace, camera);
        if let Some(drawing) = drawing {
            studio.open(&context.egui_ctx, &drawing)?;
        }
        Ok(Box::new(studio))
    });
    eframe::run_native("eigentone", options, create)
        .map_err(|error| Error::Window(cause(&error)))?;
    frames
        .zip(screenshot)
        .map_or(Ok(()), |(frames, path)| screenshot::save(&frames, path, overwrite))
}

/// Why no window opened, in a user's words. The window system's own message names its source files.
fn cause(error: &eframe::Error) -> String {
    match error {
        eframe::Error::Wgpu(error) => {
            format!("no Vulkan, Metal, Direct3D or OpenGL driver serves it ({error})")
        }
        _ => "no display was found; on Linux, DISPLAY or WAYLAND_DISPLAY must name one, and its libraries must be \
              installed (for X11 on Debian: libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0)".into(),
    }
}
