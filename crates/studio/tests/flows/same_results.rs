//! The studio against the functions that the command line calls, on the same input.

use std::fs;

use eframe::egui::{Key, Modifiers, Role};
use eigentone_host::on_cpu;
use eigentone_model::{cents, parse_notes};
use eigentone_tuning::TuneOptions;
use eigentone_workflow::export::{ExportOptions, Format, export};
use eigentone_workflow::{SolveOptions, TuneRequest, solve, source};

use crate::start;

#[test]
fn the_studio_and_the_command_line_solve_tune_and_export_alike() {
    let (folder, mut person) = start();
    let host = on_cpu();
    let job = host.plain_job();
    let [blank, tuned, cut_list] =
        ["square.json", "tuned.json", "list.csv"].map(|name| folder.path().join(name));

    let options =
        SolveOptions { count: 6, cents: 1.0, convergence: false, medium: None, plot: None };
    let report =
        solve(&blank, source::design(&blank, &host, job).unwrap(), &options, &host, job).unwrap();
    let shown = &person.studio().instrument().unwrap().solved().modes;
    for (index, mode) in report.modes.iter().enumerate() {
        let apart_cents = cents(shown[index].hz, mode.in_air.as_ref().unwrap().hz_in_air).abs();
        assert!(
            apart_cents <= shown[index].error_cents + mode.error_cents,
            "mode {index}: {apart_cents}"
        );
    }

    // The studio always tunes as `--move-strike` does.
    let options = TuneOptions { moves_strike: true, ..TuneOptions::default() };
    let request =
        TuneRequest { pitches: parse_notes("A4").unwrap(), options, ..TuneRequest::default() };
    assert!(request.tune_file(&blank, &tuned, &host, job).unwrap().reached);
    person.click("Tune");
    person.fill(Role::TextInput, "Note", "A4");
    person.click("Tune it");
    person.wait_until(|person| person.sees("A4 is tuned"));
    person.press(Modifiers::COMMAND, Key::S);
    assert_eq!(fs::read_to_string(&blank).unwrap(), fs::read_to_string(&tuned).unwrap());

    let document = source::document(&blank, &host, job).unwrap();
    export(&blank, document, &ExportOptions::new(Format::Csv), &cut_list, &host, job).unwrap();
    person.press(Modifiers::COMMAND, Key::E);
    person.click("CSV cut list");
    person.give_path("studio.csv");
    person.wait_until(|person| person.sees("Exported"));
    assert_eq!(fs::read(folder.path().join("studio.csv")).unwrap(), fs::read(&cut_list).unwrap());
}
