//! Losses, radiation and resonators, against other solvers and recordings.

use serde_json::{Value, json};

use crate::folder::{Folder, bar};

/// 360 × 50 × 6 mm, with a loss factor of 0.0003 and no heat.
fn aluminium() -> Value {
    let mut design = bar("", [360.0, 50.0, 6.0]);
    design["material"] =
        json!({ "density_kg_m3": 2700, "young_gpa": 68.9, "poisson": 0.33, "loss_factor": 0.0003 });
    design
}

/// One figure for each of the lowest three bending modes.
fn bending(design: &Value, flags: &str, figure: impl Fn(&dyn Fn(&str) -> f64) -> f64) -> Vec<f64> {
    let folder = Folder::new();
    folder.save("design.json", design.to_string());
    let report = folder.report(&format!("solve design.json --modes 4{flags}"));
    let modes = report["modes"].as_array().unwrap().iter().filter(|mode| mode["kind"] != "torsion");
    modes.take(3).map(|mode| figure(&|key| mode[key].as_f64().unwrap())).collect()
}

fn decays(design: &Value) -> Vec<f64> {
    bending(design, "", |figure| 6.908 / figure("t60_s"))
}

fn assert_near(found: &[f64], expected: &[f64], factor: f64) {
    assert!(
        found.iter().zip(expected).all(|(a, b)| (a / b).ln().abs() < factor.ln()),
        "{found:?}, not {expected:?}"
    );
}

#[test]
fn cords_at_the_nodes_damp_as_a_damped_beams_eigenvalues_say() {
    let bare = decays(&aluminium());
    let mut hung = aluminium();
    hung["mounts"] = json!([{ "type": "cord" }]);
    let added: Vec<_> = decays(&hung).iter().zip(bare).map(|(hung, bare)| hung - bare).collect();
    assert!(added[0] < 0.003);
    assert_near(&added[1..], &[3.4, 6.0], 1.03);
}

#[test]
fn heat_damps_a_strip_as_zener_says_however_it_is_modelled() {
    let outline = json!({ "shape": "rectangle", "width_mm": 200, "height_mm": 8 });
    let bodies = [
        json!({ "type": "beam", "length_mm": 200, "section": { "shape": "rectangle", "width_mm": 8, "thickness_mm": 1 } }),
        json!({ "type": "bar", "length_mm": 200, "width_mm": 8, "thickness_mm": 1 }),
        json!({ "type": "plate", "thickness_mm": 1, "outline": outline }),
    ];
    for body in bodies {
        let design = json!({ "version": 1, "material": "aluminium", "body": body });
        let over_zener = bending(&design, "", |figure| {
            let phase = 2.0 * figure("hz") * 1e-6 / (std::f64::consts::PI * 6.9e-5);
            (2.1988 / (figure("hz") * figure("t60_s")) - 1e-4)
                / (4.4e-3 * phase / (1.0 + phase * phase))
        });
        assert_near(&over_zener, &[1.0; 3], 1.03);
    }
}

#[test]
fn a_bar_radiates_as_in_another_boundary_element_solver_and_its_tube_shortens_its_note() {
    let losses = bending(&aluminium(), " --in-air", |figure| {
        let ratio = figure("hz_in_air") / figure("hz") / figure("t60_s");
        2.1988 * (figure("t60_in_air_s").recip() - ratio) / figure("hz")
    });
    assert_near(&losses, &[8.5e-8, 1.5e-6, 1.6e-5], 1.12);

    let folder = Folder::new();
    let mut design = aluminium();
    design["resonators"] = json!([{ "type": "tube", "bore_mm": 50, "gap_mm": 15 }]);
    folder.save("design.json", design.to_string());
    let (sound, _) = folder.record("sound design.json --dry --seconds 4");
    let [early, late] = [2.0, 3.5].map(|from_s| sound.level_db(240.4, from_s..from_s + 0.5));
    // Two coupled modes, with that solver's mutual mass of 0.003, which it gives to one digit. An ideal tube has
    // a Q of 82, and a built one a further loss factor of 0.03.
    let rate = std::f64::consts::TAU * 240.5;
    let [bar, tube, coupling] = [3e-4, 1.0 / 82.0 + 0.03, 0.003].map(|share| share * rate / 2.0);
    let decay = (bar + tube) / 2.0 - ((tube - bar).powi(2) / 4.0 - coupling.powi(2)).sqrt();
    assert_near(&[90.0 / (early - late)], &[6.908 / decay], 1.2);
}

#[test]
fn tuning_sizes_each_resonator_for_its_note() {
    let folder = Folder::new();
    let mut design = aluminium();
    design["resonators"] = json!([{ "type": "tube", "length_mm": 9 }, { "type": "helmholtz", "bore_mm": 20, "at": [0.1, 0.5] }]);
    folder.save("design.json", design.to_string());
    folder.report("tune design.json --note A4 -o tuned.json");
    let tuned: Value = serde_json::from_slice(&folder.read("tuned.json")).unwrap();
    let figure = |index: usize, key: &str| tuned["resonators"][index][key].as_f64().unwrap();
    assert!((figure(0, "length_mm") - (343_200.0 / 1760.0 - 20.0)).abs() < 0.01);
    // Helmholtz's formula, with a neck of 10 mm and 1.62 radii.
    let hz = 343.2 / std::f64::consts::TAU
        * (std::f64::consts::PI * 1e-4 / (figure(1, "volume_l") / 1e3 * 0.0262)).sqrt();
    assert!((hz - 440.0).abs() < 0.01);
}

