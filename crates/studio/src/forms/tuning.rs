//! What the user asks of the tuner.

use eframe::egui::{CollapsingHeader, Ui};
use eigentone_instrument::cord_holes::Carrier;

use eigentone_model::{
    Contact, DEFAULT_A4_HZ, Design, Medium, ModeChoice, Note, Pitch, cents, in_figures, limits,
    parse_notes,
};
use eigentone_tuning::{Dimension, Search, TuneOptions, Varied, possible_dimensions};
use eigentone_workflow::export::ExportOptions;
use eigentone_workflow::{Measurement, TemperamentOptions, TuneRequest, mode_choice, typed};

use crate::fields::{choice_ui, length_ui, optional_ui, text_ui};
use crate::forms::temperament::TemperamentForm;
use crate::session::Session;
use crate::theme;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum NoteMode {
    #[default]
    Current,
    Chosen,
    Loudest,
    Lasting,
}

/// The tuner's settings, as typed. An empty text leaves the choice to the tuner.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Form {
    ratios: String,
    registers: String,
    levels_db: String,
    decays_s: String,
    note_mode: NoteMode,
    /// Each dimension that may vary, with its typed bounds.
    varied: Vec<(Dimension, String)>,
    search: Search,
    min_gap_mm: Option<f64>,
    /// The medium that was chosen, in place of the design's.
    pub(crate) medium: Option<Medium>,
    hole_mm: Option<f64>,
    avoids_clashes: bool,
    floor_mm: Option<f64>,
    cutter_mm: Option<f64>,
    /// The typed margins in cents: one for all notes, or one for each.
    pub(crate) margins: String,
    temperament: TemperamentForm,
}

/// The key nearest to the mode that would be tuned.
pub(crate) fn nearest_note(form: &Form, session: &Session) -> Option<Note> {
    let instrument = session.instrument.as_ref()?;
    let mode =
        if form.note_mode == NoteMode::Chosen { session.mode } else { instrument.pitch_mode() };
    Some(Note::nearest(
        instrument.solved().modes[mode].hz,
        form.temperament.a4_hz.unwrap_or(DEFAULT_A4_HZ),
    ))
}

/// Parses a tap: frequencies or a tuner's readings with spaces between them, or else a recording's path.
pub(crate) fn measurement(typed: &str) -> Result<Measurement, String> {
    let numbers = typed.split([' ', ',', ';']).filter(|word| !word.is_empty());
    let Ok(hz) = numbers.map(typed::reading).collect() else {
        return Ok(Measurement::Recordings(vec![typed.trim().into()]));
    };
    let may_be_decimal = |word: &&str| {
        word.trim_matches(',').contains(',')
            && word.chars().all(|letter| letter == ',' || letter.is_ascii_digit())
    };
    match typed.split([' ', ';']).find(may_be_decimal) {
        Some(word) => Err(format!(
            "The comma in \"{word}\" could be a decimal comma. Type a point for that, and a space between frequencies."
        )),
        None => Ok(Measurement::Typed(hz)),
    }
}

/// Parses ratios with colons between them. Only among colons is a comma surely a decimal one.
fn ratios(typed: &str) -> Result<Vec<f64>, String> {
    if typed.contains(',') && !typed.contains(':') {
        return Err(format!(
            "The comma in \"{}\" could be a decimal comma. Type a point for that, and a colon between ratios, as 1:4:10.",
            typed.trim()
        ));
    }
    typed::ratios(&typed.replace(',', "."))
}

/// Parses the typed notes or, if the field is empty, its hint.
pub(crate) fn pitches(typed: &str, hint: &str) -> Result<Vec<Pitch>, String> {
    parse_notes(if typed.trim().is_empty() { hint } else { typed })
}

