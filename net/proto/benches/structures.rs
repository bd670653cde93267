//! What 10,000 structures cost a server's tick, and a client that logs in among them.
//!
//! The real server and clients pass messages directly, so no link, journal or socket is counted.

use std::sync::Arc;
use std::time::Duration;

use cpu_time::ThreadTime;
use net_proto::link::{LinkEvent, SecretKey};
use net_proto::{
    Client, Credentials, LinkId, MemoryCache, Parcel, Proof, Server, ServerEvent, TICK, Token,
};
use waystone_core::{
    Angle, Atlas, Character, Command, Input, Length, Name, Point, Realm, Rng, Scope, Zone,
};

const GAME: &str = r#"
land = [{ id = "field", radius = 200, hills = 0, woods = 0 }]
item = [{ id = "plank", stack = 100 }]
player.kit = [{ item = "plank", count = 100 }]
structure = [{ id = "post", takes = [{ item = "plank" }], size = [0.5, 0.5], blocks = ["feet"], limit = 100 }]
"#;
const STRUCTURES: usize = 10_000;
const PLAYERS: usize = 500;
/// The town is this many squares of 9 m each way, and a square has 36 posts.
const SQUARES: i16 = 17;

fn character(realm: &Realm, name: Name, place: Point) -> Character {
    Character::new(name).placed(realm.atlas().content().world.start, place)
}

fn count(realm: &Realm) -> usize {
    realm.zones().flat_map(Zone::structures).count()
}

/// The middle of a square, where no post stands.
fn square(number: i16) -> Point {
    Point::metres(9 * (number % SQUARES - SQUARES / 2), 9 * (number / SQUARES - SQUARES / 2))
}

fn post(at: Point) -> Command {
    Command::Build { kind: "post".parse().unwrap(), at, facing: Angle::SOUTH }
}

/// A realm with so many posts, 1.5 m apart round its middle, and nobody online.
fn town(posts: usize) -> Realm {
    let mut realm = Realm::new(Atlas::new(1, waystone_content::parse(GAME).unwrap()).unwrap());
    for number in 0..SQUARES * SQUARES {
        let (id, name) = (realm.next_player_id(), format!("mason{number}").parse().unwrap());
        realm.step(&[Input::Join(id, Box::new(character(&realm, name, square(number))))]);
        let along = |step| Length::millimetres(1_500 * step - 3_750);
        for index in 0..36 {
            if count(&realm) < posts {
                let at = square(number) + Point { x: along(index % 6), z: along(index / 6) };
                realm.step(&[Input::Command(id, post(at))]);
            }
        }
        realm.step(&[Input::Leave(id)]);
    }
    assert_eq!(count(&realm), posts);
    realm
}

struct Rig {
    realm: Realm,
    /// The copy that a server keeps, in case a tick panics.
    before: Realm,
    server: Server,
    /// Each with its place, and the bytes of its parts so far.
    clients: Vec<(Client, Point, usize)>,
    cache: Arc<MemoryCache>,
    now: Duration,
}

impl Rig {
    fn new(realm: Realm) -> Self {
        let (server, before) = (Server::new(&realm, Duration::ZERO), realm.clone());
        Self { realm, before, server, clients: vec![], cache: Arc::default(), now: Duration::ZERO }
    }

    fn log_in(&mut self, place: Point) {
        let number = self.clients.len();
        let name = format!("player{number}").parse().unwrap();
        let credentials = Credentials { name, proof: Proof::Guest };
        let mut client = Client::new(Some(credentials), None, self.cache.clone(), self.now);
        let opened = || LinkEvent::Opened(SecretKey([1; 32]).public());
        client.poll_dial(self.now);
        client.handle(opened(), self.now);
        self.server.handle(LinkId(number as u64), opened(), self.now);
        self.clients.push((client, place, 0));
    }

