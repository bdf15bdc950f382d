//! Effects, and what a file says of how it was made.

use hound::{SampleFormat, WavSpec, WavWriter};
use serde_json::{Value, json};

use crate::folder::{Folder, bar, table, text};

/// The JSON in a WAV file's comment.
fn comment(bytes: &[u8]) -> Value {
    let start = bytes.windows(4).rposition(|name| name == b"ICMT").unwrap() + 8;
    assert_eq!(u32::from_le_bytes(bytes[4..8].try_into().unwrap()) as usize, bytes.len() - 8);
    serde_json::from_str(text(&bytes[start..]).trim_end_matches('\0')).unwrap()
}

#[test]
fn a_room_at_any_rate_echoes_on_time_from_the_designs_own_folder() {
    let folder = Folder::new();
    let mut design = table(&[(1000.0, 0.1)]);
    std::fs::create_dir(folder.path("set")).unwrap();
    design["sound"] = json!({ "effects": { "room": "room.wav" } });
    folder.save("set/design.json", design.to_string());
    for (sample_rate, channels, bits_per_sample) in
        [(48_000, 1, 16), (44_100, 2, 24), (96_000, 1, 32)]
    {
        let spec =
            WavSpec { channels, sample_rate, bits_per_sample, sample_format: SampleFormat::Int };
        let mut room = WavWriter::create(folder.path("set/room.wav"), spec).unwrap();
        for frame in 0..sample_rate {
            // The last echo is the one that meets the limiter.
            let echoes = [(1, 8000), (6, 2000), (9, 30_000)];
            let sample: i32 = echoes
                .iter()
                .filter(|echo| frame == echo.0 * sample_rate / 10)
                .map(|echo| echo.1)
                .sum();
            (0..channels).for_each(|_| room.write_sample(sample).unwrap());
        }
        room.finalize().unwrap();
        let (sound, report) = folder.record("sound set/design.json");
        let [before, first, second] =
            [0.0, 0.1, 0.6].map(|from_s| sound.level_db(1000.0, from_s..from_s + 0.08));
        assert!((first - second - 12.04).abs() < 0.1 && before < first - 80.0, "{sample_rate}");
        assert!(report["seconds"].as_f64().unwrap() > 1.0 && (0.7..0.9).contains(&sound.peak()));
    }
    folder.save("set/room.wav", "not a sound");
    let refused = folder.run("sound set/design.json -o out.wav");
    assert!(
        refused.status.code() == Some(1)
            && text(&refused.stderr).contains("room.wav: cannot be read as WAV")
    );
    folder.report("sound set/design.json --dry -o out.wav");
}

#[test]
fn a_file_records_its_processing_and_its_routing() {
    let folder = Folder::new();
    let members = json!([{ "note": 60, "design": table(&[(261.6256, 0.3)]) }]);
    folder.save(
        "set.json",
        json!({ "version": 1, "sets": [{ "name": "Größe \"1\"", "members": members }] })
            .to_string(),
    );
    folder.save_score("score.mid", &[(0, 0, 60), (100, 0, 72)]);
    folder
        .record("play score.mid --ensemble set.json --reverb 0.3 --gate-db -60 --high-cut-hz 900");
    let made = comment(&folder.read("out.wav"));
    assert_eq!(
        made["processing"]["effects"],
        json!({ "gate_db": -60.0, "high_cut_hz": 900.0, "reverb": 0.3 })
    );
    assert_eq!(
        made["routing"][1],
        json!({ "note": 72, "set": "Größe \"1\"", "source_note": 60, "ratio": 2.0, "shift_cents": 1200.0 })
    );
    assert_eq!(
        folder
            .run("play score.mid --ensemble set.json --reverb 0.3 --dry -o out.wav")
            .status
            .code(),
        Some(2)
    );
}

#[test]
fn a_rewritten_design_keeps_its_room_and_a_build_spares_other_sets() {
    let folder = Folder::new();
    let mut design = bar("aluminium", [200.0, 30.0, 6.0]);
    folder.save("dry.json", design.to_string());
    std::fs::create_dir(folder.path("shop")).unwrap();
    folder.report("sound dry.json --seconds 0.1 -o shop/hall.wav");
    design["sound"] = json!({ "effects": { "room": "hall.wav" } });
    folder.save("shop/bar.json", design.to_string());
    for output in ["moved.json", "shop/bar.json"] {
        folder.report(&format!("tune shop/bar.json --note A5 -o {output}"));
        folder.report(&format!("sound {output} --seconds 0.1 -o out.wav"));
    }
    assert!(text(&folder.read("shop/bar.json")).contains(r#""room": "hall.wav""#));

    folder.report("ensemble moved.json shop/bar.json -o band.json");
    assert_eq!(folder.run("build band.json --notes A5 -o band.json").status.code(), Some(1));
}
