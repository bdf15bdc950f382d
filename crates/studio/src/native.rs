//! The studio in a desktop window.

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use eframe::egui::{ColorImage, ViewportBuilder};
use eigentone_speaker::{Speaker, open_midi};
use eigentone_workflow::home::Home;
use eigentone_workflow::{Error, Host, editing, source};

use crate::app::{Setup, Studio, Workspace};
use crate::music::score_name;
use crate::platform::{BackendStarter, FileRequest, Platform};

/// The preset that the Music workspace holds until it is given another.
const DEFAULT_ENSEMBLE: &str = "marimba";

/// The preset that the Scene workspace holds until it is given another.
const DEFAULT_SCENE: &str = "marbles";

/// The preset that is open while a drawing that was named at the start is previewed.
const DESIGN_BEHIND_IMPORT: &str = "bell-plate";

/// What a desktop window opens on.
pub struct Launch<'a> {
    /// The file or the preset to open.
    pub source: &'a Path,
    /// The first workspace. With `None`, a score, an ensemble's file and a preset of several sets open
    /// in Music, and a scene in Scene.
    pub workspace: Option<Workspace>,
    /// Where to save one frame once the solve is done, and then close. The user's settings are then
    /// neither read nor written.
    pub screenshot: Option<&'a Path>,
    /// Whether the host's backend is kept, in place of the one in the settings.
    pub is_backend_given: bool,
}

impl Launch<'_> {
    /// Opens the window, and returns when it closes.
    pub fn run(
        &self,
        host: &Host,
        home: Option<Box<dyn Home>>,
        start_backend: BackendStarter,
    ) -> Result<(), Error> {
        let drawing = Some(self.source)
            .filter(|&source| editing::is_drawing(source) && self.screenshot.is_none());
        if let Some(missing) = drawing.filter(|&drawing| !host.is_file(drawing)) {
            return Err(Error::in_file(missing, "no such file"));
        }
        let mut setup = self.setup(
            if drawing.is_some() { Path::new(DESIGN_BEHIND_IMPORT) } else { self.source },
            host,
        )?;
        let home = home.filter(|_| self.screenshot.is_none());
        setup.settings = home.as_ref().map(|home| home.load_settings()).unwrap_or_default();
        let speaker = Box::new(Speaker::new(setup.settings.device.clone()));
        let platform =
            Platform { host: host.clone(), home, speaker, open_midi, start_backend, file_dialog };
        let (frame_sender, frames) = mpsc::channel();

        let viewport = ViewportBuilder::default()
            .with_app_id("eigentone")
            .with_inner_size([1280.0, 720.0])
            .with_min_inner_size([480.0, 320.0])
            .with_drag_and_drop(true);
        let options = eframe::NativeOptions { viewport, dithering: false, ..Default::default() };
        let create: eframe::AppCreator<'_> = Box::new(|creation| {
            let mut studio = Studio::new(creation, setup, platform);
            if self.screenshot.is_some() {
                studio.take_screenshot(frame_sender);
            }
            if let Some(drawing) = drawing {
                studio.open(&creation.egui_ctx, drawing)?;
            }
            Ok(Box::new(studio))
        });
        eframe::run_native("eigentone", options, create)
            .map_err(|error| Error::Window(cause(&error)))?;
        let Some(path) = self.screenshot else { return Ok(()) };
        let frame = frames.try_recv().map_err(|_| Error::Cancelled)?;
        save_frame(&frame, path, host)
    }

    /// The three first documents: whichever `source` holds, and presets for the others.
    fn setup(&self, source: &Path, host: &Host) -> Result<Setup, Error> {
        let default_ensemble = Path::new(DEFAULT_ENSEMBLE);
        let score = editing::is_score(source).then_some(source);
        score.map(|score| source::score(score, host)).transpose()?;
        let mut source = if score.is_some() { default_ensemble } else { source };
        let mut opened_document = editing::open_document(source, host)?;
        let scene = opened_document.clone().into_scene();
        if scene.is_some() {
            source = default_ensemble;
            opened_document = editing::open_document(source, host)?;
        }
        let ensemble = opened_document.clone().into_ensemble();
        let mut design = opened_document.into_design(source)?;
        let is_music = score.is_some()
            || ensemble
                .as_ref()
                .is_some_and(|opened| opened.file.is_some() || opened.contents.sets.len() > 1);
        let workspace = match self.workspace {
            Some(workspace) => workspace,
            None if scene.is_some() => Workspace::Scene,
            None if is_music => Workspace::Music,
            None => Workspace::Design,
        };
        design.remark.take_if(|_| {
            matches!(workspace, Workspace::Music | Workspace::Scene) && ensemble.is_some()
        });
        let scene = match scene {
            Some(scene) => scene,
            None => editing::open_document(Path::new(DEFAULT_SCENE), host)?
                .into_scene()
                .unwrap_or_default(),
        };
        let mut ensemble = match ensemble {
            Some(ensemble) => ensemble,
            None => {
                editing::open_document(default_ensemble, host)?.into_ensemble().unwrap_or_default()
            }
        };
        ensemble.contents.score =
            score.map(|score| score_name(score, host)).or(ensemble.contents.score);
        Ok(Setup {
            design,
            ensemble,
            scene,
            workspace,
            settings: Default::default(),
            is_backend_given: self.is_backend_given,
        })
    }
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

fn file_dialog(FileRequest { folder, extensions, save_as }: FileRequest) -> Option<PathBuf> {
    let dialog = rfd::AsyncFileDialog::new().set_directory(folder);
    let file = if extensions.is_empty() {
        pollster::block_on(dialog.pick_folder())
    } else {
        let cases = extensions.iter().flat_map(|ending| [ending.clone(), ending.to_uppercase()]);
        let dialog = dialog.add_filter(extensions.join(", "), &cases.collect::<Vec<_>>());
        match save_as {
            Some(name) => pollster::block_on(dialog.set_file_name(name).save_file()),
            None => pollster::block_on(dialog.pick_file()),
        }
    };
    Some(file?.path().to_owned())
}

fn save_frame(frame: &ColorImage, path: &Path, host: &Host) -> Result<(), Error> {
    let mut png = Cursor::new(Vec::new());
    let [width, height] = frame.resolution().map(|pixels| pixels as u32);
    let bytes: Vec<_> =
        frame.pixels().iter().flat_map(|pixel| [pixel.r(), pixel.g(), pixel.b()]).collect();
    image::write_buffer_with_format(
        &mut png,
        &bytes,
        width,
        height,
        image::ColorType::Rgb8,
        image::ImageFormat::Png,
    )
    .map_err(|error| Error::in_file(path, error))?;
    editing::save_picture(png.into_inner(), path, host)
}
