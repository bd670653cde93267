//! Draws figures a little apart where the rules let them stand inside each other.

use macroquad::math::Vec2;

/// The furthest that a figure is drawn from where it is.
const FURTHEST: f32 = 0.8;
/// The least radius of a figure.
pub(super) const GIRTH: f32 = 0.45;
/// How many of its neighbours each makes way for, which bounds the cost of a crowd.
const NEIGHBOURS: usize = 12;
const PASSES: usize = 6;

/// The ground that a figure takes.
#[derive(Clone, Copy)]
pub(super) struct Disc {
    pub(super) place: Vec2,
    pub(super) radius: f32,
    /// Whether it is always drawn just where it is.
    pub(super) is_fixed: bool,
}

/// How far to move each of `discs`.
pub(super) fn offsets(discs: &[Disc]) -> Vec<Vec2> {
    let (mut offsets, mut order) = (vec![Vec2::ZERO; discs.len()], Vec::from_iter(0..discs.len()));
    order.sort_by(|&a, &b| discs[a].place.x.total_cmp(&discs[b].place.x));
    let widest = discs.iter().map(|disc| disc.radius).fold(0.0, f32::max);
    for _ in 0..PASSES {
        for (rank, &a) in order.iter().enumerate() {
            let is_near =
                |&&b: &&usize| discs[b].place.x - discs[a].place.x < 2.0 * (widest + FURTHEST);
            for &b in order[rank + 1..].iter().take(NEIGHBOURS).take_while(is_near) {
                let between = discs[b].place + offsets[b] - discs[a].place - offsets[a];
                let overlap = discs[a].radius + discs[b].radius - between.length();
                let movers = f32::from(!discs[a].is_fixed) + f32::from(!discs[b].is_fixed);
                if overlap > 0.0 && movers > 0.0 {
                    // Those on one spot part along the golden angle, so that they make a ring.
                    let way = between.try_normalize().unwrap_or(Vec2::from_angle(2.4 * b as f32));
                    for (index, push) in [(a, -way), (b, way)] {
                        let share = f32::from(!discs[index].is_fixed) * overlap / movers;
                        offsets[index] = (offsets[index] + push * share).clamp_length_max(FURTHEST);
                    }
                }
            }
        }
    }
    offsets
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_camp_on_one_spot_is_drawn_apart_and_the_player_and_a_loner_stay_put() {
        let disc = |x, is_fixed| Disc { place: Vec2::new(x, 0.0), radius: GIRTH, is_fixed };
        let discs = [
            disc(0.0, true),
            disc(0.8, false),
            disc(0.8, false),
            disc(0.8, false),
            disc(9.0, false),
        ];
        let offsets = offsets(&discs);
        assert_eq!([offsets[0], offsets[4]], [Vec2::ZERO; 2]);
        let drawn = |index: usize| discs[index].place + offsets[index];
        for (a, b) in (0..4).flat_map(|a| (0..a).map(move |b| (a, b))) {
            assert!(drawn(a).distance(drawn(b)) > 0.75, "{a} and {b}: {offsets:?}");
        }
    }
}
