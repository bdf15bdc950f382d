//! The Design and Tune workspaces, which show one design and differ in two panels.

mod inspector;
mod modes;
mod pitch;
mod reshaping;
mod sketch;
pub(crate) mod tune;
mod view;

use std::rc::Rc;

use eframe::egui::{CentralPanel, Context, Frame, Key, Margin, Pos2, Ui, UiBuilder};
use eigentone_model::{Design, Target};
use eigentone_workflow::Host;
use inspector::Inspector;
use modes::ModesPanel;
pub(crate) use modes::audible_modes;
use reshaping::Reshaping;
use sketch::Sketch;
use tune::{Request, TunePanel};
use view::View;

use crate::document::OpenDocument;
use crate::fields::{is_released, is_space_pressed};
use crate::notice::Notice;
use crate::panels::{PanelSpec, Side};
use crate::render::renderer::Renderer;
use crate::session::{NoteTrigger, Session};
use crate::shell::Shell;
use crate::theme;

const SETTINGS: PanelSpec = PanelSpec::form("Settings", Side::Left, 232.0);
const MODES: PanelSpec = PanelSpec {
    name: "Modes",
    side: Side::Bottom,
    min_size: 128.0,
    share: 0.25,
    margin: PanelSpec::FORM,
};
const SKETCH: PanelSpec = PanelSpec {
    name: "Sketch",
    side: Side::Right,
    min_size: 240.0,
    share: 0.31,
    margin: Margin::ZERO,
};
/// A long body's sketch lies above it.
const LONG_SKETCH: PanelSpec = PanelSpec {
    name: "Long sketch",
    side: Side::Top,
    min_size: 140.0,
    share: 0.33,
    margin: Margin::ZERO,
};
/// In a lower window than this, a sketch above the body would leave that too small.
const MIN_STACKED_HEIGHT: f32 = 700.0;
/// The share of the panel of modes that the spectrum keeps beside a tuning's result.
const SPECTRUM_SHARE: f32 = 0.42;

/// The panels of the Design and Tune workspaces.
pub(crate) struct DesignPanels {
    pub(crate) sketch: Sketch,
    pub(crate) view: View,
    pub(crate) tune: TunePanel,
    inspector: Inspector,
    modes: ModesPanel,
    reshaping: Option<Reshaping>,
}

impl DesignPanels {
    pub(crate) fn new(
        context: &Context,
        host: &Host,
        renderer: Option<Rc<Renderer>>,
        tune: TunePanel,
    ) -> Self {
        Self {
            sketch: Sketch::default(),
            view: View::new(renderer),
            tune,
            inspector: Inspector::default(),
            modes: ModesPanel::new(context, host),
            reshaping: None,
        }
    }

    /// Resets the panels for another design.
    pub(crate) fn restart(&mut self) {
        self.sketch.restart();
        self.view.restart();
        self.tune.restart();
        self.reshaping = None;
    }

    /// Lets a partial that was dragged reshape the design, and returns whether that goes on.
    pub(crate) fn reshape(&mut self, design: &mut Design, notice: &mut Notice) -> bool {
        self.reshaping.take_if(|reshaping| !reshaping.update(design, notice));
        self.reshaping.is_some()
    }

    /// Where a frequency is on the screen, in the spectrum.
    pub(crate) fn on_spectrum(&self, hz: f64) -> Pos2 {
        self.modes.on_screen(hz)
    }

