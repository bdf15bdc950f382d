//! The reports of `tune` and `build`, as a person reads them.

use std::collections::BTreeSet;

use eigentone_instrument::{Message, Warnings};
use eigentone_model::{Resonator, length};
use eigentone_tuning::{BuildReport, Figure, NoteReport, PartialReport, Verdict};

use super::report::{Report, Unit, counted, error_bar, signed, table};

const MATERIAL_CAVEAT: &str = "These pitches are for the material's stated constants. A real piece can differ from a table by\nsemitones; `eigentone calibrate` measures it, as `eigentone blank` does in a project.";

fn caveat(note: &NoteReport) -> &'static str {
    if note.body.example().guide().is_some() {
        "A waveguide is not solved: each pitch was measured from a firm note at 48 kHz."
    } else if note.is_calibrated {
        "These pitches are for the material as it was measured."
    } else {
        MATERIAL_CAVEAT
    }
}

fn is_tuned_by_bending(note: &NoteReport) -> bool {
    note.body.example().capabilities().is_tuned_by_bending
}

impl Report for NoteReport {
    fn paragraphs(&self, unit: Unit) -> Vec<String> {
        let tuned = |partial: &PartialReport| {
            let PartialReport { mode, name, target_hz, hz, cents, error_cents, .. } = *partial;
            vec![
                name.map_or(mode.to_string(), |name| name.to_string()),
                format!("{target_hz:.2}"),
                format!("{hz:.2}"),
                signed(cents, 2),
                error_bar(error_cents),
                verdict(partial.verdict),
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
        let figures = figures(self);
        let whole = figures.iter().filter(|figure| figure.note.is_none());
        let whole = whole.map(|figure| {
            format!("{} {} {}, ", figure.name, size(figure, unit), unit_of(figure, unit))
        });
        let row = |figure: &Figure| {
            let note = figure.note?.to_string();
            Some(vec![
                figure.name.clone(),
                format!("{} {}", size(figure, unit), unit_of(figure, unit)),
                note,
            ])
        };
        let rows: Vec<_> = figures.iter().filter_map(row).collect();
        let each = (!rows.is_empty()).then(|| table(&["", ">Now", "Moves most"], rows));
        let mode = if is_tuned_by_bending(self) { ">Vertical mode" } else { ">Mode" };
        let under =
            self.resonators.iter().map(|under| format!("Under it: {}", resonator(under, unit)));
        let near =
            self.clashes.iter().map(|clash| format!("It may beat: {}.", self.describe(clash)));
        let holes = self.cord_holes.as_ref().zip(self.length_mm).map(|(holes, length_mm)| {
            let places: Vec<_> = holes.at.iter().map(|at| unit.number(at * length_mm, 1)).collect();
            format!(
                "Drill {} from side to side, at {} {unit} from the end.",
                length::text(holes.diameter_mm, unit.inches, 2),
                places.join(" and ")
            )
        });
        let rings = self.partials.iter().filter_map(|partial| match self.partials.len() {
            1 => Some(format!("for {} s", partial.t60_s?)),
            _ => Some(format!("at {:+.1} dB for {} s", partial.level_db?, partial.t60_s?)),
        });
        let heard =
            Some(rings.collect::<Vec<_>>()).filter(|rings| !rings.is_empty()).map(|rings| {
                let at: Vec<_> = self.strikes[0].at.iter().map(f64::to_string).collect();
                format!("Struck at {}, it rings {}.", at.join(","), rings.join(", and "))
            });
        let hold = self.hold().map(|hold| format!("{}.", hold.replacen('h', "H", 1)));
        let remarks: Vec<_> = holes
            .into_iter()
            .chain(heard)
            .chain(hold)
            .chain(under)
            .chain(near)
            .chain([air([self].into_iter()), caveat(self).into()])
            .collect();
        let mut paragraphs = vec![
            format!(
                "{} {}: {}after {}",
                self.title().replacen("the", "The", 1),
                verdict(self.verdict()),
                whole.collect::<String>(),
                counted(self.solves, "solve")
            ),
            table(
                &[mode, ">Target, Hz", ">Solved, Hz", ">Cents", ">Error", ""],
                self.partials.iter().map(tuned).chain(free),
            ),
        ];
        paragraphs.extend(each.into_iter().chain([remarks.join("\n").trim_start().into()]));
        paragraphs
    }

    fn warnings(&self) -> Warnings {
        let longer =
            self.longer_than_blank.then(|| format!("the {} is longer than the blank", self.body));
        warnings_of(self).chain(longer.map(Message::from)).collect()
    }

    fn fell_short(&self) -> bool {
        !self.reached
    }
}

impl Report for BuildReport {
    fn paragraphs(&self, unit: Unit) -> Vec<String> {
        if self.notes.is_empty() {
            return vec!["No piece was left to design.".into()];
        }
        vec![notes_table(&self.notes, unit), remarks(&self.notes)]
    }

    fn warnings(&self) -> Warnings {
        let longer = self.notes.iter().rfind(|note| note.longer_than_blank);
        let longer = longer.map(|last| {
            match self.notes.iter().filter(|note| note.longer_than_blank).count() {
                1 => format!("{} is longer than the blank", last.note),
                count => format!("{count} notes, up to {}, are longer than the blank", last.note),
            }
        });
        self.notes
            .iter()
            .flat_map(warnings_of)
            .chain(longer.map(Message::from))
            .chain(self.warnings.clone())
            .collect()
    }

    fn fell_short(&self) -> bool {
        !self.reached
    }
}

/// A row for each of some pieces.
pub(super) fn notes_table(notes: &[NoteReport], unit: Unit) -> String {
    let asked = |note: &NoteReport| note.partials.len() + note.free.len();
    let partials = notes.iter().map(asked).max().unwrap_or(0);
    let named = notes.first().map(figures).unwrap_or_default().into_iter();
    let mut headings = vec!["Note".to_owned()];
    headings.extend(named.map(|figure| {
        format!(
            ">{}{}, {}",
            figure.name[..1].to_uppercase(),
            &figure.name[1..],
            unit_of(&figure, unit)
        )
    }));
    headings.push(">Hz".into());
    headings.extend((1..=partials).map(|number| format!(">Partial {number}")));
    headings.extend([">Error".into(), String::new()]);
    headings
        .extend(notes.iter().any(|note| !note.resonators.is_empty()).then(|| "Resonator".into()));
    let row = |note: &NoteReport| {
        let mut row = vec![note.note.to_string()];
        row.extend(figures(note).iter().map(|figure| size(figure, unit)));
        row.push(format!("{:.2}", note.partials[0].hz));
        row.extend(note.partials.iter().map(|partial| signed(partial.cents, 2)));
        row.extend(note.free.iter().map(|_| "free".into()));
        row.extend(vec![String::new(); partials - asked(note)]);
        row.extend([
            error_bar(note.partials.iter().map(|partial| partial.error_cents).fold(0.0, f64::max)),
            verdict(note.verdict()),
        ]);
        row.extend(note.resonators.first().map(|under| resonator(under, unit)));
        row
    };
    table(&headings, notes.iter().map(row))
}

/// What stands under the table of one or more pieces.
pub(super) fn remarks(notes: &[NoteReport]) -> String {
    let tuned = notes.iter().filter(|note| note.verdict() == Verdict::Tuned).count();
    let mut summary = format!(
        "{tuned} of {} tuned. Partials and errors are in cents.",
        counted(notes.len(), "note")
    );
    if notes.iter().any(|note| !note.free.is_empty()) {
        summary += "\nFree partials lie above the overtone limit, and were not tuned.";
    }
    let modes: BTreeSet<_> = notes
        .iter()
        .map(|note| note.partials[0])
        .filter(|first| first.name.is_none())
        .map(|first| first.mode)
        .collect();
    if modes.last() > Some(&1) {
        let each: Vec<_> = modes.iter().map(usize::to_string).collect();
        summary += &format!("\nPartial 1 is mode {}.", each.join(" or "));
    }
    for note in notes {
        summary.extend(
            note.clashes
                .iter()
                .map(|clash| format!("\n{} may beat: {}.", note.note, note.describe(clash))),
        );
    }
    let remarks = [summary, air(notes.iter()), caveat(&notes[0]).into()];
    remarks.into_iter().filter(|remark| !remark.is_empty()).collect::<Vec<_>>().join("\n")
}

pub(super) fn warnings_of(note: &NoteReport) -> impl Iterator<Item = Message> {
    let why = if note.obstacles.is_empty() {
        "no shape that was tried comes closer".into()
    } else {
        note.obstacles.join(", and ")
    };
    let name = note.title();
    let crosswise = counted(note.crosswise_modes, "untuned mode");
    let mut missed = format!(
        "{name} is missed, and its best {} is kept: {why}",
        if is_tuned_by_bending(note) { note.body.to_string() } else { "shape".into() }
    );
    for partial in note.partials.iter().filter(|partial| !partial.reached) {
        let span = |[low, high]: [f64; 2]| {
            format!("; mode {} went from about {low:.0} to {high:.0} Hz", partial.mode)
        };
        missed.extend(partial.span_hz.map(span));
    }
    let wide = format!("{name} also bends across its width, in {crosswise} below its top partial");
    let warnings_of =
        [(!note.reached).then_some(missed), (note.crosswise_modes > 0).then_some(wide)];
    warnings_of.into_iter().flatten().map(Message::from).chain(note.warnings.clone())
}

fn resonator(&Resonator { bore_mm, length_mm, volume_l, .. }: &Resonator, unit: Unit) -> String {
    let [bore_mm, length_mm] = [bore_mm, length_mm].map(Option::unwrap_or_default);
    let [bore, length] = [unit.number(bore_mm, 0), unit.number(length_mm, 1)];
    match volume_l {
        Some(volume_l) => {
            format!("box of {volume_l:.3} l, neck {length} {unit}, bore {bore} {unit}")
        }
        None => format!("tube of {length} {unit}, bore {bore} {unit}"),
    }
}

fn verdict(verdict: Verdict) -> String {
    if verdict == Verdict::Missed { "MISSED".into() } else { verdict.to_string() }
}

/// Each figure that describes a tuned body, with its name and its unit.
fn figures(note: &NoteReport) -> Vec<Figure> {
    let known = [("length", note.length_mm), ("thinnest", note.least_thickness_mm)];
    let known = known.into_iter().filter_map(|(name, mm)| Some(Figure::of_whole(name, mm?, "mm")));
    known.chain(note.figures.iter().cloned()).collect()
}

fn size(figure: &Figure, unit: Unit) -> String {
    let decimals = if figure.value < 5.0 { 4 } else { 2 };
    Unit { inches: unit.inches && figure.unit == "mm" }.number(figure.value, decimals)
}

fn unit_of(figure: &Figure, unit: Unit) -> &'static str {
    if figure.unit == "mm" { length::unit(unit.inches) } else { figure.unit }
}

/// What the air does to some notes.
fn air<'a>(notes: impl Iterator<Item = &'a NoteReport> + Clone) -> String {
    let is_in_air = notes.clone().all(|note| note.in_air);
    // The air in a closed shell is a spring.
    let is_raised = notes.clone().all(|note| note.air_cents_estimate > Some(1.0));
    let (verb, sign) = if is_raised { ("raises", 1.0) } else { ("lowers", -1.0) };
    let falls = notes.filter_map(|note| Some(sign * note.air_cents_estimate?));
    let [low, high] = [f64::min, f64::max]
        .map(|pick| falls.clone().reduce(pick).map(|cents| format!("{cents:.0}")));
    let Some((low, high)) = low.zip(high) else { return String::new() };
    let fall = match high.as_str() {
        "0" | "1" => "about a cent or less".into(),
        _ if low == high => format!("roughly {high} cents"),
        _ => format!("roughly {low} to {high} cents"),
    };
    match is_in_air {
        true => format!("The pitches are in air, which {verb} the note by {fall}."),
        false => format!(
            "The pitches are in vacuum. Air {verb} the note by {fall}; --in-air allows for it."
        ),
    }
}
