//! Generic items, traits and macros, each used with types that meet its bounds and no more.

use std::fmt::Debug;
use std::io;
use std::net::{SocketAddr, UdpSocket};
use std::rc::Rc;
use std::time::SystemTime;

use net_udp::Remote;
use serde::{Deserialize, Serialize};
use waystone_content::warnings;
use waystone_core::{Atlas, ClassId, Entity, EntityClass, Point, View, ZoneId, ZoneInput};
use waystone_kernel::codec::{CodecError, decode, decode_front, digest, encode, encode_into};
use waystone_kernel::{
    DiffError, FieldDiff, Hashed, Rng, Snapshots, TICK_MS, TICKS_PER_SECOND, Table, Tick, diff,
    state, tagged,
};
use waystone_replay::{Narrator, Recorder, ReplayWorld, Volume};

use crate::released::{Plain, Serde};

#[derive(Serialize)]
struct Row;

tagged! {
    struct Banner {
        1 => colour: u32,
    }
}

impl EntityClass for Banner {
    const CLASS: ClassId = ClassId::FIRST_FREE;
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Score(u64);

impl Hashed for Score {
    fn rehash(&mut self) -> u64 {
        self.0
    }
}

state! {
    struct Pitch {
        1 => balls: Table<u8, Point>,
        2 => score: Score,
    }
}

released! {
    impl Banner: Plain, Default, Serde;
    impl Pitch: Plain, Default, Serde, Hashed;
    impl Rng: Hashed;

    const TICK_MS: u32;
    const TICKS_PER_SECOND: u32;
    fn encode(value: &Row) -> Vec<u8>;
    fn decode(bytes: &[u8]) -> Result<Banner, CodecError>;
    fn encode_into(value: &Row, bytes: &mut Vec<u8>);
    fn decode_front(bytes: &mut &[u8]) -> Result<Banner, CodecError>;
    fn digest(value: &[Row]) -> u64;
    fn diff(left: &Row, right: &Row) -> Result<Vec<FieldDiff>, DiffError>;

    impl Table<u8, Point>: Plain, Serde;
    impl Table<u8, Row>: Default, Hashed, Serialize, FromIterator<(u8, Row)>;
    impl Table<u8, Row> {
        fn len(&self) -> usize;
        fn is_empty(&self) -> bool;
        fn keys(&self) -> &[u8];
        fn rows(&self) -> &[Row];
        generic fn iter(&self) -> impl Iterator<Item = (u8, &Row)>;
        fn position(&self, key: u8) -> Option<usize>;
        fn get(&self, key: u8) -> Option<&Row>;
        fn get_mut(&mut self, key: u8) -> Option<&mut Row>;
        fn stamp(&self, index: usize) -> u64;
        fn whole_stamp(&self) -> u64;
        fn row_mut(&mut self, index: usize) -> &mut Row;
        fn insert(&mut self, key: u8, row: Row);
        fn remove(&mut self, key: u8) -> Option<Row>;
        generic fn extract_if(&mut self, due: impl Fn(&Row) -> bool) -> Vec<(u8, Row)>;
        generic fn into_rows(self) -> impl Iterator<Item = (u8, Row)>;
    }
    impl Table<u8, Score> {
        fn get_or_default(&mut self, key: u8) -> &mut Score;
    }

    impl Snapshots<Pitch>: Debug, Send, Sync;
    impl Snapshots<Rc<Row>> {
        fn new(ticks: usize) -> Snapshots<Rc<Row>>;
        fn save(&mut self, tick: Tick, state: &Rc<Row>);
        fn get(&self, tick: Tick) -> Option<&Rc<Row>>;
    }

    impl Entity {
        fn new(number: u32, at: Point, payload: &Banner) -> Entity;
        fn payload(&self) -> Option<Banner>;
    }
    impl View {
        generic fn entities_of(&self) -> impl Iterator<Item = (&Entity, Banner)>;
    }

    fn warnings(atlas: &Atlas) -> Vec<String>;

    impl ReplayWorld {
        generic fn narrate(&self, zone: Option<ZoneId>, tell: impl FnOnce(&Narrator<'_>) -> Row) -> Row;
    }
    impl Recorder<Vec<u8>> {
        fn clock(&mut self, time: SystemTime) -> waystone_replay::Result<()>;
    }
    impl Recorder<Vec<u8>, ZoneInput> {
        fn clock(&mut self, time: SystemTime) -> waystone_replay::Result<()>;
    }
    impl dyn Volume {
        generic fn rewrite(&self, name: &str, offset: u64, bytes: &[u8]) -> io::Result<()>;
    }

    impl Remote<UdpSocket> {
        fn or_at(self, addresses: &[SocketAddr]) -> Remote<UdpSocket>;
        fn server(&self) -> SocketAddr;
    }

    type net_server::WebConfig = net_web::ListenerConfig;
    type net_server::Origin = net_web::Origin;
}