    /// Takes a tick, and gives the microseconds of its step, its publishing and its copy.
    fn tick(&mut self) -> [f64; 3] {
        self.now += TICK;
        for ((client, ..), link) in self.clients.iter_mut().zip(0..) {
            events(client.poll(self.now))
                .for_each(|it| self.server.handle(LinkId(link), it, self.now));
        }
        while let Some(ServerEvent::LogIn(link, Credentials { name, .. })) =
            self.server.poll_event()
        {
            let character = character(&self.realm, name, self.clients[link.0 as usize].1);
            self.server.join(link, character, Token([0; 32]));
        }
        let (mut inputs, mut parcels) = (Vec::new(), self.server.take_parcels());
        self.server.collect_inputs(&self.realm, self.now, &mut inputs);
        let times = [
            time(|| _ = self.realm.step(&inputs)),
            time(|| self.server.publish(&self.realm, self.realm.tick(), |it| parcels.extend(it))),
            time(|| self.before.clone_from(&self.realm)),
        ];
        for (link, parcel) in parcels {
            let (client, _, bytes) = &mut self.clients[link.0 as usize];
            *bytes += parcel.unreliable.as_ref().map_or(0, Vec::len);
            events(parcel).for_each(|event| client.handle(event, self.now));
        }
        times
    }
}

fn events(parcel: Parcel) -> impl Iterator<Item = LinkEvent> {
    let reliable = parcel.reliable.into_iter().map(LinkEvent::Reliable);
    reliable.chain(parcel.unreliable.map(LinkEvent::Unreliable))
}

fn time(work: impl FnOnce()) -> f64 {
    let start = ThreadTime::now();
    work();
    start.elapsed().as_secs_f64() * 1e6
}

fn report(what: &str, ticks: &[[f64; 3]]) {
    let [step, publish, copy] = [0, 1, 2].map(|part| {
        let mut times = Vec::from_iter(ticks.iter().map(|times| times[part]));
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    });
    println!("{what:<52} step {step:>7.1} µs, publish {publish:>7.1} µs, copy {copy:>6.1} µs");
}

/// Times ticks in which every client has all that it can see. A client's ground is built afresh for
/// each part that changes it, so all but one stand where they see only the town's edge.
fn ticks(realm: &Realm, players: usize) {
    let (mut rig, mut rng) = (Rig::new(realm.clone()), Rng::new(1, 0));
    rig.log_in(Point::metres(0, 90));
    (1..players)
        .for_each(|_| rig.log_in(rng.point_near(Point::metres(-140, 0), Length::metres(10))));
    let sent = |rig: &Rig| rig.clients.iter().map(|client| client.2).max();
    (0..20).for_each(|_| _ = rig.tick());
    let mut had = None;
    while had.replace(sent(&rig)).is_none_or(|had| sent(&rig) > had.map(|bytes| bytes + 1_000)) {
        (0..20).for_each(|_| _ = rig.tick());
    }
    let what = format!("{} structures, {players} online", count(realm));
    report(&format!("{what}, idle"), &Vec::from_iter((0..301).map(|_| rig.tick())));
    let building = (0..9).map(|index| {
        let at = Point::metres(index - 4, 93);
        let (before, now) = (count(&rig.realm), rig.now);
        rig.clients[0].0.command(post(at), now);
        let times = rig.tick();
        assert_eq!(count(&rig.realm), before + 1);
        times
    });
    report(&format!("{what}, as one is built"), &Vec::from_iter(building));
}

/// Logs in at the middle of the town, and says when the client has each ring of it.
fn loading(realm: &Realm) {
    let mut rig = Rig::new(realm.clone());
    rig.log_in(Point::MIDDLE);
    let (mut first_view, mut most) = (None, 0.0_f64);
    for metres in [8, 20, 44, 120] {
        let range = Length::metres(metres);
        let all = rig.realm.zones().flat_map(Zone::structures);
        let wanted = all.filter(|(_, it)| it.rect.centre().within(range, Point::MIDDLE)).count();
        loop {
            most = most.max(time(|| _ = rig.tick()));
            let Some(view) = rig.clients[0].0.view(Scope::Within(range)) else { continue };
            let began = *first_view.get_or_insert(rig.now);
            if view.structures().count() == wanted {
                let (seconds, bytes) = ((rig.now - began).as_secs_f64(), rig.clients[0].2);
                println!("{wanted:>5} within {metres:>3} m: {seconds:>5.2} s, {bytes:>6} bytes");
                break;
            }
        }
    }
    println!("the slowest tick of that, with the client's work: {most:.0} µs");
}

fn main() {
    let [bare, built] = [0, STRUCTURES].map(town);
    for players in [1, PLAYERS] {
        [&bare, &built].into_iter().for_each(|realm| ticks(realm, players));
    }
    loading(&built);
    println!(
        "a keyframe takes {} bytes with them, and {} without",
        built.save().len(),
        bare.save().len()
    );
}
