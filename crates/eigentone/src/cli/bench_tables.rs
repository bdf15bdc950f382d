//! The reports of `blank`, `bench` and `listen`, as a person reads them.

use eigentone_instrument::Warnings;
use eigentone_model::State;
use eigentone_tuning::BuildReport;
use eigentone_tuning::bench::RoundReport;
use eigentone_workflow::bench::{BlankReport, ListenReport, PieceReport, PieceRow, ProjectReport};
use itertools::Itertools;

use super::report::{Report, Unit, counted, signed, table};
use super::tuning_tables::warnings_of;

fn cents(each: &[Option<f64>]) -> impl Iterator<Item = String> {
    each.iter().map(|cents| cents.map_or("-".into(), |cents| signed(cents, 1)))
}

impl Report for ProjectReport {
    fn paragraphs(&self, _: Unit) -> Vec<String> {
        let row = |piece: &PieceRow| {
            let rounds = if piece.rounds > 0 { piece.rounds.to_string() } else { String::new() };
            vec![
                piece.set.clone(),
                piece.title(),
                piece.state.to_string(),
                piece.blank.clone().unwrap_or_default(),
                rounds,
                cents(&piece.cents).join(", "),
            ]
        };
        let finished = self.pieces.iter().filter(|piece| piece.state == State::Finished).count();
        vec![
            table(
                &["Set", "Note", "State", "Blank", ">Rounds", "Cents, as last heard"],
                self.pieces.iter().map(row),
            ),
            format!("{finished} of {} finished.", counted(self.pieces.len(), "piece")),
        ]
    }
}

impl Report for PieceReport {
    fn paragraphs(&self, unit: Unit) -> Vec<String> {
        let names = self.needles.iter().map(|needle| format!(">{}", needle.name));
        let headings: Vec<_> = [">Round", ">Taps", ">°C"]
            .map(String::from)
            .into_iter()
            .chain(names)
            .chain([">The cut did".into()])
            .collect();
        let round = |(round, number): (&RoundReport, usize)| {
            let counts = [
                number.to_string(),
                round.taps.to_string(),
                round.temperature_c.map(|degrees| format!("{degrees:.0}")).unwrap_or_default(),
            ];
            counts
                .into_iter()
                .chain(cents(&round.cents))
                .chain(round.outcome.map(|share| format!("{:.0} %", 100.0 * share)))
                .collect()
        };
        let doubts = ["Doubt", "", ""].map(String::from).into_iter().chain(
            self.needles.iter().map(|needle| {
                needle.cents.map(|_| format!("±{:.1}", needle.doubt_cents)).unwrap_or_default()
            }),
        );
        let rounds = self.history.iter().filter(|round| round.taps > 0).zip(1..).map(round);
        let history = (self.row.rounds > 0).then(|| {
            table(
                &headings,
                rounds.chain(
                    self.needles
                        .iter()
                        .any(|needle| needle.cents.is_some())
                        .then(|| doubts.collect()),
                ),
            )
        });

        let advice = self.advice.iter().flat_map(|advice| advice.paragraphs(unit));
        [self.summary(unit.inches)]
            .into_iter()
            .chain(history)
            .chain(advice)
            .chain(self.remarks(unit.inches))
            .collect()
    }

    fn warnings(&self) -> Warnings {
        self.warnings.clone()
    }
}

impl Report for BlankReport {
    fn paragraphs(&self, unit: Unit) -> Vec<String> {
        let outcome = match (&self.piece, &self.notes[..]) {
            _ if self.calibration.is_ambiguous => {
                vec!["That is only a guess, so the project was not changed.".into()]
            }
            (Some(piece), [note]) => [
                vec![format!(
                    "The blank is for {} of {}. Saw and plane it to {} {unit}, and cut it to this:",
                    piece.title(),
                    piece.set,
                    self.piece_mm.iter().flatten().map(|&mm| unit.number(mm, 2)).join(" × ")
                )],
                note.paragraphs(unit),
            ]
            .concat(),
            (_, [only]) => only.paragraphs(unit),
            (_, notes) => {
                BuildReport { reached: true, notes: notes.into(), warnings: Warnings::default() }
                    .paragraphs(unit)
            }
        };
        [self.calibration.paragraphs(unit), outcome].concat()
    }

    fn warnings(&self) -> Warnings {
        self.warnings.iter().cloned().chain(self.notes.iter().flat_map(warnings_of)).collect()
    }

    fn fell_short(&self) -> bool {
        self.calibration.is_ambiguous || self.notes.iter().any(|note| !note.reached)
    }
}

impl Report for ListenReport {
    fn paragraphs(&self, unit: Unit) -> Vec<String> {
        [format!("Heard {}.", counted(self.taps.len(), "tap"))]
            .into_iter()
            .chain(self.piece.iter().flat_map(|piece| piece.paragraphs(unit)))
            .collect()
    }

    fn warnings(&self) -> Warnings {
        self.warnings.clone()
    }

    fn fell_short(&self) -> bool {
        self.was_cut_off
    }
}
