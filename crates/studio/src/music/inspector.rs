//! The panel of the chosen pitch and the chosen body.

use std::f64::consts::TAU;
use std::sync::Arc;

use eframe::egui::{Button, CollapsingHeader, RichText, Role, Sense, Ui, WidgetInfo, vec2};
use eigentone_instrument::ensemble::{SolvedNote, TuningStatus};
use eigentone_model::{Design, Note, Override, Strike, library, signed};
use eigentone_music::BodyNote;

use eigentone_workflow::{Host, make_paths_absolute};

use super::limits::{self, toggle};
use super::selection::colour;
use super::state::{MusicWorkspace, Request};
use super::thumbnail::Thumbnail;
use crate::design::audible_modes;
use crate::document::{OpenDocument, Saveable};
use crate::fields::{button_ui, choice_ui, folded_ui, number_ui};
use crate::forms::material;
use crate::labels::worded;
use crate::theme;

const LISTED_MODES: usize = 12;

impl MusicWorkspace {
    pub(super) fn inspector_ui(&mut self, ui: &mut Ui, design: &OpenDocument<Design>, host: &Host) {
        self.selection.clamp_to(&self.document.contents);
        theme::form_ui(ui, |ui| {
            let Some(note) = self.selection.pitch else { return };
            self.pitch_ui(ui, note);
            if let Some(source) = self
                .selection
                .body
                .filter(|body| body.playable_in(&self.document.contents).is_some())
            {
                ui.separator();
                self.member_ui(ui, source, design, host);
            }
        });
    }

    fn pitch_ui(&mut self, ui: &mut Ui, note: Note) {
        let ensemble = &mut self.document.contents;
        ui.horizontal(|ui| {
            ui.heading(note.to_string());
            if ui.checkbox(&mut ensemble.rules.muted.contains(&note), "Mute this pitch").changed() {
                toggle(&mut ensemble.rules.muted, note);
            }
            self.selection
                .pitch
                .take_if(|_| theme::from_right_ui(ui, |ui| ui.button("Close").clicked()));
        });
        let routes = self.coverage.routes(self.selection.origin, note);
        for route in routes {
            let label =
                RichText::new(self.coverage.describe_route(route)).color(colour(route.source.set));
            if ui
                .add(
                    Button::selectable(self.selection.body == Some(route.source), label).truncate(),
                )
                .clicked()
            {
                self.selection.select_body(route.source);
            }
        }
        if routes.is_empty() {
            theme::remark_ui(ui, "No body plays it.");
        }
        if self.selection.set >= ensemble.sets.len() {
            return;
        }
        let mut sources: Vec<_> = BodyNote::all_in(ensemble, self.selection.set).collect();
        sources.sort_by_key(|source| source.note);
        let set = &mut ensemble.sets[self.selection.set];
        let given = set.override_of(note);
        let present = given.and_then(|(member, rule)| {
            sources.iter().copied().find(|source| {
                source.member == member && rule.source_note.is_none_or(|note| note == source.note)
            })
        });
        let names: Vec<_> = sources.iter().map(|source| source.note.to_string()).collect();
        let bodies = sources.iter().zip(&names).map(|(&source, name)| (Some(source), &**name));
        let choices: Vec<_> = [(None, "None")].into_iter().chain(bodies).collect();
        let word: String = set.name.chars().take_while(|&letter| letter != ' ').take(8).collect();
        let label = format!("Override in {word}");
        if let Some(chosen) = choice_ui(ui, &label, present, &choices) {
            let beyond_limits = given.is_some_and(|rule| rule.1.beyond_limits);
            let overriding = |source: BodyNote| {
                let source_note =
                    Some(source.note).filter(|_| set.members[source.member].note.is_none());
                (source.member, Override { note, source_note, beyond_limits })
            };
            let given = chosen.map(overriding);
            set.set_override(note, given);
            chosen.into_iter().for_each(|source| self.selection.select_body(source));
        } else if let Some((member, mut rule)) = given
            && ui.checkbox(&mut rule.beyond_limits, "Even beyond its limits").changed()
        {
            set.set_override(note, Some((member, rule)));
        }
    }

