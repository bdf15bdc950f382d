//! Exporting the design or the ensemble, in any format that the command line has.

use std::path::Path;

use eframe::egui::{Context, RadioButton, Ui};
use eigentone_model::Document;
use eigentone_workflow::export::{self, ExportReport, Format};
use eigentone_workflow::{Host, Job};

use super::questions::{Dialog, DocumentKind, ExportSource, PathPurpose};
use super::saving::SEARCHING;
use super::setup::Workspace;
use super::state::Studio;
use crate::dialogs::path_prompt::{PathPrompt, ending_in};

use crate::task::{Export, Summary, Task};

/// In a narrower dialog than this, in points, the choices go under the formats.
const MIN_WIDTH_OF_TWO_COLUMNS: f32 = 440.0;

impl Studio {
    pub(crate) fn ask_to_export(&mut self) {
        if self.workspace == Workspace::Tune && self.panels.tune.is_searching() {
            return self.notice.warn(SEARCHING);
        }
        self.export_choices.restart(self.settings.inches);
        let title = self.title_on_screen();
        let path = self.suggested_path(&title, &self.export_choices.ending());
        let heading = match self.kind_on_screen() {
            DocumentKind::Proposal => "Export the design that is shown",
            DocumentKind::Design => "Export the design",
            DocumentKind::Range => "Export the range",
            DocumentKind::Ensemble => "Export the ensemble",
            DocumentKind::Scene => return self.ask_for_path(PathPurpose::SceneSound),
        };
        let document = self.document_on_screen();
        let source = self.saveable(self.document_kind()).source();
        let subject = ExportSource { heading, document, source };
        self.dialog = Some(Dialog::Export(self.path_prompt(&path), subject.into()));
    }

    /// Shows the export dialog. Returns the dialog if it is still unanswered.
    pub(crate) fn export_ui(
        &mut self,
        ui: &mut Ui,
        mut prompt: PathPrompt,
        subject: Box<ExportSource>,
    ) -> Option<Dialog> {
        ui.heading(subject.heading);
        let (body, sets) = match &subject.document {
            Document::Design(design) => (Some(&design.body), &[][..]),
            Document::Ensemble(ensemble) => (None, &ensemble.sets[..]),
            Document::Scene(_) => (None, &[][..]),
        };
        let column_count = if ui.available_width() < MIN_WIDTH_OF_TWO_COLUMNS { 1 } else { 2 };
        let choices = &mut self.export_choices;
        let mut format = None;
        ui.columns(column_count, |columns| {
            columns.iter_mut().for_each(|column| column.spacing_mut().item_spacing.y = 4.0);
            for &offered in Format::ALL {
                let objection = body.and_then(|body| offered.objection(body));
                let button = RadioButton::new(choices.format == offered, offered.about());
                let button = columns[0].add_enabled(objection.is_none(), button);
                format = format.or(button
                    .on_disabled_hover_text(objection.unwrap_or_default())
                    .clicked()
                    .then_some(offered));
            }
            choices.ui(
                &mut columns[column_count - 1],
                &sets.iter().map(|set| &*set.name).collect::<Vec<_>>(),
            );
        });
        if let Some(format) = format {
            let path = prompt.path().display().to_string();
            let ending = choices.ending();
            choices.format = format;
            let bare = path.strip_suffix(&ending).unwrap_or(&path);
            let path = format!("{bare}{}", choices.ending());
            prompt = self.path_prompt(Path::new(&path));
        }
        let choices = &self.export_choices;
        let extension = choices.format.extension();
        let Some(path) = prompt.ui(ui, &[extension], true)? else {
            return Some(Dialog::Export(prompt, subject));
        };
        let path = ending_in(path, extension);
        let options = choices.options().map_err(|cause| prompt.error = Some(cause)).ok();
        let Some(options) =
            options.filter(|options| prompt.may_write(&path, options.format.kind()))
        else {
            return Some(Dialog::Export(prompt, subject));
        };
        let document = subject.document.clone();
        let source = subject.source.clone();
        let export = move |host: &Host, job: Job<'_>| {
            export::export(&source, document, &options, &path, host, job).map(summary)
        };
        prompt.error = self.start_export(ui.ctx(), export, &prompt).err();
        prompt.error.is_some().then_some(Dialog::Export(prompt, subject))
    }

    /// Starts an export. Only one runs at a time, and it goes on whatever is opened meanwhile.
    pub(crate) fn start_export(
        &mut self,
        context: &Context,
        export: impl Export,
        prompt: &PathPrompt,
    ) -> Result<(), String> {
        if self.export_task.is_some() {
            return Err("Another export is still under way.".into());
        }
        let host = Host { overwrite: prompt.overwrite(), ..self.session.host().clone() };
        self.export_task = Some(Task::start(context, &host, |host, job, _| export(host, job)));
        Ok(())
    }

    /// Shows an export's progress, and then reports its result.
    pub(crate) fn export_progress_ui(&mut self, ui: &mut Ui) {
        let Some(task) = &mut self.export_task else { return };
        match task.next_message() {
            Some(Ok((text, warnings))) => self.notice.report(text, warnings),
            Some(Err(error)) => self.notice.error(error),
            None if !task.ui(ui) => return,
            None => {}
        }
        self.export_task = None;
    }
}

fn summary(ExportReport { files, shop, .. }: ExportReport) -> Summary {
    let mut text = format!("Exported {}", files[0]);
    text += &match files.len() - 1 {
        0 => String::new(),
        1 => " and one more file".into(),
        more => format!(" and {more} more files"),
    };
    text.extend((!shop.stock.is_empty()).then_some("; its last column adds up the stock"));
    (text, shop.warnings)
}
