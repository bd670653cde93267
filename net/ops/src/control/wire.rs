use std::io::{self, BufRead, BufReader, Read};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::acceptor::Deadline;

/// What `control.json` holds.
#[derive(Serialize, Deserialize)]
pub(super) struct Contact {
    pub(super) port: u16,
    pub(super) token: String,
}

impl Contact {
    pub(super) fn path(folder: &Path) -> PathBuf {
        folder.join("control.json")
    }

    pub(super) fn read(path: &Path) -> io::Result<Self> {
        Ok(serde_json::from_slice(&std::fs::read(path)?)?)
    }
}

/// The request stays untyped until the token has been checked.
#[derive(Serialize, Deserialize)]
pub(super) struct Envelope {
    pub(super) token: String,
    pub(super) request: Value,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Answer {
    Done(Value),
    Refused(String),
    WrongToken,
}

pub(super) fn line(message: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(message).expect("messages hold only JSON values");
    line.push(b'\n');
    line
}

/// Stops at a newline, the end of the stream or `most_bytes`.
pub(super) fn read_line(
    stream: &TcpStream,
    most_bytes: usize,
    limit: Duration,
) -> io::Result<Vec<u8>> {
    let mut line = Vec::new();
    let bounded = Deadline::new(stream, limit).take(most_bytes as u64);
    BufReader::new(bounded).read_until(b'\n', &mut line)?;
    Ok(line)
}
