//! Each action's report, as a person reads it.

use eigentone_model::Resonator;
use eigentone_workflow::{
    BuildReport, ImportReport, NoteReport, PartialReport, PlayReport, RouteReport, SoundReport,
};

use super::report::{Report, counted, error_bar, signed, table};

const MATERIAL_CAVEAT: &str =
    "These pitches are for the material's stated constants. A real plank can differ by semitones.";

impl Report for ImportReport {
    fn paragraphs(&self) -> Vec<String> {
        let Self { size_mm: [width, height], area_mm2, holes, parts, assumed_unit } = *self;
        let found = format!(
            "{width:.2} × {height:.2} mm: {} with {}, {area_mm2:.1} mm² of material",
            counted(parts, "part"),
            counted(holes, "hole")
        );
        std::iter::once(found)
            .chain(assumed_unit.map(|unit| format!("Units assumed: {unit}")))
            .collect()
    }

    fn warnings(&self) -> Vec<String> {
        let warning = |_| {
            "the drawing declares no unit, so check its size; --units or --resize corrects it"
                .into()
        };
        self.assumed_unit.map(warning).into_iter().collect()
    }
}

impl Report for NoteReport {
    fn paragraphs(&self) -> Vec<String> {
        let tuned = |partial: &PartialReport| {
            let PartialReport { mode, target_hz, hz, cents, error_cents, reached } = *partial;
            vec![
                mode.to_string(),
                format!("{target_hz:.2}"),
                format!("{hz:.2}"),
                signed(cents, 2),
                error_bar(error_cents),
                verdict(reached).into(),
            ]
        };
        let free = self.free.iter().map(|free| {
            [
                &free.partial.to_string(),
                &format!("{:.2}", free.target_hz),
                "",
                "",
                "",
                "left free, above the overtone limit",
            ]
            .map(String::from)
            .to_vec()
        });
        let Self { note, length_mm, least_thickness_mm, .. } = self;
        vec![
            format!(
                "{note} {}: {length_mm:.2} mm long, {least_thickness_mm:.2} mm at its thinnest, after {}",
                verdict(self.reached),
                counted(self.solves, "3-D solve")
            ),
            table(
                &[">Vertical mode", ">Target, Hz", ">Solved, Hz", ">Cents", ">Error", ""],
                self.partials.iter().map(tuned).chain(free),
            ),
            self.resonators
                .iter()
                .map(|own| format!("Under it: {}\n", resonator(own)))
                .collect::<String>()
                + MATERIAL_CAVEAT,
        ]
    }

    fn warnings(&self) -> Vec<String> {
        let longer = self.longer_than_blank.then(|| "the bar is longer than the blank".into());
        cautions(self).chain(longer).collect()
    }

    fn fell_short(&self) -> bool {
        !self.reached
    }
}

impl Report for BuildReport {
    fn paragraphs(&self) -> Vec<String> {
        let partials = self.notes.first().map_or(0, |note| note.partials.len() + note.free.len());
        let mut headings =
            ["Note", ">Length, mm", ">Thinnest, mm", ">Hz"].map(String::from).to_vec();
        headings.extend((1..=partials).map(|number| format!(">Partial {number}")));
        headings.extend([">Error".into(), String::new()]);
        headings.extend(
            self.notes.iter().any(|note| !note.resonators.is_empty()).then(|| "Resonator".into()),
        );
        let row = |note: &NoteReport| {
            let mut row = vec![note.note.to_string()];
            row.extend(
                [note.length_mm, note.least_thickness_mm, note.partials[0].hz]
                    .map(|figure| format!("{figure:.2}")),
            );
            row.extend(note.partials.iter().map(|partial| signed(partial.cents, 2)));
            row.extend(note.free.iter().map(|_| "free".into()));
            row.extend([
                error_bar(
                    note.partials.iter().map(|partial| partial.error_cents).fold(0.0, f64::max),
                ),
                verdict(note.reached).into(),
            ]);
            row.extend(note.resonators.first().map(resonator));
            row
        };
        let tuned = self.notes.iter().filter(|note| note.reached).count();
        let mut summary = format!(
            "{tuned} of {} tuned. Partials and errors are in cents.",
            counted(self.notes.len(), "bar")
        );
        if self.notes.iter().any(|note| !note.free.is_empty()) {
            summary += "\nFree partials lie above the overtone limit, and were not tuned.";
        }
        vec![table(&headings, self.notes.iter().map(row)), format!("{summary}\n{MATERIAL_CAVEAT}")]
    }