#[test]
fn a_kettledrums_air_makes_its_partials_all_but_harmonic() {
    let (_, report) = Folder::new().record("sound kettledrum --seconds 0.01");
    let partials = report["partials"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|partial| partial["t60_s"].as_f64() > Some(1.0));
    let ratios: Vec<_> = partials.map(|partial| partial["hz"].as_f64().unwrap() / 146.83).collect();
    // Rossing's measured modes with one to four diameters. In vacuum they are 1, 1.34, 1.66 and 1.98.
    for measured in [1.0, 1.5, 1.97, 2.44] {
        assert!(
            ratios.iter().any(|ratio| (ratio / measured - 1.0).abs() < 0.01),
            "{measured} in {ratios:?}"
        );
    }
}

/// The recordings and the method are in `docs/internals/accuracy.md`.
#[test]
fn the_keyboards_ring_about_as_long_as_recorded_ones() {
    let folder = Folder::new();
    for (name, key, recorded_s) in [
        ("marimba", 48, [8.67, 2.5]),
        ("marimba", 65, [3.52, 0.677]),
        ("xylophone", 67, [2.83, 1.13]),
        ("xylophone", 84, [1.16, 0.382]),
        ("vibraphone", 65, [9.79, 3.81]),
        ("glockenspiel", 79, [9.3, 1.27]),
    ] {
        let path = format!("{}/../../instruments/{name}.json", env!("CARGO_MANIFEST_DIR"));
        let ensemble: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
        let member = ensemble["sets"][0]["members"]
            .as_array()
            .unwrap()
            .iter()
            .find(|member| member["note"] == key);
        folder.save("bar.json", member.unwrap()["design"].to_string());
        let (_, report) = folder.record("sound bar.json --seconds 0.01");
        let found_s = [0, 1].map(|rank| report["partials"][rank]["t60_s"].as_f64().unwrap());
        assert_near(&found_s[..1], &recorded_s[..1], 1.5);
        assert_near(&found_s[1..], &recorded_s[1..], 2.0);
    }
}

#[test]
fn ears_hear_a_far_body_half_as_loud_from_twice_as_far() {
    let folder = Folder::new();
    folder.save("design.json", aluminium().to_string());
    let (sound, _) =
        folder.record("sound design.json --dry --seconds 0.5 --ears -3000,0,4000:-6000,0,8000");
    let [near, far] = sound.amplitudes(663.4, 0.1..0.5);
    assert!((near / far - 2.0).abs() < 0.02);
}

#[test]
fn the_cache_changes_no_byte_even_when_it_is_damaged() {
    let folder = Folder::new();
    folder.save("design.json", aluminium().to_string());
    let written = || {
        folder.report("sound design.json --seconds 0.2 -o out.wav");
        folder.read("out.wav")
    };
    let cold = written();
    let entries = folder.path("cache/eigentone");
    assert!(written() == cold);
    if cfg!(target_os = "linux") {
        let paths: Vec<_> =
            entries.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
        assert_eq!(paths.len(), 3);
        for path in &paths {
            let mut bytes = std::fs::read(path).unwrap();
            bytes.iter_mut().skip(100).step_by(8).for_each(|byte| *byte ^= 1);
            std::fs::write(path, bytes).unwrap();
        }
        assert!(written() == cold);
        paths.iter().for_each(|path| std::fs::write(path, "").unwrap());
        assert!(written() == cold);
    }
}

#[test]
fn a_bridges_board_is_cached_by_a_sound_and_not_by_a_solve() {
    let folder = Folder::new();
    let entries = || std::fs::read_dir(folder.path("cache/eigentone")).map_or(0, Iterator::count);
    folder.report("solve kalimba --in-air --modes 2");
    assert_eq!(entries(), 0);
    folder.report("sound kalimba-tine --seconds 0.1 -o tine.wav");
    let without_board = entries();
    folder.report("sound kalimba --seconds 0.1 -o box.wav");
    assert!(entries() > 2 * without_board, "{} after {without_board}", entries());
}

#[cfg(unix)]
#[test]
fn the_cache_belongs_to_the_build_and_not_to_the_running_file() {
    let folder = Folder::new();
    let line = "sound kalimba-tine --seconds 0.1 -o out.wav";
    let entries = || std::fs::read_dir(folder.path("cache/eigentone")).unwrap().count();
    folder.report(line);
    let first = entries();
    // A child process copies it, since a file that this one holds open for writing could not be run.
    let mut copying = std::process::Command::new("cp");
    assert!(
        copying
            .arg(env!("CARGO_BIN_EXE_eigentone"))
            .arg(folder.path("copy"))
            .status()
            .unwrap()
            .success()
    );
    let mut copy = std::process::Command::new(folder.path("copy"));
    copy.args(line.split(' '))
        .current_dir(folder.path(""))
        .env("XDG_CACHE_HOME", folder.path("cache"));
    assert!(copy.output().unwrap().status.success());
    assert_eq!(entries(), first);
}
