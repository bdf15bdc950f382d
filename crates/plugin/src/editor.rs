//! The studio's views in a baseview window, and that window's calls to the host.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use clack_extensions::gui::HostGui;
use clack_extensions::params::HostParams;
use clack_plugin::prelude::HostSharedHandle;
use eframe::egui::{Context, Ui, ViewportCommand};
use egui_baseview::baseview::dpi::LogicalSize;
use egui_baseview::baseview::host::{HostCallbacks, HostMainThreadCaller};
use egui_baseview::baseview::{HandlerError, WindowSize};
use egui_baseview::{App, Frame};
use eigentone_daw::Instance;
use eigentone_studio::PluginWindow;

use crate::studio;
use crate::window::gui_size;

const FAILED: &str =
    "The window has failed, which is a bug. The sound goes on; close the window and open it again.";

/// The host, for as long as the window lives.
#[derive(Clone, Copy)]
pub(crate) struct WindowHost(pub(crate) HostSharedHandle<'static>);

impl HostMainThreadCaller for WindowHost {
    fn call_main_thread(&mut self) {
        self.0.request_callback();
    }
}

impl HostCallbacks for WindowHost {
    fn request_resize(&mut self, size: WindowSize) -> Result<(), HandlerError> {
        let size = gui_size(size);
        let gui = self.0.get_extension::<HostGui>();
        Ok(gui.map_or(Ok(()), |gui| gui.request_resize(&self.0, size.width, size.height))?)
    }

    fn destroyed(&mut self) {
        self.0.get_extension::<HostGui>().inspect(|gui| gui.closed(&self.0, true));
    }
}

pub(crate) struct Editor {
    host: WindowHost,
    instance: Arc<Instance>,
    /// The views. They are made in the first frame, since the window must not be asked for one sooner.
    window: Option<PluginWindow>,
    /// Whether the views have panicked. On some systems the host itself calls for each frame.
    has_failed: bool,
}

impl Editor {
    pub(crate) fn new(host: WindowHost, instance: Arc<Instance>) -> Self {
        Self { host, instance, window: None, has_failed: false }
    }
}

impl App for Editor {
    fn ui(&mut self, ui: &mut Ui, _: &mut Frame) {
        if self.has_failed {
            ui.label(FAILED);
            return;
        }
        let draw = || {
            self.window
                .get_or_insert_with(|| {
                    PluginWindow::new(ui.ctx(), self.instance.clone(), studio::open)
                })
                .ui(ui)
        };
        self.has_failed = catch_unwind(AssertUnwindSafe(draw)).is_err();
        // A host may ignore a window that resizes itself, so it is asked too.
        if let Some(size) = asked_size(ui.ctx()) {
            _ = self.host.request_resize(size);
        }
        let WindowHost(host) = self.host;
        if self.instance.values().has_edits() {
            host.get_extension::<HostParams>().inspect(|params| params.request_flush(&host));
        }
        if self.instance.is_dirty() {
            host.request_callback();
        }
    }

    fn resized(&mut self, size: WindowSize) {
        self.instance.set_window_size([size.logical.width as f32, size.logical.height as f32]);
    }
}

/// The size that the views have asked for in this frame.
fn asked_size(context: &Context) -> Option<WindowSize> {
    let size = context.viewport(|viewport| {
        viewport.commands.iter().find_map(|command| match command {
            ViewportCommand::InnerSize(size) => Some(*size),
            _ => None,
        })
    })?;
    Some(WindowSize::from_logical(
        LogicalSize::new(size.x, size.y).cast(),
        context.pixels_per_point().into(),
    ))
}
