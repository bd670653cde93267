//! The `player` lines: who is in a scenario, and how they start.

use std::collections::BTreeMap;

use waystone_core::content::{LandKind, Stats};
use waystone_core::inventory::{MOST_GOLD, Serial, Stack};
use waystone_core::{Atlas, Character, Content, ItemId, LandId, Name, Point};

use super::runner::Action;
use super::start::Start;
use super::words::{Parsed, Words};

const MOST_PLAYERS: usize = 1_000;
/// The series of the serials that players start with. The world's own is 0.
const SERIES: u32 = 1;

pub(super) struct Roster<'a> {
    pub(super) atlas: &'a Atlas,
    pub(super) content: &'a Content,
    pub(super) names: BTreeMap<Name, ()>,
    /// For a branch, the game that it was recorded under.
    pub(super) recorded: Option<&'a Content>,
    /// Whether the scenario is of one zone alone.
    pub(super) is_lone: bool,
    serials: u64,
    /// Whose party each player who is in one begins in.
    hosts: BTreeMap<Name, Name>,
    /// The first player in each dungeon.
    leaders: BTreeMap<LandId, Name>,
}

/// A player, as far as their line has been read.
struct Draft {
    character: Character,
    at: Option<Point>,
    health: Option<u32>,
    shield: Option<u32>,
    host: Option<Name>,
}

type Detail = fn(&mut Roster<'_>, &mut Words<'_>, &mut Draft) -> Parsed<()>;

const DETAILS: [(&str, Detail); 15] = [
    ("in", |roster, words, draft| {
        set(&mut draft.character.land, words.id("a land", &roster.content.lands)?)
    }),
    ("with", |roster, words, draft| {
        let host = words.id("a player of a line above", &roster.names)?;
        if host == draft.character.sheet.name {
            return Err(words.error("name a player of a line above"));
        }
        set(&mut draft.host, Some(host))
    }),
    ("at", |_, words, draft| set(&mut draft.at, Some(words.point()?))),
    ("facing", |_, words, draft| set(&mut draft.character.yaw, words.heading()?)),
    ("level", |roster, words, draft| {
        let experience = roster.content.player.experience_at(words.number(1..=10_000)?);
        set(&mut draft.character.sheet.experience, experience)
    }),
    ("experience", |_, words, draft| {
        set(&mut draft.character.sheet.experience, words.number(0..=1_000_000_000)?)
    }),
    ("health", |_, words, draft| set(&mut draft.health, Some(words.number(1..=1_000_000_000)?))),
    ("shield", |_, words, draft| set(&mut draft.shield, Some(words.number(0..=1_000_000_000)?))),
    ("gold", |_, words, draft| set(&mut draft.character.sheet.gold, words.number(0..=MOST_GOLD)?)),
    ("has", |roster, words, draft| roster.carry(words, &mut draft.character)),
    ("wears", |roster, words, draft| {
        let item = words.id("an item", &roster.content.items)?;
        let left = draft.character.sheet.bag.wear(roster.content, roster.make(item, 1));
        left.map_or(Ok(()), |_| Err(words.error("this cannot be worn, or its slot is taken")))
    }),
    ("knows", |roster, words, draft| {
        draft.character.sheet.learned.insert(words.id("a skill", &roster.content.skills)?);
        Ok(())
    }),
    ("class", |roster, words, draft| {
        set(&mut draft.character.sheet.class, Some(words.id("a class", &roster.content.classes)?))
    }),
    ("bound", |roster, words, draft| {
        let land = roster.open_land(words)?;
        set(&mut draft.character.sheet.bind, Some((land, roster.content.start_of(land))))
    }),
    ("no_kit", |_, _, draft| set(&mut draft.character.sheet.has_kit, true)),
];

fn set<T>(field: &mut T, value: T) -> Parsed<()> {
    *field = value;
    Ok(())
}

impl<'a> Roster<'a> {
    pub(super) fn new(atlas: &'a Atlas) -> Self {
        let (names, hosts, leaders) = Default::default();
        Self {
            atlas,
            content: atlas.content(),
            names,
            recorded: None,
            is_lone: false,
            serials: 0,
            hosts,
            leaders,
        }
    }

    /// With those who are online at `start`.
    pub(super) fn resuming(start: &'a Start) -> Self {
        let realm = &start.realm;
        let names = realm.players().iter().filter_map(|&id| Some((realm.name(id)?, ()))).collect();
        let serials = realm.holdings().filter_map(|(.., goods)| goods.serial());
        let serials =
            serials.filter(|it| it.series == SERIES).map(|it| it.number).max().unwrap_or(0);
        Self {
            names,
            recorded: Some(&start.recorded),
            is_lone: start.is_lone,
            serials,
            ..Self::new(&start.atlas)
        }
    }

