//! The studio in a desktop window.

use std::io::Cursor;
use std::path::Path;
use std::sync::{Arc, mpsc};

use eframe::egui::{ColorImage, ViewportBuilder};
use eigentone_speaker::{Speaker, SystemMidi};
use eigentone_workflow::home::Home;
use eigentone_workflow::{Error, Host, editing};

use crate::app::{Setup, Studio, Workspace};

use crate::file_dialog::file_dialog;
use crate::platform::{BackendStarter, Platform};

/// The window's size until it has been left at another, in points.
const FIRST_SIZE: [f32; 2] = [1280.0, 760.0];

/// What a desktop window opens on.
pub struct Launch<'a> {
    /// The file or the preset to open. With `None`, the window opens as it was left.
    pub source: Option<&'a Path>,
    /// The first workspace. With `None`, a score and an ensemble open in Music, and a scene in Scene.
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
        let drawing = self.source.filter(|&source| {
            (editing::is_drawing(source) || eigentone_workflow::import::is_mesh(source))
                && self.screenshot.is_none()
        });
        if let Some(missing) = drawing.filter(|&drawing| !host.is_file(drawing)) {
            return Err(Error::in_file(missing, "no such file"));
        }
        let home = home.filter(|_| self.screenshot.is_none());
        let settings = home.as_ref().map(|home| home.load_settings()).unwrap_or_default();
        let mut setup =
            Setup::new(self.source.filter(|_| drawing.is_none()), self.workspace, settings, host)?;
        setup.is_backend_given = self.is_backend_given;
        let speaker = Box::new(Speaker::new(setup.settings.device.clone()));
        let platform = Platform {
            host: host.clone(),
            home,
            speaker,
            midi: Arc::new(SystemMidi),
            start_backend,
            file_dialog,
            web_page: None,
        };
        let (frame_sender, frames) = mpsc::channel();

        let viewport = ViewportBuilder::default()
            .with_app_id("eigentone")
            .with_inner_size(setup.settings.window.size.unwrap_or(FIRST_SIZE))
            .with_maximized(setup.settings.window.is_maximized)
            .with_min_inner_size([480.0, 320.0])
            .with_drag_and_drop(true);
        let options = eframe::NativeOptions {
            viewport,
            dithering: false,
            // The default menu's Cmd+Q would end the program without asking about unsaved work.
            #[cfg(target_os = "macos")]
            event_loop_builder: Some(Box::new(|builder| {
                winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(builder, false);
            })),
            ..Default::default()
        };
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

fn save_frame(frame: &ColorImage, path: &Path, host: &Host) -> Result<(), Error> {
    let mut png = Cursor::new(Vec::new());
    let [width, height] = frame.size.map(|pixels| pixels as u32);
    let bytes: Vec<_> =
        frame.pixels.iter().flat_map(|pixel| [pixel.r(), pixel.g(), pixel.b()]).collect();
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
