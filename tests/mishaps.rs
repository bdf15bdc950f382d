//! A kill or a full disk, in the middle of a write.

use std::process::Command;
use std::time::Duration;

use crate::folder::{Folder, text};

fn drafts_bytes(folder: &Folder) -> Vec<u64> {
    let files = std::fs::read_dir(folder.path("")).unwrap().map(Result::unwrap);
    let drafts = files.filter(|file| file.file_name().to_string_lossy().starts_with(".eigentone-"));
    drafts.map(|draft| draft.metadata().unwrap().len()).collect()
}

#[test]
fn a_kill_leaves_the_earlier_file_as_it_was() {
    let folder = Folder::new();
    folder.save("out.wav", "earlier");
    let line = "sound pipe --hold 3000 --seconds 3000 --dry --force -o out.wav";
    let mut child = folder.command(line).spawn().unwrap();
    while !drafts_bytes(&folder).iter().any(|&bytes| bytes > 100_000) {
        assert!(child.try_wait().unwrap().is_none(), "it ended before it wrote");
        std::thread::sleep(Duration::from_millis(2));
    }
    child.kill().unwrap();
    assert!(!child.wait().unwrap().success());
    assert_eq!(folder.read("out.wav"), b"earlier");
}

#[test]
fn a_write_that_fails_is_named_and_leaves_only_the_earlier_file() {
    let folder = Folder::new();
    for (line, name) in [
        ("tune chime-tube --note A4", "out.json"),
        ("sound wire --seconds 1", "out.wav"),
        ("export chime-tube --to pdf", "out.pdf"),
    ] {
        folder.save(name, "earlier");
        // A cap on the size of files fails a write as a full disk does, and needs no privilege.
        let script = format!("trap '' XFSZ; ulimit -f 0; exec \"$0\" {line} --force -o {name}");
        let output = Command::new("sh")
            .args(["-c", &script, env!("CARGO_BIN_EXE_eigentone")])
            .current_dir(folder.path(""))
            .env("XDG_CACHE_HOME", folder.path("cache"))
            .output()
            .unwrap();
        let message = text(&output.stderr);
        assert!(message.contains(&format!("{name}: cannot be written")), "{message}");
        assert!(folder.read(name) == b"earlier" && drafts_bytes(&folder).is_empty());
    }
}
