//! Taking one frame and leaving.

use std::sync::Arc;
use std::sync::mpsc::Sender;

use eframe::egui::{ColorImage, Context, ViewportCommand};

/// Panels and fades settle in this many frames.
const SETTLING_FRAMES: u32 = 8;

pub(crate) struct Screenshot {
    frames: Sender<Arc<ColorImage>>,
    ready_frames: u32,
}

impl Screenshot {
    /// Sends the frame to `frames`.
    pub(crate) fn new(frames: Sender<Arc<ColorImage>>) -> Self {
        Self { frames, ready_frames: 0 }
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