    fn member_ui(
        &mut self,
        ui: &mut Ui,
        source: BodyNote,
        design: &OpenDocument<Design>,
        host: &Host,
    ) {
        let set = &self.document.contents.sets[source.set];
        theme::heading_ui(
            ui,
            &format!(
                "{} {} of {}",
                source.note,
                set.members[source.member].design.body.kind(),
                set.name
            ),
        );
        let solved = self.playback.solved_notes.last(source).cloned();
        let aimed = solved.as_ref().and_then(|solved| self.thumbnail_ui(ui, source, solved));
        self.status_ui(ui, source);
        if ui
            .button("Open in Design")
            .on_hover_text("Edit this body in place, while the ensemble plays")
            .clicked()
        {
            self.request = Some(Request::EditBody(source));
        }

        let members = &mut self.document.contents.sets[source.set].members;
        let member = &mut members[source.member];
        let struck = solved.as_ref().and_then(|solved| solved.strike.clone());
        let stored = member
            .playable()
            .find(|playable| playable.note == source.note)
            .and_then(|playable| playable.strike());
        let typed = stored.or(struck).and_then(|strike| strike_ui(ui, strike));
        if let Some(strike) =
            aimed.or(typed).filter(|strike| strike.validate(&member.design.body).is_ok())
        {
            member.aim(source.note, strike);
            self.playback.audition_when_ready(source);
        }
        material::ui(ui, &mut member.design);
        if let Some(chosen) = member.design.material.clone() {
            ui.horizontal(|ui| {
                let is_listed = library::entries().iter().any(|entry| entry.material == chosen);
                theme::remark_ui(ui, if is_listed { "From the library" } else { "Custom" });
                let mut materials =
                    members.iter().filter_map(|member| member.design.material.as_ref());
                if materials.any(|other| *other != chosen)
                    && ui.button("Give it to the set").clicked()
                {
                    members
                        .iter_mut()
                        .flat_map(|member| &mut member.design.material)
                        .for_each(|other| other.clone_from(&chosen));
                }
            });
        }
        if let Some(solved) = &solved {
            CollapsingHeader::new("Modes")
                .default_open(true)
                .show_unindented(ui, |ui| modes_ui(ui, solved, &mut self.selection.mode));
        }
        let member = &mut members[source.member];
        folded_ui(ui, "Its own limits and manner", |ui| {
            ui.checkbox(&mut member.disabled, "Leave it out");
            limits::range_ui(ui, &mut member.lowest, &mut member.highest);
            limits::borrowing_ui(ui, &mut member.names, &mut member.most_shift);
            limits::manner_ui(ui, &mut member.playing, "The set's");
        });
        ui.horizontal_wrapped(|ui| self.exchange_ui(ui, source, design, host));
    }

