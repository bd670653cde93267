//! The moves that a search makes. Each looks at the world as it goes, and plays a few lines.

mod economy;
mod fights;
mod travel;
mod tricks;

use std::sync::Arc;

use waystone_core::{Content, Name, PlayerId, Point, Rng, Sheet, Unit, UnitId, Zone};

pub(super) use self::travel::{place, route};
use super::trail::Trail;

/// A move that has played this many lines is given up.
const MOST_LINES: usize = 40;

/// Plays for one player. A step that cannot be taken returns `None`, which ends its move.
pub(super) struct Mover<'a> {
    trail: &'a mut Trail,
    name: Name,
    rng: &'a mut Rng,
    game: Arc<Content>,
    lines_left: usize,
}

type Move = fn(&mut Mover<'_>) -> Option<()>;

/// Each with how often it is made.
const MOVES: [(u32, Move); 14] = [
    (12, |it| it.exchange()),
    (2, |it| it.visit_npc()),
    (4, |it| it.use_any_prop()),
    (2, |it| it.tread_on_a_prop()),
    (2, |it| it.take_a_gate()),
    (2, |it| it.wander()),
    (2, |it| it.fight_any()),
    (6, |it| it.fight_from_cover()),
    (2, |it| it.use_something()),
    (1, |it| it.handle_the_bag()),
    (1, |it| it.pause()),
    (2, |it| it.reset()),
    (1, |it| it.build_something()),
    (4, |it| it.deal_with_another()),
];

fn pick_move(rng: &mut Rng) -> Move {
    let mut roll = rng.below(MOVES.iter().map(|it| it.0).sum());
    for (weight, chosen) in MOVES {
        if roll < weight {
            return chosen;
        }
        roll -= weight;
    }
    unreachable!("the roll is below the sum of the weights")
}

impl<'a> Mover<'a> {
    pub(super) fn new(trail: &'a mut Trail, name: Name, rng: &'a mut Rng) -> Self {
        Self {
            game: Arc::clone(trail.realm().atlas().content()),
            trail,
            name,
            rng,
            lines_left: MOST_LINES,
        }
    }

    /// For any of the players, and most often the one who joined first.
    pub(super) fn any(trail: &'a mut Trail, rng: &'a mut Rng) -> Self {
        let other = rng.pick(&trail.rehearsal.players()).copied();
        let name = other.filter(|_| rng.below(2) == 0).unwrap_or(trail.lead);
        Self::new(trail, name, rng)
    }

    pub(super) fn make_a_move(&mut self) {
        self.trail.begin_move();
        self.get_up();
        // A new character must fight its way to anything, which a bot does in few lines.
        if !self.trail.start.is_veteran && !self.trail.start.nevers.is_empty() && self.one_in(40) {
            self.let_a_bot_play();
            return;
        }
        let before = self.trail.lines.len();
        for _ in 0..8 {
            let chosen = pick_move(self.rng);
            chosen(self);
            if self.trail.lines.len() > before {
                return;
            }
        }
    }

    /// Logs in, and comes back to life.
    fn get_up(&mut self) -> Option<()> {
        if self.id().is_none() {
            self.play("login")?;
        }
        if !self.unit()?.is_alive() {
            let seconds = self.game.player.respawn_wait.to_seconds_ceil();
            self.play(format_args!("wait {seconds}s"))?;
            self.play("respawn")?;
        }
        Some(())
    }

    fn play(&mut self, action: impl std::fmt::Display) -> Option<()> {
        self.play_as(self.name, action)
    }

    fn play_as(&mut self, name: Name, action: impl std::fmt::Display) -> Option<()> {
        self.lines_left = self.lines_left.checked_sub(1)?;
        self.trail.play(&format!("{name} {action}").into());
        Some(())
    }

    fn id(&self) -> Option<PlayerId> {
        self.trail.realm().player_named(self.name)
    }

    fn zone(&self) -> Option<&Zone> {
        self.trail.zone_of(self.name)
    }

    fn unit(&self) -> Option<Unit> {
        self.zone()?.unit(UnitId::Player(self.id()?))
    }

    /// None if they are dead.
    fn here(&self) -> Option<Point> {
        self.unit().filter(Unit::is_alive).map(|unit| unit.body.position)
    }

    fn sheet(&self) -> Option<&Sheet> {
        self.zone()?.sheet(self.id()?)
    }

    fn one_in(&mut self, times: u32) -> bool {
        self.rng.below(times) == 0
    }

    fn choose<T: Clone>(&mut self, choices: Vec<T>) -> Option<T> {
        self.rng.pick(&choices).cloned()
    }

    /// Starts afresh on one attempt, and then asks `works`.
    fn attempt(
        &mut self,
        act: impl FnOnce(&mut Self) -> Option<()>,
        works: fn(&mut Self) -> bool,
    ) -> bool {
        self.lines_left = MOST_LINES;
        self.get_up().and_then(|()| act(self));
        works(self)
    }
}
