//! Events in words, such as `Skeleton#1 hits alice for 5`.

mod combat;
mod places;

use waystone_core::inventory::Goods;
use waystone_core::{
    Attribution, Channel, Content, EvadeReason, Event, GoodsDiff, Holder, Intervention, Island,
    LandId, MonsterId, MonsterKindId, Name, NpcId, PlayerId, Point, RealmEvent, Request, UnitId,
    Zone,
};

use crate::text::printable;

/// Puts events into words. It needs no journal, so a live client can use it too.
#[non_exhaustive]
pub struct Narrator<'a> {
    /// The game.
    pub content: &'a Content,
    /// The land that the event's monsters and NPCs belong to, if it is known.
    pub island: Option<&'a Island>,
    /// The zone, if it is known. Only it can name a monster that was spawned.
    pub zone: Option<&'a Zone>,
    /// Finds a player's name. One with none is called `player#7`.
    pub name: &'a dyn Fn(PlayerId) -> Option<Name>,
    /// The tick's events, which alone know a monster that went in it.
    events: &'a [RealmEvent],
}

impl<'a> Narrator<'a> {
    /// A narrator that knows the content, but no land or player names.
    pub fn new(content: &'a Content) -> Self {
        Self { content, island: None, zone: None, name: &|_| None, events: &[] }
    }

    /// A narrator for the events of `zone`, or of none.
    pub(crate) fn of(
        content: &'a Content,
        zone: Option<&'a Zone>,
        name: &'a dyn Fn(PlayerId) -> Option<Name>,
    ) -> Self {
        Self { content, island: zone.map(|zone| &**zone.island()), zone, name, events: &[] }
    }

    /// The same, for a tick that had `events`.
    pub(crate) fn after(self, events: &'a [RealmEvent]) -> Self {
        Self { events, ..self }
    }

    /// One line, with no tick and no full stop.
    pub fn tell(&self, event: &Event) -> String {
        let (subject, predicate) = self.clause(event);
        printable(format_args!("{subject} {predicate}"))
    }

    /// Some goods, such as `3 Bone`, `12 gold` or `Ash Blade #0-7 (+3 damage)`.
    pub fn goods(&self, goods: &Goods) -> String {
        let stack = match goods {
            Goods::Gold(gold) => return format!("{gold} gold"),
            Goods::Items(stack) => stack,
        };
        let name = self.content.item_name(&stack.item);
        let words = match stack.serial {
            Some(serial) if stack.count == 1 => format!("{name} #{serial}"),
            _ => format!("{} {name}", stack.count),
        };
        let rolls = Vec::from_iter(stack.rolls.iter().map(|(stat, by)| format!("{by:+} {stat}")));
        if rolls.is_empty() { words } else { format!("{words} ({})", rolls.join(", ")) }
    }

    /// A player's name, or a monster's kind and id.
    pub fn unit(&self, unit: UnitId) -> String {
        match unit {
            UnitId::Player(player) => self.player(player),
            UnitId::Monster(monster) => self.monster(monster),
        }
    }

