use std::time::Duration;

use net_ops::{FolderLock, LockError};

#[test]
fn a_second_server_is_told_who_has_the_folder() {
    let parent = tempfile::tempdir().unwrap();
    let folder = parent.path().join("data");
    let first = FolderLock::acquire(&folder).unwrap();
    let (name, pid) = (folder.display(), std::process::id());
    assert_eq!(
        FolderLock::acquire(&folder).unwrap_err().to_string(),
        format!("the data folder {name} is in use by another server (process {pid})")
    );
    drop(first);
    FolderLock::acquire(&folder).unwrap();
}

#[test]
fn a_successor_waits_for_the_folder_but_not_for_ever() {
    let folder = tempfile::tempdir().unwrap();
    let first = FolderLock::acquire(folder.path()).unwrap();
    std::thread::scope(|scope| {
        let patient =
            scope.spawn(|| FolderLock::acquire_within(folder.path(), Duration::from_secs(60)));
        let hasty = FolderLock::acquire_within(folder.path(), Duration::from_millis(50));
        assert!(matches!(hasty, Err(LockError::Held { .. })));
        drop(first);
        patient.join().unwrap().unwrap();
    });
}

#[test]
fn a_file_is_no_folder() {
    let file = tempfile::NamedTempFile::new().unwrap();
    assert!(matches!(FolderLock::acquire(file.path()), Err(LockError::Io { .. })));
}

#[test]
fn a_folder_keeps_its_fingerprint_when_renamed_and_a_copy_has_another() {
    let parent = tempfile::tempdir().unwrap();
    let [folder, renamed, copy] = ["data", "renamed", "copy"].map(|name| parent.path().join(name));
    let fingerprint = |folder| FolderLock::acquire(folder).unwrap().fingerprint().unwrap();
    let first = fingerprint(&folder);
    std::fs::rename(&folder, &renamed).unwrap();
    std::fs::create_dir(&copy).unwrap();
    std::fs::copy(renamed.join("server.lock"), copy.join("server.lock")).unwrap();
    assert_eq!(fingerprint(&renamed), first);
    assert_ne!(fingerprint(&copy), first);
}
