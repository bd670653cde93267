//! Things to gather, craft, build and open, for the bare game.

use net_proto::Outcome;
use waystone_core::content::Prize;
use waystone_core::{Angle, Command, Gait, Input, Intent, Point, PropId, Scope, StructureId, Zone};

use crate::network::LinkConditions;
use crate::sim::Sim;

const KINDS: &str = r#"
[[item]]
id = "plank"
stack = 1_000

[[item]]
id = "club"

[[recipe]]
id = "club"
takes = [{ item = "plank", count = 3 }]
makes = { item = "club" }
craft_ms = 400

[[structure]]
id = "palisade"
takes = [{ item = "plank", count = 4 }]
size = [8, 1]

[[structure]]
id = "hut"
takes = [{ item = "plank", count = 10 }]
size = [2, 2]
build_ms = 400

[[structure]]
id = "post"
takes = [{ item = "plank" }]
size = [0.5, 0.5]
blocks = ["feet"]
limit = 100

[[prop]]
id = "wall"

[[prop]]
id = "oak"
use = { time_ms = 400, uses = 1, loot = [{ item = "plank", count = 7 }] }

[[prop]]
id = "door"
door = true
use = {}

[[prop]]
id = "gate"
door = true
open = true
use = {}
"#;

const LEVER: &str = r#"
[[prop]]
id = "lever"
use = {}
rule = [{ when = "used", do.toggle = "wired" }]
"#;

/// Those, and in each land these props: a kind, its middle and its size. Their ids count from 1, and
/// a lever works every door and gate.
pub(super) fn yard(props: &[(&str, [f32; 2], [f32; 2])]) -> String {
    let rows = ["field", "cellar"].into_iter().flat_map(|land| {
        props.iter().map(move |(prop, at, size)| {
            let label = if ["door", "gate"].contains(prop) { "wired" } else { "plain" };
            format!(
                "[[prop_spawn]]\nprop = {prop:?}\nland = {land:?}\nat = {at:?}\nsize = {size:?}\nlabel = {label:?}\n"
            )
        })
    });
    let lever = if props.iter().any(|prop| prop.0 == "lever") { LEVER } else { "" };
    KINDS.to_owned() + lever + &String::from_iter(rows)
}

pub(super) fn build(kind: &str, at: Point) -> Command {
    Command::Build { kind: kind.parse().unwrap(), at, facing: Angle::SOUTH }
}

pub(super) const USE_FIRST_PROP: Command = Command::UseProp(PropId(1));

impl Sim {
    /// A guest who stands at `place` with a hundred planks.
    pub(super) fn builder(&mut self, who: &str, place: Point) -> usize {
        self.place(who, place);
        let player = self.guest(who);
        let id = self.id(player);
        self.world().submit(Input::Give(id, Prize::Item("plank".parse().unwrap()), 100));
        self.within(1000, |sim| sim.holds(player, "plank") == 100);
        player
    }

    /// How many of an item a player's client says that they have.
    pub(super) fn holds(&mut self, player: usize, item: &str) -> u64 {
        let me = self.client(player).view(Scope::Zone).and_then(|view| view.me);
        me.map_or(0, |me| me.sheet.bag.count(item.parse().unwrap()))
    }

    #[track_caller]
    pub(super) fn act(&mut self, player: usize, command: Command) {
        assert_eq!(self.order(player, command), Outcome::Done);
    }

    pub(super) fn run_toward(&mut self, player: usize, heading: Angle) {
        self.client(player).set_intent(Intent::going(Gait::Run, heading));
    }

    /// Loses all that is sent to or by a player for a while.
    pub(super) fn cut_off(&mut self, player: usize, duration_ms: u32) {
        let (link, cut_until) = (self.players[player].link, self.env.now + crate::ms(duration_ms));
        self.players[player].set_link(LinkConditions { cut_until, ..link });
    }

    /// The structures that a player's client has.
    pub(super) fn structures_seen(&mut self, player: usize) -> Vec<StructureId> {
        let view = self.client(player).view(Scope::Zone);
        view.iter().flat_map(|view| view.structures().map(|(id, _)| id)).collect()
    }

    /// The owner of each structure that the server has.
    pub(super) fn owners(&mut self) -> Vec<String> {
        let all = self.realm().zones().flat_map(Zone::structures);
        all.map(|(_, it)| it.owner.to_string()).collect()
    }
}
