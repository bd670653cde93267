//! The realm, its zones and its rules.

use std::error;
use std::fmt::{Debug, Display};
use std::sync::Arc;

use serde::Serialize;
use waystone_core::codec::CodecError;
use waystone_core::inventory::{Goods, Stack};
use waystone_core::{
    Atlas, Cause, Character, Command, Company, Dealings, Event, Hash, Holder, Input, Intent,
    Island, LandId, LoadError, MonsterId, Name, NpcId, PartyId, Pile, PileId, PlayerId, Point,
    QuestId, Realm, RealmEvent, Refusal, Rules, Scope, Sheet, Tick, Unit, UnitId, View, Zone,
    ZoneId, ZoneInput, ZoneJob,
};

use crate::released::{Plain, Serde};

released! {
    impl ZoneJob: Debug, Send, Sync;
    impl ZoneJob {
        fn run(&mut self);
    }

    impl Realm: Clone, Debug, Send, Sync, Serialize;
    impl Realm {
        fn load(atlas: Arc<Atlas>, bytes: &[u8]) -> Result<Realm, LoadError>;
        fn new(atlas: Arc<Atlas>) -> Realm;
        fn starting_at(atlas: Arc<Atlas>, tick: Tick) -> Realm;
        fn prepare_reload(&mut self, atlas: Arc<Atlas>) -> Result<(), Refusal>;
        fn save(&self) -> Vec<u8>;
        fn view(&self, player: PlayerId, scope: Scope) -> Option<View>;
        generic fn zones(&self) -> impl Iterator<Item = &Zone> + Send;
        fn zone(&self, id: ZoneId) -> Option<&Zone>;
        fn zone_of(&self, player: PlayerId) -> Option<&Zone>;
        fn players(&self) -> &[PlayerId];
        fn next_player_id(&self) -> PlayerId;
        fn name(&self, player: PlayerId) -> Option<Name>;
        fn commands_given(&self, player: PlayerId) -> Option<u64>;
        fn player_named(&self, name: Name) -> Option<PlayerId>;
        fn party_of(&self, player: PlayerId) -> &[PlayerId];
        fn company(&self, player: PlayerId) -> Company;
        fn character(&self, player: PlayerId) -> Option<Character>;
        generic fn holdings(&self) -> impl Iterator<Item = (Option<ZoneId>, Holder, Goods)> + Send;
        fn step(&'a mut self, inputs: &[Input]) -> &'a [RealmEvent];
        generic fn step_with(
            &'a mut self,
            inputs: &[Input],
            run: impl FnOnce(&mut [ZoneJob]),
        ) -> &'a [RealmEvent];
        fn events(&self) -> &[RealmEvent];
        fn zone_inputs(&self, zone: ZoneId) -> Option<&[ZoneInput]>;
        fn tick(&self) -> Tick;
        fn hash(&self) -> Hash;
        fn atlas(&self) -> &Arc<Atlas>;
    }

    enum ZoneInput {
        Intent(PlayerId, Intent),
        Command(PlayerId, Command),
        Arrive(PlayerId, Box<Character>, Intent, Option<PartyId>),
        Leave(PlayerId),
        Party(PlayerId, Option<PartyId>),
        Purchase(PlayerId, NpcId, Stack),
        Grant(PlayerId, Vec<Goods>, Option<Point>, Cause),
        TurnIn(PlayerId, NpcId, QuestId, Vec<Stack>),
        ..
    }
    impl ZoneInput: Plain, Serde;

    impl Zone: Clone, Debug, Send, Sync, Serialize;
    impl Zone {
        fn load(atlas: &Atlas, bytes: &[u8]) -> Result<Zone, LoadError>;
        fn view(&self, player: Option<PlayerId>, scope: Scope) -> View;
        fn players(&self) -> &[PlayerId];
        fn unit(&self, id: UnitId) -> Option<Unit>;
        generic fn units(&self) -> impl Iterator<Item = Unit> + Send;
        generic fn piles(&self) -> impl Iterator<Item = (PileId, &Pile)> + Send;
        fn sheet(&self, player: PlayerId) -> Option<&Sheet>;
        fn sheet_stamp(&self, player: PlayerId) -> Option<u64>;
        fn dealings(&self, player: PlayerId) -> Option<Dealings>;
        fn intent(&self, player: PlayerId) -> Option<Intent>;
        fn quarry(&self, monster: MonsterId) -> Option<PlayerId>;
        generic fn holdings(&self) -> impl Iterator<Item = (Holder, Goods)> + Send;
        fn step(&'a mut self, inputs: &[ZoneInput]) -> &'a [Event];
        fn id(&self) -> ZoneId;
        fn land(&self) -> LandId;
        fn island(&self) -> &Arc<Island>;
        fn tick(&self) -> Tick;
        fn hash(&self) -> Hash;
        fn save(&self) -> Vec<u8>;
    }

    enum LoadError { Codec(CodecError), OtherWorld, Impossible(&'static str), .. }
    impl LoadError: Plain, error::Error, From<CodecError>;

    impl Rules: Plain, Copy, Ord, Serde, Display;
    impl Rules {
        const FIRST: Rules;
        const LATEST: Rules;
        fn numbered(number: u32) -> Option<Rules>;
        const fn number(self) -> u32;
    }
}
