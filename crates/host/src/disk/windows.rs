//! The rules of Windows's file systems. On other systems they change nothing.

use std::path::Path;
use std::time::Duration;
use std::{fs, io};

use eigentone_workflow::file_names::is_reserved;

/// A virus scanner or an indexer holds each new file for a moment, so a rename is tried this often.
const ATTEMPTS: u32 = 8;
/// The pause before the second attempt. Each later one is twice the last, and they add up to 0.6 s.
const FIRST_PAUSE: Duration = Duration::from_millis(5);
const ACCESS_DENIED: i32 = 5;
const SHARING_VIOLATION: i32 = 32;

/// Refuses an output's name that Windows would take for a device or for a hidden stream of another file.
pub(super) fn check_name(path: &Path) -> io::Result<()> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name_fault(&name).filter(|_| cfg!(windows)).map_or(Ok(()), |fault| Err(io::Error::other(fault)))
}

fn name_fault(name: &str) -> Option<&'static str> {
    if name.contains(['<', '>', ':', '"', '|', '?', '*']) {
        return Some("on Windows, a name may hold none of < > : \" | ? *");
    }
    is_reserved(name).then_some("Windows keeps this name for a device")
}

/// Renames a file or a folder over any other. Windows forbids that while most programs have either open.
pub(super) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    if cfg!(windows) { retry_while_open(|| fs::rename(from, to)) } else { fs::rename(from, to) }
}

fn retry_while_open(mut attempt: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    let pauses = (0..ATTEMPTS - 1).map(|doublings| FIRST_PAUSE * (1 << doublings));
    for pause in std::iter::once(Duration::ZERO).chain(pauses) {
        std::thread::sleep(pause);
        match attempt() {
            Err(error)
                if matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION)) => {}
            outcome => return outcome,
        }
    }
    Err(io::Error::other("access is denied; if another program has it open, close it there"))
}

#[test]
fn a_rename_waits_for_a_file_that_is_briefly_open_and_names_the_cause_if_that_lasts() {
    let failing = |code, mut times: u32| {
        retry_while_open(move || {
            let Some(left) = times.checked_sub(1) else { return Ok(()) };
            times = left;
            Err(io::Error::from_raw_os_error(code))
        })
    };
    assert!(failing(SHARING_VIOLATION, ATTEMPTS - 1).is_ok());
    assert!(failing(ACCESS_DENIED, ATTEMPTS).unwrap_err().to_string().contains("has it open"));
    assert_eq!(failing(2, 1).unwrap_err().raw_os_error(), Some(2));
}

#[test]
fn devices_and_streams_are_not_names_of_files() {
    assert!(["aux.wav", "1:4:10.json", "why?.svg"].map(name_fault).iter().all(Option::is_some));
    assert_eq!(name_fault("C#4 (auxiliary).wav"), None);
}
