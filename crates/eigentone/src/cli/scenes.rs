//! A scene's report, as a person reads it.

use eigentone_instrument::Warnings;
use eigentone_workflow::scene::{SceneReport, ThingReport};

use super::report::{Report, Unit, counted, table};

impl Report for SceneReport {
    fn paragraphs(&self, unit: Unit) -> Vec<String> {
        let row = |&ThingReport { kind, size_mm, mass_g, hz, note }: &ThingReport| {
            let pitch = hz.map_or("above hearing".into(), |hz| format!("{hz:.2}"));
            let note = note.map(|note| note.to_string()).unwrap_or_default();
            vec![kind.to_string(), unit.number(size_mm, 1), format!("{mass_g:.1}"), pitch, note]
        };
        let mut tally: Vec<(usize, Vec<_>)> = Vec::new();
        for row in self.things.iter().map(row) {
            match tally.iter_mut().find(|(_, known)| *known == row) {
                Some((count, _)) => *count += 1,
                None => tally.push((1, row)),
            }
        }
        let rows = tally.into_iter().map(|(count, row)| [vec![count.to_string()], row].concat());
        let faded = (self.faded > 0).then(|| {
            format!(
                " {} made room for louder ones; \"voices\" allows more.",
                counted(self.faded as usize, "sound")
            )
        });
        vec![
            table(
                &[
                    ">Count",
                    "Thing",
                    &format!(">Size, {unit}"),
                    ">Mass, g",
                    ">Lowest mode, Hz",
                    "Nearest note",
                ],
                rows,
            ),
            format!(
                "{} in {:.1} s.{}",
                counted(self.collisions as usize, "collision"),
                self.recorded.seconds,
                faded.unwrap_or_default()
            ),
        ]
    }

    fn warnings(&self) -> Warnings {
        self.warnings.clone()
    }
}
