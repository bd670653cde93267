//! The commands that go to a running server.

mod text;

use std::error::Error;
use std::io::{self, BufRead, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, Subcommand};
use net_ops::control::{self, Note, Password, Request};
use waystone_replay::{Journal, When};

use crate::Outcome;

const COMMAND_TIMEOUT: Duration = Duration::from_secs(60);
/// Well over the longest password, so that the server says what the limit is.
const MOST_PASSWORD_BYTES: u64 = 1024;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// List who is online
    List,
    /// Show a character, its account and its structures, online or not
    Show { name: String },
    /// Make items or gold for a player, online or not
    Give(Transfer),
    /// Destroy a player's items or gold, online or not. ITEM may also be a serial, such as 3-17
    Take(Transfer),
    /// Show what putting a character back to an earlier tick would make and destroy
    Restore {
        name: String,
        /// A tick, a time from the world's start such as 2:10, or a date and time such as 2027-01-31T18:04:00Z
        #[arg(long, value_name = "N")]
        tick: When,
        /// Do it
        #[arg(long)]
        yes: bool,
        #[command(flatten)]
        signature: Signature,
    },
    /// Disconnect a player
    Kick { name: String },
    /// Disconnect a player, and keep them out of every world
    Ban(Sanction),
    /// Lift a ban
    Unban { name: String },
    /// Keep a player from chatting in every world. They are told the reason
    Mute(Sanction),
    /// Lift a mute
    Unmute { name: String },
    /// List the bans and mutes in force
    Bans,
    /// Set an account's password, read from standard input, and end its session
    Password { name: String },
    /// Remove an account and its character, for good
    Erase {
        name: String,
        #[command(flatten)]
        signature: Signature,
    },
    /// Remove a player's structures, online or not. Nothing is given back
    Demolish {
        name: String,
        /// Which one, as `show` lists it, such as vale/7
        #[arg(required_unless_present = "all", conflicts_with = "all")]
        structure: Option<String>,
        /// All that they have built in this world
        #[arg(long)]
        all: bool,
        #[command(flatten)]
        signature: Signature,
    },
    /// Tell every player something
    Announce { text: String },
    /// Check a folder of content and change to it [default: the server's --content]
    Reload {
        dir: Option<PathBuf>,
        /// Say what would change and who would lose what, and change nothing
        #[arg(long)]
        dry_run: bool,
    },
}

#[derive(Args)]
pub(crate) struct Transfer {
    name: String,
    /// An item's id or name, or `gold`
    item: String,
    /// How many
    #[arg(value_name = "N", default_value_t = 1)]
    count: u64,
    #[command(flatten)]
    signature: Signature,
}

#[derive(Args)]
pub(crate) struct Sanction {
    name: String,
    /// How long it lasts, such as 90s, 30m, 12h or 7d [default: until it is lifted]
    #[arg(long = "for", value_name = "DURATION", value_parser = humantime::parse_duration)]
    duration: Option<Duration>,
    #[command(flatten)]
    signature: Signature,
}

#[derive(Args)]
pub(crate) struct Signature {
    /// Who is doing this, for the record [default: your user name]
    #[arg(long, value_name = "NAME")]
    by: Option<String>,
    /// Why, for the record
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,
}

impl Signature {
    fn note(self) -> Result<Note, Box<dyn Error>> {
        // Under sudo, every operator would otherwise have the name of the server's user.
        let user = || std::env::var("SUDO_USER").ok().or_else(|| whoami::username().ok());
        let by = self.by.or_else(user).ok_or("your user has no name: give one with --by NAME")?;
        Ok(Note::new(by, self.reason.unwrap_or_default()))
    }
}

impl Command {
    fn into_request(self, data: &Path) -> Result<Request, Box<dyn Error>> {
        Ok(match self {
            Self::List => Request::List,
            Self::Show { name } => Request::Show { name },
            Self::Give(Transfer { name, item, count, signature }) => {
                Request::Give { name, item, count, note: signature.note()? }
            }
            Self::Take(Transfer { name, item, count, signature }) => {
                Request::Take { name, item, count, note: signature.note()? }
            }
            Self::Restore { name, tick, yes, signature } => {
                let tick = tick.tick(&Journal::at(data))?.0;
                Request::Restore { name, tick, confirmed: yes, note: signature.note()? }
            }
            Self::Kick { name } => Request::Kick { name },
            // The first release's server, which may still be running, knows only this one.
            Self::Ban(Sanction {
                name,
                duration: None,
                signature: Signature { by: None, reason: None },
            }) => Request::Ban { name },
            Self::Ban(Sanction { name, duration, signature }) => {
                Request::BanFor { name, duration, note: signature.note()? }
            }
            Self::Unban { name } => Request::Unban { name },
            Self::Mute(Sanction { name, duration, signature }) => {
                Request::Mute { name, duration, note: signature.note()? }
            }
            Self::Unmute { name } => Request::Unmute { name },
            Self::Bans => Request::Bans,
            Self::Password { name } => {
                let password = read_password()
                    .map_err(|error| format!("cannot read the password: {error}"))?;
                Request::Password { name, password }
            }
            Self::Erase { name, signature } => Request::Erase { name, note: signature.note()? },
            Self::Demolish { name, structure, all: _, signature } => {
                Request::Demolish { name, structure, note: signature.note()? }
            }
            Self::Announce { text } => Request::Announce { text },
            Self::Reload { dir, dry_run: false } => Request::Reload { dir },
            Self::Reload { dir, dry_run: true } => Request::PreviewReload { dir },
        })
    }
}

pub(crate) fn run(data: &Path, command: Command) -> Outcome {
    let request = command.into_request(data)?;
    let answer =
        control::send(data, &request, COMMAND_TIMEOUT).map_err(control::Error::explained)?;
    Ok((text::of(&request, &answer), answer))
}

/// The first line of standard input. A terminal does not show it.
fn read_password() -> io::Result<Password> {
    let terminal = console::Term::stderr();
    if io::stdin().is_terminal() && terminal.is_term() {
        terminal.write_str("New password: ")?;
        return terminal.read_secure_line().map(Password);
    }
    let line = io::stdin().lock().take(MOST_PASSWORD_BYTES).lines().next().transpose()?;
    Ok(Password(line.unwrap_or_default().trim_start_matches('\u{feff}').into()))
}