    fn clause(&self, event: &Event) -> (String, String) {
        let by = |player, predicate: &str| (self.player(player), predicate.to_owned());
        let by_unit = |unit, predicate: &str| (self.unit(unit), predicate.to_owned());
        let by_monster = |monster, predicate: &str| (self.monster(monster), predicate.to_owned());
        let between = |player, predicate: &str, with| {
            by(player, &format!("{predicate} {}", self.player(with)))
        };
        let on_quest = |player, predicate: &str, quest| {
            by(player, &format!("{predicate} {}", self.content.quest_name(&quest)))
        };
        match *event {
            Event::Refused { player, request, reason } => (
                player.map_or("the operator".into(), |player| self.player(player)),
                format!("is refused {}: {}", asked(request), reason.words(self.content)),
            ),
            Event::Joined { player, .. } => by(player, "joins"),
            Event::Left { player, ref character } => by(
                player,
                &format!("leaves, saved {}", self.place(character.land, character.position)),
            ),
            Event::Arrived { player, land, at } => {
                by(player, &format!("arrives {}", self.place(land, at)))
            }
            Event::Travelled { player, from, to } => {
                by(player, &format!("takes the gate from {} to {}", self.land(from), self.land(to)))
            }
            Event::CopyMade { land } => {
                ("a copy of".into(), format!("{} is made", self.land(land)))
            }
            Event::CopyDropped { land } => {
                ("a copy of".into(), format!("{} is dropped", self.land(land)))
            }
            Event::Engaged { monster, player } => {
                by_monster(monster, &format!("goes for {}", self.player(player)))
            }
            Event::GaveUp { monster } => by_monster(monster, "gives up"),
            Event::CameHome { monster } => by_monster(monster, "is home and healed"),
            Event::Revived { monster } => by_monster(monster, "returns to life"),
            Event::Swung { unit, skill: None } => by_unit(unit, "swings"),
            Event::Swung { unit, skill: Some(skill) } => {
                by_unit(unit, &format!("casts {}", self.content.skill_name(&skill)))
            }
            Event::Missed { unit } => by_unit(unit, "misses"),
            Event::Hit { instigator, target, damage, absorbed, health, .. } => {
                let shield = if absorbed > 0 {
                    format!("{absorbed} on the shield, ")
                } else {
                    String::new()
                };
                let predicate = match instigator == target {
                    true => "suffers".into(),
                    false => format!("hits {} for", self.unit(target)),
                };
                by_unit(instigator, &format!("{predicate} {damage} ({shield}{health} health left)"))
            }
            Event::KnockedBack { monster, to } => {
                by_monster(monster, &format!("is knocked back to {to}"))
            }
            Event::Died { unit, killer } if unit == killer => by_unit(unit, "dies"),
            Event::Died { unit, killer } => by_unit(killer, &format!("kills {}", self.unit(unit))),
            Event::Healed { player, amount } => by(player, &format!("heals {amount}")),
            Event::Shielded { unit, amount } => by_unit(unit, &format!("gains {amount} shield")),
            Event::Gained { player, experience } => {
                by(player, &format!("gains {experience} experience"))
            }
            Event::Levelled { player, level } => by(player, &format!("reaches level {level}")),
            Event::Respawned { player, land, at } => {
                by(player, &format!("respawns {}", self.place(land, at)))
            }
            Event::Made { holder, ref goods, cause } => {
                (self.holder(holder), format!("gets {} ({cause})", self.goods(goods)))
            }
            Event::Destroyed { holder, ref goods, cause } => {
                (self.holder(holder), format!("loses {} ({cause})", self.goods(goods)))
            }
            Event::Passed { from, to, ref goods } => {
                let (goods, giver, taker) = (self.goods(goods), self.holder(from), self.holder(to));
                match (from, to) {
                    (_, Holder::Pile(_)) => (giver, format!("drops {goods} as {taker}")),
                    (Holder::Pile(_), _) => (taker, format!("picks up {goods} from {giver}")),
                    _ => (giver, format!("hands {goods} to {taker}")),
                }
            }
            Event::Equipped { player, item, worn } => {
                let predicate = if worn { "puts on" } else { "takes off" };
                by(player, &format!("{predicate} {}", self.content.item_name(&item)))
            }
            Event::Talked { player, npc, line } => self.talk(player, npc, line),
            Event::Bound { player, land, at } => {
                by(player, &format!("binds {}", self.place(land, at)))
            }
            Event::Learned { player, skill } => {
                by(player, &format!("learns {}", self.content.skill_name(&skill)))
            }
            Event::TradeAsked { player, with } => between(player, "asks to trade with", with),
            Event::TradeOpened { player, with } => between(player, "opens a trade with", with),
            Event::Traded { player, with } => between(player, "completes the trade with", with),
            Event::TradeEnded { player, with } => {
                between(player, "is no longer trading with", with)
            }
            Event::PartyInvited { player, by } => between(by, "invites", player),
            Event::PartyJoined { player, party } => by(player, &format!("joins party {party}")),
            Event::PartyLeft { player, party } => by(player, &format!("leaves party {party}")),
            Event::Said { player, name, channel, ref text } => {
                let predicate = if channel == Channel::Party { "tells the party" } else { "says" };
                ((self.name)(player).unwrap_or(name).to_string(), format!("{predicate}: {text}"))
            }
            Event::Whispered { name, to_name, ref text, .. } => {
                (name.to_string(), format!("whispers to {to_name}: {text}"))
            }
            Event::Announced { ref text } => ("the operator".into(), format!("announces: {text}")),
            Event::Reloaded => ("the operator".into(), "reloads the content".into()),
            Event::QuestTaken { player, quest } => on_quest(player, "takes the quest", quest),
            Event::QuestAdvanced { player, quest, monster, done, needed } => {
                let kind = self.content.monster_name(&monster);
                on_quest(player, &format!("has slain {kind} {done} of {needed} for"), quest)
            }
            Event::QuestFinished { player, quest } => on_quest(player, "finishes the quest", quest),
            Event::QuestAbandoned { player, quest } => {
                on_quest(player, "abandons the quest", quest)
            }
            Event::RewardHeld { player, quest, ref goods } => {
                on_quest(player, &format!("has no room yet for {} from", self.goods(goods)), quest)
            }
            Event::RewardCollected { player, quest, ref goods } => {
                on_quest(player, &format!("collects {} from", self.goods(goods)), quest)
            }
            Event::Evading { monster, reason } => {
                let why = match reason {
                    EvadeReason::TargetGone => "its target is gone",
                    EvadeReason::Leashed => "its target is too far from its home",
                    EvadeReason::Unreachable => "it cannot reach its target",
                    _ => "it has no reason to fight",
                };
                by_monster(monster, &format!("cannot be hurt until it is home, as {why}"))
            }
            Event::LogoutDelayed { player, wait } => {
                let wait = wait.to_seconds_ceil();
                by(player, &format!("is in a fight, and stays for up to {wait} s"))
            }
            Event::LockedOut { player, monster, wait } => {
                let (monster, wait) = (self.monster(monster), wait.to_seconds_ceil());
                by(player, &format!("is not paid, as {monster} cannot pay them again for {wait} s"))
            }
            Event::Expelled { player } => by(player, "is put out of a copy that is not theirs"),
            Event::Spawned { monster, kind, at } => {
                (self.monster_of(monster, kind), format!("is spawned at {at}"))
            }
            Event::Despawned { monster, kind } => {
                (self.monster_of(monster, kind), "is removed".into())
            }
            Event::Intervened { player, ref intervention, ref attribution, ref diff } => {
                let Attribution { by, reason, .. } = &**attribution;
                let why = if reason.is_empty() { String::new() } else { format!(": {reason}") };
                (format!("operator {by}"), self.intervention(player, intervention, diff) + &why)
            }
            _ => self.combat_clause(event),
        }
    }

