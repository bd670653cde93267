//! Where players died in one land, over what is there under every seed.

use std::collections::BTreeMap;

use waystone_core::content::{Barrier, Land};
use waystone_core::{Content, LandId, Length, Point, Rect};

use super::html::{Html, join, tag, tag_with};
use crate::playtest::run::Run;

/// How many squares of deaths there are along a side.
const SQUARES: f64 = 48.0;

pub(super) fn map(game: &Content, id: LandId, runs: &[Run]) -> Html {
    let (land, deaths) = (&game.lands[&id], runs.iter().flat_map(|run| &run.deaths));
    let deaths = Vec::from_iter(deaths.filter(|death| death.land == id).map(|death| death.at));
    let marks = marks(game, id);
    let corners = land.map.iter().flat_map(|map| [map.rect().min, map.rect().max]);
    let places = deaths.iter().copied().chain(marks.iter().map(|mark| mark.0)).chain(corners);
    let half =
        places.map(|at| at.x.abs().max(at.z.abs()).to_metres() * 1.1).fold(20.0, f64::max).ceil();
    // A hundredth of the picture's side, in metres.
    let unit = half / 50.0;
    let drawn = marks.iter().map(|(at, class, name)| {
        let [x, z, r] =
            [at.x.to_metres(), at.z.to_metres(), unit * 0.9].map(|it| format!("{it:.1}"));
        let dot = tag_with(
            "circle",
            &[("class", class), ("cx", &x), ("cy", &z), ("r", &r)],
            tag("title", name),
        );
        let crowds = |other: Point| {
            (other.x - at.x).abs().to_metres() < 20.0 * unit
                && (other.z - at.z).abs().to_metres() < 5.0 * unit
        };
        let has_room = marks.iter().filter(|other| crowds(other.0)).count() == 1;
        let name = has_room.then(|| {
            label([at.x.to_metres(), at.z.to_metres() - 2.0 * unit], unit, "middle", name)
        });
        join([dot, name.unwrap_or_default()])
    });
    let length = [100.0, 50.0, 20.0, 10.0].into_iter().find(|&it| it <= half).unwrap_or(10.0);
    let (west, south) = (-half + 4.0 * unit, half - 4.0 * unit);
    let ruler = join([
        tag_with(
            "path",
            &[("class", &"ruler"), ("d", &format!("M{west:.1} {south:.1}h{length}"))],
            "",
        ),
        label([west, south - 1.5 * unit], unit, "start", &format!("{length} m")),
    ]);
    let caption = format!("{}: {} deaths", land.name, deaths.len());
    let inside =
        join([ground(game, land), heat(&deaths, 2.0 * half / SQUARES), drawn.collect(), ruler]);
    let frame = format!("{0} {0} {1} {1}", -half, 2.0 * half);
    let picture = tag_with(
        "svg",
        &[("class", &"map"), ("viewBox", &frame), ("role", &"img"), ("aria-label", &caption)],
        inside,
    );
    tag("figure", join([tag("figcaption", &caption), picture]))
}

fn label([x, z]: [f64; 2], unit: f64, anchor: &str, words: &str) -> Html {
    let style = format!("font-size: {:.2}px; text-anchor: {anchor}", 3.4 * unit);
    tag_with(
        "text",
        &[("x", &format!("{x:.1}")), ("y", &format!("{z:.1}")), ("style", &style)],
        words,
    )
}

fn marks(game: &Content, land: LandId) -> Vec<(Point, &'static str, String)> {
    let spawns = game.spawns.iter().filter(|row| row.land == land).take(400);
    let npcs = game.npc_spawns.iter().filter(|row| row.land == land);
    let gates = game.gates.values().filter(|gate| gate.land == land);
    (spawns.map(|row| (row.at, "spawn", game.monster_name(&row.monster).into())))
        .chain(npcs.map(|row| (row.at, "npc", game.npc_name(&row.npc).into())))
        .chain(gates.map(|gate| {
            (gate.at, "gate", format!("To {}", game.lands[&game.gates[&gate.twin].land].name))
        }))
        .collect()
}

/// The rough coast, and a map's walls.
fn ground(game: &Content, land: &Land) -> Html {
    let outline = |rect: Rect| {
        let [x, z, width, depth] =
            [rect.min.x, rect.min.z, rect.size().x, rect.size().z].map(Length::to_metres);
        format!("M{x} {z}h{width}v{depth}h{}z", -width)
    };
    let dry = match &land.map {
        Some(map) if !map.is_inset => {
            tag_with("path", &[("class", &"land"), ("d", &outline(map.rect()))], "")
        }
        _ => tag_with("circle", &[("class", &"land"), ("r", &land.relief.radius.to_metres())], ""),
    };
    let tiles = land
        .map
        .iter()
        .flat_map(|map| map.tiles(game))
        .filter(|(_, kind)| kind.blocks != Barrier::NONE);
    // Tiles that follow each other along a row are drawn as one.
    let mut runs: Vec<Rect> = Vec::new();
    for (rect, _) in tiles {
        match runs.last_mut() {
            Some(run) if (run.max.x, run.min.z) == (rect.min.x, rect.min.z) => run.max = rect.max,
            _ => runs.push(rect),
        }
    }
    join([
        dry,
        tag_with(
            "path",
            &[("class", &"wall"), ("d", &String::from_iter(runs.into_iter().map(outline)))],
            "",
        ),
    ])
}

fn heat(deaths: &[Point], side: f64) -> Html {
    let mut squares = BTreeMap::new();
    for at in deaths {
        *squares
            .entry([at.x, at.z].map(|it| (it.to_metres() / side).floor() as i32))
            .or_insert(0_u32) += 1;
    }
    let most = f64::from(squares.values().copied().max().unwrap_or(1));
    let square = |(square, count): ([i32; 2], u32)| {
        let [x, z] = square.map(|it| f64::from(it) * side);
        let title =
            tag("title", format!("{count} near {:.0}, {:.0}", x + side / 2.0, z + side / 2.0));
        let [x, z, side, opacity] =
            [x, z, side, 0.2 + 0.8 * (f64::from(count) / most).sqrt()].map(|it| format!("{it:.2}"));
        tag_with(
            "rect",
            &[
                ("class", &"death"),
                ("x", &x),
                ("y", &z),
                ("width", &side),
                ("height", &side),
                ("opacity", &opacity),
            ],
            title,
        )
    };
    squares.into_iter().map(square).collect()
}
