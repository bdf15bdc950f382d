//! Sound with no `-o`, into an ALSA device that is a file; and a window with no display.

use crate::folder::{Folder, table, text};

#[test]
fn what_is_played_aloud_is_what_would_be_written() {
    let folder = Folder::new();
    folder.save("tone.json", table(&[(440.0, 2.0), (1234.0, 1.0)]).to_string());
    folder.save(
        "alsa.conf",
        "pcm.!default { type file; slave.pcm { type null }; file heard.raw; format raw }",
    );
    let line = "sound tone.json --seconds 0.3";
    let output =
        folder.command(line).env("ALSA_CONFIG_PATH", folder.path("alsa.conf")).output().unwrap();
    assert!(output.status.success(), "{}", text(&output.stderr));

    // This device never waits, so there is silence wherever it ran ahead.
    let sounding = |samples: &mut dyn Iterator<Item = f32>| {
        samples.filter(|sample| sample.abs() > 0.01).collect::<Vec<_>>()
    };
    let heard = sounding(
        &mut folder.read("heard.raw").as_chunks().0.iter().map(|&bytes| f32::from_ne_bytes(bytes)),
    );
    folder.report(&format!("{line} -o out.wav"));
    let mut file = hound::WavReader::open(folder.path("out.wav")).unwrap();
    let written =
        sounding(&mut file.samples::<i32>().map(|sample| sample.unwrap() as f32 / 8_388_608.0));
    assert!(
        heard.len() == written.len() && heard.len() > 20_000,
        "{} and {}",
        heard.len(),
        written.len()
    );
    assert!(heard.iter().zip(written).all(|(heard, written)| (heard - written).abs() < 1e-6));
}

#[test]
fn a_missing_device_or_display_is_named_in_one_line() {
    let folder = Folder::new();
    folder.save("alsa.conf", "");
    for (line, cause) in [
        ("play prelude", "give -o FILE.wav"),
        ("studio", "no display"),
        ("studio gone.svg", "gone.svg"),
    ] {
        let mut command = folder.command(line);
        command.env("ALSA_CONFIG_PATH", folder.path("alsa.conf"));
        let output = command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").output().unwrap();
        let said = text(&output.stderr);
        assert!(
            output.status.code() == Some(1) && said.contains(cause) && said.lines().count() == 1,
            "{line}: {said}"
        );
    }
}
