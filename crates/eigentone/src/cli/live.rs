//! What the terminal shows while it listens. All of it goes to standard error, so that the report stands alone.

use std::cell::Cell;
use std::io::{self, IsTerminal};
use std::sync::mpsc;

use console::{Style as Colour, Term};
use eigentone_model::{Note, signed};
use eigentone_tuning::bench::Needle;
use eigentone_workflow::Prompt;
use eigentone_workflow::bench::Update;

use super::report::{Report, Style};

/// The columns to each side of a needle's target.
const HALF_WIDTH: usize = 22;
/// Figures five rows high, for reading from a distance. Each row is three bits.
const FIGURES: [(char, [u8; 5]); 13] = [
    ('0', [7, 5, 5, 5, 7]),
    ('1', [2, 6, 2, 2, 7]),
    ('2', [7, 1, 7, 4, 7]),
    ('3', [7, 1, 7, 1, 7]),
    ('4', [5, 5, 7, 1, 1]),
    ('5', [7, 4, 7, 1, 7]),
    ('6', [7, 4, 7, 5, 7]),
    ('7', [7, 1, 1, 1, 1]),
    ('8', [7, 5, 7, 5, 7]),
    ('9', [7, 5, 7, 1, 7]),
    ('+', [0, 2, 7, 2, 0]),
    ('-', [0, 0, 7, 0, 0]),
    ('.', [0, 0, 0, 0, 2]),
];
/// The columns that a reading in large figures takes.
const FIGURES_WIDTH: usize = 35;

/// The terminal, or whatever stands in its place.
pub(super) struct Terminal {
    style: Style,
    term: Term,
    /// The lines of the needles that are on the screen, which the next needles replace.
    shown_lines: Cell<usize>,
}

impl Terminal {
    pub(super) fn new(style: Style) -> Self {
        Self { style, term: Term::stderr(), shown_lines: Cell::new(0) }
    }

    /// A function that says whether Enter has been pressed since it was last called.
    pub(super) fn watch_enter() -> impl Fn() -> bool {
        let (sender, presses) = mpsc::channel();
        if io::stdin().is_terminal() {
            std::thread::spawn(move || {
                io::stdin().lines().map_while(Result::ok).try_for_each(|_| sender.send(()))
            });
        }
        move || presses.try_iter().count() > 0
    }

    fn say(&self, text: &str) {
        self.shown_lines.set(0);
        // A progress bar may be on the line.
        let _ = self.term.is_term().then(|| self.term.clear_line());
        let _ = self.term.write_line(text);
    }

    pub(super) fn prompt(&self, prompt: Prompt) {
        match prompt {
            Prompt::Tap(tap, [1, count]) => self.say(&format!(
                "{} Tap it {count} times, two seconds apart.",
                tap.told(self.style.unit.inches)
            )),
            Prompt::Tap(_, [number, count]) => {
                self.say(&format!("  Heard {} of {count}.", number - 1))
            }
            Prompt::Heard => self.say("  Heard them all."),
            Prompt::Trouble(words) => self.say(words),
        }
    }

    pub(super) fn show(&self, update: Update<'_>) {
        match update {
            Update::Ready(Some(title)) => self.say(&format!("Listening for {title}. Tap it. Enter gives the next cut, and Ctrl-C gives that and stops.")),
            Update::Ready(None) => self.say("Listening. Tap something. Ctrl-C stops."),
            Update::Trouble(words) => self.say(words),
            Update::Advice(report) => self.say(&format!("\n{}\n", report.paragraphs(self.style.unit).join("\n\n"))),
            Update::Partials(partials) => {
                let strong = partials.iter().filter(|partial| partial.level_db.is_some_and(|db| db > -30.0)).take(6);
                let named = strong.map(|partial| (partial.hz, Note::naming(partial.hz)));
                self.say(&named.map(|(hz, (note, cents))| format!("{hz:.2} Hz ({note} {})", signed(cents, 1))).collect::<Vec<_>>().join(", "));
            }
            Update::Needles(needles, _) if self.term.is_term() => {
                let (rows, columns) = self.term.size();
                let is_large = 6 * needles.len() < usize::from(rows) && usize::from(columns) > FIGURES_WIDTH + 2 * HALF_WIDTH;
                let lines: Vec<_> = needles.iter().flat_map(|needle| if is_large { large(needle) } else { vec![needle.caption()] }).collect();
                let _ = self.term.clear_last_lines(self.shown_lines.replace(lines.len()));
                let _ = self.term.write_line(&lines.join("\n"));
            }
            Update::Needles(needles, true) => self.say(&needles.iter().map(Needle::caption).collect::<Vec<_>>().join("; ")),
            Update::Needles(..) => {}
        }
    }
}

/// A caption, and under it the cents in large figures beside a needle on its scale.
fn large(needle: &Needle) -> Vec<String> {
    let reading = needle.reading().unwrap_or_default();
    let column =
        |cents: f64| ((1.0 + Needle::deflection(cents)) * HALF_WIDTH as f64).round() as usize;
    let doubt = needle
        .cents
        .map(|cents| column(cents - needle.doubt_cents)..=column(cents + needle.doubt_cents));
    let colour = match needle.cents {
        _ if needle.is_in_tune() => Colour::new().green(),
        Some(..0.0) => Colour::new().red(),
        _ => Colour::new().yellow(),
    };
    let row = |row: usize| {
        let figure = |letter: char| {
            let bits =
                FIGURES.iter().find(|figure| figure.0 == letter).map_or(0, |figure| figure.1[row]);
            [4, 2, 1].map(|bit| if bits & bit == 0 { "  " } else { "██" }).concat() + " "
        };
        let mark = |at: usize| match at {
            _ if needle.cents.map(column) == Some(at) => '█',
            _ if doubt.as_ref().is_some_and(|doubt| doubt.contains(&at)) => '▒',
            _ if [-1.0, 1.0].map(|side| column(side * needle.tolerance_cents)).contains(&at) => '│',
            _ if row == 2 => '─',
            _ => ' ',
        };
        let line = format!(
            "{:<FIGURES_WIDTH$}{}",
            reading.chars().map(figure).collect::<String>(),
            (0..=2 * HALF_WIDTH).map(mark).collect::<String>()
        );
        colour.clone().for_stderr().apply_to(line).to_string()
    };
    [needle.caption()].into_iter().chain((0..5).map(row)).collect()
}
