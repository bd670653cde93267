//! Maps drawn in Tiled.

mod drawing;
mod faults;
mod heights;
mod hostile;
mod lands;
mod layers;
mod objects;
mod saving;

use waystone_content::{Report, Source, load_sources};
use waystone_core::content::Map;
use waystone_core::{Content, Length, Point};

/// Its land comes last, so that a test can add keys to it.
const GAME: &str = "monster = [{ id = 'rat', leash = 1 }]\nnpc = [{ id = 'smith' }]\n\
    item = [{ id = 'key' }]\n[[prop]]\nid = 'chest'\nsize = [2, 1]\n[[land]]\nid = 'yard'\nmap = 'a.tmx'\n";

/// A map of 16-pixel tiles, whose `body` starts on line 2.
fn tmx(columns: u32, rows: u32, body: &str) -> String {
    format!(
        "<map orientation='orthogonal' width='{columns}' height='{rows}' tilewidth='16' tileheight='16' infinite='0'>\n{body}\n</map>"
    )
}

/// A map of 20 by 20 tiles, whose middle is pixel 160, 160 and whose objects start on line 2.
fn field(objects: &str) -> String {
    tmx(20, 20, &format!("<objectgroup>{objects}</objectgroup>"))
}

/// A layer that is one row of tiles.
fn strip(attributes: &str, gids: &str) -> String {
    let width = gids.split(',').count();
    format!(
        "<layer {attributes} width='{width}' height='1'><data encoding='csv'>{gids}</data></layer>"
    )
}

/// An object on one line. `properties` is `name=value`, with spaces between.
fn object(attributes: &str, properties: &str, shape: &str) -> String {
    let properties = properties.split_whitespace().map(|pair| pair.split_once('=').unwrap());
    let properties =
        properties.map(|(name, value)| format!("<property name='{name}' value='{value}'/>"));
    let properties = String::from_iter(properties);
    format!("<object {attributes}><properties>{properties}</properties>{shape}</object>\n")
}

/// The game, with `more` TOML, `map` and other `files`.
fn bake_with(more: &str, map: &str, files: &[(&str, &[u8])]) -> Result<Content, Report> {
    let own = [Source::new("game.toml", format!("{GAME}{more}")), Source::new("a.tmx", map)];
    load_sources(own.into_iter().chain(files.iter().map(|&(name, bytes)| Source::new(name, bytes))))
}

fn bake(more: &str, map: &str) -> Result<Content, Report> {
    bake_with(more, map, &[])
}

fn map_of(game: &Content) -> &Map {
    game.lands.values().find_map(|land| land.map.as_ref()).unwrap()
}

fn at(east: f64, south: f64) -> Point {
    let [x, z] = [east, south].map(|metres| Length::millimetres((metres * 1_000.0).round() as i32));
    Point { x, z }
}

/// The one fault, as `file:line: message (help)`.
#[track_caller]
fn fault(loaded: Result<Content, Report>) -> String {
    let Err(report) = loaded else { panic!("it loaded") };
    let [fault] = report.faults() else { panic!("{report}") };
    let place = fault.place.as_ref().map(|place| format!("{}:{}", place.file, place.line));
    let help = fault.help.as_deref().unwrap_or_default();
    format!("{}: {} ({help})", place.unwrap_or_default(), fault.message)
}

/// Asserts that there is one fault, which is `expected` with any text in place of each `*`.
#[track_caller]
fn assert_fault(loaded: Result<Content, Report>, expected: &str) {
    let found = fault(loaded);
    let mut parts = expected.split('*');
    let rest = found.strip_prefix(parts.next().unwrap());
    let rest = parts.fold(rest, |rest, part| Some(rest?.split_once(part)?.1));
    assert!(rest.is_some(), "\n   found: {found}\nexpected: {expected}");
}
