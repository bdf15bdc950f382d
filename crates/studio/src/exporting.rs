//! Exporting the design or the ensemble, in any format that the command line has.

use std::path::Path;

use eframe::egui::{Context, Ui};
use eigentone_model::Tool;
use eigentone_workflow::export::{ExportOptions, ExportReport, Format, Paper, exported};
use eigentone_workflow::{Error, Job};

use crate::dialogs::Dialog;
use crate::errand::Errand;
use crate::fields::{choice_ui, count_ui, length_ui, number_ui};
use crate::path_prompt::{PathPrompt, ending_in};
use crate::work::Contents;
use crate::{Studio, filing, theme};

/// What came of an export, and any warnings.
pub(crate) type Told = (String, Vec<String>);

/// The work of writing some files.
pub(crate) trait Export: FnOnce(Job<'_>) -> Result<Told, Error> + Send + 'static {}
impl<Work: FnOnce(Job<'_>) -> Result<Told, Error> + Send + 'static> Export for Work {}

/// The choices, which are kept from one export to the next, and the export that is under way.
pub(crate) struct Exporting {
    options: ExportOptions,
    errand: Option<Errand<Told>>,
}

impl Default for Exporting {
    fn default() -> Self {
        Self { options: ExportOptions::new(Format::Dxf), errand: None }
    }
}

impl Studio {
    pub(crate) fn ask_to_export(&mut self) {
        self.exporting.options.inches = self.settings.inches;
        self.exporting.options.only = None;
        let title = self.filed(self.paper()).title();
        let path = self.suggested(title.trim_end_matches(".json"), &self.exporting.ending());
        self.dialog = Some(Dialog::Export(PathPrompt::new(&path)));
    }

    /// Gives the dialog back, if it is still unanswered.
    pub(crate) fn export_ui(&mut self, ui: &mut Ui, mut prompt: PathPrompt) -> Option<Dialog> {
        let is_design = self.paper() == filing::Paper::Design;
        ui.heading(if is_design { "Export the design" } else { "Export the ensemble" });
        let (exporting, mut format) = (&mut self.exporting, None);
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 4.0;
            for own in Format::ALL {
                let objection = own.objection(&self.work.contents.body).filter(|_| is_design);
                let button =
                    eframe::egui::RadioButton::new(exporting.options.format == own, own.about());
                let button = ui.add_enabled(objection.is_none(), button);
                format = format.or(button
                    .on_disabled_hover_text(objection.unwrap_or_default())
                    .clicked()
                    .then_some(own));
            }
            ui.separator();
            let sets = if is_design { &[][..] } else { &self.music.work.contents.sets };
            exporting.choices_ui(ui, &sets.iter().map(|set| &*set.name).collect::<Vec<_>>());
        });
        if let Some(format) = format {
            let (path, ending) = (prompt.path().display().to_string(), exporting.ending());
            exporting.options.format = format;
            let bare = path.strip_suffix(&ending).unwrap_or(&path);
            prompt = PathPrompt::new(Path::new(&format!("{bare}{}", exporting.ending())));
        }
        let extension = exporting.options.format.extension();
        let Some(path) = prompt.ui(ui, &[extension], true)? else {
            return Some(Dialog::Export(prompt));
        };
        let path = ending_in(path, extension);
        if !prompt.may_write(&path) {
            return Some(Dialog::Export(prompt));
        }
        let document = if is_design {
            self.work.contents.document()
        } else {
            self.music.work.contents.document()
        };
        let (source, options) = (self.filed(self.paper()).source(), self.exporting.options.used());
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
        self.exporting.errand = Some(Errand::start(context, compute, |job, _| work(job)));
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
    words.extend((files.len() > 1).then(|| format!(" and {} more files", files.len() - 1)));
    words.extend((!stock.is_empty()).then_some("; its last column adds up the stock"));
    (words, warnings)
}

impl Exporting {
    pub(crate) fn is_busy(&self) -> bool {
        self.errand.is_some()
    }

    /// What is offered after a name. A mode table's would otherwise be its design's own file.
    fn ending(&self) -> String {
        match self.options.format {
            Format::Modes => "-modes.json".into(),
            Format::Sfz => String::new(),
            format => format!(".{}", format.extension()),
        }
    }

    fn choices_ui(&mut self, ui: &mut Ui, sets: &[&str]) {
        let (format, options) = (self.options.format, &mut self.options);
        if sets.len() > 1 {
            let each = sets.iter().map(|&name| (Some(name), name));
            let choices: Vec<_> = [(None, "All")].into_iter().chain(each).collect();
            if let Some(only) = choice_ui(ui, "Sets", options.only.clone().as_deref(), &choices) {
                options.only = only.map(String::from);
            }
        }
        let inches = options.inches;
        if format.is_drawing() || format == Format::Csv {
            let units = [(false, "Millimetres"), (true, "Inches")];
            options.inches = choice_ui(ui, "Figures in", inches, &units).unwrap_or(inches);
        }
        if (format.is_drawing() || format == Format::Csv) && !sets.is_empty() {
            length_ui(
                ui,
                "Between a keyboard's bars",
                &mut options.gap_mm,
                ExportOptions::SPACE_MM,
                inches,
            );
        }
        match format {
            Format::Pdf => {
                let papers = [(Paper::A4, "A4"), (Paper::Letter, "Letter")];
                options.paper =
                    choice_ui(ui, "Paper", options.paper, &papers).unwrap_or(options.paper);
            }
            Format::Csv => {
                _ = length_ui(ui, "Saw kerf", &mut options.kerf_mm, ExportOptions::SPACE_MM, inches)
            }
            Format::Sfz => {
                for (label, value) in
                    [("Velocity layers", &mut options.layers), ("Round robins", &mut options.takes)]
                {
                    let mut count = usize::from(*value);
                    count_ui(ui, label, &mut count, (*ExportOptions::COUNT.end()).into());
                    *value = count as u8;
                }
                number_ui(ui, "Longest sample", &mut options.seconds, ExportOptions::SECONDS, "s");
                let tools = [
                    (None, "Its own"),
                    (Some(Tool::Strike), "Strike"),
                    (Some(Tool::Pluck), "Pluck"),
                    (Some(Tool::Bow), "Bow"),
                ];
                let tool = &mut options.technique.tool;
                *tool = choice_ui(ui, "Played by", *tool, &tools).unwrap_or(*tool);
            }
            Format::Stl => _ = ui.label(theme::faint("In millimetres, without cord holes.")),
            Format::Faust => {
                _ = ui.label(theme::faint("Struck or plucked, with 16 voices and MIDI."))
            }
            Format::Modes => {
                _ = ui.label(theme::faint("With each mode's gain where each note is struck."))
            }
            Format::Dxf | Format::Svg => {}
        }
    }
}
