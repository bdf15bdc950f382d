//! Outputs on a real disk.

use std::fs;

use eigentone_host::Disk;
use eigentone_workflow::host::Files;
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

#[test]
fn a_run_that_ends_leaves_the_next_runs_lock_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("band.json");
    let [first, second] = [Disk::default(), Disk::default()];
    drop(first.lock(&path, Default::default()).unwrap());
    let _held = second.lock(&path, Default::default()).unwrap();
    first.discard_drafts();
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}
