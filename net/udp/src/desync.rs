//! The report of a desync.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use net_proto::Desync;
use waystone_replay::{diff_zones, record_steps};

/// Writes a report into `folder`, with a replay beside it, and returns the report's path.
///
/// The replay runs from the last agreed tick, and ends with the server's hash. So
/// `waystone-replay verify` stops at the same tick wherever the client's fault is present.
pub fn save_desync(folder: &Path, desync: &Desync) -> io::Result<PathBuf> {
    let Desync { seed, agreed, steps, ours, expected, theirs, .. } = desync;
    let stem = folder.join(format!("desync-{}-{}", ours.tick(), ours.hash()));
    let (report, replay) = (stem.with_extension("txt"), stem.with_extension("replay"));
    let differences = match theirs {
        Some(theirs) => diff_zones(ours, theirs).iter().map(|field| format!("{field}\n")).collect(),
        None => "The server no longer had that tick.\n".to_owned(),
    };
    let text = format!(
        "Zone {} differs from the server's at its tick {}. They agreed at tick {}.\n\
         Our hash is {}, and the server's is {expected}.\n\n\
         Ours against the server's:\n{differences}",
        ours.id(),
        ours.tick(),
        agreed.tick(),
        ours.hash(),
    );
    fs::create_dir_all(folder)?;
    fs::write(&report, text)?;
    record_steps(File::create(replay)?, *seed, agreed, steps, *expected)
        .map_err(io::Error::other)?;
    Ok(report)
}
