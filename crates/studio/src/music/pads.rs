//! A pad for each pitch, coloured by the sets that play it.

use std::collections::BTreeMap;

use eframe::egui::{
    Align, Align2, Button, ComboBox, Label, Layout, Painter, Pos2, Rect, Role, Sense, Stroke,
    StrokeKind, Ui, WidgetInfo, lerp, vec2,
};
use eigentone_model::{Note, Set};
use eigentone_music::Origin;

use super::players::Lit;
use super::{Music, colour};
use crate::theme;

/// A pad narrower than this has no room for its dot beside its name and its shift.
const NARROW_PAD: f32 = 54.0;
const LAST_OCTAVE: u8 = 10;

#[derive(Default)]
pub(super) struct Pads {
    /// The lowest and the highest row, counted from MIDI's first C. They are fitted when absent.
    octaves: Option<[u8; 2]>,
}

impl Pads {
    pub(super) fn fit(&mut self) {
        self.octaves = None;
    }
}

impl Music {
    /// Returns where each pad is.
    pub(super) fn pads_ui(&mut self, ui: &mut Ui, lit: &Lit) -> BTreeMap<Note, Pos2> {
        theme::toolbar_ui(ui, |ui| self.pads_toolbar_ui(ui));
        let fitted = self.fitted_octaves();
        // A new ensemble's routes come a frame after it does.
        let is_current = *self.coverage.ensemble == self.work.contents;
        self.pads.octaves = self.pads.octaves.or(is_current.then_some(fitted));
        let [low, high] = self.pads.octaves.unwrap_or(fitted);
        let grid = ui
            .available_rect_before_wrap()
            .shrink2(vec2(7.0, 0.0))
            .with_max_y(ui.max_rect().bottom() - 6.0);
        let (size, mut places) =
            (grid.size() / vec2(12.0, f32::from(high - low + 1)), BTreeMap::new());
        for note in Note::all().filter(|note| (low..=high).contains(&(note.number() / 12))) {
            let cell = vec2((note.number() % 12).into(), (high - note.number() / 12).into());
            let pad = Rect::from_min_size(grid.min + cell * size, size).shrink(1.0);
            let (response, origin) =
                (ui.interact(pad, ui.scope_id().with(note), Sense::CLICK), self.choice.origin);
            response.widget_info(|| {
                WidgetInfo::labeled(Role::Button, true, self.coverage.told(origin, note))
            });
            if response.clicked() {
                self.choose_pitch(origin, note);
                if !ui.input(|input| input.modifiers.shift) {
                    self.players.audition(origin, note);
                }
            }
            let glow =
                lit.iter().filter(|own| own.0.note == note).fold(0.0, |most, own| own.1.max(most));
            self.paint_pad(
                ui.painter(),
                (pad, note),
                glow.max(if response.hovered() { 0.15 } else { 0.0 }),
            );
            response.on_hover_ui(|ui| {
                ui.label(self.coverage.told(origin, note));
                ui.label(theme::faint("Click to hear it; shift-click selects it in silence."));
            });
            places.insert(note, pad.center_top() + vec2(0.0, 2.0));
        }
        places
    }

    /// Those that hold the score's pitches, the bodies and the sets' ranges.
    fn fitted_octaves(&self) -> [u8; 2] {
        // A range that runs to an end of MIDI's is open there.
        let is_closed = |note: &Note| (1..127).contains(&note.number());
        let ends = |set: &Set| {
            let range = [set.lowest, set.highest].into_iter().flatten().filter(is_closed);
            set.span().into_iter().flatten().chain(range)
        };
        let asked = [self.coverage.asked.first(), self.coverage.asked.last()]
            .into_iter()
            .flatten()
            .map(|own| own.0);
        let octaves = self
            .coverage
            .ensemble
            .sets
            .iter()
            .flat_map(ends)
            .chain(asked)
            .map(|note| note.number() / 12);
        [octaves.clone().min().unwrap_or(4), octaves.max().unwrap_or(6)]
    }

