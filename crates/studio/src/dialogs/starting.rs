//! The sizes that a new design is started from.

use eframe::egui::Ui;
use eigentone_instrument::Setting;
use eigentone_model::{Design, Material, Order, library, limits, parse_notes, pipe_sizes};
use eigentone_workflow::starter::{StartRequest, Starter};

use crate::fields::{choice_ui, length_ui, number_ui, optional_ui, select_ui, text_ui};
use crate::forms::{ORDERS, material};
use crate::labels::{error_text, label};
use crate::theme;

const USUAL_NOTES: &str = "C4..C5:pentatonic";

/// A design to start, as typed.
pub(crate) struct StartDialog {
    request: StartRequest,
    notes: String,
    pub(crate) error: Option<String>,
}

fn usual(name: &str) -> Material {
    library::find(name).expect("it is in the library")
}

impl StartDialog {
    pub(crate) fn new(starter: Starter) -> Self {
        let request = StartRequest {
            starter,
            material: Some(usual(starter.usual_material())),
            numbers: starter.sizes().iter().copied().collect(),
            pipe: None,
            notes: Vec::new(),
            order: None,
            has_resonator: false,
        };
        Self { request, notes: String::new(), error: None }
    }

    pub(crate) fn ui(&mut self, ui: &mut Ui, inches: &mut bool) {
        ui.heading("Start from sizes");
        ui.spacing_mut().item_spacing.y = 5.0;
        let names: Vec<_> = Starter::ALL
            .iter()
            .map(|starter| theme::capitalised(&starter.to_string().replace('-', " ")))
            .collect();
        let kinds: Vec<_> =
            Starter::ALL.iter().copied().zip(names.iter().map(String::as_str)).collect();
        if let Some(starter) = choice_ui(ui, "Kind", self.request.starter, &kinds) {
            *self = Self::new(starter);
        }
        select_ui(ui, "Figures in", inches, &[(false, "Millimetres"), (true, "Inches")]);
        let starter = self.request.starter;
        self.request
            .material
            .iter_mut()
            .for_each(|chosen| material::name_ui(ui, chosen, starter != Starter::Drum));
        for &setting in starter.sizes().iter().map(|size| &size.0).chain(starter.extras()) {
            self.setting_ui(ui, setting, *inches);
        }
        self.error.iter().for_each(|error| _ = ui.colored_label(theme::RED, error));
    }

    fn setting_ui(&mut self, ui: &mut Ui, setting: Setting, inches: bool) {
        let request = &mut self.request;
        let label = label(setting);
        let mut given = request.numbers.get(&setting).copied();
        let mut optional_length_ui = |ui: &mut Ui, offer: &str, usual_mm: f64| {
            optional_ui(ui, offer, &mut given, usual_mm, |ui, mm| {
                _ = length_ui(ui, &label, mm, limits::THICKNESS_MM, inches)
            });
        };
        match setting {
            Setting::Diameter | Setting::Wall if request.pipe.is_some() => {}
            Setting::Pipe => {
                let sizes = pipe_sizes();
                let named =
                    sizes.iter().enumerate().map(|(index, size)| (Some(index), size.name.as_str()));
                let choices: Vec<_> = [(None, "As above")].into_iter().chain(named).collect();
                let present = sizes.iter().position(|size| {
                    request.pipe.as_ref().is_some_and(|pipe| pipe.name == size.name)
                });
                if let Some(chosen) = choice_ui(ui, &label, present, &choices) {
                    request.pipe = chosen.map(|index| sizes[index].clone());
                    request
                        .pipe
                        .iter()
                        .for_each(|pipe| request.material = Some(usual(pipe.material)));
                }
            }
            Setting::Resonator => {
                _ = ui.checkbox(&mut request.has_resonator, "A tube stands under it")
            }
            Setting::Notes => _ = text_ui(ui, &label, &mut self.notes, USUAL_NOTES),
            Setting::Order => {
                select_ui(ui, &label, request.order.get_or_insert(Order::Rising), &ORDERS)
            }
            Setting::ArchThickness => optional_length_ui(ui, "It has an arch already", 8.0),
            Setting::ArchLength if !request.numbers.contains_key(&Setting::ArchThickness) => {
                given = None
            }
            Setting::ArchLength => {
                optional_length_ui(ui, "I have measured the arch's length", 200.0)
            }
            Setting::Depth => optional_length_ui(ui, "A closed shell is under it", 250.0),
            Setting::KerfMm => optional_length_ui(ui, "Set the slits' width", 1.5),
            Setting::Tension => {
                optional_ui(ui, "Set the tension", &mut given, 3000.0, |ui, tension| {
                    _ = number_ui(ui, &label, tension, limits::TENSION, "N/m")
                })
            }
            _ => given
                .iter_mut()
                .for_each(|mm| _ = length_ui(ui, &label, mm, limits::THICKNESS_MM, inches)),
        }
        request.numbers.remove(&setting);
        request.numbers.extend(given.map(|number| (setting, number)));
    }

    /// The notes of a drum's tongues, as typed.
    pub(crate) fn notes(&self) -> &str {
        match self.notes.trim() {
            "" if self.request.starter.extras().contains(&Setting::Notes) => USUAL_NOTES,
            typed => typed,
        }
    }

    pub(crate) fn design(&self) -> Result<Design, String> {
        let mut request = self.request.clone();
        request.numbers.retain(|setting, _| {
            request.pipe.is_none() || ![Setting::Diameter, Setting::Wall].contains(setting)
        });
        if !self.notes().is_empty() {
            request.notes = parse_notes(self.notes())?;
        }
        request.design().map_err(error_text)
    }
}
