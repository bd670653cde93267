//! The disk beneath a server's journal.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

/// An open file.
pub trait Stream: Read + Seek + Send {}

impl<T: Read + Seek + Send> Stream for T {}

/// One flat folder of files. A simulator can put a disk that crashes behind it.
///
/// A crash may lose, cut short or zero whatever was not synced: a file's bytes until
/// [`sync_file`](Self::sync_file), and its coming or going until [`sync_folder`](Self::sync_folder).
pub trait Volume: Send + Sync {
    /// The name and length of every file, in any order.
    fn list(&self) -> io::Result<Vec<(String, u64)>>;
    /// Opens a file to read. The stream need not show what is appended later.
    fn open(&self, name: &str) -> io::Result<Box<dyn Stream>>;
    /// Makes an empty file, which must not exist.
    fn create(&self, name: &str) -> io::Result<()>;
    /// Adds to the end of a file. If it fails, some of the bytes may have been added.
    fn append(&self, name: &str, bytes: &[u8]) -> io::Result<()>;
    /// Writes `bytes` again at `offset`, where the file already reads as them.
    ///
    /// After a failed sync an operating system may go on showing bytes that it will never put on
    /// the disk, unless they are written again. A volume with no such cache need do nothing.
    fn rewrite(&self, name: &str, offset: u64, bytes: &[u8]) -> io::Result<()> {
        _ = (name, offset, bytes);
        Ok(())
    }
    /// Cuts a file to `length`.
    fn truncate(&self, name: &str, length: u64) -> io::Result<()>;
    /// Removes a file.
    fn remove(&self, name: &str) -> io::Result<()>;
    /// Makes a file's bytes and length durable.
    fn sync_file(&self, name: &str) -> io::Result<()>;
    /// Makes the list of files durable.
    fn sync_folder(&self) -> io::Result<()>;
    /// The folder's path, for messages.
    fn path(&self) -> &Path {
        Path::new("")
    }
}

/// A real folder.
#[derive(Clone, Debug)]
pub struct Folder(pub(crate) PathBuf);

/// Where in a data folder the segments are.
pub(crate) const JOURNAL_FOLDER: &str = "journal";

impl Folder {
    /// The `journal` folder in a server's data folder. Both are made, durably, if need be.
    pub fn in_data(data: &Path) -> io::Result<Self> {
        let path = data.join(JOURNAL_FOLDER);
        let missing = path.ancestors().take_while(|folder| !folder.exists()).count();
        fs::create_dir_all(&path)?;
        for parent in path.ancestors().skip(1).take(missing) {
            sync_folder(&Path::new(".").join(parent))?;
        }
        Ok(Self(path))
    }

    fn writable(&self, name: &str) -> io::Result<File> {
        OpenOptions::new().write(true).open(self.0.join(name))
    }
}

impl Volume for Folder {
    fn list(&self) -> io::Result<Vec<(String, u64)>> {
        let mut files = Vec::new();
        for entry in fs::read_dir(&self.0)? {
            let entry = entry?;
            match entry.metadata() {
                Ok(file) => files.push((entry.file_name().to_string_lossy().into(), file.len())),
                // A live server has just pruned it.
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(error) => return Err(error),
            }
        }
        Ok(files)
    }

    fn open(&self, name: &str) -> io::Result<Box<dyn Stream>> {
        Ok(Box::new(File::open(self.0.join(name))?))
    }

    fn create(&self, name: &str) -> io::Result<()> {
        File::create_new(self.0.join(name)).map(drop)
    }

    fn append(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        OpenOptions::new().append(true).open(self.0.join(name))?.write_all(bytes)
    }

    fn rewrite(&self, name: &str, offset: u64, bytes: &[u8]) -> io::Result<()> {
        let mut file = self.writable(name)?;
        file.seek(SeekFrom::Start(offset))?;
        file.write_all(bytes)
    }

    fn truncate(&self, name: &str, length: u64) -> io::Result<()> {
        self.writable(name)?.set_len(length)
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        fs::remove_file(self.0.join(name))
    }

    fn sync_file(&self, name: &str) -> io::Result<()> {
        self.writable(name)?.sync_data()
    }

    fn sync_folder(&self) -> io::Result<()> {
        sync_folder(&self.0)
    }

    fn path(&self) -> &Path {
        &self.0
    }
}

fn sync_folder(path: &Path) -> io::Result<()> {
    // Windows cannot open a folder as a file, and NTFS journals its entries anyway.
    if cfg!(windows) { Ok(()) } else { File::open(path)?.sync_all() }
}