    fn warnings(&self) -> Vec<String> {
        let longer = self.notes.iter().rfind(|note| note.longer_than_blank);
        let longer =
            longer.map(|last| format!("every bar up to {} is longer than the blank", last.note));
        self.notes.iter().flat_map(cautions).chain(longer).collect()
    }

    fn fell_short(&self) -> bool {
        !self.reached
    }
}

impl Report for SoundReport {
    fn paragraphs(&self) -> Vec<String> {
        let modes = counted(self.modes, if self.solved { "solved mode" } else { "typed mode" });
        let fractions = |at: &[f64]| at.iter().map(f64::to_string).collect::<Vec<_>>().join(",");
        let place = self
            .strike
            .as_ref()
            .map(|strike| format!(" at {}", fractions(&strike.at)))
            .unwrap_or_default();
        let done = [
            "struck",
            "rolled",
            "plucked",
            "bowed",
            "rubbed",
            "driven by noise",
            "swept",
            "struck over a region",
        ];
        let contact = if self.contact_ms < 100.0 {
            format!("{:.2} ms", self.contact_ms)
        } else {
            format!("{:.2} s", self.contact_ms / 1e3)
        };
        let mut lines = vec![format!(
            "{modes}, {}{place} for {contact}; {:.1} s of sound",
            done[self.tool as usize], self.recorded.seconds
        )];
        lines.extend(self.bow.map(|bow| {
            format!(
                "The bow moves at {:.2} m/s, with a force of {:.2} N.",
                bow.speed_m_s, bow.force_n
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

    fn warnings(&self) -> Vec<String> {
        self.warnings.clone()
    }
}

impl Report for PlayReport {
    fn paragraphs(&self) -> Vec<String> {
        let mut summary = format!(
            "Played {} of {}; {:.1} s of sound",
            self.played,
            counted(self.notes, "note"),
            self.recorded.seconds
        );
        if self.capped > 0 {
            summary += &format!(
                "\nThe cap on modes leaves out the highest overtones of {} of the bodies.",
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
        borrowed.into_iter().chain([summary]).collect()
    }

    fn warnings(&self) -> Vec<String> {
        self.warnings.clone()
    }
}

fn cautions(note: &NoteReport) -> impl Iterator<Item = String> {
    let why = if note.obstacles.is_empty() {
        "no shape that was tried comes closer".into()
    } else {
        note.obstacles.join(", and ")
    };
    let (name, crosswise) = (note.note, counted(note.crosswise_modes, "untuned mode"));
    let missed = format!("{name} is missed, and its best bar is kept: {why}");
    let wide = format!("{name} also bends across its width, in {crosswise} below its top partial");
    (!note.reached).then_some(missed).into_iter().chain((note.crosswise_modes > 0).then_some(wide))
}

fn resonator(&Resonator { bore_mm, length_mm, volume_l, .. }: &Resonator) -> String {
    let [bore_mm, length_mm] = [bore_mm, length_mm].map(Option::unwrap_or_default);
    match volume_l {
        Some(volume_l) => {
            format!("box of {volume_l:.3} l, neck {length_mm:.1} mm, bore {bore_mm:.0} mm")
        }
        None => format!("tube of {length_mm:.1} mm, bore {bore_mm:.0} mm"),
    }
}

fn verdict(reached: bool) -> &'static str {
    if reached { "tuned" } else { "MISSED" }
}
