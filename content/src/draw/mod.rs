//! The `draw` command: a land from above, as a PNG.

mod ground;
mod legend;
mod output;
mod sheet;
mod things;

use std::io;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use waystone_core::{Atlas, Content, Island, LandId, Length, Point, Rect, Terrain};

use self::legend::Legend;
use self::sheet::{Sheet, metres};

/// The longer side of the land, in pixels, unless `--scale` is given.
const USUAL_SIDE: f64 = 1_000.0;
const LONGEST_SIDE: f64 = 8_192.0;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The game's folder [default: the built-in game]
    pub(crate) dir: Option<PathBuf>,
    /// The land's id [default: the land where new characters begin]
    #[arg(long, value_name = "ID")]
    land: Option<String>,
    /// The picture to write
    #[arg(long, value_name = "FILE.png")]
    out: PathBuf,
    /// The world's seed
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Pixels for each metre [default: what makes the land 1,000 or so across]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=64))]
    scale: Option<u32>,
    /// Show the land's map, without the island round it
    #[arg(long)]
    map_only: bool,
}

/// What was drawn.
pub(crate) struct Drawn {
    pub(crate) summary: String,
    pub(crate) json: Value,
    pub(crate) warnings: Vec<String>,
}

/// Draws a land of `game`, which was read from `inputs`.
pub(crate) fn run(arguments: &Arguments, game: Content, inputs: &[PathBuf]) -> io::Result<Drawn> {
    let Arguments { dir, land, out, seed, scale, map_only } = arguments;
    output::check(out, dir.as_deref(), inputs)?;
    let id = land.as_deref().map_or(Ok(game.world.start), |name| find(&game, name))?;
    let atlas = Atlas::new(*seed, game).map_err(io::Error::other)?;
    let island = atlas.island(id).expect("the land is in the game");
    let area = area(island, *map_only)?;
    let side = metres(area.size().x.max(area.size().z));
    let scale = scale.map_or((USUAL_SIDE / side).ceil().min(32.0), f64::from);
    if side * scale > LONGEST_SIDE {
        let most = (LONGEST_SIDE / side).floor();
        let why =
            format!("the land would be over {LONGEST_SIDE} pixels across; use --scale {most}");
        return Err(io::Error::other(why));
    }

    let (mut sheet, mut legend) = (Sheet::new(area, scale), Legend::default());
    let cut_off = ground::draw(&mut sheet, island, &mut legend).round();
    things::draw(&mut sheet, island, &mut legend);
    let page = legend.frame(&sheet, &format!("{}, seed {seed}", island.land().name));
    output::write(out, &page)?;

    let ([width, height], Rect { min, max }) = (page.size, area);
    let warnings = Vec::from_iter(atlas.warnings().map(String::from));
    let summary = format!(
        "drew `{id}` to {out:?}, {width} by {height} pixels; {cut_off} square metres of it cannot be reached"
    );
    let json = json!({
        "file": Path::to_string_lossy(out),
        "land": id.to_string(),
        "width": width,
        "height": height,
        "scale": scale as u32,
        "area": ([min.x, min.z, max.x, max.z].map(metres)),
        "corner": legend::MARGIN,
        "unreachable": cut_off as u64,
        "warnings": warnings,
    });
    Ok(Drawn { summary, json, warnings })
}

fn find(game: &Content, name: &str) -> io::Result<LandId> {
    game.lands.keys().copied().find(|id| id.0.as_str() == name).ok_or_else(|| {
        let ids = Vec::from_iter(game.lands.keys().map(|id| format!("`{id}`"))).join(", ");
        io::Error::other(format!("there is no land {name:?}; the choices are {ids}"))
    })
}

/// The ground that is worth showing.
fn area(island: &Island, is_map_only: bool) -> io::Result<Rect> {
    match &island.land().map {
        Some(map) if is_map_only || !map.is_inset => return Ok(map.rect().grown(Terrain::CELL)),
        None if is_map_only => {
            let why = format!("`{}` has no map; leave out --map-only", island.id());
            return Err(io::Error::other(why));
        }
        _ => {}
    }
    let corners = (0..=Terrain::CELLS).flat_map(|x| (0..=Terrain::CELLS).map(move |z| (x, z)));
    let dry = corners.filter(|&(x, z)| island.terrain().corner_height(x, z) > Length::ZERO);
    let area = dry.map(|(x, z)| Terrain::corner(x, z)).fold(Rect::default(), |area, at| Rect {
        min: Point { x: area.min.x.min(at.x), z: area.min.z.min(at.z) },
        max: Point { x: area.max.x.max(at.x), z: area.max.z.max(at.z) },
    });
    Ok(area.grown(Length::metres(8)))
}