    /// Shows the chosen body, and returns the strike at a place that was clicked.
    fn thumbnail_ui(
        &mut self,
        ui: &mut Ui,
        source: BodyNote,
        solved: &SolvedNote,
    ) -> Option<Strike> {
        let view = solved.view.as_ref()?;
        self.thumbnail.take_if(|thumbnail| !Arc::ptr_eq(&thumbnail.shapes, &view.shapes));
        let thumbnail = self.thumbnail.get_or_insert_with(|| Thumbnail::new(view.shapes.clone()));
        let height = (thumbnail.size_m.y * thumbnail.scale_in(vec2(220.0, 110.0))).max(40.0) + 24.0;
        let (response, painter) =
            ui.allocate_painter(vec2(ui.available_width(), height), Sense::CLICK);
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "Its shape"));
        painter.rect_filled(response.rect, 6.0, theme::CANVAS);
        let centre = response.rect.center();
        let scale = thumbnail.scale_in(response.rect.size() - vec2(24.0, 24.0));
        let time_s = ui.input(|input| input.time);
        let is_same_member =
            |other: &&BodyNote| (other.set, other.member) == (source.set, source.member);
        let motion = self
            .playback
            .motions
            .iter()
            .find(|motion| is_same_member(&motion.0))
            .map(|motion| motion.1);
        let pose = match self.selection.mode.filter(|&mode| mode < view.shapes.motions.len()) {
            Some(mode) => {
                ui.ctx().request_repaint_after_secs(0.03);
                vec![(mode, ((TAU * time_s).cos() as f32).into())]
            }
            None => motion
                .map(|amplitudes| {
                    thumbnail.motion.pose(&solved.modes, &view.shapes, amplitudes, time_s)
                })
                .unwrap_or_default(),
        };
        thumbnail.paint(&painter, centre, scale, colour(source.set), &pose);
        theme::strike_mark(&painter, thumbnail.on_screen(centre, scale, view.strike_m));
        let clicked = response.interact_pointer_pos().filter(|_| response.clicked());
        response.on_hover_text("Click where it should be struck");
        let direction = solved.strike.as_ref().and_then(|strike| strike.direction);
        thumbnail.strike_at(centre, scale, clicked?).map(|strike| Strike { direction, ..strike })
    }

    fn status_ui(&self, ui: &mut Ui, source: BodyNote) {
        let ensemble = &self.document.contents;
        let solved_notes = &self.playback.solved_notes;
        let (text, tint) =
            match (solved_notes.current(ensemble, source), solved_notes.fault(ensemble, source)) {
                (Some(solved), _) => {
                    let (verdict, tint) = match solved.status {
                        TuningStatus::InTune => ("In tune", theme::GREEN),
                        TuningStatus::Off => ("Needs retuning", theme::RED),
                    };
                    (
                        format!(
                            "{verdict}: {:.2} Hz, {} cents",
                            solved.hz,
                            signed(solved.cents, 1)
                        ),
                        tint,
                    )
                }
                (None, Some(cause)) => {
                    (format!("It cannot be solved: {}", worded(cause)), theme::RED)
                }
                (None, None) if solved_notes.last(source).is_some() => {
                    ("Its pitch is out of date".into(), theme::AMBER)
                }
                (None, None) => ("Not yet solved".into(), theme::FAINT),
            };
        let label = ui.label(RichText::new(text).color(tint));
        if let Some(warning) =
            solved_notes.current(ensemble, source).and_then(|solved| solved.warning.as_ref())
        {
            label.on_hover_text(warning);
        }
    }

    /// The buttons that replace a body and remove it.
    fn exchange_ui(
        &mut self,
        ui: &mut Ui,
        source: BodyNote,
        design: &OpenDocument<Design>,
        host: &Host,
    ) {
        let sets = &mut self.document.contents.sets;
        let member = &mut sets[source.set].members[source.member];

        if button_ui(ui, "Take from Design", "The open design replaces this body") {
            let mut taken = design.contents.clone();
            make_paths_absolute(&mut taken, &design.source(), host);
            member.redesign(taken, source.note);
        }
        if ui.button("Remove this body").clicked() {
            sets[source.set].members.remove(source.member);
            sets.retain(|set| !set.members.is_empty());
            self.selection.body = None;
        }
    }
}

/// The fields for a strike's place. Returns the strike if it has been moved.
fn strike_ui(ui: &mut Ui, mut strike: Strike) -> Option<Strike> {
    let each = strike.at.iter_mut().zip(["Struck at x", "and y", "and z"]);
    let moved = each
        .map(|(share, label)| number_ui(ui, label, share, 0.0..=1.0, ""))
        .filter(|&is_moved| is_moved);
    (moved.count() > 0).then_some(strike)
}

fn modes_ui(ui: &mut Ui, solved: &SolvedNote, shown: &mut Option<usize>) {
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.spacing_mut().interact_size.y = 16.0;
    ui.spacing_mut().button_padding.y = 1.0;
    let modes = audible_modes(&solved.modes);
    for (index, mode) in modes.iter().enumerate().take(LISTED_MODES) {
        let label =
            RichText::new(format!("{:.1} Hz  ×{:.2}", mode.hz, mode.hz / solved.hz)).size(12.0);
        let button = Button::selectable(*shown == Some(index), label)
            .right_text(RichText::new(format!("{}, {:.2} s", mode.kind, mode.t60_s)).size(12.0));
        if ui
            .add(button.truncate().min_size(vec2(ui.available_width(), 0.0)))
            .on_hover_text("Its ratio to the note, its kind and its T60. Click to watch it.")
            .clicked()
        {
            *shown = Some(index).filter(|_| *shown != Some(index));
        }
    }
    if modes.len() > LISTED_MODES {
        theme::remark_ui(ui, format!("and {} more", modes.len() - LISTED_MODES));
    }
}
