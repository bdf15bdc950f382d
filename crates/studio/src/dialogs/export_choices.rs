//! What can be chosen for each format of export.

use eframe::egui::Ui;
use eigentone_model::Tool;
use eigentone_workflow::export::{ExportOptions, Format, Paper};
use eigentone_workflow::typed;

use crate::fields::{choice_ui, count_ui, length_ui, number_ui, optional_ui, select_ui, text_ui};
use crate::forms::temperament::{self, TemperamentForm};
use crate::theme;

pub(crate) struct ExportChoices {
    pub(crate) format: Format,
    /// The options, apart from the format and from those that are typed as text.
    options: ExportOptions,
    notes: String,
    points: String,
    stock: String,
    temperament: Option<TemperamentForm>,
    /// Kept apart from the saw's kerf in `options`, so that a cut list's never offsets a drawing.
    cutter_kerf_mm: Option<f64>,
}

impl Default for ExportChoices {
    fn default() -> Self {
        let format = Format::Dxf;
        Self {
            format,
            options: ExportOptions::new(format),
            notes: String::new(),
            points: String::new(),
            stock: String::new(),
            temperament: None,
            cutter_kerf_mm: None,
        }
    }
}

impl ExportChoices {
    /// Resets the choices of sets, notes and stock, which belong to one document.
    pub(crate) fn restart(&mut self, inches: bool) {
        self.options.inches = inches;
        self.options.only = None;
        self.notes = String::new();
        self.stock = String::new();
    }

    /// The ending of the offered file name. A mode table's differs, so that it is not its design's
    /// own file.
    pub(crate) fn ending(&self) -> String {
        match self.format {
            Format::Modes => "-modes.json".into(),
            Format::Sfz => String::new(),
            format => format!(".{}", format.extension()),
        }
    }

    /// Whether the chosen format lays pieces out on stock.
    fn can_nest(&self) -> bool {
        matches!(self.format, Format::Dxf | Format::Svg)
    }

    /// The options that the chosen format uses, or what is wrong with one.
    pub(crate) fn options(&self) -> Result<ExportOptions, String> {
        let notes = Some(self.notes.trim()).filter(|typed| !typed.is_empty());
        let has_points = matches!(self.format, Format::Sfz | Format::Modes);
        let points = self.points.split(';').filter(|point| has_points && !point.trim().is_empty());
        let points: Vec<_> = points.map(typed::fractions).collect::<Result<_, _>>()?;
        if self.format == Format::Sfz && points.len() > 1 {
            return Err("A library is struck at one point. Export another for each.".into());
        }
        let notes = notes.map(typed::keys).transpose()?;
        let format = self.format;
        let temperament = temperament::options_of(self.temperament.as_ref());
        let kerf_mm = if format.is_drawing() { self.cutter_kerf_mm } else { self.options.kerf_mm };
        let stock = Some(self.stock.trim())
            .filter(|typed| self.can_nest() && !typed.is_empty())
            .map(|typed| typed::stock(typed, self.options.inches))
            .transpose()?;
        // Only a library shows the choice of tool.
        let technique =
            if format == Format::Sfz { self.options.technique } else { Default::default() };
        Ok(ExportOptions {
            format,
            technique,
            notes,
            points,
            temperament,
            kerf_mm,
            stock,
            ..self.options.clone()
        }
        .used())
    }

    /// Shows the choices for the format. `sets` names an ensemble's sets, and is empty for a
    /// design.
    pub(crate) fn ui(&mut self, ui: &mut Ui, sets: &[&str]) {
        if sets.len() > 1 {
            let each = sets.iter().map(|&name| (Some(name), name));
            let choices: Vec<_> = [(None, "All")].into_iter().chain(each).collect();
            let only = self.options.only.clone();
            if let Some(only) = choice_ui(ui, "Sets", only.as_deref(), &choices) {
                self.options.only = only.map(String::from);
            }
        }
        if !sets.is_empty() {
            text_ui(ui, "Only these notes", &mut self.notes, "as C4..B4");
        }
        match self.format {
            Format::Dxf | Format::Svg | Format::Pdf | Format::Csv => {
                self.shop_ui(ui, !sets.is_empty())
            }
            Format::Stl => {
                self.holes_ui(ui);
                theme::remark_ui(ui, "In millimetres, with a bar's cord holes.");
            }
            Format::Sfz => self.library_ui(ui),
            Format::Faust => {
                self.modes_ui(ui, "Set how many of the strongest modes ring");
                theme::remark_ui(ui, "Struck or plucked, with 16 voices and MIDI.");
            }
            Format::Modes => {
                self.points_ui(ui, "Gains at", "as 0.5,0.5; 0.1,0");
                self.modes_ui(ui, "Only the lowest modes");
            }
        }
        if matches!(self.format, Format::Sfz | Format::Faust) {
            temperament::if_ticked_ui(ui, "Put every key on a scale", &mut self.temperament);
        }
    }

