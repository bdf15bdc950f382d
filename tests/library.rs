//! The Rust library's imports, calibration and cancelling. Its other calls are tested by their examples.

use eigentone::{
    Calibration, Design, ErrorKind, Export, Format, Import, Monitor, Recording, Solving, Touch,
    Tuning,
};

use crate::folder::Folder;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
const WEDGE: &str = include_str!("../fuzz/seeds/tetrahedron.obj");

#[test]
fn a_mesh_and_a_step_file_are_imported_as_the_command_line_imports_them() {
    let folder = Folder::new();
    folder.save("wedge.obj", WEDGE);
    folder.save("ring.step", std::fs::read(format!("{ROOT}/crates/mesh/tests/ring.step")).unwrap());
    for name in ["wedge.obj", "ring.step"] {
        let imported =
            Design::import(folder.path(name), &Import::of("brass").width_mm(45.0)).unwrap();
        assert!(imported.summary()[0].contains("of 45 ×"), "{:?}", imported.summary());
        folder.report(&format!("import {name} --material brass --resize 45 -o {name}.json"));
        let written = Design::open(folder.path(&format!("{name}.json"))).unwrap();
        assert_eq!(imported.into_design().to_json(), written.to_json());
    }
}

#[test]
fn a_setting_that_does_not_suit_the_file_is_refused() {
    let brass = || Import::of("brass");
    for (name, import, cause) in [
        ("a.obj", brass().units("mm").width_mm(45.0), "not both"),
        ("a.obj", brass().kerf_mm(0.2), "is a mesh"),
        ("a.svg", brass().part(0), "is a drawing"),
    ] {
        let error = Design::import(name, &import).unwrap_err();
        assert!(error.kind() == ErrorKind::Setting && error.to_string().contains(cause), "{error}");
    }
}

/// The recording is of a blank whose modulus along the grain is 16.38 GPa.
#[test]
fn a_recording_that_fits_several_pairings_is_a_guess_until_one_is_chosen() {
    let taps = format!("{ROOT}/tests/faults/taps");
    let blank = Design::open(format!("{taps}/treble-blank.json")).unwrap();
    let tap = Calibration::from_recordings([format!("{taps}/treble-blank-tap.wav")]).mass_g(107.06);
    let guess = blank.calibrate(&tap).unwrap();
    assert_eq!(guess.settled().unwrap_err().kind(), ErrorKind::Ambiguous);

    let chosen = blank.calibrate(&tap.pairing(2)).unwrap();
    assert!((chosen.constants()[1].after() / 16.38 - 1.0).abs() < 0.02, "{chosen:?}");
    assert!(chosen.settled().is_ok());
}

#[test]
fn every_cancelled_call_says_so_and_writes_no_file() {
    let folder = Folder::new();
    folder.save("wedge.obj", WEDGE);
    let monitor = Monitor::new();
    monitor.cancel();
    let plank = Design::open(format!("{ROOT}/instruments/plank.json")).unwrap();
    let [wav, svg] = ["out.wav", "out.svg"].map(|name| folder.path(name));
    let errors = [
        Design::import(folder.path("wedge.obj"), &Import::of("brass").monitor(&monitor)).err(),
        plank.solve(&Solving::lowest(3).monitor(&monitor)).err(),
        plank.calibrate(&Calibration::from_hz([370.0]).monitor(&monitor)).err(),
        plank.tune(&Tuning::to("C4").monitor(&monitor)).err(),
        plank.sound(&Touch::new(), &Recording::to(&wav).monitor(&monitor)).err(),
        plank.export(&Export::to(Format::Svg, &svg).monitor(&monitor)).err(),
    ];
    assert_eq!(errors.map(|error| Some(error?.kind())), [Some(ErrorKind::Cancelled); 6]);
    assert!(!wav.exists() && !svg.exists());
}
