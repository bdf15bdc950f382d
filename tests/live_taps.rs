//! Taps from a microphone: a simulated one, and an ALSA device that is a pipe.

use std::cell::RefCell;
use std::sync::Arc;

use eigentone_model::{Document, State, ratio_of};
use eigentone_tuning::calibration::CalibrateOptions;
use eigentone_workflow::bench::{ListenReport, ListenRequest, Update, listen};
use eigentone_workflow::{CalibrateRequest, Error, Host, Prompt, TapSource};

use crate::folder::Folder;
use crate::making::planned;
use crate::workshop::{FrontEnd, Microphone, RATE_HZ, tap_frames};

fn project() -> Folder {
    planned("bar --length 450 --width 55 --thickness 22", "--notes A3 --ratios 1:4:10").0
}

/// A tap whose partials are 30, 20 and 10 cents sharp of the project's.
fn sharp_tap(level: f64) -> Vec<[f32; 2]> {
    tap_frames(&[220.0 * ratio_of(30.0), 880.0 * ratio_of(20.0), 2200.0 * ratio_of(10.0)], level)
}

/// Listens until the microphone has given all that it has, and returns what was said meanwhile too.
fn listened(
    folder: &Folder,
    microphone: Microphone,
    request: ListenRequest,
) -> (Result<ListenReport, Error>, Vec<String>) {
    microphone.unplug();
    let host = Host { microphones: Arc::new(microphone), ..eigentone_host::on_cpu() };
    let said = RefCell::new(Vec::new());
    let show = |update: Update<'_>| {
        if let Update::Trouble(words) = update {
            said.borrow_mut().push(words.to_owned());
        }
    };
    let request = ListenRequest { project: Some(folder.path("project.json")), ..request };
    (listen(&request, &show, &|| false, &host, host.plain_job()), said.take())
}

#[test]
fn taps_are_found_averaged_and_kept_through_silence_clipping_a_stray_and_an_unplugging() {
    let folder = project();
    let microphone = Microphone::default();
    let silence = vec![[0.0; 2]; 3 * RATE_HZ as usize];
    let mut cut_short = sharp_tap(0.3);
    cut_short.truncate(RATE_HZ as usize);
    microphone.queue(
        [
            silence,
            sharp_tap(0.5),
            tap_frames(&[3100.0], 0.5),
            sharp_tap(0.1),
            sharp_tap(4.0),
            cut_short,
        ]
        .concat(),
    );
    let request =
        ListenRequest { comparison: Some(folder.path("both.wav")), ..ListenRequest::default() };
    let (report, said) = listened(&folder, microphone, request);
    let report = report.unwrap();
    for cause in ["silent", "no partial near", "clipped"] {
        assert!(said.iter().any(|words| words.contains(cause)), "{cause} is not in {said:?}");
    }
    assert!(
        report.was_cut_off
            && serde_json::to_string(&report.warnings).unwrap().contains("unplugged")
    );

    let piece = report.piece.unwrap();
    for (needle, cents) in piece.needles.iter().zip([30.0, 20.0, 10.0]) {
        assert!(
            needle.taps >= 3
                && needle.doubt_cents < 0.6
                && (needle.cents.unwrap() - cents).abs() < needle.doubt_cents,
            "{needle:?}"
        );
    }
    let kept = folder.project().sets[0].members[0].piece.clone().unwrap();
    assert!(
        kept.state == State::Roughed
            && kept.rounds[0].taps.len() == report.taps.len()
            && report.taps.len() == 4
    );

    // The model follows the tap, at the tap's pitch.
    let both = crate::listening::Sound::read(&folder.path("both.wav"));
    for span_s in [0.05..0.45, 0.92..1.32] {
        assert!((both.cents_from(220.0 * ratio_of(30.0), span_s)).abs() < 1.5);
    }
}

#[test]
fn a_microphone_that_is_not_there_is_named_with_those_that_are() {
    let request = ListenRequest { microphone: Some("USB".into()), ..ListenRequest::default() };
    let said = listened(&project(), Microphone::default(), request).0.unwrap_err().to_string();
    assert!(said.contains("none is named \"USB\"") && said.contains("Bench microphone"), "{said}");
}

#[cfg(all(target_os = "linux", feature = "studio"))]
#[test]
fn listen_hears_a_sound_device_and_says_so_when_there_is_none() {
    use std::io::Write;

    use crate::folder::text;

    let folder = project();
    let run = || {
        folder
            .command("listen project.json --taps 2")
            .env("ALSA_CONFIG_PATH", folder.path("alsa.conf"))
            .output()
            .unwrap()
    };
    folder.save("alsa.conf", "");
    let output = run();
    assert!(
        output.status.code() == Some(1) && text(&output.stderr).contains("microphone"),
        "{}",
        text(&output.stderr)
    );

    folder.save("alsa.conf", "pcm.!default { type file; slave.pcm { type null }; file /dev/null; infile room.raw; format raw }");
    assert!(
        std::process::Command::new("mkfifo")
            .arg(folder.path("room.raw"))
            .status()
            .unwrap()
            .success()
    );
    let pipe = folder.path("room.raw");
    // The device reads without waiting, so the pipe sets its pace. It is opened more than once.
    std::thread::spawn(move || {
        let mut pipe = std::fs::OpenOptions::new().read(true).write(true).open(pipe).unwrap();
        let bytes: Vec<_> =
            sharp_tap(0.5).as_flattened().iter().flat_map(|sample| sample.to_ne_bytes()).collect();
        for stretch in bytes.repeat(8).chunks(1 << 15) {
            pipe.write_all(stretch).unwrap();
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
    });
    let output = run();
    let said = text(&output.stderr);
    assert!(
        output.status.success() && said.contains("the note: +30.0") && said.contains("from 2 taps"),
        "{said}"
    );
    assert!(text(&output.stdout).contains("off the underside"));
}

/// The blank's long and twisting modes lie close, and the microphone stops after the first place, which cannot tell them apart.
#[test]
fn a_calibration_asks_for_a_further_place_while_its_pairing_is_in_doubt() {
    let blank = include_bytes!("faults/taps/treble-blank.json");
    let Ok(Document::Design(design)) = Document::parse(blank) else { panic!() };
    let folder = Folder::new();
    folder.save("tap.wav", include_bytes!("faults/taps/treble-blank-tap.wav"));
    let partials = folder.report("analyze tap.wav")["partials"].take();
    let heard_hz: Vec<_> =
        [0, 1, 4].into_iter().map(|index| partials[index]["hz"].as_f64().unwrap()).collect();

    let microphone = Microphone::default();
    microphone.queue(tap_frames(&heard_hz, 0.4).repeat(3));
    microphone.unplug();
    let host = Host { microphones: Arc::new(microphone), ..eigentone_host::on_cpu() };
    let asked = RefCell::new(Vec::new());
    let prompt = |prompt: Prompt| {
        if let Prompt::Tap(tap, [1, _]) = prompt {
            asked.borrow_mut().push(tap.name);
        }
    };
    let options = CalibrateOptions { modes: None, pairing: None, mass_g: None, medium: None };
    let request = CalibrateRequest { source: TapSource::Microphone(None), options };
    let (_, report) = request.calibrate(*design, &prompt, &host, host.plain_job()).unwrap();
    assert!(
        !report.rivals.is_empty()
            && serde_json::to_string(&report.warnings)
                .unwrap()
                .contains("only the taps until then")
    );
    assert_eq!(asked.take(), ["long", "long-2", "twist", "doubtful"]);
}
