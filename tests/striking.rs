//! One body, struck once.

use crate::folder::{Folder, bar, table};

#[test]
fn a_table_rings_as_it_was_typed_at_any_rate() {
    let folder = Folder::new();
    let modes = [(55.0, 6.0), (1234.5, 1.5)];
    folder.save("table.json", table(&modes).to_string());
    assert_eq!(folder.report("solve table.json")["solved"], false);
    for rate_hz in [22_050, 96_000] {
        let (sound, _) =
            folder.record(&format!("sound table.json --dry --seconds 1.5 --rate {rate_hz}"));
        assert_eq!((sound.spec.sample_rate, sound.frames.len() as u32), (rate_hz, 3 * rate_hz / 2));
        for (hz, t60_s) in modes {
            assert!(sound.cents_from(hz, 0.01..1.4).abs() < 0.05);
            assert!((sound.t60_s(hz, 0.6) / t60_s - 1.0).abs() < 0.01);
        }
    }
}

#[test]
fn a_finished_file_is_loud_unclipped_faded_and_repeatable() {
    let folder = Folder::new();
    folder.save("bar.json", bar("rosewood", [250.0, 38.0, 20.0]).to_string());
    let (sound, _) = folder.record("sound bar.json");
    assert_eq!(
        (sound.spec.channels, sound.spec.bits_per_sample, sound.spec.sample_rate),
        (2, 24, 48_000)
    );
    assert!((0.7..0.9).contains(&sound.peak()));
    assert_eq!(sound.frames.last(), Some(&[0.0; 2]));
    folder.report("sound bar.json --threads 1 -o again.wav");
    assert!(folder.read("again.wav") == folder.read("out.wav"));
}

#[test]
fn place_mallet_and_speed_shape_the_strike() {
    let folder = Folder::new();
    folder.save("bar.json", bar("aluminium", [400.0, 30.0, 8.0]).to_string());
    let modes = folder.report("solve bar.json --modes 2")["modes"].clone();
    let levels_db = |flags: &str| {
        let (sound, _) = folder.record(&format!("sound bar.json --dry --seconds 0.3 {flags}"));
        [0, 1].map(|index| sound.level_db(modes[index]["hz"].as_f64().unwrap(), 0.02..0.3))
    };
    let usual = levels_db("--mallet soft");
    assert!(levels_db("--mallet soft --at 0.5,0.5")[1] < usual[1] - 40.0, "the second mode's node");
    assert!(
        levels_db("--mallet soft --at 0.224,0.5")[0] < usual[0] - 40.0,
        "the first mode's node"
    );
    let hard = levels_db("--mallet hard");
    let gentle = levels_db("--mallet soft --velocity 0.2");
    assert!(hard[1] - hard[0] > usual[1] - usual[0] + 6.0);
    assert!(gentle[0] < usual[0] - 12.0 && gentle[1] - gentle[0] < usual[1] - usual[0] - 3.0);
}