impl Form {
    pub(crate) fn ui(&mut self, ui: &mut Ui, design: &Design, session: &Session, inches: bool) {
        if !design.body.has_shape() {
            return self.scale_ui(ui, None);
        }
        text_ui(ui, "Ratios", &mut self.ratios, "as 1:4:10");
        let chosen = format!("Mode {}, by ear", session.mode + 1);
        let choices = [
            (NoteMode::Current, "As it is now"),
            (NoteMode::Chosen, chosen.as_str()),
            (NoteMode::Loudest, "The loudest"),
            (NoteMode::Lasting, "Loudest later"),
        ];
        self.note_mode =
            choice_ui(ui, "The note is", self.note_mode, &choices).unwrap_or(self.note_mode);
        if self.note_mode == NoteMode::Chosen {
            ui.label(theme::faint("Click the partials in the spectrum to hear and choose it."));
        }

        let possible = possible_dimensions(design, part(session).min(design.body.part_count() - 1));
        self.varied.retain(|varied| possible.contains(&varied.0));
        ui.label(if self.varied.is_empty() {
            "Vary what suits it, or only:"
        } else {
            "Vary only:"
        });
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for dimension in possible {
                let was_on = self.varied.iter().any(|varied| varied.0 == dimension);
                if ui.selectable_label(was_on, dimension.to_string()).clicked() {
                    self.varied.retain(|varied| varied.0 != dimension);
                    self.varied.extend((!was_on).then_some((dimension, String::new())));
                }
            }
        });
        for (dimension, bounds) in &mut self.varied {
            text_ui(ui, &format!("{dimension} within"), bounds, "low:high").on_hover_text(
                "In mm, N or g where it is one such figure, and otherwise as factors",
            );
        }
        CollapsingHeader::new("Levels and decays").show_unindented(ui, |ui| {
            text_ui(ui, "Levels, dB", &mut self.levels_db, "as 0,-9")
                .on_hover_text("One for each ratio. The tuner moves the strike to meet them");
            text_ui(ui, "Decays, s", &mut self.decays_s, "as 8,1")
                .on_hover_text("A T60 for each ratio. The tuner places a felt to meet them");
        });
        CollapsingHeader::new("The workshop").show_unindented(ui, |ui| {
            text_ui(ui, "Leave sharp", &mut self.margins, "cents")
                .on_hover_text("One number, or one for each note, as 3,-14,0");
            optional_ui(ui, "Allow for a cutter", &mut self.cutter_mm, 3.0, |ui, mm| {
                length_ui(ui, "Its radius", mm, limits::SIZE_MM, inches);
            });
            if Carrier::of(design).is_some() {
                optional_ui(ui, "Set the cord holes' size", &mut self.hole_mm, 5.0, |ui, mm| {
                    length_ui(ui, "Their diameter", mm, ExportOptions::HOLE_MM, inches);
                });
            }
            optional_ui(ui, "Set the least gap", &mut self.min_gap_mm, 1.0, |ui, mm| {
                length_ui(ui, "No narrower than", mm, limits::THICKNESS_MM, inches);
            });
            let searches = [
                (Search::Auto, "As needed"),
                (Search::Steps, "Steps"),
                (Search::Sweep, "A sweep"),
                (Search::Bayes, "Bayesian"),
            ];
            self.search = choice_ui(ui, "Search", self.search, &searches).unwrap_or(self.search);
            text_ui(ui, "Ratios from", &mut self.registers, "as C5=1:4");
            if design.body.undercut().is_some() {
                optional_ui(ui, "Set the least thickness", &mut self.floor_mm, 6.0, |ui, mm| {
                    length_ui(ui, "At least", mm, limits::SIZE_MM, inches);
                });
                ui.checkbox(&mut self.avoids_clashes, "Change the width to avoid clashes");
            }
        });
        self.scale_ui(ui, Some(design.medium.unwrap_or(Medium::Air)));
    }

    /// `usual` is the medium that the design is tuned in unless another is chosen, if it has a shape.
    fn scale_ui(&mut self, ui: &mut Ui, usual: Option<Medium>) {
        CollapsingHeader::new("Air and scale").show_unindented(ui, |ui| {
            if let Some(usual) = usual {
                let mut is_in_air = self.medium.unwrap_or(usual) == Medium::Air;
                if ui.checkbox(&mut is_in_air, "Tune the pitch in air").changed() {
                    self.medium = Some(if is_in_air { Medium::Air } else { Medium::Vacuum });
                }
            }
            self.temperament.ui(ui);
        });
    }

    /// The request for some notes, under these settings.
    pub(crate) fn request(
        &self,
        pitches: Vec<Pitch>,
        design: &Design,
        session: &Session,
    ) -> Result<TuneRequest, String> {
        Ok(TuneRequest {
            pitches,
            options: self.options(design, session)?,
            temperament: self.temperament.options(),
        })
    }

    fn options(&self, design: &Design, session: &Session) -> Result<TuneOptions, String> {
        if !design.body.has_shape() {
            return Ok(TuneOptions::default());
        }
        let typed_ratios = Some(&*self.ratios).filter(|typed| !typed.trim().is_empty());
        let numbers = |typed: &str, example: &str| match typed.trim() {
            "" => Ok(Vec::new()),
            typed => typed::numbers(typed, ',', example),
        };
        let registers = self.registers.split([' ', ',']).filter(|word| !word.is_empty());
        let varied = self.varied.iter().map(|(dimension, bounds)| match bounds.trim() {
            "" => Ok(Varied::from(*dimension)),
            bounds => format!("{dimension}={bounds}").parse(),
        });
        let first =
            (self.note_mode == NoteMode::Chosen).then(|| chosen(design, session)).transpose()?;
        Ok(TuneOptions {
            ratios: typed_ratios.map(ratios).transpose()?,
            registers: registers.map(typed::register).collect::<Result<_, _>>()?,
            first: first.and_then(ModeChoice::number),
            first_name: if let Some(ModeChoice::Name(name)) = first { Some(name) } else { None },
            strongest_s: match self.note_mode {
                NoteMode::Loudest => Some([0.0, 0.05]),
                NoteMode::Lasting => Some([0.5, 2.0]),
                _ => None,
            },
            part: Some(part(session)),
            vary: (!self.varied.is_empty()).then(|| varied.collect()).transpose()?,
            search: self.search,
            least_mm: self.min_gap_mm,
            margins_cents: numbers(&self.margins, "60, or 3,-14,0")?,
            levels_db: numbers(&self.levels_db, "0,-9")?,
            decays_s: numbers(&self.decays_s, "8,1")?,
            medium: self.medium,
            hole_mm: self.hole_mm.filter(|_| Carrier::of(design).is_some()),
            moves_strike: true,
            avoids_clashes: self.avoids_clashes && design.body.undercut().is_some(),
            floor_mm: self.floor_mm.filter(|_| design.body.undercut().is_some()),
            cutter_mm: self.cutter_mm,
            ..TuneOptions::default()
        })
    }

    /// The frequency of each partial of some notes, unless a scale or a slip in typing leaves those unknown.
    pub(crate) fn targets_hz(&self, pitches: &[Pitch]) -> Option<Vec<f64>> {
        let TemperamentOptions {
            a4_hz,
            scale: None,
            keymap: None,
            stretch_cents: None,
            beat_hz: None,
        } = self.temperament.options()
        else {
            return None;
        };
        let ratios =
            if self.ratios.trim().is_empty() { vec![1.0] } else { ratios(&self.ratios).ok()? };
        let each = pitches.iter().flat_map(|pitch| {
            ratios.iter().map(move |ratio| ratio * pitch.hz(a4_hz.unwrap_or(DEFAULT_A4_HZ)))
        });
        Some(each.filter(|hz| limits::FREQUENCY_HZ.contains(hz)).collect())
    }

    /// A sentence that lists the settings that move notes from their standard pitches, since those
    /// may be folded away.
    pub(crate) fn reminder(&self) -> Option<String> {
        let margins = Some(self.margins.trim()).filter(|typed| !typed.is_empty());
        let margins = margins.map(|typed| format!("a margin of {typed} cents"));
        let each: Vec<_> = margins.into_iter().chain(self.temperament.phrases()).collect();
        (!each.is_empty()).then(|| format!("With {}.", each.join(", ")))
    }

    /// The notes that a design was last tuned to, as they would be typed. One that these settings
    /// would put elsewhere is given by its frequency.
    pub(crate) fn design_notes(&self, design: &Design, session: &Session) -> Option<String> {
        let is_named = self.temperament.options() != TemperamentOptions::default();
        let typed = |contact: &Contact| match contact.finished_hz().unwrap_or(contact.heard_hz()) {
            hz if is_named || cents(hz, contact.note.default_hz()).abs() < 0.01 => {
                contact.note.to_string()
            }
            hz => format!("{}hz", in_figures(hz, 6)),
        };
        let each: Vec<_> = design.contacts_on(part(session)).map(typed).collect();
        (!each.is_empty() && self.note_mode == NoteMode::Current).then(|| each.join(","))
    }
}

/// The part that the chosen mode belongs to.
fn part(session: &Session) -> usize {
    session.solved().map_or(0, |solved| solved.modes[session.mode].part)
}

/// The chosen mode, as the tuner numbers it.
fn chosen(design: &Design, session: &Session) -> Result<ModeChoice, String> {
    let solved = session.solved().ok_or("A mode cannot be chosen before a solve")?;
    mode_choice(design, &solved.modes, session.mode)
}
