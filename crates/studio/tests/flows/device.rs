//! The choice of sound device, among ALSA devices that are files.

use std::path::Path;
use std::process::Command;

use egui_kittest::Harness;
use eigentone_speaker::Speaker;

use crate::person::{Person, SQUARE};

/// Two devices, of which one is listed as ALSA lists a card's default: with no `DEV=` in its name.
const ALSA_CONF: &str = r#"
pcm.!default { type file; slave.pcm { type null }; file "/dev/null"; format raw }
pcm.!sysdefault {
    @args [ CARD ]
    @args.CARD { type string }
    type file; slave.pcm { type null }; file "/dev/null"; format raw
}
namehint.pcm { card "sysdefault:CARD=Bench|Bench speaker" }
"#;

#[test]
fn a_device_that_is_listed_without_a_device_number_is_the_one_that_plays() {
    const NAME: &str =
        "device::a_device_that_is_listed_without_a_device_number_is_the_one_that_plays";
    // ALSA reads its configuration once for a process, so this test runs itself in a new one.
    let Some(folder) = std::env::var_os("EIGENTONE_TEST_FOLDER") else {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("alsa.conf"), ALSA_CONF).unwrap();
        let mut test = Command::new(std::env::current_exe().unwrap());
        test.args(["--exact", NAME]).env("EIGENTONE_TEST_FOLDER", folder.path());
        let output =
            test.env("ALSA_CONFIG_PATH", folder.path().join("alsa.conf")).output().unwrap();
        let printed = String::from_utf8_lossy(&output.stdout);
        return assert!(printed.contains("1 passed"), "{printed}");
    };
    let square = Path::new(&folder).join("square.json");
    std::fs::write(&square, SQUARE).unwrap();
    let mut person =
        Person::opening(&square, folder.as_ref(), Harness::builder(), Speaker::new(None));
    person.wait_until(|person| person.sees("Default"));
    person.click("Default Audio Device");
    person.wait_until(|person| person.sees("Bench speaker"));
    person.click("Bench speaker");
    person
        .wait_until(|person| person.sees("Bench speaker") && !person.sees("Default Audio Device"));
}