    /// Parses the rest of a `player` line into the action that joins them.
    pub(super) fn add(&mut self, words: &mut Words<'_>) -> Parsed<Action> {
        if self.is_lone {
            return Err(words.error("nobody can be added to a branch of one zone"));
        }
        let name = self.add_name(words)?;
        let character = Character::new(name).placed(self.content.world.start, Point::MIDDLE);
        let mut draft = Draft { character, at: None, health: None, shield: None, host: None };
        let mut placed = words.clone();
        while let Some(word) = words.peek() {
            words.choose("a detail of a player", &DETAILS)?(self, words, &mut draft)?;
            if word.eq_ignore_ascii_case("at") {
                placed = words.clone();
            }
        }
        let Draft { mut character, at, health, shield, host } = draft;
        character.position = at.unwrap_or(self.content.start_of(character.land));
        let island = self.atlas.island(character.land);
        if !island.is_some_and(|island| island.terrain().reachable(character.position)) {
            let (at, seed) = (character.position, self.atlas.seed());
            return Err(placed.error(format!("nobody can stand at {at} under seed {seed}")));
        }
        if health.or(shield).is_some() {
            // Joining clamps health to the maximum.
            character.health = health.unwrap_or(u32::MAX);
            character.shield = shield.unwrap_or(character.sheet.stats(self.content).max_shield);
            character.shield_wait = self.content.world.shield_refill;
        }
        let host = self.enrol(name, character.land, host).map_err(|why| words.error(why))?;
        Ok(Box::new(move |runner| {
            runner.add(character.clone(), host.map(|host| runner.online(host)).transpose()?);
            Ok(())
        }))
    }

    /// Whose party a player begins in. Those who begin in one dungeon share a copy, so they are a party.
    fn enrol(
        &mut self,
        name: Name,
        land: LandId,
        host: Option<Name>,
    ) -> Result<Option<Name>, String> {
        let is_dungeon = self.content.lands[&land].kind == LandKind::Dungeon;
        let leader = is_dungeon.then(|| *self.leaders.entry(land).or_insert(name));
        let Some(host) = host.or(leader).filter(|&host| host != name) else { return Ok(None) };
        let (host, most) = (*self.hosts.get(&host).unwrap_or(&host), self.content.world.party_size);
        if self.hosts.values().filter(|&&other| other == host).count() + 1 >= most as usize {
            return Err(format!(
                "{name} would be in the party of {host}, which already has its {most}"
            ));
        }
        self.hosts.insert(name, host);
        Ok(Some(host))
    }

    fn add_name(&mut self, words: &mut Words<'_>) -> Parsed<Name> {
        let word = words.word("a name")?;
        let name = word.parse().map_err(|why| words.error(format!("this is no name: {why}")))?;
        if word.eq_ignore_ascii_case("operator") {
            Err(words.error("this name is the operator's"))
        } else if self.names.len() >= MOST_PLAYERS {
            Err(words.error(format!("a scenario may have {MOST_PLAYERS} players at most")))
        } else if self.names.insert(name, ()).is_some() {
            Err(words.error(format!("the player `{name}` is repeated")))
        } else {
            Ok(name)
        }
    }

    pub(super) fn open_land(&self, words: &mut Words<'_>) -> Parsed<LandId> {
        let land = words.id("a land", &self.content.lands)?;
        let dungeon = || words.error("this must be an open land, and not a dungeon");
        if self.content.lands[&land].kind == LandKind::Open { Ok(land) } else { Err(dungeon()) }
    }

    fn carry(&mut self, words: &mut Words<'_>, character: &mut Character) -> Parsed<()> {
        let count = words.count()?.unwrap_or(1);
        let item = words.id("an item", &self.content.items)?;
        let (stacks, each) =
            if self.content.stack_limit(item) > 1 { (1, count) } else { (count, 1) };
        let fits = (0..stacks)
            .all(|_| character.sheet.bag.add(self.content, self.make(item, each)).is_none());
        if fits { Ok(()) } else { Err(words.error("this does not fit in the bag")) }
    }

    /// An item that does not stack gets a serial, and the least that it can roll.
    fn make(&mut self, item: ItemId, count: u32) -> Stack {
        let mut stack = Stack::new(item, count);
        if let Some(row) = self.content.items.get(&item).filter(|row| row.stack == 1) {
            self.serials = self.serials.wrapping_add(1);
            stack.serial = Some(Serial { series: SERIES, number: self.serials });
            stack.rolls = Stats::from_iter(row.rolls.iter().map(|roll| (roll.stat, roll.min)));
        }
        stack
    }
}
