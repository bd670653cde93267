//! The commands that go to a running server.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Subcommand;
use net_ops::control::{self, Request};
use serde_json::Value;

use crate::Outcome;

const COMMAND_TIMEOUT: Duration = Duration::from_secs(60);

#[derive(Subcommand)]
pub(crate) enum Command {
    /// List who is online
    List,
    /// Disconnect a player
    Kick { name: String },
    /// Disconnect a player, and keep them out of every world
    Ban { name: String },
    /// Lift a ban
    Unban { name: String },
    /// Tell every player something
    Announce { text: String },
    /// Check a folder of content and change to it [default: the server's --content]
    Reload { dir: Option<PathBuf> },
}

impl From<Command> for Request {
    fn from(command: Command) -> Self {
        match command {
            Command::List => Self::List,
            Command::Kick { name } => Self::Kick { name },
            Command::Ban { name } => Self::Ban { name },
            Command::Unban { name } => Self::Unban { name },
            Command::Announce { text } => Self::Announce { text },
            Command::Reload { dir } => Self::Reload { dir },
        }
    }
}

pub(crate) fn run(data: &Path, command: Command) -> Outcome {
    let request = &command.into();
    let answer = control::send(data, request, COMMAND_TIMEOUT)?;
    let (word, tick) = (|value: &Value| value.as_str().unwrap_or("-").to_owned(), &answer["tick"]);
    let text = match request {
        Request::List => {
            let players = answer["players"].as_array().map_or(&[][..], Vec::as_slice);
            let line = |player: &Value| {
                let away = if player["connected"] == true { "" } else { "  (not connected)" };
                let (name, land) = (word(&player["name"]), word(&player["land"]));
                format!("{name:<24} {land} (zone {}){away}\n", player["zone"])
            };
            format!(
                "{}{} online at tick {tick}",
                String::from_iter(players.iter().map(line)),
                players.len()
            )
        }
        Request::Kick { .. } => format!("kicked {}", word(&answer["name"])),
        Request::Ban { .. } => format!("banned {}", word(&answer["name"])),
        Request::Unban { .. } => format!("lifted the ban on {}", word(&answer["name"])),
        Request::Reload { .. } if answer["changed"] == false => "the content is the same".into(),
        Request::Reload { .. } => {
            format!("content {} runs from tick {tick}", word(&answer["hash"]))
        }
        _ => format!("done at tick {tick}"),
    };
    Ok((text, answer))
}