    /// Lays out the Tune workspace if `is_tuning`, and otherwise the Design workspace.
    pub(crate) fn ui(
        &mut self,
        ui: &mut Ui,
        document: &mut OpenDocument<Design>,
        shell: Shell<'_>,
        is_tuning: bool,
    ) -> Option<Request> {
        let Shell { session, notice, mut panels, inches, takes_keys } = shell;
        // Asked before the panels, since a field may take some keys and then give up the focus.
        let is_free = takes_keys && !ui.ctx().text_edit_focused();
        if is_free && is_space_pressed(ui) {
            session.press(NoteTrigger::Body);
        }
        if is_released(ui, Key::Space) && self.view.held_at.is_none() {
            session.release(NoteTrigger::Body);
        }
        let asked = panels.show(ui, SETTINGS, |ui, tab| {
            if is_tuning {
                return self.tune.ui(ui, tab, document, session, *inches, notice);
            }
            self.inspector.ui(
                ui,
                &mut document.contents,
                &mut self.sketch,
                session,
                inches,
                notice,
            );
            None
        });
        let design = &mut document.contents;
        let answered = panels.show(ui, MODES, |ui, tab| {
            if is_tuning {
                return self.results_ui(ui, tab, design, session, *inches);
            }
            self.modes_ui(ui, tab, design, session, notice);
            None
        });
        if design.body.guide_hz().is_none() {
            let spec = if self.sketch.is_long(design)
                && design.bridge.is_none()
                && ui.ctx().content_rect().height() >= MIN_STACKED_HEIGHT
            {
                LONG_SKETCH
            } else {
                SKETCH
            };
            panels.show(ui, spec, |ui, _| {
                let mut shown = self.tune.shown().filter(|_| is_tuning).cloned();
                self.sketch.is_locked = shown.is_some();
                self.sketch.ui(
                    ui,
                    shown.as_mut().unwrap_or(design),
                    session,
                    notice,
                    *inches,
                    is_free,
                );
            });
        }
        CentralPanel::default().frame(Frame::NONE).show(ui, |ui| self.view.ui(ui, design, session));
        answered.flatten().or(asked.flatten())
    }

    /// Shows the modes, whose partials can be dragged.
    fn modes_ui(
        &mut self,
        ui: &mut Ui,
        tab: &mut String,
        design: &mut Design,
        session: &mut Session,
        notice: &mut Notice,
    ) {
        let corner = ui
            .max_rect()
            .with_min_x(ui.max_rect().right() - 300.0)
            .with_max_y(ui.max_rect().top() + 22.0);
        let targets_hz = self
            .reshaping
            .as_ref()
            .map_or_else(|| targets_hz(design), |reshaping| vec![reshaping.hz]);
        let may_move = self.reshaping.is_none() && design.body.capabilities().has_places;
        if let Some(moved) = self.modes.ui(ui, tab, session, &targets_hz, may_move) {
            self.reshaping = Reshaping::start(ui.ctx(), design, session, moved)
                .map_err(|cause| notice.warn(cause))
                .ok();
        }
        let mut corner = ui.new_child(UiBuilder::new().max_rect(corner).id_salt("reshaping"));
        if let Some(mut stopped) = self
            .reshaping
            .take_if(|reshaping| theme::from_right_ui(&mut corner, |ui| reshaping.task.ui(ui)))
        {
            stopped.undo(design);
        }
    }

    /// Shows what Tune has come to, beside the spectrum if there is room for both.
    fn results_ui(
        &mut self,
        ui: &mut Ui,
        tab: &mut String,
        design: &Design,
        session: &mut Session,
        inches: bool,
    ) -> Option<Request> {
        let area = ui.max_rect();
        let share = match self.tune.result_width() {
            tune::ResultWidth::None => 1.0,
            tune::ResultWidth::Part => SPECTRUM_SHARE,
            tune::ResultWidth::Whole => return self.tune.results_ui(ui, design, session, inches),
        };
        let (left, right) = area.split_left_right_at_fraction(share);
        let targets_hz = self
            .tune
            .typed_targets_hz()
            .unwrap_or_else(|| targets_hz(self.tune.shown().unwrap_or(design)));
        let mut modes = ui.new_child(UiBuilder::new().max_rect(left).id_salt("modes"));
        modes.shrink_clip_rect(left);
        self.modes.ui(&mut modes, tab, session, &targets_hz, false);
        let mut results = ui.new_child(
            UiBuilder::new().max_rect(right.with_min_x(right.left() + 8.0)).id_salt("results"),
        );
        (share < 1.0).then(|| self.tune.results_ui(&mut results, design, session, inches)).flatten()
    }
}

/// The frequencies that a design's partials were tuned to.
fn targets_hz(design: &Design) -> Vec<f64> {
    design.contacts.iter().flat_map(|contact| &contact.targets).map(Target::heard_hz).collect()
}
