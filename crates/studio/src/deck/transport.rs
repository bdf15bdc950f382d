//! The transport's buttons, and the strip that shows the whole score.

use std::sync::Arc;

use eframe::egui::{
    Align2, Button, Pos2, Rect, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo, lerp, remap_clamp,
    vec2,
};
use eigentone_music::{Onset, Score};
use eigentone_workflow::presets::SCORES;

use super::Request;
use crate::session::OpenScore;
use crate::theme;

const BINS: usize = 160;

/// A time in minutes and seconds.
pub(crate) fn clock(time_s: f64) -> String {
    format!("{}:{:02}", time_s as u64 / 60, time_s as u64 % 60)
}

pub(super) fn buttons_ui(ui: &mut Ui, score: &OpenScore) -> Option<Request> {
    let transport = &score.transport;
    let is_playing = transport.is_playing();
    let play = Button::new(if is_playing { "Pause" } else { "Play" }).min_size([58.0, 0.0].into());
    if ui
        .add(play.selected(is_playing))
        .on_hover_text("Play the score, in any workspace (Shift+Space)")
        .clicked()
    {
        score.play_or_pause();
    }
    let looped = transport.loop_s();
    if ui.button("To start").clicked() {
        transport.seek(looped.map_or(0.0, |ends_s| ends_s[0].into()));
    }
    if ui
        .add(Button::new("Loop").selected(looped.is_some()))
        .on_hover_text("Drag along the strip to loop a stretch")
        .clicked()
    {
        transport.set_loop(looped.is_none().then_some([0.0, score.contents.length_s() as f32]));
    }
    let menu = ui.menu_button(format!("Score: {}", theme::shortened(&score.title(), 24)), |ui| {
        let mut request = ui.button("A MIDI file…").clicked().then_some(Request::ChooseScore);
        let again = (&*score.name, "Read this one again");
        for (name, label) in
            [again].into_iter().chain(SCORES.map(|preset| (preset.name, preset.about)))
        {
            request = ui
                .button(theme::capitalised(label))
                .clicked()
                .then(|| Request::OpenScore(name.into()))
                .or(request);
        }
        request
    });
    menu.inner.flatten()
}

/// The strip on which a click seeks and a drag marks the loop.
#[derive(Default)]
pub(super) struct Strip {
    score: Arc<Score>,
    length_s: f64,
    /// How busy each part of the score is, from 0 to 1.
    density: Vec<f32>,
}

impl Strip {
    fn of(score: &Arc<Score>) -> Self {
        let mut density = vec![0.0_f32; BINS];
        let length_s = score.length_s().max(0.001);
        let bin = |onset: &Onset| ((onset.time_s / length_s * BINS as f64) as usize).min(BINS - 1);
        score.onsets.iter().for_each(|onset| density[bin(onset)] += f32::from(onset.velocity));
        let max = density.iter().copied().fold(1.0, f32::max);
        density.iter_mut().for_each(|bin| *bin /= max);
        Self { score: score.clone(), length_s, density }
    }

    pub(super) fn ui(&mut self, ui: &mut Ui, score: &OpenScore) {
        if !Arc::ptr_eq(&self.score, &score.contents) {
            *self = Self::of(&score.contents);
        }
        let transport = &score.transport;
        let now_s = transport.position_s();
        let beats = &self.score.beats;
        let bar = beats[..beats.partition_point(|beat| beat.time_s <= now_s)]
            .last()
            .map(|beat| format!("Bar {}   ", beat.bar));
        let (place, _) = ui.allocate_exact_size(vec2(128.0, 22.0), Sense::hover());
        let text =
            format!("{}{} of {}", bar.unwrap_or_default(), clock(now_s), clock(self.length_s));
        theme::caption(
            ui.painter(),
            place.left_center() + vec2(4.0, 0.0),
            Align2::LEFT_CENTER,
            text,
        );

        let (strip, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), 22.0), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Slider, true, "The whole score"));
        let is_free = ui.input(|input| input.modifiers.alt);
        let time_s = |at: Pos2| {
            let time_s = self.length_s * f64::from(remap_clamp(at.x, strip.x_range(), 0.0..=1.0));
            // Rounding must not put a note that is on the beat before it.
            (if is_free { time_s } else { score.nearest_beat_s(time_s) - 1e-3 }).max(0.0) as f32
        };
        if let Some(at_s) = response.interact_pointer_pos().map(time_s) {
            let origin_s = ui.input(|input| input.pointer.press_origin()).map(time_s);
            if let Some(origin_s) = origin_s.filter(|_| response.dragged()) {
                transport.set_loop(Some([at_s.min(origin_s), at_s.max(origin_s)]));
            } else if response.drag_stopped() || response.clicked() {
                let looped = transport.loop_s().filter(|_| !response.clicked());
                transport.seek(looped.map_or(at_s, |ends_s| ends_s[0]).into());
            }
        }
        let painter = ui.painter_at(strip);
        let span = |shares: [f32; 2]| {
            let [from, to] = shares.map(|share| lerp(strip.x_range(), share));
            Rect::from_x_y_ranges(from..=to, strip.y_range())
        };
        painter.rect_filled(strip, 4.0, theme::CANVAS);
        for (bin, share) in self.density.iter().enumerate() {
            let bar = span([bin, bin + 1].map(|edge| edge as f32 / BINS as f32));
            painter.rect_filled(
                bar.with_min_y(bar.bottom() - share * (strip.height() - 5.0)),
                0.0,
                theme::RAISED,
            );
        }
        if let Some(ends_s) = transport.loop_s() {
            let looped = span(ends_s.map(|time_s| time_s / self.length_s as f32));
            painter.rect(
                looped,
                2.0,
                theme::AMBER.gamma_multiply(0.15),
                Stroke::new(1.0, theme::AMBER),
                StrokeKind::Inside,
            );
        }
        painter.vline(
            span([(now_s / self.length_s) as f32; 2]).left(),
            strip.y_range(),
            Stroke::new(1.5, theme::TEXT),
        );
        response.on_hover_text(
            "Click to seek, or drag to loop. Both snap to beats unless Alt is held.",
        );
    }
}
