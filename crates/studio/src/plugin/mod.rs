//! The plug-in's window: a bar of presets and files, the instrument, and its controls.

mod bodies;
mod controls;
mod top_bar;
mod waking;

use std::sync::Arc;
use std::time::Duration;

use bodies::Bodies;
use controls::Controls;
use eframe::egui::{
    Align2, CentralPanel, Context, CursorIcon, Frame, Panel, Rect, Role, Sense, Stroke, Ui, Vec2,
    ViewportCommand, WidgetInfo, vec2,
};
use eigentone_daw::{Instance, Status};
use eigentone_workflow::Error;
use top_bar::TopBar;
use waking::Waker;

use crate::notice::Notice;
use crate::{labels, theme};

const TOP_BAR_HEIGHT: f32 = 36.0;
const CONTROLS_HEIGHT: f32 = 88.0;
const GRIP: f32 = 14.0;
/// The window looks for news of its solves this often while there are some, and otherwise for a saved file.
const BUSY_INTERVAL: Duration = Duration::from_millis(100);
const IDLE_INTERVAL: Duration = Duration::from_millis(500);

/// The contents of a plug-in's window.
pub struct PluginWindow {
    instance: Arc<Instance>,
    top_bar: TopBar,
    bodies: Bodies,
    controls: Controls,
    notice: Notice,
    _waker: Waker,
}

impl PluginWindow {
    /// The window's size until it has been resized, in points.
    pub const FIRST_SIZE: [f32; 2] = [880.0, 520.0];
    /// The least size, in points.
    pub const MIN_SIZE: [f32; 2] = [770.0, 380.0];

    /// The window of an instance. `open_in_studio` starts the studio on the instance's document.
    pub fn new(
        context: &Context,
        instance: Arc<Instance>,
        open_in_studio: fn(&Instance) -> Result<(), Error>,
    ) -> Self {
        theme::apply(context);
        Self {
            top_bar: TopBar::new(open_in_studio),
            bodies: Bodies::new(context, instance.host()),
            controls: Controls::default(),
            notice: Notice::default(),
            _waker: Waker::start(context, &instance),
            instance,
        }
    }

    /// Draws one frame.
    pub fn ui(&mut self, ui: &mut Ui) {
        let instance = &*self.instance;
        let status = instance.status();
        let area = ui.max_rect();
        ui.painter().rect_filled(area, 0.0, theme::PANEL);
        theme::fixed(Panel::top("top bar"), TOP_BAR_HEIGHT)
            .show(ui, |ui| self.top_bar.ui(ui, instance, &status, &mut self.notice));
        theme::fixed(Panel::bottom("controls"), CONTROLS_HEIGHT)
            .show(ui, |ui| self.controls.ui(ui, instance, &status));
        CentralPanel::default().frame(Frame::new()).show(ui, |ui| {
            let picture = ui.max_rect();
            self.bodies.ui(ui, instance, &status);
            message_ui(ui, picture, instance, &status);
        });
        grip_ui(ui, area);
        let has_dialog = self.top_bar.dialog_ui(ui.ctx(), instance);
        self.notice.show(ui.ctx(), has_dialog);
        let is_busy = status.waiting > 0 || status.opening.is_some();
        ui.ctx().request_repaint_after(if is_busy { BUSY_INTERVAL } else { IDLE_INTERVAL });
    }
}

/// Shows any fault or remark over the picture, until it is clicked away.
fn message_ui(ui: &mut Ui, picture: Rect, instance: &Instance, status: &Status) {
    let fault = status.fault.as_ref().map(|fault| (labels::worded(fault), theme::RED));
    let Some((text, colour)) = fault.or(status.remark.clone().map(|remark| (remark, theme::AMBER)))
    else {
        return;
    };
    let place = picture.center_top() + vec2(0.0, 8.0);
    let pill =
        theme::pill(ui.painter(), place, Align2::CENTER_TOP, &text, colour, picture.width() - 32.0);
    let response = ui.interact(pill, ui.scope_id().with("message"), Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, &text));
    if response.clicked() {
        instance.dismiss();
    }
}

/// The corner that resizes the window, since some DAWs give it a fixed frame.
fn grip_ui(ui: &Ui, window: Rect) {
    let corner = window.right_bottom();
    let response = ui.interact(
        Rect::from_min_max(corner - Vec2::splat(GRIP), corner),
        ui.scope_id().with("grip"),
        Sense::DRAG,
    );
    response.widget_info(|| WidgetInfo::labeled(Role::Splitter, true, "Resize"));
    for reach in [5.0, 10.0] {
        let ends = [vec2(reach, 2.0), vec2(2.0, reach)].map(|inset| corner - inset);
        ui.painter().line_segment(ends, Stroke::new(1.0, theme::FAINT));
    }
    if let Some(pointer) =
        response.interact_pointer_pos().filter(|_| response.drag_delta() != Vec2::ZERO)
    {
        let size =
            (pointer - window.min + Vec2::splat(GRIP / 2.0)).max(PluginWindow::MIN_SIZE.into());
        ui.ctx().send_viewport_cmd(ViewportCommand::InnerSize(size));
    }
    response.on_hover_cursor(CursorIcon::ResizeNwSe);
}
