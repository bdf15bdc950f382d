//! The score as a piano roll, ruled in bars and beats.

use eframe::egui::{
    Align2, Painter, Pos2, Rangef, Rect, Sense, Stroke, StrokeKind, Ui, lerp, pos2, remap, vec2,
};
use eigentone_model::Note;
use eigentone_music::{Beat, Onset, Score};

use super::selection::{PanelState, colour};
use crate::deck::clock;
use crate::theme;

const RULER: f32 = 14.0;
/// Beats are ruled, and bars are numbered, only where they are this far apart, in points.
const MIN_BEAT_PT: f32 = 9.0;
const MIN_NUMBER_PT: f32 = 28.0;
/// The maximum number of notes drawn in one frame. More could not be told apart.
const MAX_DRAWN_NOTES: usize = 8000;

#[derive(Default)]
pub(super) struct Roll {
    /// The time at the left edge of the view.
    from_s: f64,
    /// The length of time in view.
    span_s: f64,
    /// The place of the playhead that the view last followed.
    followed_s: f64,
    /// The lowest and the highest key.
    keys: [f32; 2],
}

impl Roll {
    pub(super) fn new(score: &Score) -> Self {
        let length_s = score.length_s();

        let numbers = || score.onsets.iter().map(|onset| f32::from(onset.note.number()));
        let [low, high] =
            [numbers().reduce(f32::min), numbers().reduce(f32::max)].map(|key| key.unwrap_or(60.0));
        let margin = (12.0 - (high - low) / 2.0).max(1.5);
        Self {
            span_s: length_s.clamp(2.0, 16.0),
            keys: [low - margin, high + margin],
            ..Self::default()
        }
    }

    fn x(&self, area: Rect, time_s: f64) -> f32 {
        lerp(area.x_range(), ((time_s - self.from_s) / self.span_s) as f32)
    }

    fn time_s(&self, area: Rect, x: f32) -> f64 {
        self.from_s + self.span_s * f64::from(remap(x, area.x_range(), 0.0..=1.0))
    }

    fn lane(&self, area: Rect, note: Note) -> Rangef {
        let y = |key: f32| remap(key, self.keys[0]..=self.keys[1], area.bottom()..=area.top());
        let key = f32::from(note.number());
        Rangef::new(y(key + 0.5), y(key - 0.5))
    }

    fn paint_ground(&self, painter: &Painter, area: Rect, beats: &[Beat]) {
        for note in Note::all().filter(|note| note.number() % 12 == 0) {
            let y = self.lane(area, note).max;
            if area.y_range().shrink(5.0).contains(y) {
                painter.hline(area.x_range(), y, Stroke::new(1.0, theme::PANEL));
                theme::caption(painter, pos2(area.left() - 4.0, y), Align2::RIGHT_CENTER, note);
            }
        }
        if beats.is_empty() {
            self.paint_seconds(painter, area)
        } else {
            self.paint_beats(painter, area, beats)
        }
    }

    fn paint_beats(&self, painter: &Painter, area: Rect, beats: &[Beat]) {
        let [first, last] = [self.from_s, self.from_s + self.span_s]
            .map(|time_s| beats.partition_point(|beat| beat.time_s < time_s));
        let shown = &beats[first..last];
        let bars = shown.iter().filter(|beat| beat.number == 1).count();
        let bars_to_a_number =
            ((MIN_NUMBER_PT * bars as f32 / area.width()).ceil() as u32).next_power_of_two();
        let rules_beats = MIN_BEAT_PT * (shown.len() as f32) < area.width();
        for beat in shown {
            let x = self.x(area, beat.time_s);
            if beat.number == 1 && (beat.bar - 1) % bars_to_a_number == 0 {
                painter.vline(
                    x,
                    area.top() - RULER..=area.bottom(),
                    Stroke::new(1.0, theme::BORDER),
                );
                theme::caption(painter, pos2(x + 3.0, area.top()), Align2::LEFT_BOTTOM, beat.bar);
            } else if rules_beats {
                painter.vline(x, area.y_range(), Stroke::new(1.0, theme::PANEL));
            }
        }
    }

    fn paint_seconds(&self, painter: &Painter, area: Rect) {
        let steps_s = [1.0, 2.0, 5.0, 15.0, 60.0, 300.0, 1800.0];
        let step_s =
            steps_s.into_iter().find(|step_s| self.span_s / step_s <= 12.0).unwrap_or(3600.0);
        let ticks_s = ((self.from_s / step_s).ceil() as u64..).map(|tick| tick as f64 * step_s);
        for time_s in ticks_s.take_while(|&time_s| time_s < self.from_s + self.span_s) {
            let x = self.x(area, time_s);
            painter.vline(x, area.top() - RULER..=area.bottom(), Stroke::new(1.0, theme::PANEL));
            theme::caption(painter, pos2(x + 3.0, area.top()), Align2::LEFT_BOTTOM, clock(time_s));
        }
    }

