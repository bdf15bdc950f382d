//! A row for each of the score's tracks: its instrument, mute, solo, level and pan.

use eframe::egui::{Button, ComboBox, DragValue, Label, RichText, ScrollArea, Ui};
use eigentone_model::{Ensemble, TrackMix, signed};
use eigentone_music::{Origin, Score, TrackSummary};

use super::selection::colour;
use crate::theme;

/// The width of the rows, in points.
pub(super) const WIDTH: f32 = 420.0;
const ROW_HEIGHT: f32 = 22.0;
/// The levels that a track's field gives. A file may hold others.
const GAIN_DB: std::ops::RangeInclusive<f64> = -60.0..=18.0;

pub(super) fn ui(ui: &mut Ui, ensemble: &mut Ensemble, score: &Score) {
    ui.spacing_mut().item_spacing = [3.0, 3.0].into();
    ScrollArea::vertical().auto_shrink(false).show_rows(
        ui,
        ROW_HEIGHT,
        score.tracks.len(),
        |ui, rows| {
            for track in &score.tracks[rows] {
                ui.horizontal(|ui| row_ui(ui, ensemble, track, score));
            }
        },
    );
}

fn row_ui(ui: &mut Ui, ensemble: &mut Ensemble, track: &TrackSummary, score: &Score) {
    let number = track.number;
    let mut mix = ensemble.mix_of(number);
    theme::from_right_ui(ui, |ui| {
        mix_ui(ui, &mut mix);
        instrument_ui(ui, ensemble, track, score);
        let name =
            format!("{number}  {}", if track.name.is_empty() { "Track" } else { &track.name });
        let name = RichText::new(name).color(if ensemble.silences(number) {
            theme::FAINT
        } else {
            theme::TEXT
        });
        ui.with_layout(eframe::egui::Layout::left_to_right(eframe::egui::Align::Center), |ui| {
            ui.add(Label::new(name).truncate())
        });
    });
    if mix != ensemble.mix_of(number) {
        ensemble.set_mix(mix);
    }
}

/// The pan, level, solo and mute, from the right.
fn mix_ui(ui: &mut Ui, TrackMix { track, mute, solo, gain_db, pan }: &mut TrackMix) {
    let side = |pan: f64, _| match (100.0 * pan).round() {
        0.0 => "centre".into(),
        percent => format!("{} {}", if percent < 0.0 { "L" } else { "R" }, percent.abs()),
    };
    let read = |typed: &str| match typed.trim().to_lowercase() {
        typed if typed.starts_with('c') => Some(0.0),
        typed => typed
            .replace('l', "-")
            .replace(['r', ' '], "")
            .parse()
            .ok()
            .map(|percent: f64| percent / 100.0),
    };
    let field = DragValue::new(pan)
        .speed(0.01)
        .range(-1.0..=1.0)
        .max_decimals(2)
        .custom_formatter(side)
        .custom_parser(read);
    ui.add_sized([54.0, ROW_HEIGHT], field)
        .on_hover_text("Pan")
        .accessible_name(format!("Pan of track {track}"));
    let field = DragValue::new(gain_db)
        .speed(0.1)
        .range(GAIN_DB)
        .clamp_existing_to_range(false)
        .max_decimals(1)
        .custom_formatter(|db, _| signed(db, 1))
        .suffix(" dB");
    ui.add_sized([66.0, ROW_HEIGHT], field)
        .on_hover_text("Level")
        .accessible_name(format!("Level of track {track}"));
    for (is_on, letter, verb) in [(solo, "S", "Solo"), (mute, "M", "Mute")] {
        let button = ui.add_sized([26.0, ROW_HEIGHT], Button::new(letter).selected(*is_on));
        *is_on ^=
            button.on_hover_text(verb).accessible_name(format!("{verb} track {track}")).clicked();
    }
}

/// The list that gives a track to one set.
fn instrument_ui(ui: &mut Ui, ensemble: &mut Ensemble, track: &TrackSummary, score: &Score) {
    let origin = Origin { track: Some(track.number), channel: track.channels.first().copied() };
    let shown = match origin.sets(ensemble)[..] {
        [] => theme::faint("No set"),
        [set] => RichText::new(theme::shortened(&ensemble.sets[set].name, 13)).color(colour(set)),
        ref several => RichText::new(format!("{} sets", several.len())),
    };
    let given: Vec<_> = (0..ensemble.sets.len())
        .filter(|&set| ensemble.sets[set].tracks.contains(&track.number))
        .collect();
    let list =
        ComboBox::from_id_salt(("instrument", track.number)).width(122.0).selected_text(shown);
    let list = list.show_ui(ui, |ui| {
        let mut chosen =
            ui.selectable_label(given.is_empty(), "By the rules").clicked().then_some(None);
        for (index, set) in ensemble.sets.iter().enumerate() {
            let name = RichText::new(&set.name).color(colour(index));
            chosen = ui
                .selectable_label(given.contains(&index), name)
                .clicked()
                .then_some(Some(index))
                .or(chosen);
        }
        chosen
    });
    list.response.accessible_name(format!("Instrument of track {}", track.number));
    if let Some(chosen) = list.inner.flatten() {
        give(ensemble, track.number, chosen, score);
    }
}

/// Gives a track to one set, or to none. A set that is given a track plays no other that it is not given, so it
/// is also given those that it alone has played so far.
fn give(ensemble: &mut Ensemble, track: u16, chosen: Option<usize>, score: &Score) {
    if let Some(set) = chosen {
        let is_only_its = |other: &&TrackSummary| {
            let origin =
                Origin { track: Some(other.number), channel: other.channels.first().copied() };
            !origin.is_given_to(&ensemble.sets[set]) && origin.sets(ensemble) == [set]
        };
        let kept: Vec<_> =
            score.tracks.iter().filter(is_only_its).map(|other| other.number).collect();
        ensemble.sets[set].tracks.extend(kept);
    }
    for (index, set) in ensemble.sets.iter_mut().enumerate() {
        set.tracks.retain(|&given| given != track);
        set.tracks.extend((chosen == Some(index)).then_some(track));
        set.tracks.sort_unstable();
    }
}
