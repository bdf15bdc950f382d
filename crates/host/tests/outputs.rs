//! Outputs on a real disk.

use std::fs;

use eigentone_workflow::output::{Kind, PendingFile};

#[test]
fn a_document_that_changes_during_its_update_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("plank.json");
    let plank = include_str!("../../../instruments/plank.json");
    fs::write(&path, plank).unwrap();
    let host = eigentone_host::on_cpu();
    let pending =
        PendingFile::for_document(&path, Kind::Design, true, &host, host.plain_job()).unwrap();
    let edited = plank.replace("padauk", "maple");
    fs::write(&path, &edited).unwrap();
    let refusal = pending.write(plank.into()).unwrap_err().to_string();
    assert!(refusal.contains("changed by another program"), "{refusal}");
    assert_eq!(fs::read_to_string(&path).unwrap(), edited);
}
