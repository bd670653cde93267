use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, UNIX_EPOCH};

/// Never deleted: two processes could then each lock a different file of this name.
const LOCK_FILE: &str = "server.lock";
/// A separate file from the lock, because on Windows a locked file cannot be read.
const PID_FILE: &str = "server.pid";
const POLL: Duration = Duration::from_millis(1);
/// [`FolderLock::is_held`] takes the lock for an instant, which must not keep a server from starting.
const GRACE: Duration = Duration::from_millis(50);

/// Keeps other servers out of a data folder until it is dropped, or its process dies.
#[derive(Debug)]
pub struct FolderLock {
    file: File,
    pid_file: PathBuf,
}

/// Why a folder could not be locked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LockError {
    /// Another server has it.
    #[error(
        "the data folder {} is in use by another server{}",
        folder.display(),
        pid.map(|pid| format!(" (process {pid})")).unwrap_or_default()
    )]
    Held {
        /// The folder.
        folder: PathBuf,
        /// The holder's process id, if it has written one.
        pid: Option<u32>,
    },
    /// The folder or its lock file cannot be used.
    #[error("cannot lock the data folder {}: {cause}", folder.display())]
    Io {
        /// The folder.
        folder: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
}

impl FolderLock {
    /// Locks a folder, making it if need be.
    pub fn acquire(folder: &Path) -> Result<Self, LockError> {
        Self::acquire_within(folder, GRACE)
    }

    /// Whether a process has this folder locked. It writes nothing.
    pub(crate) fn is_held(folder: &Path) -> bool {
        File::open(folder.join(LOCK_FILE))
            .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    /// As [`acquire`](Self::acquire), but tries each millisecond until the holder lets go.
    pub fn acquire_within(folder: &Path, timeout: Duration) -> Result<Self, LockError> {
        let io = |cause| LockError::Io { folder: folder.into(), cause };
        fs::create_dir_all(folder).map_err(io)?;
        let mut options = File::options();
        // Whoever can open it can lock it, and so keep the server from starting.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        options.read(true).write(true).create(true).truncate(false);
        let file = options.open(folder.join(LOCK_FILE)).map_err(io)?;
        let pid_file = folder.join(PID_FILE);
        let start = Instant::now();
        loop {
            match file.try_lock() {
                Ok(()) => break,
                Err(TryLockError::Error(cause)) => return Err(io(cause)),
                Err(TryLockError::WouldBlock) if start.elapsed() < timeout => {
                    std::thread::sleep(POLL)
                }
                Err(TryLockError::WouldBlock) => {
                    let pid =
                        fs::read_to_string(pid_file).ok().and_then(|pid| pid.trim().parse().ok());
                    return Err(LockError::Held { folder: folder.into(), pid });
                }
            }
        }
        // The pid file is only informative, so a full disk must not make locking fail.
        let _ = fs::write(&pid_file, format!("{}\n", std::process::id()));
        Ok(Self { file, pid_file })
    }

    /// A number that stays the same when the folder is locked again, or renamed, and differs for
    /// any other folder, even a copy. Only a copy of the whole disk shares it.
    #[doc(hidden)]
    pub fn fingerprint(&self) -> io::Result<u64> {
        // Random bytes in the lock file tell folders apart. A copy has those too, but another inode
        // and time of creation.
        let mut lock = &self.file;
        lock.rewind()?;
        let (metadata, mut random) = (lock.metadata()?, [0; 8]);
        if metadata.len() == 0 {
            getrandom::fill(&mut random).map_err(|error| io::Error::other(error.to_string()))?;
            // A full disk must not make locking fail. The next start then waits for the lease.
            _ = lock.write_all(&random).and_then(|()| lock.sync_data());
        } else {
            _ = lock.read(&mut random)?;
        }
        let created = metadata.created().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        #[cfg(unix)]
        let inode = std::os::unix::fs::MetadataExt::ino(&metadata);
        #[cfg(not(unix))]
        let inode = 0_u64;
        let created = created.unwrap_or_default().as_nanos() as u64;
        Ok(u64::from_le_bytes(random) ^ inode.rotate_left(32) ^ created)
    }
}

impl Drop for FolderLock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.pid_file);
        // Closing alone would leave it locked while a child that is being spawned shares it.
        let _ = self.file.unlock();
    }
}
