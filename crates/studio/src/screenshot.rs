//! Saving one frame and leaving.

use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use eframe::egui::{ColorImage, Context, ViewportCommand};
use eigentone_workflow::output::Overwrite;
use eigentone_workflow::{Error, editing};

/// Panels and fades settle in this many frames.
const SETTLING_FRAMES: u32 = 8;

pub(crate) struct Screenshot {
    frames: Sender<Arc<ColorImage>>,
    ready_frames: u32,
}

impl Screenshot {
    pub(crate) fn new() -> (Self, Receiver<Arc<ColorImage>>) {
        let (frames, taken) = mpsc::channel();
        (Self { frames, ready_frames: 0 }, taken)
    }

    pub(crate) fn update(&mut self, context: &Context, is_ready: bool) {
        if !is_ready {
            return;
        }
        self.ready_frames += 1;
        context.request_repaint();
        if self.ready_frames == SETTLING_FRAMES {
            let frames = self.frames.clone();
            let closing = context.clone();
            context.request_screenshot(move |frame| {
                let _ = frames.send(frame);
                closing.send_viewport_cmd(ViewportCommand::Close);
            });
        }
    }
}

pub(crate) fn save(
    frames: &Receiver<Arc<ColorImage>>,
    path: &Path,
    overwrite: Overwrite,
) -> Result<(), Error> {
    let frame = frames.try_recv().map_err(|_| Error::Cancelled)?;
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
    .map_err(|error| Error::File { path: path.into(), cause: error.to_string() })?;
    editing::save_picture(png.into_inner(), path, overwrite)
}
