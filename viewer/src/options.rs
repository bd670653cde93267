//! The command line.

use std::path::PathBuf;

use clap::{Parser, ValueEnum};
use waystone_core::{LandId, Name};
use waystone_replay::When;

use crate::gfx::{Orbit, Quality, QualitySettings};

const EXAMPLES: &str = "\
Examples:
  waystone-viewer                           play at once, on a server of your own with bots
  waystone-viewer --connect 127.0.0.1:7777  play on a server
  waystone-viewer replays/sample.replay     watch a replay
  waystone-viewer waystone-data --live      watch a server as it runs

F1 lists the controls.";

/// Plays Waystone, or plays back a journal.
#[derive(Clone, Debug, Parser)]
#[command(name = "waystone-viewer", version, after_help = EXAMPLES)]
pub(crate) struct Options {
    /// A replay file, or a server's data folder, to watch
    pub(crate) path: Option<PathBuf>,
    /// The folder that holds the game's models; with no server or replay, also the game to play
    #[arg(long, value_name = "DIR")]
    pub(crate) content: Option<PathBuf>,

    /// Play on this server
    #[arg(long, value_name = "ADDR", conflicts_with = "path", help_heading = "Playing")]
    pub(crate) connect: Option<String>,
    /// Your character [default: Wanderer on your own server; another asks]
    #[arg(long, conflicts_with = "path", help_heading = "Playing")]
    pub(crate) name: Option<Name>,
    /// Skip the lobby, and play as a guest
    #[arg(long, requires_all = ["connect", "name"], help_heading = "Playing")]
    pub(crate) guest: bool,
    /// Where your own server keeps its world and its recording
    #[arg(long, value_name = "DIR", default_value = "waystone-data")]
    #[arg(conflicts_with_all = ["path", "connect"], help_heading = "Playing")]
    pub(crate) data: PathBuf,
    /// The seed of your own server's world, if it is new
    #[arg(long, value_name = "N", conflicts_with_all = ["path", "connect"], help_heading = "Playing")]
    pub(crate) seed: Option<u64>,
    /// How many bots play on your own server
    #[arg(long, value_name = "N", default_value_t = 12, value_parser = clap::value_parser!(u32).range(..=1000))]
    #[arg(conflicts_with_all = ["path", "connect"], help_heading = "Playing")]
    pub(crate) bots: u32,

    /// Start paused at this tick, time from the start (2:10), or date and time (2027-01-31T18:04:00Z)
    #[arg(long, value_name = "N", requires = "path", help_heading = "Watching")]
    pub(crate) tick: Option<When>,
    /// Start at the end, and keep up with a journal that is still being written
    #[arg(long, requires = "path", conflicts_with = "tick", help_heading = "Watching")]
    pub(crate) live: bool,
    /// Follow and inspect this player
    #[arg(long, value_name = "NAME", requires = "path", help_heading = "Watching")]
    pub(crate) follow: Option<Name>,
    /// Fly free over this land
    #[arg(
        long,
        value_name = "ID",
        requires = "path",
        conflicts_with = "follow",
        help_heading = "Watching"
    )]
    pub(crate) land: Option<LandId>,
    /// Fly free over this zone, of several copies of a land
    #[arg(long, value_name = "N", requires = "path", help_heading = "Watching")]
    #[arg(conflicts_with_all = ["follow", "land"])]
    pub(crate) zone: Option<u32>,
    /// Fly free, from this many metres east and south of the middle
    #[arg(long, value_name = "X,Z", value_parser = numbers::<2>, allow_hyphen_values = true)]
    #[arg(requires = "path", conflicts_with = "follow", help_heading = "Watching")]
    pub(crate) at: Option<[f32; 2]>,
    /// Turn these overlays on
    #[arg(
        long,
        value_name = "LIST",
        value_delimiter = ',',
        requires = "path",
        help_heading = "Watching"
    )]
    pub(crate) overlays: Vec<Overlay>,

    /// The window's size in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size, help_heading = "Window")]
    pub(crate) size: [u16; 2],
    /// The way the camera faces (0 is south, 90 east), how far it looks down, and its distance
    #[arg(long, value_name = "YAW,PITCH,METRES", value_parser = orbit, allow_hyphen_values = true, help_heading = "Window")]
    pub(crate) camera: Option<Orbit>,
    /// How much is drawn [default: as in the settings; else high, or low under software rendering]
    #[arg(long, help_heading = "Window")]
    pub(crate) quality: Option<Quality>,
    /// Draw one frame to this file, and exit
    #[arg(long, value_name = "PNG", help_heading = "Window")]
    pub(crate) screenshot: Option<PathBuf>,
    /// Draw this many frames as fast as possible, print what they cost, and exit
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..), help_heading = "Window")]
    pub(crate) frames: Option<u32>,
    /// Print the result as one JSON object
    #[arg(long, help_heading = "Window")]
    pub(crate) json: bool,
}

impl Options {
    /// The quality to draw at, if the settings have `kept` one.
    pub(crate) fn quality(&self, kept: Option<Quality>) -> QualitySettings {
        self.quality.or(kept).unwrap_or_else(Quality::guess).settings()
    }
}

/// Something that a replay can draw on the ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub(crate) enum Overlay {
    Sight,
    Leash,
    Target,
    Paths,
    Cells,
}

fn numbers<const N: usize>(text: &str) -> Result<[f32; N], String> {
    let number =
        |part: &str| part.trim().parse().ok().filter(|number: &f32| number.abs() <= 1000.0);
    let numbers: Option<Vec<f32>> = text.split(',').map(number).collect();
    let numbers = numbers.and_then(|numbers| numbers.try_into().ok());
    numbers.ok_or_else(|| format!("expected {N} numbers from -1000 to 1000, with commas between"))
}

fn orbit(text: &str) -> Result<Orbit, String> {
    let [yaw, pitch, distance] = numbers(text)?;
    Ok(Orbit { yaw: yaw.to_radians(), pitch: pitch.to_radians(), distance })
}

fn size(text: &str) -> Result<[u16; 2], &'static str> {
    let side = |side: &str| side.parse().ok().filter(|side| (320..=8192).contains(side));
    let sides =
        text.split_once('x').and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or("expected a width and a height from 320 to 8192, such as 1280x720")
}
