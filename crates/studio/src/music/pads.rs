//! A pad for each pitch, coloured by the sets that play it.

use std::collections::BTreeMap;

use eframe::egui::{
    Align2, Button, ComboBox, Label, Painter, Pos2, Rect, Role, Sense, Stroke, StrokeKind, Ui,
    WidgetInfo, lerp, vec2,
};
use eigentone_model::{Ensemble, Note, Set};
use eigentone_music::Origin;

use super::selection::{Highlights, PanelState, colour};
use crate::fields::button_ui;
use crate::theme;

/// A pad narrower than this has no room for its dot beside its name and its shift.
const NARROW_PAD: f32 = 54.0;
/// A pad narrower than this has no room for its shift.
const MIN_SHIFT_PAD: f32 = 46.0;
const LAST_OCTAVE: u8 = 10;

#[derive(Default)]
pub(super) struct Pads {
    /// The lowest and the highest row, counted from MIDI's first C, or `None` until they are
    /// fitted.
    octaves: Option<[u8; 2]>,
}

impl Pads {
    pub(super) fn fit(&mut self) {
        self.octaves = None;
    }

    /// Shows the pads, and returns each one's position.
    pub(super) fn ui(
        &mut self,
        ui: &mut Ui,
        ensemble: &Ensemble,
        state: &mut PanelState<'_>,
        highlights: &Highlights,
    ) -> BTreeMap<Note, Pos2> {
        let fitted = Self::fitted_octaves(state);
        // A new ensemble's routes come a frame after it does.
        let is_current = *state.coverage.ensemble == *ensemble;
        self.octaves = self.octaves.or(is_current.then_some(fitted));
        let [low, high] = self.octaves.unwrap_or(fitted);
        let grid = ui.available_rect_before_wrap();
        let size = grid.size() / vec2(12.0, f32::from(high - low + 1));
        let mut places = BTreeMap::new();
        for note in Note::all().filter(|note| (low..=high).contains(&(note.number() / 12))) {
            let cell = vec2((note.number() % 12).into(), (high - note.number() / 12).into());
            let pad = Rect::from_min_size(grid.min + cell * size, size).shrink(1.0);
            let response = ui.interact(pad, ui.scope_id().with(note), Sense::CLICK);
            let origin = state.selection.origin;
            response.widget_info(|| {
                WidgetInfo::labeled(Role::Button, true, state.coverage.describe(origin, note))
            });
            if response.clicked() {
                state.select_pitch(origin, note);
                if !ui.input(|input| input.modifiers.shift) {
                    state.playback.audition(origin, note);
                }
            }
            let glow = highlights
                .iter()
                .filter(|lit| lit.0.note == note)
                .fold(0.0, |max, lit| lit.1.max(max));
            Self::paint_pad(
                state,
                ui.painter(),
                pad,
                note,
                glow.max(if response.hovered() { 0.15 } else { 0.0 }),
            );
            response.on_hover_ui(|ui| {
                ui.label(state.coverage.describe(origin, note));
                theme::remark_ui(ui, "Click to hear it; shift-click selects it in silence.");
            });
            places.insert(note, pad.center_top() + vec2(0.0, 2.0));
        }
        places
    }

    /// The lowest and highest of the octaves that hold the score's pitches, the bodies and the
    /// sets' ranges.
    fn fitted_octaves(state: &PanelState<'_>) -> [u8; 2] {
        // A range that runs to an end of MIDI's is open there.
        let is_closed = |note: &Note| (1..127).contains(&note.number());
        let ends = |set: &Set| {
            let range = [set.lowest, set.highest].into_iter().flatten().filter(is_closed);
            set.span().into_iter().flatten().chain(range)
        };
        let asked = [state.coverage.asked.first(), state.coverage.asked.last()]
            .into_iter()
            .flatten()
            .map(|asked| asked.0);
        let octaves = state
            .coverage
            .ensemble
            .sets
            .iter()
            .flat_map(ends)
            .chain(asked)
            .map(|note| note.number() / 12);
        [octaves.clone().min().unwrap_or(4), octaves.max().unwrap_or(6)]
    }

