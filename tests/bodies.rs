//! Bodies other than bars: imported, drawn and heard.

use serde_json::{Value, json};

use crate::folder::{Folder, text};
use crate::listening::key_hz;

#[test]
fn a_drawing_becomes_a_plate_whose_modes_are_drawn_and_traced() {
    let folder = Folder::new();
    folder.save(
        "Disc.SVG",
        r#"<svg xmlns="http://www.w3.org/2000/svg"><circle r="96"/><circle r="24"/></svg>"#,
    );
    let line = "import Disc.SVG --thickness-mm 1 --material Brass -o disc.json";
    assert!(text(&folder.run(line).stdout).contains("50.80 × 50.80 mm: 1 part with 1 hole"));
    assert!(folder.report(line)["assumed_unit"].is_string());
    let imported = folder.report(&format!("{line} --units mm"));
    assert!(
        (imported["size_mm"][0].as_f64().unwrap() - 192.0).abs() < 0.01
            && imported["assumed_unit"].is_null()
    );

    let mut design: Value = serde_json::from_slice(&folder.read("disc.json")).unwrap();
    design["name"] = json!("<b>R&D</b>");
    folder.save("disc.json", design.to_string());
    let solved =
        folder.report("solve disc.json --modes 3 --cents 5 --convergence --plot modes.svg");
    let steps = solved["modes"][2]["steps"].as_array().unwrap();
    assert!(
        steps.len() >= 2 && steps.iter().all(|step| step["strike_weight"].as_f64().unwrap() > 0.0)
    );
    assert_eq!(steps[steps.len() - 1]["hz"], solved["modes"][2]["hz"]);
    let sheet = folder.read("modes.svg");
    assert!(
        text(&sheet).contains("&lt;b&gt;R&amp;D&lt;/b&gt;") && text(&sheet).contains("Mode 3: ")
    );
    let in_air = folder.report("solve disc.json --modes 1 --cents 5 --in-air --plot modes.svg");
    let label =
        format!("Mode 1: {:.2} Hz in air", in_air["modes"][0]["hz_in_air"].as_f64().unwrap());
    assert!(text(&folder.read("modes.svg")).contains(&label), "{label}");
    folder.report("solve disc.json --modes 1 --cents 5 --plot modes.png");
    assert!(folder.read("modes.png").starts_with(b"\x89PNG"));
}

#[test]
fn every_single_preset_sounds_its_note() {
    let folder = Folder::new();
    let keys = [
        ("bell-plate", 72),
        ("perforated-plate", 60),
        ("porous-plate", 69),
        ("gong", 68),
        ("drumhead", 48),
        ("tongue-drum", 64),
        ("kalimba-tine", 69),
        ("chime-tube", 72),
        ("church-bell", 72),
        ("singing-bowl", 62),
        ("string", 57),
        ("tunnelled-block", 84),
        ("wind-gong", 47),
        ("cymbal", 61),
        ("wine-glass", 81),
        ("wood-block", 76),
        ("kalimba", 69),
        ("sympathy", 50),
        ("wire", 57),
    ];
    for (preset, key) in keys {
        folder.save_score("note.mid", &[(0, 0, key)]);
        let (sound, report) = folder
            .record(&format!("play note.mid --ensemble {preset} --fit exact --linear --unevenness-cents 0 --reverb 0 --seconds 1"));
        assert_eq!(report["warnings"], json!([]), "{preset}");
        let off = sound.cents_from(key_hz(key), 0.01..0.95);
        assert!(off.abs() < 1.0, "{preset} is {off} cents off");
    }
}

#[test]
fn a_design_that_was_changed_after_tuning_is_called_out_of_date() {
    let folder = Folder::new();
    folder.save(
        "tine.json",
        include_str!("../instruments/kalimba-tine.json").replace("7800", "8000"),
    );
    folder.save_score("note.mid", &[(0, 0, 69)]);
    for line in [
        "solve tine.json",
        "sound tine.json -o out.wav",
        "play note.mid --ensemble tine.json -o out.wav",
    ] {
        assert!(
            text(&folder.run(line).stderr)
                .contains("A4 is out of date, or was missed: a partial is -21.9 cents from its target of 440.0 Hz"),
            "{line}"
        );
    }
}

#[test]
fn the_published_schemas_are_those_of_the_types() {
    let folder = Folder::new();
    assert_eq!(text(&folder.run("schema").stdout), include_str!("../schemas/design.json"));
    assert_eq!(
        text(&folder.run("schema --ensemble").stdout),
        include_str!("../schemas/ensemble.json")
    );
    assert_eq!(text(&folder.run("schema --scene").stdout), include_str!("../schemas/scene.json"));
}