    pub(super) fn ui(&mut self, ui: &mut Ui, state: &mut PanelState<'_>) {
        let whole = ui.max_rect();
        ui.painter().rect_filled(whole, 0.0, theme::CANVAS);
        if state.coverage.score.onsets.is_empty() {
            return theme::hint(
                &ui.painter_at(whole),
                "This score has no notes. Drop a MIDI file here.",
                theme::FAINT,
            );
        }
        let area = Rect::from_min_max(whole.min + vec2(28.0, RULER), whole.max);
        let response = ui.allocate_rect(area, Sense::CLICK | Sense::DRAG);
        let transport = &state.score.transport;
        let now_s = transport.position_s();
        let length_s = state.coverage.score.length_s();
        if let Some(pointer) = response.hover_pos() {
            let (zoom, scrolled) =
                ui.input(|input| (input.zoom_delta(), input.smooth_scroll_delta));
            let held_s = self.time_s(area, pointer.x);
            self.span_s = (self.span_s / f64::from(zoom)).clamp(1.0, length_s.max(2.0));
            self.from_s += held_s
                - self.time_s(area, pointer.x + scrolled.x + scrolled.y + response.drag_delta().x);
        }
        // The page turns when the playhead moves off it.
        if std::mem::replace(&mut self.followed_s, now_s) != now_s
            && !(0.0..0.94).contains(&((now_s - self.from_s) / self.span_s))
        {
            self.from_s = now_s - 0.04 * self.span_s;
        }
        self.from_s = self.from_s.clamp(0.0, (length_s - 0.9 * self.span_s).max(0.0));
        self.paint_ground(&ui.painter_at(whole), area, &state.coverage.score.beats);

        let painter = ui.painter_at(area);
        if let Some(ends_s) = transport.loop_s() {
            let [from, to] = ends_s.map(|time_s| self.x(area, time_s.into()));
            painter.rect_filled(
                Rect::from_x_y_ranges(from..=to, area.y_range()),
                0.0,
                theme::TEXT.gamma_multiply(0.05),
            );
        }
        let pointed = self.paint_notes(&painter, state, area, response.hover_pos(), now_s);
        painter.vline(self.x(area, now_s), area.y_range(), Stroke::new(1.5, theme::TEXT));
        Self::paint_warnings(&painter, state);
        match (pointed, response.interact_pointer_pos().filter(|_| response.clicked())) {
            (Some(onset), Some(_)) => state.select_pitch(onset.origin(), onset.note),
            (None, Some(pointer)) => transport.seek(
                state.score.nearest_beat_s(self.time_s(area, pointer.x).min(length_s)) - 1e-3,
            ),
            (Some(onset), None) => {
                let label = match onset.is_unwanted_drum(&state.coverage.ensemble) {
                    true => "A drum, which is left out".into(),
                    false => state.coverage.describe(onset.origin(), onset.note),
                };
                response.on_hover_text_at_pointer(format!(
                    "{label}\nTrack {}, channel {}",
                    onset.track, onset.channel
                ));
            }
            (None, None) => {}
        }
    }

    /// Paints the notes in view, and returns the one under the pointer.
    fn paint_notes(
        &self,
        painter: &Painter,
        state: &PanelState<'_>,
        area: Rect,
        pointer: Option<Pos2>,
        now_s: f64,
    ) -> Option<Onset> {
        let onsets = &state.coverage.score.onsets;
        let begun =
            &onsets[..onsets.partition_point(|onset| onset.time_s < self.from_s + self.span_s)];
        let shown = || begun.iter().filter(|onset| onset.end_s >= self.from_s);
        let mut pointed = None;
        for onset in shown().step_by(shown().count() / MAX_DRAWN_NOTES + 1) {
            let left = self.x(area, onset.time_s);
            let lane = self.lane(area, onset.note);
            let right = (self.x(area, onset.end_s) - 1.0).max(left + 2.0);
            let rect = Rect::from_x_y_ranges(
                left..=right,
                lane.min..=(lane.max - 0.5).max(lane.min + 2.0),
            );
            let routes = state.coverage.routes_of(onset);
            if routes.is_empty() {
                let ensemble = &state.coverage.ensemble;
                let is_meant = ensemble.rules.muted.contains(&onset.note)
                    || onset.is_unwanted_drum(ensemble)
                    || ensemble.silences(onset.track);
                painter.rect_filled(rect, 0.0, if is_meant { theme::BORDER } else { theme::RED });
            }
            let is_down =
                state.score.transport.is_playing() && (onset.time_s..onset.end_s).contains(&now_s);
            for (layer, route) in routes.iter().enumerate() {
                let set_colour = colour(route.source.set)
                    .lerp_to_gamma(theme::TEXT, if is_down { 0.7 } else { 0.0 });
                let fill = if route.is_borrowed() && !is_down {
                    theme::CANVAS.lerp_to_gamma(set_colour, 0.55)
                } else {
                    set_colour
                };
                let stripe =
                    rect.with_min_x(lerp(rect.x_range(), layer as f32 / routes.len() as f32));
                painter.rect_filled(stripe, 0.0, fill);
            }
            if state.selection.pitch == Some(onset.note) {
                painter.rect_stroke(rect, 0.0, Stroke::new(1.0, theme::TEXT), StrokeKind::Outside);
            }
            pointed =
                pointer.filter(|&at| rect.expand(1.5).contains(at)).map(|_| *onset).or(pointed);
        }
        pointed
    }

    fn paint_warnings(painter: &Painter, state: &PanelState<'_>) {
        let missing = state.coverage.missing;
        let missing = (missing > 0).then(|| format!("Notes that no body plays, in red: {missing}"));
        let lines: Vec<_> =
            state.coverage.score.warnings.iter().take(2).cloned().chain(missing).collect();
        if !lines.is_empty() {
            let at = painter.clip_rect().shrink(4.0);
            theme::pill(
                painter,
                at.right_top(),
                Align2::RIGHT_TOP,
                &lines.join("\n"),
                theme::RED,
                at.width(),
            );
        }
    }
}
