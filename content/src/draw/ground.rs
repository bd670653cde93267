//! Draws the ground, its tiles and trees, and what cannot be reached.

use waystone_core::content::{LandLook, TileShape};
use waystone_core::{Island, Length, Point, Terrain};

use super::legend::{Legend, Swatch};
use super::sheet::{Dot, INK, Rgb, Sheet, WHITE, metres, mix};

const CUT_OFF: Rgb = [0xff, 0x20, 0xc8];

/// Returns the square metres that could be stood on, if only there were a way to them.
pub(super) fn draw(sheet: &mut Sheet, island: &Island, legend: &mut Legend) -> f64 {
    let (terrain, look) = (island.terrain(), &island.land().look);
    each_place(sheet, |_, place, _| colour(terrain, look, place));
    legend.add("ground", Swatch::Fill(lit(look.ground.0)));
    let whole = island.land().map.as_ref().filter(|map| !map.is_inset);
    legend.add(if whole.is_some() { "off the map" } else { "sea" }, Swatch::Fill(look.sea.0));
    tiles(sheet, island, legend);
    if let Some(rect) = whole.map(|map| map.rect()) {
        each_place(
            sheet,
            |_, place, colour| if rect.contains(place) { colour } else { look.sea.0 },
        );
    }

    let (crown, across) = (mix(look.leaves.0, INK, 0.25), (sheet.scale * 1.2).max(3.0) as u32);
    for tree in terrain.trees().filter(|&tree| sheet.area.contains(tree)) {
        sheet.image.disc(sheet.dot(tree), across, crown);
        legend.add("tree", Swatch::Spot(crown));
    }
    let mut cut_off = 0_u32;
    each_place(sheet, |dot, place, colour| {
        if !terrain.walkable(place) || terrain.reachable(place) {
            return colour;
        }
        cut_off += 1;
        hatched(dot, colour)
    });
    if cut_off > 0 {
        legend.add("cannot be reached", Swatch::Pattern(hatched));
    }
    f64::from(cut_off) / (sheet.scale * sheet.scale)
}

fn each_place(sheet: &mut Sheet, mut colour: impl FnMut(Dot, Point, Rgb) -> Rgb) {
    let [columns, rows] = sheet.image.size.map(|side| 0..side as i32);
    let xs = Vec::from_iter(columns.clone().map(|x| sheet.place(Dot::new(x, 0)).x));
    let zs = Vec::from_iter(rows.clone().map(|y| sheet.place(Dot::new(0, y)).z));
    sheet.image.shade([Dot::zero(), Dot::new(columns.end, rows.end)], |dot, old| {
        colour(dot, Point { x: xs[dot.x as usize], z: zs[dot.y as usize] }, old)
    });
}

/// Lighter than in play, so that marks stand out on a dark land.
fn lit(colour: Rgb) -> Rgb {
    mix(colour, WHITE, 0.2)
}

fn colour(terrain: &Terrain, look: &LandLook, place: Point) -> Rgb {
    let height = terrain.height(place);
    if height < Length::ZERO {
        return mix(look.sea.0, WHITE, if terrain.walkable(place) { 0.3 } else { 0.0 });
    }
    let ground = mix(look.ground.0, look.rock.0, metres(height) / 30.0);
    let ground = lit(mix(look.beach.0, ground, (metres(height) - 0.4) * 2.0));
    // The light is from the north-west, as on a printed map.
    let rise = metres(terrain.height(place + Point::metres(1, 1)) - height);
    mix(ground, if rise > 0.0 { WHITE } else { INK }, (rise.abs() * 0.4).min(0.45))
}

fn tiles(sheet: &mut Sheet, island: &Island, legend: &mut Legend) {
    let (Some(map), content) = (&island.land().map, island.content()) else { return };
    for id in &map.palette {
        let kind = &content.tiles[id];
        legend.add(id.0.as_str(), Swatch::Tile(kind.shape, kind.colour.0));
    }
    for (rect, kind) in map.tiles(content) {
        let dots = sheet.dots(rect);
        sheet.image.shade(dots, |dot, under| tile(kind.shape, kind.colour.0, dot, under));
    }
}

/// Walls are dark and floors are light, whatever their own colours, which are often alike.
pub(super) fn tile(shape: TileShape, colour: Rgb, dot: Dot, under: Rgb) -> Rgb {
    match shape {
        TileShape::Wall => mix(colour, INK, 0.68),
        TileShape::Fence if (dot.x / 2 + dot.y / 2) % 2 == 0 => mix(colour, INK, 0.55),
        TileShape::Roof if dot.x % 4 == 0 && dot.y % 4 == 0 => mix(colour, INK, 0.2),
        TileShape::Fence | TileShape::Roof => under,
        TileShape::Water => colour,
        _ => mix(colour, WHITE, 0.35),
    }
}

fn hatched(dot: Dot, under: Rgb) -> Rgb {
    mix(under, CUT_OFF, if (dot.x + dot.y) % 10 < 2 { 0.75 } else { 0.08 })
}
