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

use eframe::egui::{CentralPanel, Frame, Panel, Stroke, Ui, UiBuilder};

use crate::files::dialogs::Purpose;
use crate::files::{Intent, Paper};
use crate::{Studio, Workspace, theme};
use analysis::AnalysisPanel;
use inspector::Inspector;
use keyboard::Keyboard;
use modes::ModesPanel;
use sketch::Sketch;
use tune::{Request, TunePanel};
use view::View;

/// Their panels.
pub(crate) struct Bench {
    pub(crate) sketch: Sketch,
    pub(crate) view: View,
    pub(crate) tune: TunePanel,
    inspector: Inspector,
    modes: ModesPanel,
    analysis: AnalysisPanel,
    keyboard: Keyboard,
}

impl Bench {
    pub(crate) fn new(creation: &eframe::CreationContext<'_>, tune: TunePanel) -> Self {
        let (sketch, inspector, modes, keyboard) = Default::default();
        let view = View::new(creation.wgpu_render_state.clone());
        let analysis = AnalysisPanel::new(&creation.egui_ctx);
        Self { sketch, view, tune, inspector, modes, analysis, keyboard }
    }

    /// For another design.
    pub(crate) fn restart(&mut self) {
        self.sketch.restart();
        self.view.restart();
        self.tune.restart();
    }
}

impl Studio {
    pub(crate) fn design_ui(&mut self, ui: &mut Ui) {
        let Self {
            work,
            session,
            bench: Bench { sketch, view, tune, inspector, modes, analysis, keyboard },
            settings,
            notice,
            ..
        } = self;
        let (is_tuning, mut request) = (self.workspace == Workspace::Tune, None);
        // Asked before the panels, since a field may take some keys and then give up the focus.
        let is_free = self.dialog.is_none() && !ui.ctx().text_edit_focused();
        Panel::bottom("keyboard").exact_size(76.0).resizable(false).frame(theme::panel()).show(
            ui,
            |ui| {
                keyboard.ui(ui, &mut work.contents, session, self.dialog.is_none());
            },
        );
        Panel::left("inspector").exact_size(232.0).resizable(false).frame(theme::panel()).show(
            ui,
            |ui| {
                if is_tuning {
                    request = tune.ui(ui, work, session, settings.inches, notice);
                } else {
                    inspector.ui(
                        ui,
                        &mut work.contents,
                        sketch,
                        session,
                        (&mut settings.inches, notice),
                    );
                }
            },
        );
        Panel::right("modes").exact_size(344.0).resizable(false).frame(theme::panel()).show(
            ui,
            |ui| {
                modes.ui(ui, session);
            },
        );
        let design = &mut work.contents;
        let height = ui.available_height();
        Panel::bottom("analysis")
            .resizable(false)
            .exact_size((0.28 * height).round())
            .frame(theme::panel())
            .show(ui, |ui| {
                if is_tuning {
                    request =
                        tune.results_ui(ui, design, session, settings.inches).or(request.take())
                } else {
                    analysis.ui(ui, session)
                }
            });

        CentralPanel::default().frame(Frame::NONE).show(ui, |ui| {
            if design.body.guide_hz().is_some() {
                return view.ui(ui, design, session);
            }
            let (stage, rule) = (ui.max_rect(), Stroke::new(1.0, theme::RULE));
            let (first, second) = if sketch.is_long() {
                stage.split_top_bottom_at_fraction(0.5)
            } else {
                stage.split_left_right_at_fraction(0.5)
            };
            ui.scope_builder(UiBuilder::new().max_rect(first).id_salt("sketch"), |ui| {
                let mut shown = tune.shown().filter(|_| is_tuning).cloned();
                sketch.is_locked = shown.is_some();
                sketch.ui(
                    ui,
                    shown.as_mut().unwrap_or(design),
                    session,
                    notice,
                    (settings.inches, is_free),
                );
            });
            ui.scope_builder(UiBuilder::new().max_rect(second).id_salt("view"), |ui| {
                view.ui(ui, design, session)
            });
            ui.painter().line_segment([second.min, first.max], rule);
        });
        match request {
            Some(Request::Build(order)) => self.intend(ui.ctx(), Intent::Build(order)),
            Some(Request::SaveRange) => self.ask_for_path(Purpose::Save(Paper::Range, None)),
            Some(Request::OpenRange) => self.intend(ui.ctx(), Intent::OpenRange),
            None => {}
        }
    }
}