    fn paint_pad(&self, painter: &Painter, (pad, note): (Rect, Note), glow: f32) {
        let (coverage, origin) = (&self.coverage, self.choice.origin);
        let (routes, is_muted) =
            (coverage.routes(origin, note), coverage.ensemble.rules.muted.contains(&note));
        painter.rect_filled(pad, 3.0, theme::STAGE);
        for (layer, route) in routes.iter().enumerate() {
            let stripe = pad.with_min_x(lerp(pad.x_range(), layer as f32 / routes.len() as f32));
            let fill = theme::STAGE.lerp_to_gamma(
                colour(route.source.set),
                if route.is_borrowed() { 0.22 } else { 0.58 },
            );
            painter.rect_filled(stripe, 3.0, fill.lerp_to_gamma(theme::TEXT, 0.55 * glow));
        }
        let own_and_later = coverage.asked.range((note, Origin::default())..);
        let is_asked = own_and_later
            .take_while(|own| own.0 == note)
            .any(|own| origin == Origin::default() || own.1 == origin);
        let ink = match routes.is_empty() {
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
            ink,
        );
        if is_muted {
            painter.hline(
                name.x_range().expand(2.0),
                name.center().y,
                Stroke::new(1.0, theme::TEXT),
            );
        } else if let Some(route) = routes.first().filter(|route| route.is_borrowed()) {
            let shift = format!("{:+}", note.above(route.source.note));
            painter.text(
                pad.right_center() - vec2(if is_narrow { 1.0 } else { 10.0 }, 0.0),
                Align2::RIGHT_CENTER,
                shift,
                theme::SMALL,
                theme::FAINT,
            );
        }
        if is_asked {
            let beside = pad.right_center() - vec2(5.0, 0.0);
            let above = pad.right_top() + vec2(-3.0, 3.0);
            painter.circle_filled(if is_narrow { above } else { beside }, 1.8, ink);
        }
        if self.choice.pitch == Some(note) {
            painter.rect_stroke(pad, 3.0, Stroke::new(1.5, theme::TEXT), StrokeKind::Inside);
        }
    }

    fn pads_toolbar_ui(&mut self, ui: &mut Ui) {
        self.origin_ui(ui);
        if let Some(set) = self.work.contents.sets.get_mut(self.choice.set) {
            if ui
                .button("Physical span")
                .on_hover_text(format!("Keep {} between its lowest and its highest body", set.name))
                .clicked()
            {
                (set.lowest, set.highest) = set.span().map(|[low, high]| (low, high)).unzip();
            }
            if ui
                .button("Full range")
                .on_hover_text(format!("Let {} borrow for any pitch", set.name))
                .clicked()
            {
                (set.lowest, set.highest) = (None, None);
            }
        }
        if ui
            .button("Fit grid")
            .on_hover_text("Show the octaves that the score and the sets use")
            .clicked()
        {
            self.pads.fit();
        }
        if let Some([low, high]) = &mut self.pads.octaves
            && ui
                .add_enabled(*low > 0 || *high < LAST_OCTAVE, Button::new("Wider"))
                .on_hover_text("Show another octave each way")
                .clicked()
        {
            (*low, *high) = (low.saturating_sub(1), (*high + 1).min(LAST_OCTAVE));
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let legend = theme::faint("bright: exact   dim: borrowed   dark: missing");
            let about = "A number is the shift in semitones. A dot marks a pitch in the score.";
            ui.add(Label::new(legend).truncate()).on_hover_text(about);
        });
    }

    fn origin_ui(&mut self, ui: &mut Ui) {
        let score = self.coverage.score.clone();
        let told = |origin: Origin| {
            let Some(staff) = score.tracks.iter().find(|staff| Some(staff.number) == origin.track)
            else {
                return "All tracks".into();
            };
            let channel = origin
                .channel
                .filter(|_| staff.channels.len() > 1)
                .map(|own| format!(", channel {own}"));
            format!("Track {}{} {}", staff.number, channel.unwrap_or_default(), staff.name)
        };
        let origins = score.tracks.iter().flat_map(|staff| {
            staff
                .channels
                .iter()
                .map(|&own| Origin { track: Some(staff.number), channel: Some(own) })
        });
        let short: String = told(self.choice.origin).chars().take(14).collect();
        let list = ComboBox::from_id_salt("origin").width(110.0).height(400.0).selected_text(short);
        let list = list.show_ui(ui, |ui| {
            for origin in [Origin::default()].into_iter().chain(origins) {
                ui.selectable_value(&mut self.choice.origin, origin, told(origin));
            }
        });
        list.response
            .on_hover_text("Whose sets the pads show and play")
            .accessible_name("Pads for");
    }
}
