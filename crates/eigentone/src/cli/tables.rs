//! The reports of `sound` and `play`, as a person reads them.

use eigentone_instrument::Warnings;
use eigentone_model::Tool;
use eigentone_music::TrackSummary;
use eigentone_workflow::{PlayReport, RouteReport, SoundReport};
use itertools::Itertools;

use super::ensembles;
use super::report::{Report, Unit, counted, table};

impl Report for SoundReport {
    fn paragraphs(&self, _: Unit) -> Vec<String> {
        let modes = counted(
            self.modes,
            match (self.solved, self.body.example().typed_modes()) {
                (true, _) => "solved mode",
                (_, Some(_)) => "typed mode",
                _ => "waveguide partial",
            },
        );

        let place = self
            .strike
            .as_ref()
            .map(|strike| format!(" at {}", strike.at.iter().join(",")))
            .unwrap_or_default();
        let done = |tool: Tool| match tool {
            Tool::Strike => "struck",
            Tool::Repeat => "rolled",
            Tool::Pluck => "plucked",
            Tool::Bow => "bowed",
            Tool::Rub => "rubbed",
            Tool::Sustain => "driven by noise",
            Tool::Sweep => "swept",
            Tool::Region => "struck over a region",
            Tool::Blow => "blown",
        };
        let done = self.tool.map_or("driven by the file", done);
        let contact = if self.contact_ms < 100.0 {
            format!("{:.2} ms", self.contact_ms)
        } else {
            format!("{:.2} s", self.contact_ms / 1e3)
        };
        let mut lines = vec![format!(
            "{modes}, {done}{place} for {contact}; {:.1} s of sound",
            self.recorded.seconds
        )];
        lines.extend(self.input_peak_n.map(|force_n| {
            format!("The file's peak is a force of {} N.", eigentone_model::in_figures(force_n, 3))
        }));
        lines.extend(self.bow.map(|bow| {
            format!(
                "The bow moves at {:.2} m/s, with a force of {:.2} N.",
                bow.speed_m_s, bow.force_n
            )
        }));
        lines.extend(self.statistical_above_hz.map(|hz| {
            format!(
                "Above {:.1} kHz it has {}, drawn from the body's statistics and not solved.",
                hz / 1e3,
                counted(self.statistical_modes, "statistical mode")
            )
        }));
        lines.extend((self.solved && self.radiation_solved < self.modes).then(|| {
            format!(
                "Radiation is solved for the lowest {}, and estimated for the rest.",
                self.radiation_solved
            )
        }));
        vec![lines.join("\n")]
    }

    fn warnings(&self) -> Warnings {
        self.warnings.clone()
    }
}

impl Report for PlayReport {
    fn paragraphs(&self, _: Unit) -> Vec<String> {
        let mut summary = format!(
            "Played {} of {}; {:.1} s of sound",
            self.played,
            counted(self.notes, "note"),
            self.recorded.seconds
        );
        if self.capped > 0 {
            summary += &format!(
                "\nThe highest overtones of {} of the bodies are statistical, and not solved.",
                self.capped
            );
        }
        let row = |route: &RouteReport| {
            vec![
                route.note.to_string(),
                route.source_note.to_string(),
                format!("{:.4}", route.ratio),
                route.set.clone(),
            ]
        };
        let borrowed: Vec<_> =
            self.routing.iter().filter(|route| route.note != route.source_note).map(row).collect();
        let borrowed = (!borrowed.is_empty())
            .then(|| table(&["Pitch", "Borrowed from", ">Ratio", "Set"], borrowed));
        let track = |track: &TrackSummary| {
            vec![
                track.number.to_string(),
                track.name.clone(),
                track.channels.iter().join(", "),
                track.notes.to_string(),
            ]
        };
        let tracks = (self.tracks.len() > 1).then(|| {
            table(&[">Track", "Name", "Channel", ">Notes"], self.tracks.iter().map(track))
        });
        let stems = &self.recorded.stems;
        let stems = (!stems.is_empty()).then(|| format!("Stems:\n  {}", stems.join("\n  ")));
        [tracks, borrowed, ensembles::remade(&self.remade), Some(summary), stems]
            .into_iter()
            .flatten()
            .collect()
    }

    fn fell_short(&self) -> bool {
        self.remade.iter().any(|note| !note.reached)
    }

    fn warnings(&self) -> Warnings {
        self.warnings.clone()
    }
}
