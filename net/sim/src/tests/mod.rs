//! Short tests with a server and a few clients. Each also fails if goods are ever not conserved.

mod accounts;
mod assets;
mod bandwidth;
mod building;
mod commands;
mod dodging;
mod duels;
mod dungeons;
mod durability;
mod faulty_ticks;
mod ground;
mod large_maps;
mod movement;
mod prediction;
mod quests;
mod replication;
mod rules;
mod seeds;
mod settlements;
mod silence;
mod slips;
mod stage;
mod standby;
mod support;
mod walls;
mod yard;

use std::sync::{Arc, LazyLock};

use net_proto::{Client, Credentials, Notice, Outcome, Proof, Status, Ticket};
use net_server::engine::ServerWorld;
use net_store::{Acquire, Change, CharacterStatus, Journal};
use waystone_core::{
    Atlas, Channel, Character, Command, Content, Edit, Event, Input, MonsterId, Name, PlayerId,
    Point, Realm, Scope, Tick, Unit, UnitId, codec,
};

use crate::ms;
use crate::network::LinkConditions;
use crate::sim::Sim;

/// The first game, whose middle is open ground in every direction.
static ATLAS: LazyLock<Arc<Atlas>> = LazyLock::new(|| {
    Atlas::new(1, waystone_content::default_game_under(waystone_core::Rules::FIRST)).unwrap()
});

/// The game that uses every part of combat.
fn example(name: &str) -> Content {
    let folder = format!("{}/../../content/examples/{name}", env!("CARGO_MANIFEST_DIR"));
    waystone_content::load(folder.as_ref()).unwrap()
}

fn arena() -> Content {
    example("arena")
}

fn name(text: &str) -> Name {
    text.parse().unwrap()
}

fn say(text: &str) -> Command {
    Command::Say(Channel::World, text.into())
}

impl Sim {
    fn with_one_world() -> Self {
        Self::from_tick(Tick(0))
    }

    fn from_tick(tick: Tick) -> Self {
        let mut sim = Self::new(1, ATLAS.clone()).unwrap();
        sim.add_host(1, tick);
        sim
    }

    fn run(&mut self, duration_ms: u32) {
        self.run_until(ms(duration_ms), |_| false).unwrap();
    }

    #[track_caller]
    fn within(&mut self, limit_ms: u32, done: impl FnMut(&mut Self) -> bool) {
        assert!(self.run_until(ms(limit_ms), done).unwrap(), "not within {limit_ms} ms");
    }

    /// The world of the first host that has one.
    fn world(&mut self) -> &mut ServerWorld {
        &mut self.hosts.iter_mut().find_map(|host| host.process.as_mut()).unwrap().world
    }

    fn realm(&mut self) -> &Realm {
        self.world().realm()
    }

    fn client(&mut self, player: usize) -> &mut Client {
        self.players[player].client()
    }

    fn id(&mut self, player: usize) -> PlayerId {
        let name = self.players[player].credentials.name;
        self.realm().player_named(name).unwrap()
    }

    /// A player's unit, as the server has it.
    fn unit(&mut self, player: usize) -> Unit {
        let id = self.id(player);
        self.realm().zone_of(id).unwrap().unit(UnitId::Player(id)).unwrap()
    }

    /// Saves a character who has never played, at a place in the first land.
    fn place(&mut self, who: &str, position: Point) {
        let (store, land) = (&mut self.env.store, self.atlas.content().world.start);
        let request = Acquire::new("setup", Journal::New(99), 1, ms(1));
        let lease = store.acquire(&request).unwrap();
        store.claim(&lease, who).unwrap();
        let bytes = codec::encode(&Character::new(name(who)).placed(land, position));
        store.save(&lease, 0, &[Change::new(who, bytes, CharacterStatus::Released)]).unwrap();
    }

    /// Tries to log in to a host, and gives the player's index or the denial.
    fn log_in(&mut self, host: usize, who: &str, proof: Proof) -> Result<usize, String> {
        let index = self.players.len();
        self.add_player(
            host,
            Credentials { name: name(who), proof },
            LinkConditions::steady(10, 0),
        );
        self.within(3000, |sim| {
            sim.client(index).view(Scope::Zone).is_some() || sim.denial(index).is_some()
        });
        self.denial(index).map_or(Ok(index), Err)
    }

    fn denial(&self, player: usize) -> Option<String> {
        self.players[player].notices.iter().find_map(|notice| match notice {
            Notice::Denied(denial) => Some(denial.reason.clone()),
            _ => None,
        })
    }

    fn guest(&mut self, who: &str) -> usize {
        self.log_in(0, who, Proof::Guest).unwrap()
    }

    /// A guest who starts on the gate to the dungeon, and so is soon in it.
    fn guest_in_dungeon(&mut self, who: &str) -> usize {
        let atlas = self.atlas.clone();
        let gates = atlas.island(atlas.content().world.start).unwrap().gates();
        let gate = gates.iter().find(|gate| atlas.island(gate.leads_to).unwrap().is_dungeon());
        self.place(who, gate.unwrap().at);
        let player = self.guest(who);
        self.within(2000, |sim| {
            sim.client(player).island().is_some_and(|island| island.is_dungeon())
        });
        player
    }

    fn send(&mut self, player: usize, command: Command) -> Ticket {
        let now = self.players[player].now;
        self.client(player).command(command, now)
    }

    fn outcome(&self, player: usize, ticket: Ticket) -> Option<Outcome> {
        self.players[player].notices.iter().find_map(|notice| match *notice {
            Notice::Outcome(of, _, outcome) if of == ticket => Some(outcome),
            _ => None,
        })
    }

    /// Gives a command, and waits for its outcome.
    fn order(&mut self, player: usize, command: Command) -> Outcome {
        let ticket = self.send(player, command);
        self.within(20_000, |sim| sim.outcome(player, ticket).is_some());
        self.outcome(player, ticket).unwrap()
    }

    fn events(&self, player: usize) -> impl Iterator<Item = &Event> {
        self.players[player].events()
    }

    fn ending(&mut self, player: usize) -> String {
        self.within(2000, |sim| matches!(sim.client(player).status(), Status::Ended(_)));
        let Status::Ended(ending) = self.client(player).status() else { unreachable!() };
        ending.to_string()
    }

    /// Changes the zone that a player is in, on the next tick.
    fn edit(&mut self, player: usize, edit: Edit) {
        let id = self.id(player);
        let zone = self.realm().zone_of(id).unwrap().id();
        self.world().submit(Input::Edit(zone, Box::new(edit)));
    }

    /// A guest who starts beside a monster, which is soon after them.
    fn guest_in_a_fight(&mut self, who: &str) -> usize {
        let island = ATLAS.island(ATLAS.content().world.start).unwrap();
        self.place(who, island.monster(MonsterId(1)).unwrap().0);
        let player = self.guest(who);
        self.within(5000, |sim| sim.events(player).any(|event| matches!(event, Event::Hit { .. })));
        player
    }

    fn kill(&mut self, downtime_ms: u32) {
        self.hosts[0].kill(&mut self.env, ms(downtime_ms));
    }

    fn journal(&self) -> waystone_replay::Journal {
        waystone_replay::Journal::on(self.hosts[0].disk.clone())
    }
}
