//! Opening, sizing and closing the window, as the host asks.

use std::rc::Rc;

use clack_extensions::gui::{
    AspectRatioStrategy, GuiApiType, GuiConfiguration, GuiResizeHints, GuiSize, PluginGuiImpl,
    Window as HostWindow,
};
use clack_plugin::prelude::PluginError;
use egui_baseview::baseview::dpi::{LogicalSize, NativeSize, Size};
use egui_baseview::baseview::host::Host;
use egui_baseview::baseview::{self, Window, WindowSize};
use egui_baseview::{EguiWindow, EguiWindowSettings};
use eigentone_studio::PluginWindow;

use crate::editor::{Editor, WindowHost};
use crate::instance::MainThread;

const NO_WINDOW: PluginError = PluginError::Message("there is no window");

/// A size as CLAP gives it: in points on macOS, and otherwise in pixels.
pub(crate) fn gui_size(size: WindowSize) -> GuiSize {
    let size = size.to_native_size();
    GuiSize { width: size.width, height: size.height }
}

fn failure(error: baseview::Error) -> PluginError {
    PluginError::Error(error.to_string().into())
}

impl MainThread<'_> {
    /// Makes the window, in place of any other. A scale is used where the system gives none.
    ///
    /// On X11, a baseview window that is asked for a frame before it is mapped never draws one. So until the window has
    /// its parent, another size or scale takes a new window.
    #[allow(unsafe_code, reason = "the window's thread calls the host, whose handle is only lent")]
    fn make_window(&self, scale: Option<f64>) -> Result<(), PluginError> {
        self.window.take();
        // SAFETY: the window drops all that it was given when it is dropped, and the instance, which the host outlives,
        // drops the window.
        let host = WindowHost(unsafe { self.shared.host.with_arbitrary_lifetime() });
        let instance = &self.shared.instance;
        let [min_width, min_height] = PluginWindow::MIN_SIZE;
        let [width, height] = instance.window_size().unwrap_or(PluginWindow::FIRST_SIZE);
        let settings = EguiWindowSettings::new()
            .with_title("eigentone")
            .with_size(LogicalSize::new(width, height))
            .with_min_size(Some(LogicalSize::new(min_width, min_height)))
            .with_fallback_scale_factor(scale)
            .wait_for_parent();
        let callbacks = Host::new().with_callbacks(host).with_main_thread(host);
        let window = EguiWindow::create_with_host(
            settings,
            Editor::new(host, instance.clone()),
            Some(callbacks),
        );
        self.window.replace(Some(Rc::new(window.map_err(failure)?)));
        Ok(())
    }

    fn with_window(
        &self,
        act: impl FnOnce(&Window) -> Result<(), baseview::Error>,
    ) -> Result<(), PluginError> {
        act(&*self.window().ok_or(NO_WINDOW)?).map_err(failure)
    }
}

impl PluginGuiImpl for MainThread<'_> {
    fn is_api_supported(&self, configuration: GuiConfiguration) -> bool {
        self.get_preferred_api()
            .is_some_and(|preferred| preferred.api_type == configuration.api_type)
            && !configuration.is_floating
    }

    fn get_preferred_api(&self) -> Option<GuiConfiguration<'_>> {
        Some(GuiConfiguration {
            api_type: GuiApiType::default_for_current_platform()?,
            is_floating: false,
        })
    }

    fn create(&self, configuration: GuiConfiguration) -> Result<(), PluginError> {
        if !self.is_api_supported(configuration) {
            return Err(PluginError::Message("the window must be within one of the host's"));
        }
        self.has_parent.set(false);
        self.make_window(None)
    }

    fn destroy(&self) {
        self.shared.instance.set_window_open(false);
        self.window.take();
    }

    fn set_scale(&self, scale: f64) -> Result<(), PluginError> {
        if self.has_parent.get() {
            self.with_window(|window| window.suggest_fallback_scale_factor(scale))
        } else {
            self.make_window(Some(scale))
        }
    }

    fn get_size(&self) -> Option<GuiSize> {
        Some(gui_size(self.window()?.size()))
    }

    fn can_resize(&self) -> bool {
        true
    }

    fn get_resize_hints(&self) -> Option<GuiResizeHints> {
        Some(GuiResizeHints {
            can_resize_horizontally: true,
            can_resize_vertically: true,
            strategy: AspectRatioStrategy::Disregard,
        })
    }

    fn adjust_size(&self, GuiSize { width, height }: GuiSize) -> Option<GuiSize> {
        let size = self.window()?.adjust_size(NativeSize::new(width, height));
        Some(GuiSize { width: size.width, height: size.height })
    }

    fn set_size(&self, GuiSize { width, height }: GuiSize) -> Result<(), PluginError> {
        let window = self.window().ok_or(NO_WINDOW)?;
        let wanted = window.adjust_size(NativeSize::new(width, height));
        let size = window.size();
        if self.has_parent.get() {
            return window.resize(wanted).map_err(failure);
        } else if wanted == size.to_native_size() {
            return Ok(());
        }
        let logical = Size::from(wanted).to_logical(size.scale_factor);
        self.shared.instance.set_window_size([logical.width, logical.height]);
        self.make_window(Some(size.scale_factor))
    }

    #[allow(unsafe_code, reason = "the host lends its window by a raw handle")]
    fn set_parent(&self, parent: HostWindow) -> Result<(), PluginError> {
        // SAFETY: CLAP has the host keep its window until ours is destroyed.
        let parent = unsafe { parent.borrow_handle_unchecked() }?;
        self.has_parent.set(true);
        self.with_window(|window| window.set_parent(&parent).and_then(|()| window.show()))
    }

    fn set_transient(&self, _: HostWindow) -> Result<(), PluginError> {
        Err(PluginError::Message("the window does not float"))
    }

    fn show(&self) -> Result<(), PluginError> {
        self.shared.instance.set_window_open(true);
        self.with_window(Window::show)
    }

    fn hide(&self) -> Result<(), PluginError> {
        self.shared.instance.set_window_open(false);
        self.with_window(Window::hide)
    }
}