    fn intervention(&self, player: PlayerId, what: &Intervention, diff: &GoodsDiff) -> String {
        let [made, destroyed] = [&diff.made, &diff.destroyed].map(|goods| self.list(goods));
        let player = self.player(player);
        match what {
            Intervention::Give(..) => format!("gives {player} {made}"),
            Intervention::Restore(tick, _) => {
                format!("restores {player} to t={tick}, making {made} and destroying {destroyed}")
            }
            Intervention::Erase => format!("erases {player}, destroying {destroyed}"),
            _ => format!("takes {destroyed} from {player}"),
        }
    }

    fn list(&self, goods: &[Goods]) -> String {
        let words = Vec::from_iter(goods.iter().map(|goods| self.goods(goods)));
        if words.is_empty() { "nothing".into() } else { words.join(", ") }
    }

    fn talk(&self, player: PlayerId, npc: NpcId, line: u32) -> (String, String) {
        let kind = self.island.and_then(|island| island.npc(npc)).map(|(_, kind)| kind);
        let text = kind.and_then(|kind| kind.talk.get(line as usize)).map_or("...", String::as_str);
        let name = kind.map_or_else(|| format!("npc#{npc}"), |kind| kind.name.clone());
        (name, format!("tells {}: {text}", self.player(player)))
    }

    fn player(&self, id: PlayerId) -> String {
        (self.name)(id).map_or_else(|| format!("player#{id}"), |name| name.to_string())
    }

    fn monster(&self, id: MonsterId) -> String {
        let kind = self.zone.and_then(|zone| zone.monster(id));
        let kind = kind.or_else(|| self.island?.monster(id));
        let name = kind.map(|(_, kind)| kind.name.as_str()).or_else(|| self.removed(id));
        format!("{}#{id}", name.unwrap_or("monster"))
    }

    /// The name of a monster that was removed from the zone in this tick.
    fn removed(&self, id: MonsterId) -> Option<&str> {
        let zone = self.zone?.id();
        self.events.iter().find_map(|happened| match &happened.event {
            Event::Despawned { monster, kind } if (happened.zone, *monster) == (Some(zone), id) => {
                Some(self.content.monster_name(kind))
            }
            _ => None,
        })
    }

    fn monster_of(&self, id: MonsterId, kind: MonsterKindId) -> String {
        format!("{}#{id}", self.content.monster_name(&kind))
    }

    pub(crate) fn holder(&self, holder: Holder) -> String {
        match holder {
            Holder::Player(player) => self.player(player),
            Holder::Pile(pile) => format!("pile#{pile}"),
            other => format!("{other:?}").to_lowercase(),
        }
    }

    fn land(&self, id: LandId) -> String {
        self.content.lands.get(&id).map_or_else(|| id.to_string(), |land| land.name.clone())
    }

    fn place(&self, land: LandId, at: Point) -> String {
        format!("in {} at {at}", self.land(land))
    }
}

fn asked(request: Request) -> String {
    match request {
        Request::Command(kind) => kind.to_string(),
        other => format!("{other:?}").to_lowercase(),
    }
}