    fn shop_ui(&mut self, ui: &mut Ui, is_ensemble: bool) {
        let has_stock = is_ensemble && self.can_nest();
        let ExportOptions { inches, paper, kerf_mm, gap_mm, .. } = &mut self.options;
        let units = [(false, "Millimetres"), (true, "Inches")];
        select_ui(ui, "Figures in", inches, &units);
        if is_ensemble {
            length_ui(ui, "Between a keyboard's bars", gap_mm, ExportOptions::SPACE_MM, *inches);
        }
        if has_stock {
            text_ui(ui, "Stock", &mut self.stock, "as 2400 or 1200x600").on_hover_text("The length of your boards or tubes, or the size of your sheets, to nest the pieces on");
        }
        if self.format == Format::Pdf {
            let papers = [(Paper::A4, "A4"), (Paper::Letter, "Letter")];
            select_ui(ui, "Paper", paper, &papers);
        }
        if self.format.is_drawing() {
            optional_ui(ui, "Offset it for a laser", &mut self.cutter_kerf_mm, 0.2, |ui, mm| {
                length_ui(ui, "Kerf", mm, ExportOptions::CUTTER_KERF_MM, *inches);
            });
        } else {
            let saw_mm = kerf_mm.get_or_insert(ExportOptions::SAW_KERF_MM);
            length_ui(ui, "Saw kerf", saw_mm, ExportOptions::SPACE_MM, *inches);
        }
        self.holes_ui(ui);
    }

    fn holes_ui(&mut self, ui: &mut Ui) {
        let ExportOptions { inches, hole_mm, .. } = &mut self.options;
        optional_ui(ui, "Set the cord holes' size", hole_mm, 5.0, |ui, mm| {
            length_ui(ui, "Their diameter", mm, ExportOptions::HOLE_MM, *inches);
        });
    }

    fn library_ui(&mut self, ui: &mut Ui) {
        let ExportOptions { layers, takes, seconds, technique, .. } = &mut self.options;
        for (label, value) in [("Velocity layers", layers), ("Round robins", takes)] {
            let mut count = usize::from(*value);
            count_ui(ui, label, &mut count, (*ExportOptions::COUNT.end()).into());
            *value = count as u8;
        }
        number_ui(ui, "Longest sample", seconds, ExportOptions::SECONDS, "s");
        let tools = [
            (None, "Its own"),
            (Some(Tool::Strike), "Strike"),
            (Some(Tool::Pluck), "Pluck"),
            (Some(Tool::Bow), "Bow"),
        ];
        let tool = &mut technique.tool;
        select_ui(ui, "Played by", tool, &tools);
        self.points_ui(ui, "Played at", "as 0.5,0.5");
    }

    fn points_ui(&mut self, ui: &mut Ui, label: &str, example: &str) {
        text_ui(ui, label, &mut self.points, example).on_hover_text(
            "Fractions of its length and width. If this is empty, each note's own strike",
        );
    }

    fn modes_ui(&mut self, ui: &mut Ui, label: &str) {
        optional_ui(ui, label, &mut self.options.max_modes, 48, |ui, count| {
            count_ui(ui, "Modes", count, ExportOptions::MAX_MODES)
        });
    }
}

#[test]
fn a_choice_that_a_format_does_not_show_does_not_change_its_export() {
    let mut choices = ExportChoices { stock: "no size".into(), ..Default::default() };
    choices.options.technique.tool = Some(eigentone_model::Tool::Bow);
    assert!(choices.options().is_err());
    for format in [Format::Csv, Format::Pdf, Format::Faust] {
        choices.format = format;
        let options = choices.options().unwrap();
        assert!(options.stock.is_none() && options.technique.tool.is_none());
    }
}
