//! Picks the places of camps.

use super::Props;
use crate::content::Content;
use crate::{LandId, Length, MonsterKindId, Point, Rng, Terrain};

/// How far a monster's home may be from its camp's centre.
const CAMP_RADIUS: Length = Length::metres(4);
/// How many places are tried for each camp, and for each monster in it.
const TRIES: u32 = 64;

/// The kind and home of every monster in the camps of `land`.
pub(super) fn pitch(
    seed: u64,
    content: &Content,
    land: LandId,
    (terrain, props): (&Terrain, &Props),
    warnings: &mut Vec<String>,
) -> Vec<(MonsterKindId, Point)> {
    let mut centres: Vec<Point> = Vec::new();
    let mut homes = Vec::new();
    let town = content.lands[&land].map.as_ref().filter(|map| map.is_inset).map(|map| map.rect());
    let clearings = props.all.iter().filter(|prop| content.props[&prop.kind].is_clearing);
    let taken = Vec::from_iter(town.into_iter().chain(clearings.map(|prop| prop.rect)));
    for (row, stream) in content.camps.iter().filter(|row| row.land == land).zip(1 << 32..) {
        let mut rng = Rng::new(seed, stream);
        let kind = &content.monsters[&row.monster];
        let fits = |place: Point, reach: Length| {
            terrain.reachable(place)
                && terrain.clear_line(place, place)
                && !taken.iter().any(|rect| rect.grown(reach).contains(place))
                && !content.covers_arrival(land, place, reach)
        };
        let before = centres.len();
        for _ in 0..row.count {
            let apart = |place: Point| centres.iter().all(|other| !other.within(row.apart, place));
            let mut places = (0..TRIES).map(|_| rng.point_near(Point::MIDDLE, row.within));
            let Some(centre) =
                places.find(|&place| fits(place, kind.leash + CAMP_RADIUS) && apart(place))
            else {
                continue;
            };
            centres.push(centre);
            for _ in 0..row.size {
                let mut places = (0..TRIES).map(|_| rng.point_near(centre, CAMP_RADIUS));
                homes.extend(
                    places.find(|&place| fits(place, kind.leash)).map(|home| (row.monster, home)),
                );
            }
        }
        let (placed, asked) = (centres.len() - before, row.count as usize);
        if placed < asked {
            let (name, land) = (&kind.name, &content.lands[&land].name);
            warnings.push(format!("{land} has room for {placed} of its {asked} camps of {name}"));
        }
    }
    homes
}
