//! Exporting the design or the ensemble, in any format that the command line has.

use std::path::Path;

use eframe::egui::{Context, RadioButton, Ui};
use eigentone_workflow::export::{ExportReport, Format, exported};
use eigentone_workflow::output::Overwrite;
use eigentone_workflow::{Error, Job};

use super::Paper;
use super::dialogs::Dialog;
use super::export_choices::Choices;
use super::path_prompt::{PathPrompt, ending_in};
use super::work::Contents;
use crate::errand::Errand;
use crate::{Studio, labels};

/// What came of an export, and any warnings.
pub(crate) type Told = (String, Vec<String>);

/// The work of writing some files.
pub(crate) trait Export: FnOnce(Job<'_>) -> Result<Told, Error> + Send + 'static {}
impl<Work: FnOnce(Job<'_>) -> Result<Told, Error> + Send + 'static> Export for Work {}

/// The choices, which are kept from one export to the next, and the export that is under way.
#[derive(Default)]
pub(crate) struct Exporting {
    choices: Choices,
    errand: Option<Errand<Told>>,
}

impl Studio {
    pub(crate) fn ask_to_export(&mut self) {
        self.exporting.choices.restart(self.settings.inches);
        let title = self.filed(self.paper()).title();
        let path =
            self.suggested(title.trim_end_matches(".json"), &self.exporting.choices.ending());
        self.dialog = Some(Dialog::Export(PathPrompt::new(&path)));
    }

    /// Gives the dialog back, if it is still unanswered.
    pub(crate) fn export_ui(&mut self, ui: &mut Ui, mut prompt: PathPrompt) -> Option<Dialog> {
        let is_design = self.paper() == Paper::Design;
        ui.heading(if is_design { "Export the design" } else { "Export the ensemble" });
        let (choices, mut format) = (&mut self.exporting.choices, None);
        ui.columns_const(|[left, right]| {
            (left.spacing_mut().item_spacing.y, right.spacing_mut().item_spacing.y) = (4.0, 4.0);
            for own in Format::ALL {
                let objection = own.objection(&self.work.contents.body).filter(|_| is_design);
                let button = RadioButton::new(choices.format == own, own.about());
                let button = left.add_enabled(objection.is_none(), button);
                format = format.or(button
                    .on_disabled_hover_text(objection.unwrap_or_default())
                    .clicked()
                    .then_some(own));
            }
            let sets = if is_design { &[][..] } else { &self.music.work.contents.sets };
            choices.ui(right, &sets.iter().map(|set| &*set.name).collect::<Vec<_>>());
        });
        if let Some(format) = format {
            let (path, ending) = (prompt.path().display().to_string(), choices.ending());
            choices.format = format;
            let bare = path.strip_suffix(&ending).unwrap_or(&path);
            prompt = PathPrompt::new(Path::new(&format!("{bare}{}", choices.ending())));
        }
        let extension = choices.format.extension();
        let Some(path) = prompt.ui(ui, &[extension], true)? else {
            return Some(Dialog::Export(prompt));
        };
        let path = ending_in(path, extension);
        let options = choices.options().map_err(|cause| prompt.complaint = Some(cause)).ok();
        let Some(options) = options.filter(|_| prompt.may_write(&path)) else {
            return Some(Dialog::Export(prompt));
        };
        let document = if is_design {
            self.work.contents.document()
        } else {
            self.music.work.contents.document()
        };
        let source = self.filed(self.paper()).source();
        let work =
            move |job: Job<'_>| exported((&source, document), &options, &path, job).map(told);
        prompt.complaint = self.start_export(ui.ctx(), work).err();
        prompt.complaint.is_some().then_some(Dialog::Export(prompt))
    }

    /// One runs at a time, whatever is opened meanwhile.
    pub(crate) fn start_export(
        &mut self,
        context: &Context,
        work: impl Export,
    ) -> Result<(), String> {
        if self.exporting.is_busy() {
            return Err("Another export is still under way.".into());
        }
        let compute = self.session.solver().compute.clone();
        self.exporting.errand = Some(Errand::start(context, compute, |job, _| {
            // The dialog has asked about any file that is there.
            work(Job { overwrite: Overwrite::Anything, ..job })
        }));
        Ok(())
    }

    /// Shows how far an export has come, and tells what came of it.
    pub(crate) fn export_progress_ui(&mut self, ui: &mut Ui) {
        let Some(errand) = &mut self.exporting.errand else { return };
        match errand.news.try_recv() {
            Ok(Ok((words, warnings))) => self.notice.report(words, warnings),
            Ok(Err(error)) => self.notice.warn(labels::in_export(error)),
            Err(_) if !errand.ui(ui) => return,
            Err(_) => {}
        }
        self.exporting.errand = None;
    }
}

fn told(ExportReport { files, warnings, stock, .. }: ExportReport) -> Told {
    let mut words = format!("Exported {}", files[0]);
    words += &match files.len() - 1 {
        0 => String::new(),
        1 => " and one more file".into(),
        more => format!(" and {more} more files"),
    };
    words.extend((!stock.is_empty()).then_some("; its last column adds up the stock"));
    (words, warnings.into_iter().map(labels::in_export).collect())
}

impl Exporting {
    pub(crate) fn is_busy(&self) -> bool {
        self.errand.is_some()
    }
}
