//! The disks that a journal may be on.

use std::fmt::Debug;
use std::io;
use std::io::{ErrorKind, Read, Seek};
use std::path::Path;

use waystone_core::Rng;
use waystone_replay::{Folder, FragileDisk, Stream, Volume};

released! {
    impl Folder: Clone, Debug, Send, Sync, Volume;
    impl Folder {
        fn in_data(data: &Path) -> io::Result<Folder>;
    }

    impl FragileDisk: Debug, Default, Send, Sync, Volume;
    impl FragileDisk {
        fn fail_after(&self, writes: Option<u32>);
        fn crash(&self, rng: &mut Rng);
    }
}

/// A user's volume, with only the methods that it must have.
struct Absent;

impl Volume for Absent {
    fn list(&self) -> io::Result<Vec<(String, u64)>> {
        Ok(Vec::new())
    }

    fn open(&self, _: &str) -> io::Result<Box<dyn Stream>> {
        Err(ErrorKind::NotFound.into())
    }

    fn create(&self, _: &str) -> io::Result<()> {
        Ok(())
    }

    fn append(&self, _: &str, _: &[u8]) -> io::Result<()> {
        Ok(())
    }

    fn truncate(&self, _: &str, _: u64) -> io::Result<()> {
        Ok(())
    }

    fn remove(&self, _: &str) -> io::Result<()> {
        Ok(())
    }

    fn sync_file(&self, _: &str) -> io::Result<()> {
        Ok(())
    }

    fn sync_folder(&self) -> io::Result<()> {
        Ok(())
    }
}

released! {
    impl dyn Stream: Read, Seek, Send;
    impl dyn Volume: Volume, Send, Sync;
    impl Absent: Volume;
    impl Absent {
        fn path(&self) -> &Path;
    }
}

fn _streams(stream: impl Read + Seek + Send + 'static) -> Box<dyn Stream> {
    Box::new(stream)
}
