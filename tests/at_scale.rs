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
        folder.report(&format!(
            "sound gong --linear --modes {most} --at 0.7,0.61 --seconds 0.2 -o gong.wav"
        ))
    });
    assert_eq!(few["modes"], 20);
    assert!(few["statistical_modes"].as_u64().unwrap() > 200 && many["statistical_modes"] == 0);
    let top_hz = many["partials"].as_array().unwrap().last().unwrap()["hz"].as_f64().unwrap();
    assert!(top_hz > 19_500.0 && many["warnings"] == json!([]), "{top_hz} Hz");

    for line in [
        "sound gong --modes 0",
        "sound gong --modes 3001",
        "solve gong --modes 3001",
        "solve gong --modes 301 --plot gong.png",
    ] {
        let output = folder.run(line);
        assert!(
            output.status.code() == Some(1) && text(&output.stderr).contains("--modes"),
            "{line}"
        );
    }
}

#[cfg(unix)]
#[test]
fn an_interrupted_build_leaves_no_file_behind() {
    let folder = Folder::new();
    folder.save("bar.json", bar("aluminium", [300.0, 30.0, 10.0]).to_string());
    let mut build = folder
        .command("build bar.json --notes C2..C7 --ratios 1:4:10 -o set.json")
        .spawn()
        .unwrap();
    let names = || {
        let entries = std::fs::read_dir(folder.path("")).unwrap().map(|entry| entry.unwrap());
        entries
            .filter(|entry| entry.path().is_file())
            .map(|entry| entry.file_name())
            .collect::<Vec<_>>()
    };
    while names().len() < 2 && build.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    let kill = format!("kill -INT {}", build.id());
    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    assert_eq!(build.wait().unwrap().code(), Some(130));
    assert_eq!(names(), ["bar.json"]);
}
