//! A bare game for one part of a fight at a time, and what a player's screen showed of it.

use std::collections::BTreeMap;
use std::sync::Arc;

use waystone_core::{Atlas, Edit, Event, Point, Scope, Tick, UnitId, View};

use crate::ms;
use crate::network::LinkConditions;
use crate::sim::Sim;

/// Flat ground, a dungeon, and a status that keeps a monster where it is put.
const BARE: &str = r#"
world.start = "field"
player = { health = 100_000, run = 4.5, size = 0.3, unarmed = { damage = 1, reach = 1.6, swing_ms = 1_000 } }
land = [
    { id = "field", radius = 100, hills = 0, woods = 0 },
    { id = "cellar", kind = "dungeon", offset = 1, radius = 100, hills = 0, woods = 0 },
]
gate = [
    { id = "down", land = "field", at = [0, -60], twin = "up" },
    { id = "up", land = "cellar", at = [0, -60], twin = "down" },
]

[[status]]
id = "planted"
blocks = ["move"]
"#;

/// How a client follows its zone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Land {
    Open,
    Dungeon,
}

/// What one player saw for a while, and what the server had.
#[derive(Default)]
pub(super) struct Footage {
    /// Their views, by [`View::own_tick`].
    pub(super) screen: BTreeMap<Tick, View>,
    /// Their zone, and what happened there, by its tick.
    pub(super) truth: BTreeMap<Tick, (View, Vec<Event>)>,
}

impl Footage {
    pub(super) fn events(&self) -> impl Iterator<Item = (Tick, &Event)> {
        let ticks = self.truth.iter();
        ticks.flat_map(|(&tick, (_, events))| events.iter().map(move |event| (tick, event)))
    }

    /// How often the player was drawn where they never stood then, and had to be moved back.
    pub(super) fn corrections(&self) -> usize {
        let is_wrong = self
            .screen
            .iter()
            .filter_map(|(tick, view)| Some(my_place(view) != my_place(&self.truth.get(tick)?.0)));
        let is_wrong = Vec::from_iter(is_wrong);
        assert!(!is_wrong[0] && !is_wrong[is_wrong.len() - 1], "it must begin and end in step");
        is_wrong.windows(2).filter(|pair| pair[0] && !pair[1]).count()
    }
}

pub(super) fn my_place(view: &View) -> Point {
    view.my_unit().unwrap().body.position
}

/// A monster that stays put, sees far, and casts the skill `trick` at its target by this trigger.
pub(super) fn turret(when: &str) -> String {
    format!(
        r#"
[[monster]]
id = "turret"
sight = 30
leash = 30
attack.reach = 0.5
statuses = ["planted"]
rule = [{{ when = {when}, do = {{ cast = "trick" }} }}]
"#
    )
}

/// The bare game, with these rows added.
pub(super) fn bare(seed: u64, rows: &str) -> Arc<Atlas> {
    let content = waystone_content::parse(&format!("{BARE}{rows}"));
    Atlas::new(seed, content.unwrap_or_else(|report| panic!("{report}"))).unwrap()
}

impl Sim {
    /// A world of the bare game, with these rows added.
    pub(super) fn staged(seed: u64, rows: &str) -> Self {
        let mut sim = Self::new(seed, bare(seed, rows)).unwrap();
        sim.add_host(1, Tick(0));
        sim
    }

    /// A guest whose round trips take 150 ms, and whose clock has settled.
    pub(super) fn distant_guest(&mut self, who: &str, land: Land) -> usize {
        let player = match land {
            Land::Open => self.guest(who),
            Land::Dungeon => self.guest_in_dungeon(who),
        };
        self.players[player].set_link(LinkConditions::steady(75, 0));
        self.run(2500);
        player
    }

    /// Adds a monster, at `offset` from a player.
    pub(super) fn spawn_by(&mut self, player: usize, kind: &str, offset: Point) {
        let home = self.unit(player).body.position + offset;
        self.edit(player, Edit::Spawn(kind.parse().unwrap(), home));
    }

    pub(super) fn unit_id(&mut self, player: usize) -> UnitId {
        UnitId::Player(self.id(player))
    }

    /// Plays for a while, and lets `react` answer each new view that `player` has.
    pub(super) fn film(
        &mut self,
        player: usize,
        duration_ms: u32,
        mut react: impl FnMut(&mut Self, &View),
    ) -> Footage {
        let (id, end, mut footage) =
            (self.id(player), self.env.now + ms(duration_ms), Footage::default());
        while self.env.now < end {
            self.step(|_, world| {
                let view = world.realm().view(id, Scope::Zone).unwrap();
                let here = world.realm().events().iter().filter(|it| it.zone == Some(view.zone));
                let events = here.map(|it| it.event.clone()).collect();
                footage.truth.insert(view.tick, (view, events));
            })
            .unwrap();
            let view = self.client(player).view(Scope::Zone).unwrap();
            footage.screen.entry(view.own_tick()).or_insert_with(|| {
                react(self, &view);
                view
            });
        }
        footage
    }
}
