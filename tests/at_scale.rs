//! Many modes, and many bodies.

use serde_json::json;

use crate::folder::{Folder, bar, text};

#[test]
fn the_number_of_threads_changes_no_result() {
    let folder = Folder::new();
    let outline = json!({ "shape": "rectangle", "width_mm": 300, "height_mm": 200 });
    let body = json!({ "type": "plate", "theory": "thin", "thickness_mm": 2, "outline": outline });
    folder
        .save("plate.json", json!({ "version": 1, "material": "steel", "body": body }).to_string());
    folder.save("bar.json", bar("aluminium", [300.0, 30.0, 10.0]).to_string());
    for line in ["solve plate.json --modes 150", "build bar.json --notes C5..F6 -o set.json"] {
        let [one, two] = [1, 2].map(|count| folder.report(&format!("{line} --threads {count}")));
        assert!(one == two, "{line}");
    }
}

#[test]
fn a_sound_takes_more_modes_or_fewer_than_its_cap() {
    let folder = Folder::new();
    let [few, many] = [20, 1000].map(|most| {
        folder.report(&format!("sound gong --modes {most} --at 0.7,0.61 --seconds 0.2 -o gong.wav"))
    });
    assert_eq!(few["modes"], 20);
    assert!(few["warnings"].to_string().contains("--modes raises it"));
    let top_hz = many["partials"].as_array().unwrap().last().unwrap()["hz"].as_f64().unwrap();
    assert!(top_hz > 19_500.0 && many["warnings"] == json!([]), "{top_hz} Hz");

    for line in [
        "sound gong --modes 0",
        "sound gong --modes 3001",
        "solve gong --modes 3001",
        "solve gong --modes 301 --in-air",
    ] {
        let output = folder.run(line);
        assert!(
            output.status.code() == Some(1) && text(&output.stderr).contains("--modes"),
            "{line}"
        );
    }
}
