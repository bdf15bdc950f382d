//! The studio's views in a baseview window, and that window's calls to the host.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use clack_extensions::gui::HostGui;
use clack_extensions::params::HostParams;
use clack_plugin::prelude::HostSharedHandle;
use eframe::egui::{Context, Ui};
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
    /// The views, unless they have panicked. On some systems the host itself calls for each frame.
    window: Option<PluginWindow>,
}

impl Editor {
    pub(crate) fn new(host: WindowHost, instance: Arc<Instance>) -> Self {
        Self { host, instance, window: None }
    }
}

impl App for Editor {
    fn build(&mut self, context: Context, _: &mut Frame) -> Result<(), HandlerError> {
        let window = || PluginWindow::new(&context, self.instance.clone(), studio::open);
        self.window = catch_unwind(AssertUnwindSafe(window)).ok();
        Ok(())
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut Frame) {
        let Some(window) = &mut self.window else {
            ui.label(FAILED);
            return;
        };
        if catch_unwind(AssertUnwindSafe(|| window.ui(ui))).is_err() {
            self.window = None;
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