    fn paint_pad(state: &PanelState<'_>, painter: &Painter, pad: Rect, note: Note, glow: f32) {
        let coverage = state.coverage;
        let origin = state.selection.origin;
        let routes = coverage.routes(origin, note);
        let is_muted = coverage.ensemble.rules.muted.contains(&note);
        painter.rect_filled(pad, 3.0, theme::CANVAS);
        for (layer, route) in routes.iter().enumerate() {
            let stripe = pad.with_min_x(lerp(pad.x_range(), layer as f32 / routes.len() as f32));
            let fill = theme::CANVAS.lerp_to_gamma(
                colour(route.source.set),
                if route.is_borrowed() { 0.14 } else { 0.38 },
            );
            painter.rect_filled(stripe, 3.0, fill.lerp_to_gamma(theme::TEXT, 0.55 * glow));
        }
        let from_note = coverage.asked.range((note, Origin::default())..);
        let is_asked = from_note
            .take_while(|asked| asked.0 == note)
            .any(|asked| origin == Origin::default() || asked.1 == origin);
        let tint = match routes.is_empty() {
            true if is_asked && !is_muted => theme::RED,
            true => theme::FAINT.gamma_multiply(0.7),
            false => theme::TEXT,
        };
        let is_narrow = pad.width() < NARROW_PAD;
        let name = painter.text(
            pad.left_center() + vec2(if is_narrow { 2.0 } else { 5.0 }, 0.0),
            Align2::LEFT_CENTER,
            note,
            theme::SMALL,
            tint,
        );
        if is_muted {
            painter.hline(
                name.x_range().expand(2.0),
                name.center().y,
                Stroke::new(1.0, theme::TEXT),
            );
        } else if let Some(route) =
            routes.first().filter(|route| route.is_borrowed() && pad.width() >= MIN_SHIFT_PAD)
        {
            let shift = format!("{:+}", note.above(route.source.note));
            theme::caption(
                painter,
                pad.right_center() - vec2(if is_narrow { 1.0 } else { 10.0 }, 0.0),
                Align2::RIGHT_CENTER,
                shift,
            );
        }
        if is_asked {
            let beside = pad.right_center() - vec2(5.0, 0.0);
            let above = pad.right_top() + vec2(-3.0, 3.0);
            painter.circle_filled(if is_narrow { above } else { beside }, 1.8, tint);
        }
        if state.selection.pitch == Some(note) {
            painter.rect_stroke(pad, 3.0, Stroke::new(1.5, theme::TEXT), StrokeKind::Inside);
        }
    }

    pub(super) fn toolbar_ui(
        &mut self,
        ui: &mut Ui,
        ensemble: &mut Ensemble,
        state: &mut PanelState<'_>,
    ) {
        Self::origin_ui(ui, state);
        ui.menu_button("Range", |ui| {
            if let Some(set) = ensemble.sets.get_mut(state.selection.set) {
                if button_ui(
                    ui,
                    "Physical span",
                    format!("Keep {} between its lowest and its highest body", set.name),
                ) {
                    (set.lowest, set.highest) = set.span().map(|[low, high]| (low, high)).unzip();
                }
                if button_ui(ui, "Full range", format!("Let {} borrow for any pitch", set.name)) {
                    set.lowest = None;
                    set.highest = None;
                }
            }
            if button_ui(ui, "Fit grid", "Show the octaves that the score and the sets use") {
                self.fit();
            }
            if let Some([low, high]) = &mut self.octaves
                && ui
                    .add_enabled(*low > 0 || *high < LAST_OCTAVE, Button::new("Wider"))
                    .on_hover_text("Show another octave each way")
                    .clicked()
            {
                *low = low.saturating_sub(1);
                *high = (*high + 1).min(LAST_OCTAVE);
            }
        });
        theme::from_right_ui(ui, |ui| {
            let legend = theme::faint("bright: exact   dim: borrowed   dark: missing");
            let about = "A number is the shift in semitones. A dot marks a pitch in the score.";
            ui.add(Label::new(legend).truncate()).on_hover_text(about);
        });
    }

    fn origin_ui(ui: &mut Ui, state: &mut PanelState<'_>) {
        let score = state.coverage.score.clone();
        let describe = |origin: Origin| {
            let Some(track) = score.tracks.iter().find(|track| Some(track.number) == origin.track)
            else {
                return "All tracks".into();
            };
            let channel = origin
                .channel
                .filter(|_| track.channels.len() > 1)
                .map(|channel| format!(", channel {channel}"));
            format!("Track {}{} {}", track.number, channel.unwrap_or_default(), track.name)
        };
        let origins = score.tracks.iter().flat_map(|track| {
            track
                .channels
                .iter()
                .map(|&channel| Origin { track: Some(track.number), channel: Some(channel) })
        });
        let short: String = describe(state.selection.origin).chars().take(14).collect();
        let list = ComboBox::from_id_salt("origin").width(110.0).height(400.0).selected_text(short);
        let list = list.show_ui(ui, |ui| {
            for origin in [Origin::default()].into_iter().chain(origins) {
                ui.selectable_value(&mut state.selection.origin, origin, describe(origin));
            }
        });
        list.response
            .on_hover_text("Whose sets the pads show and play")
            .accessible_name("Pads for");
    }
}
