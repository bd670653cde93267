//! The verbs. Each is checked against the game as it is read, and turned into inputs when it is due.

use waystone_core::content::{Prize, WornSlot};
use waystone_core::inventory::Place;
use waystone_core::{
    Channel, Command, Gait, Input, Intent, MonsterId, Name, NpcId, PileId, QuestId,
};

use super::cast::Cast;
use super::stage::{Actor, Goal, Played, Spot, Stage};
use super::words::{Read, Words};

/// What a line does to the coming tick.
pub(super) type Deed = Box<dyn Fn(&mut Stage) -> Played + Send>;
/// The same, for a player who is online.
type Act = Box<dyn Fn(&mut Actor<'_>) -> Played + Send>;
type Verb = fn(&mut Words<'_>, &Cast<'_>) -> Read<Act>;

/// Reads what follows a line's time.
pub(super) fn read(words: &mut Words<'_>, cast: &Cast<'_>) -> Read<Deed> {
    if words.eat("operator") {
        return operate(words, cast);
    }
    let name = player(words, cast)?;
    let verb = words.choose("something that a player does", VERBS)?;
    let Some(verb) = verb else { return Ok(Box::new(move |stage| stage.log_in(name))) };
    let act = verb(words, cast)?;
    Ok(Box::new(move |stage| act(&mut stage.actor(name)?)))
}

fn operate(words: &mut Words<'_>, cast: &Cast<'_>) -> Read<Deed> {
    if words.choose("something that the operator does", &[("announce", true), ("give", false)])? {
        let text = words.text();
        return Ok(Box::new(move |stage| stage.send(Input::Announce(text.clone()))));
    }
    let (name, count) = (player(words, cast)?, words.count()?.unwrap_or(1));
    let prize = if words.eat("gold") {
        Prize::Gold
    } else {
        Prize::Item(words.id("an item", &cast.content.items)?)
    };
    Ok(Box::new(move |stage| stage.send(Input::Give(stage.online(name)?, prize, count))))
}

/// Logging in is the one thing done offline.
const VERBS: &[(&str, Option<Verb>)] = &[
    ("walk", Some(|words, cast| go(words, cast, Gait::Walk))),
    ("run", Some(|words, cast| go(words, cast, Gait::Run))),
    ("stop", Some(|_, _| Ok(Box::new(|actor| actor.hold(None, |_| Intent::default()))))),
    ("attack", Some(|_, _| Ok(Box::new(|actor| actor.attack())))),
    (
        "target",
        Some(|words, _| {
            let id = (!words.eat("none")).then(|| numbered(words, "monster")).transpose()?;
            always(Command::Target(id.map(MonsterId)))
        }),
    ),
    ("cast", Some(|words, cast| always(Command::Cast(words.id("a skill", &cast.content.skills)?)))),
    ("respawn", Some(|_, _| always(Command::Respawn))),
    ("move", Some(shift)),
    ("wear", Some(wear)),
    (
        "use",
        Some(|words, cast| {
            let spot = spot(words, cast)?;
            command(move |actor| Ok(Command::Use(actor.place(spot)?)))
        }),
    ),
    (
        "drop",
        Some(|words, cast| some_of(words, cast, |place, count| Command::Drop { place, count })),
    ),
    (
        "destroy",
        Some(|words, cast| some_of(words, cast, |place, count| Command::Destroy { place, count })),
    ),
    ("take", Some(|words, _| always(Command::PickUp(PileId(numbered(words, "pile")?))))),
    ("talk", Some(|words, cast| at_npc(words, cast, "to", |_, npc| Ok(Command::Talk(npc))))),
    ("heal", Some(|words, cast| at_npc(words, cast, "at", |_, npc| Ok(Command::Heal(npc))))),
    ("bind", Some(|words, cast| at_npc(words, cast, "at", |_, npc| Ok(Command::Bind(npc))))),
    (
        "buy",
        Some(|words, cast| {
            let (count, item) =
                (words.count()?.unwrap_or(1), words.id("an item", &cast.content.items)?);
            at_npc(words, cast, "from", move |_, npc| Ok(Command::Buy { npc, item, count }))
        }),
    ),
    (
        "sell",
        Some(|words, cast| {
            let (spot, count) = amount(words, cast)?;
            at_npc(words, cast, "to", move |actor, npc| {
                Ok(Command::Sell { npc, place: actor.place(spot)?, count })
            })
        }),
    ),
    (
        "learn",
        Some(|words, cast| {
            let skill = words.id("a skill", &cast.content.skills)?;
            at_npc(words, cast, "from", move |_, npc| Ok(Command::Learn { npc, skill }))
        }),
    ),
    ("trade", Some(|words, cast| words.choose("a step of a trade", TRADE)?(words, cast))),
    ("party", Some(|words, cast| words.choose("something done in a party", PARTY)?(words, cast))),
    ("quest", Some(|words, cast| words.choose("something done with a quest", QUEST)?(words, cast))),
    ("say", Some(|words, _| always(Command::Say(Channel::World, words.text())))),
    ("logout", Some(|_, _| Ok(Box::new(|actor| actor.stage.send(Input::Leave(actor.id)))))),
    ("login", None),
];

const TRADE: &[(&str, Verb)] = &[
    ("with", |words, cast| {
        let other = player(words, cast)?;
        command(move |actor| Ok(Command::TradeAsk(actor.stage.online(other)?)))
    }),
    ("offer", offer),
    ("accept", |_, _| command(|actor| Ok(Command::TradeAccept(actor.trade_version())))),
    ("cancel", |_, _| always(Command::TradeCancel)),
];

const PARTY: &[(&str, Verb)] = &[
    ("invite", |words, cast| always(Command::PartyInvite(player(words, cast)?))),
    ("accept", |_, _| always(Command::PartyAccept)),
    ("decline", |_, _| always(Command::PartyDecline)),
    ("leave", |_, _| always(Command::PartyLeave)),
    ("say", |words, _| always(Command::Say(Channel::Party, words.text()))),
];

const QUEST: &[(&str, Verb)] = &[
    ("take", |words, cast| {
        let quest = quest(words, cast)?;
        at_npc(words, cast, "from", move |_, npc| Ok(Command::QuestTake { npc, quest }))
    }),
    ("finish", |words, cast| {
        let quest = quest(words, cast)?;
        at_npc(words, cast, "at", move |_, npc| Ok(Command::QuestTurnIn { npc, quest }))
    }),
    ("abandon", |words, cast| always(Command::QuestAbandon(quest(words, cast)?))),
    ("collect", |words, cast| always(Command::QuestCollect(quest(words, cast)?))),
];

fn go(words: &mut Words<'_>, cast: &Cast<'_>, gait: Gait) -> Read<Act> {
    let (goal, heading) = match words.eat("to") {
        true => (Some(goal(words, cast)?), None),
        false => (None, Some(words.heading()?)),
    };
    Ok(Box::new(move |actor| {
        actor.hold(goal, |held| Intent { gait, heading: heading.unwrap_or(held.heading), ..held })
    }))
}

fn goal(words: &mut Words<'_>, cast: &Cast<'_>) -> Read<Goal> {
    type Kind = fn(&mut Words<'_>, &Cast<'_>) -> Read<Goal>;
    const KINDS: [(&str, Kind); 4] = [
        ("monster", |words, _| Ok(Goal::Monster(MonsterId(words.number(1..=u32::MAX)?)))),
        ("player", |words, cast| player(words, cast).map(Goal::Player)),
        ("npc", |words, cast| words.id("a kind of NPC", &cast.content.npcs).map(Goal::Npc)),
        ("land", |words, cast| words.id("a land", &cast.content.lands).map(Goal::Land)),
    ];
    if words.is_at_number() {
        return words.point().map(Goal::Point);
    }
    words.choose("a place or a kind of goal", &KINDS)?(words, cast)
}

fn shift(words: &mut Words<'_>, cast: &Cast<'_>) -> Read<Act> {
    let (from, count) = amount(words, cast)?;
    words.expect("to")?;
    let to = spot(words, cast)?;
    command(move |actor| {
        Ok(Command::Move { from: actor.place(from)?, to: actor.place(to)?, count })
    })
}

fn wear(words: &mut Words<'_>, cast: &Cast<'_>) -> Read<Act> {
    let item = words.id("an item", &cast.content.items)?;
    let equip = cast.content.items[&item].equip.as_ref();
    let to = Place::Worn(equip.ok_or_else(|| words.slip("this cannot be worn"))?.slot);
    command(move |actor| Ok(Command::Move { from: actor.place(Spot::Item(item))?, to, count: 0 }))
}

fn offer(words: &mut Words<'_>, cast: &Cast<'_>) -> Read<Act> {
    let (mut stacks, mut gold) = (Vec::new(), 0);
    while words.peek().is_some() {
        let count = words.count()?;
        match count {
            Some(count) if words.eat("gold") => gold += u64::from(count),
            _ => stacks.push((spot(words, cast)?, count.unwrap_or(0))),
        }
    }
    command(move |actor| {
        let items = stacks.iter().map(|&(spot, count)| Ok((actor.place(spot)?, count)));
        Ok(Command::TradeOffer { items: items.collect::<Played<_>>()?, gold })
    })
}

fn some_of(words: &mut Words<'_>, cast: &Cast<'_>, make: fn(Place, u32) -> Command) -> Read<Act> {
    let (spot, count) = amount(words, cast)?;
    command(move |actor| Ok(make(actor.place(spot)?, count)))
}

fn at_npc(
    words: &mut Words<'_>,
    cast: &Cast<'_>,
    preposition: &str,
    make: impl Fn(&Actor<'_>, NpcId) -> Played<Command> + Send + 'static,
) -> Read<Act> {
    words.expect(preposition)?;
    let kind = words.id("a kind of NPC", &cast.content.npcs)?;
    command(move |actor| make(actor, actor.npc(kind)?.id))
}

fn command(make: impl Fn(&Actor<'_>) -> Played<Command> + Send + 'static) -> Read<Act> {
    Ok(Box::new(move |actor| actor.stage.send(Input::Command(actor.id, make(actor)?))))
}

fn always(fixed: Command) -> Read<Act> {
    command(move |_| Ok(fixed.clone()))
}

fn player(words: &mut Words<'_>, cast: &Cast<'_>) -> Read<Name> {
    words.id("a player of a line above", &cast.names)
}

fn quest(words: &mut Words<'_>, cast: &Cast<'_>) -> Read<QuestId> {
    words.id("a quest", &cast.content.quests)
}

fn numbered(words: &mut Words<'_>, noun: &str) -> Read<u32> {
    words.expect(noun)?;
    words.number(1..=u32::MAX)
}

/// A spot, and how many from it. With no count it is all.
fn amount(words: &mut Words<'_>, cast: &Cast<'_>) -> Read<(Spot, u32)> {
    let count = words.count()?.unwrap_or(0);
    Ok((spot(words, cast)?, count))
}

fn spot(words: &mut Words<'_>, cast: &Cast<'_>) -> Read<Spot> {
    if words.eat("slot") {
        return Ok(Spot::Place(Place::Bag(words.number(1..=255)? - 1)));
    }
    let worn = ["main_hand", "off_hand", "head", "body", "feet"].into_iter().zip(WornSlot::ALL);
    let worn = worn.map(|(name, &slot)| (name, Spot::Place(Place::Worn(slot))));
    let items = cast.content.items.keys().map(|item| (item.0.as_str(), Spot::Item(*item)));
    words.choose("an item, a worn slot or `slot N`", &Vec::from_iter(worn.chain(items)))
}
