//! Exporting the design or the ensemble, in any format that the command line has.

use std::path::{Path, PathBuf};

use eframe::egui::{Context, RadioButton, Ui};
use eigentone_model::Document;
use eigentone_workflow::export::{ExportReport, Format, exported};
use eigentone_workflow::{Error, Job};

use super::Paper;
use super::dialogs::{Dialog, Purpose};
use super::export_choices::Choices;
use super::path_prompt::{PathPrompt, ending_in};
use super::saving::SEARCHING;
use super::work::Contents;
use crate::errand::Errand;
use crate::{Studio, Workspace};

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

/// What was on the screen when the export was asked for.
pub(crate) struct Subject {
    heading: &'static str,
    document: Document,
    /// Names it in errors.
    source: PathBuf,
}

impl Studio {
    pub(crate) fn ask_to_export(&mut self) {
        if self.workspace == Workspace::Tune && self.bench.tune.is_searching() {
            return self.notice.warn(SEARCHING);
        }
        self.exporting.choices.restart(self.settings.inches);
        let title = self.title_on_screen();
        let path = self.suggested(&title, &self.exporting.choices.ending());
        let (heading, document) = match self.paper_on_screen() {
            Paper::Proposal => {
                let shown = self.bench.tune.shown().unwrap_or(&self.work.contents);
                ("Export the design that is shown", shown.document())
            }
            Paper::Design => ("Export the design", self.work.contents.document()),
            Paper::Range => ("Export the range", self.bench.tune.range.work.contents.document()),
            Paper::Ensemble => ("Export the ensemble", self.music.work.contents.document()),
            Paper::Scene => return self.ask_for_path(Purpose::SceneSound),
        };
        let source = self.filed(self.paper()).source();
        let subject = Subject { heading, document, source };
        self.dialog = Some(Dialog::Export(PathPrompt::new(&path), subject.into()));
    }

    /// Gives the dialog back, if it is still unanswered.
    pub(crate) fn export_ui(
        &mut self,
        ui: &mut Ui,
        mut prompt: PathPrompt,
        subject: Box<Subject>,
    ) -> Option<Dialog> {
        ui.heading(subject.heading);
        let (body, sets) = match &subject.document {
            Document::Design(design) => (Some(&design.body), &[][..]),
            Document::Ensemble(ensemble) => (None, &ensemble.sets[..]),
            Document::Scene(_) => (None, &[][..]),
        };
        let (choices, mut format) = (&mut self.exporting.choices, None);
        ui.columns_const(|[left, right]| {
            (left.spacing_mut().item_spacing.y, right.spacing_mut().item_spacing.y) = (4.0, 4.0);
            for own in Format::ALL {
                let objection = body.and_then(|body| own.objection(body));
                let button = RadioButton::new(choices.format == own, own.about());
                let button = left.add_enabled(objection.is_none(), button);
                format = format.or(button
                    .on_disabled_hover_text(objection.unwrap_or_default())
                    .clicked()
                    .then_some(own));
            }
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
            return Some(Dialog::Export(prompt, subject));
        };
        let path = ending_in(path, extension);
        let options = choices.options().map_err(|cause| prompt.complaint = Some(cause)).ok();
        let Some(options) =
            options.filter(|options| prompt.may_write(&path, options.format.kind()))
        else {
            return Some(Dialog::Export(prompt, subject));
        };
        let document = subject.document.clone();
        let source = subject.source.clone();
        let work =
            move |job: Job<'_>| exported((&source, document), &options, &path, job).map(told);
        prompt.complaint = self.start_export(ui.ctx(), work, &prompt).err();
        prompt.complaint.is_some().then_some(Dialog::Export(prompt, subject))
    }

    /// One runs at a time, whatever is opened meanwhile.
    pub(crate) fn start_export(
        &mut self,
        context: &Context,
        work: impl Export,
        prompt: &PathPrompt,
    ) -> Result<(), String> {
        if self.exporting.is_busy() {
            return Err("Another export is still under way.".into());
        }
        let compute = self.session.solver().compute.clone();
        let overwrite = prompt.overwrite();
        let export = move |job: Job<'_>, _: &(dyn Fn(Told) + Sync)| work(Job { overwrite, ..job });
        self.exporting.errand = Some(Errand::start(context, compute, export));
        Ok(())
    }

    /// Shows how far an export has come, and tells what came of it.
    pub(crate) fn export_progress_ui(&mut self, ui: &mut Ui) {
        let Some(errand) = &mut self.exporting.errand else { return };
        match errand.news.try_recv() {
            Ok(Ok((words, warnings))) => self.notice.report(words, warnings),
            Ok(Err(error)) => self.notice.warn(error),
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
    (words, warnings)
}

impl Exporting {
    pub(crate) fn is_busy(&self) -> bool {
        self.errand.is_some()
    }
}
