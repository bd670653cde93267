use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// Never deleted: two processes could then each lock a different file of this name.
const LOCK_FILE: &str = "server.lock";
/// A separate file from the lock, because on Windows a locked file cannot be read.
const PID_FILE: &str = "server.pid";
const POLL: Duration = Duration::from_millis(1);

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
        Self::acquire_within(folder, Duration::ZERO)
    }

    /// As [`acquire`](Self::acquire), but tries each millisecond until the holder lets go.
    pub fn acquire_within(folder: &Path, timeout: Duration) -> Result<Self, LockError> {
        let io = |cause| LockError::Io { folder: folder.into(), cause };
        fs::create_dir_all(folder).map_err(io)?;
        let mut options = File::options();
        // Whoever can open it can lock it, and so keep the server from starting.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        options.write(true).create(true).truncate(false);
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
}

impl Drop for FolderLock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.pid_file);
        // Closing alone would leave it locked while a child that is being spawned shares it.
        let _ = self.file.unlock();
    }
}
