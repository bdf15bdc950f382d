//! The Design and Tune workspaces, which show one design and differ in two panels.

mod analysis;
pub(crate) mod gallery;
mod inspector;
mod keyboard;
mod modes;
mod sketch;
mod tools;
pub(crate) mod tune;
mod view;

use analysis::AnalysisPanel;
use eframe::egui::{CentralPanel, Frame, Panel, Stroke, Ui, UiBuilder};
use eigentone_model::Design;
use eigentone_workflow::Host;
use inspector::Inspector;
use keyboard::Keyboard;
use modes::ModesPanel;
use sketch::Sketch;
use tune::{Request, TunePanel};
use view::View;

use crate::document::OpenDocument;
use crate::shell::Shell;
use crate::theme;

/// The panels of the Design and Tune workspaces.
pub(crate) struct DesignPanels {
    pub(crate) sketch: Sketch,
    pub(crate) view: View,
    pub(crate) tune: TunePanel,
    inspector: Inspector,
    modes: ModesPanel,
    analysis: AnalysisPanel,
    keyboard: Keyboard,
}

impl DesignPanels {
    pub(crate) fn new(
        creation: &eframe::CreationContext<'_>,
        host: &Host,
        tune: TunePanel,
    ) -> Self {
        Self {
            sketch: Sketch::default(),
            view: View::new(creation.wgpu_render_state.clone()),
            tune,
            inspector: Inspector::default(),
            modes: ModesPanel::default(),
            analysis: AnalysisPanel::new(&creation.egui_ctx, host),
            keyboard: Keyboard::default(),
        }
    }

    /// Resets the panels for another design.
    pub(crate) fn restart(&mut self) {
        self.sketch.restart();
        self.view.restart();
        self.tune.restart();
    }

    /// Lays out the Tune workspace if `is_tuning`, and otherwise the Design workspace.
    pub(crate) fn ui(
        &mut self,
        ui: &mut Ui,
        document: &mut OpenDocument<Design>,
        shell: Shell<'_>,
        is_tuning: bool,
    ) -> Option<Request> {
        let Self { sketch, view, tune, inspector, modes, analysis, keyboard } = self;
        let Shell { session, notice, inches, takes_keys } = shell;
        let mut request = None;
        // Asked before the panels, since a field may take some keys and then give up the focus.
        let is_free = takes_keys && !ui.ctx().text_edit_focused();
        theme::fixed(Panel::bottom("keyboard"), 76.0).show(ui, |ui| {
            keyboard.ui(ui, &mut document.contents, session, takes_keys);
        });
        theme::fixed(Panel::left("inspector"), 232.0).show(ui, |ui| {
            if is_tuning {
                request = tune.ui(ui, document, session, *inches, notice);
            } else {
                inspector.ui(ui, &mut document.contents, sketch, session, inches, notice);
            }
        });
        theme::fixed(Panel::right("modes"), 344.0).show(ui, |ui| {
            modes.ui(ui, session);
        });
        let design = &mut document.contents;
        let height = ui.available_height();
        theme::fixed(Panel::bottom("analysis"), (0.28 * height).round()).show(ui, |ui| {
            if is_tuning {
                request = tune.results_ui(ui, design, session, *inches).or(request.take())
            } else {
                analysis.ui(ui, session)
            }
        });

        CentralPanel::default().frame(Frame::NONE).show(ui, |ui| {
            if design.body.guide_hz().is_some() {
                return view.ui(ui, design, session);
            }
            let stage = ui.max_rect();
            let rule = Stroke::new(1.0, theme::BORDER);
            let (first, second) = if sketch.is_long() {
                stage.split_top_bottom_at_fraction(0.5)
            } else {
                stage.split_left_right_at_fraction(0.5)
            };
            ui.scope_builder(UiBuilder::new().max_rect(first).id_salt("sketch"), |ui| {
                let mut shown = tune.shown().filter(|_| is_tuning).cloned();
                sketch.is_locked = shown.is_some();
                sketch.ui(ui, shown.as_mut().unwrap_or(design), session, notice, *inches, is_free);
            });
            ui.scope_builder(UiBuilder::new().max_rect(second).id_salt("view"), |ui| {
                view.ui(ui, design, session)
            });
            ui.painter().line_segment([second.min, first.max], rule);
        });
        request
    }
}
