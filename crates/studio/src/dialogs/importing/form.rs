//! The choices of an import, which are those of the command line.

use eframe::egui::{Color32, Sense, Ui, Vec2};
use eigentone_model::{library, limits};
use eigentone_workflow::import::{
    AxisChoice, BodyOptions, Choices, Colour, KERF_MM, Pick, Target, UNITS,
};

use crate::fields::{choice_ui, length_ui, number_ui, optional_ui, select_ui};
use crate::theme;

/// The kerf that is offered first, which is about a laser's.
const DEFAULT_KERF_MM: f64 = 0.2;
/// No more layers or colours than this are listed.
const MAX_LISTED: usize = 60;

/// The layers, colours and unit of a drawing, for the form to offer.
#[derive(Clone)]
pub(super) struct FileContents {
    pub(super) layers: Vec<String>,
    pub(super) colours: Vec<Colour>,
    pub(super) unit_mm: f64,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Form {
    pub(super) body: BodyOptions,
    pub(super) choices: Choices,
}

impl Form {
    pub(super) fn ui(&mut self, ui: &mut Ui, file: Option<&FileContents>, inches: bool) {
        self.body_ui(ui, inches);
        let Some(file) = file else { return };
        self.size_ui(ui, file.unit_mm, inches);
        self.lines_ui(ui, inches);
        if file.colours.len() > 1 {
            theme::heading_ui(ui, "Only these colours");
            for &colour in file.colours.iter().take(MAX_LISTED) {
                ui.horizontal(|ui| {
                    let Colour([red, green, blue]) = colour;
                    let (_, swatch) = ui.allocate_painter(Vec2::splat(14.0), Sense::hover());
                    swatch.rect_filled(swatch.clip_rect(), 3, Color32::from_rgb(red, green, blue));
                    let label = format!("{} {colour}", colour.name());
                    member_ui(ui, &label, &mut self.choices.colours, colour.to_string());
                });
            }
        }
        if file.layers.len() > 1 {
            theme::heading_ui(ui, "Only these layers");
            for layer in file.layers.iter().take(MAX_LISTED) {
                member_ui(
                    ui,
                    &theme::shortened(layer, 32),
                    &mut self.choices.layers,
                    layer.clone(),
                );
            }
        }
    }

    fn body_ui(&mut self, ui: &mut Ui, inches: bool) {
        let body = &mut self.body;
        let kinds = BodyOptions::kinds();
        let names: Vec<_> = kinds.iter().map(ToString::to_string).collect();
        let kinds: Vec<_> = kinds.into_iter().zip(names.iter().map(String::as_str)).collect();
        if let Some(kind) = choice_ui(ui, "Make it a", body.kind, &kinds) {
            *body = BodyOptions { kind, tension_n_m: None, dome_radius_mm: None, ..body.clone() };
            self.choices.axis = None;
        }
        let entries = library::entries();
        let materials: Vec<_> = entries.iter().map(|entry| (entry.name, entry.name)).collect();
        if let Some(name) = choice_ui(ui, "Made of", body.material.as_str(), &materials) {
            body.material = name.to_owned();
        }
        if !body.is_profile()
            && let Some(thickness_mm) = &mut body.thickness_mm
        {
            length_ui(ui, "Sheet thickness", thickness_mm, limits::THICKNESS_MM, inches);
        }
        if body.has_tension() {
            optional_ui(ui, "Set the tension", &mut body.tension_n_m, 3000.0, |ui, tension| {
                number_ui(ui, "Stretched to", tension, limits::TENSION, "N/m");
            });
        }
        if body.has_dome() {
            optional_ui(ui, "Set the dome", &mut body.dome_radius_mm, 1000.0, |ui, radius_mm| {
                length_ui(ui, "Its radius", radius_mm, limits::DOME_MM, inches);
            });
        }
        if body.is_profile() {
            axis_ui(ui, &mut self.choices.axis, inches);
        }
    }

    /// The controls for the drawing's size. `declared_mm` is the length of the file's own unit.
    fn size_ui(&mut self, ui: &mut Ui, declared_mm: f64, inches: bool) {
        let choices = &mut self.choices;
        let units: Vec<_> = [(None, "As saved")]
            .into_iter()
            .chain(UNITS.map(|(name, mm)| (Some(mm), name)))
            .collect();
        if let Some(unit_mm) = choice_ui(ui, "Drawn in", choices.unit_mm, &units) {
            choices.change_unit(unit_mm, declared_mm);
        }
        optional_ui(ui, "Scale it", &mut choices.width_mm, 200.0, |ui, width_mm| {
            length_ui(ui, "To a width of", width_mm, limits::SIZE_MM, inches);
        });
    }

    fn lines_ui(&mut self, ui: &mut Ui, inches: bool) {
        let choices = &mut self.choices;
        theme::heading_ui(ui, "Lines");
        optional_ui(
            ui,
            "Cut along open and shared lines",
            &mut choices.kerf_mm,
            DEFAULT_KERF_MM,
            |ui, kerf_mm| {
                length_ui(ui, "Kerf", kerf_mm, KERF_MM, inches);
            },
        );
        let exceptions = [
            ("Leave out open lines", Pick::LeaveOut(Target::OpenLines)),
            ("Leave out what cannot be read", Pick::LeaveOut(Target::Unreadable)),
            ("Keep the guides", Pick::Keep(Target::Guides)),
            ("Keep the hidden lines", Pick::Keep(Target::Hidden)),
        ];
        exceptions
            .into_iter()
            .for_each(|(label, pick)| member_ui(ui, label, &mut choices.picks, pick));
        let meanings = [(None, "As it seems"), (Some(true), "The part"), (Some(false), "A border")];
        if let Some(is_kept) =
            choice_ui(ui, "Page-sized rectangle", choices.keeps(Target::Border), &meanings)
        {
            choices.picks.retain(|pick| pick.target() != Target::Border);
            let pick = |is_kept: bool| {
                if is_kept { Pick::Keep(Target::Border) } else { Pick::LeaveOut(Target::Border) }
            };
            choices.picks.extend(is_kept.map(pick));
        }
        let is_click = |pick: &Pick| matches!(pick.target(), Target::LineAt(_));
        if choices.picks.iter().any(is_click) && ui.button("Undo all clicks").clicked() {
            choices.picks.retain(|pick| !is_click(pick));
        }
    }
}

fn axis_ui(ui: &mut Ui, axis: &mut Option<AxisChoice>, inches: bool) {
    let typed =
        axis.filter(|axis| matches!(axis, AxisChoice::AtX(_))).or(Some(AxisChoice::AtX(0.0)));
    let places = [
        (None, "As drawn"),
        (Some(AxisChoice::Left), "Left edge"),
        (Some(AxisChoice::Right), "Right edge"),
        (typed, "At an x"),
    ];
    select_ui(ui, "Axis", axis, &places);
    if let Some(AxisChoice::AtX(x_mm)) = axis {
        length_ui(ui, "Its x in the drawing", x_mm, limits::PLACE_MM, inches);
    }
}

/// A tick box for whether a list holds an item.
fn member_ui<T: PartialEq>(ui: &mut Ui, label: &str, list: &mut Vec<T>, item: T) {
    let mut is_held = list.contains(&item);
    if ui.checkbox(&mut is_held, label).changed() {
        list.retain(|other| *other != item);
        list.extend(is_held.then_some(item));
    }
}
