//! Parses the verbs into actions. Each is checked against the content when it is parsed, and turned
//! into inputs when it is due.

mod exact;
mod fights;
mod places;

use waystone_core::bot::Profile;
use waystone_core::content::{Appearance, Colour, Hairstyle, Prize};
use waystone_core::inventory::Place;
use waystone_core::{
    Attribution, Channel, Command, Edit, Gait, Input, Intent, Intervention, Name, NpcId, PileId,
    QuestId, Ticks,
};

pub(super) use self::exact::input_line;
use super::actor::Actor;
use super::controls::Goal;
use super::names::{ItemRef, MonsterName, PropName};
use super::roster::Roster;
use super::runner::{Action, RunResult};
use super::words::{Parsed, Words};

/// An action by a player who is online.
type PlayerAction = Box<dyn Fn(&mut Actor<'_>) -> RunResult + Send + Sync>;
type Verb = fn(&mut Words<'_>, &Roster<'_>) -> Parsed<PlayerAction>;

/// Reads what follows a line's time, and says which player does it.
pub(super) fn read(
    words: &mut Words<'_>,
    roster: &mut Roster<'_>,
) -> Parsed<(Action, Option<Name>)> {
    // A player may be called `input`, and no verb begins with a quote.
    let mut rest = words.clone();
    if rest.eat("input") && rest.clone().quoted().is_ok() {
        *words = rest;
        return Ok((exact::input(words, roster)?, None));
    }
    if words.eat("operator") {
        return Ok((operator_action(words, roster)?, None));
    }
    let name = player(words, roster)?;
    let action: Action = match words.choose("something that a player does", VERBS)? {
        Some(verb) => {
            let act = verb(words, roster)?;
            Box::new(move |runner| act(&mut runner.actor(name)?))
        }
        None => Box::new(move |runner| runner.log_in(name)),
    };
    Ok((action, Some(name)))
}

fn operator_action(words: &mut Words<'_>, roster: &Roster<'_>) -> Parsed<Action> {
    type Parser = fn(&mut Words<'_>, &Roster<'_>) -> Parsed<Action>;
    let verbs: [(&str, Parser); 7] = [
        ("announce", announce),
        ("give", give),
        ("take", take),
        ("erase", erase),
        ("kick", kick),
        ("spawn", spawn),
        ("demolish", places::demolish),
    ];
    words.choose("something that the operator does", &verbs)?(words, roster)
}

fn announce(words: &mut Words<'_>, _: &Roster<'_>) -> Parsed<Action> {
    let text = words.text();
    Ok(Box::new(move |runner| runner.send(Input::Announce(text.clone()))))
}

fn spawn(words: &mut Words<'_>, roster: &Roster<'_>) -> Parsed<Action> {
    let kind = words.id("a monster", &roster.content.monsters)?;
    words.expect("at")?;
    let edit = Edit::Spawn(kind, words.point()?);
    edit_land(words, roster, edit)
}

/// Makes an edit in the land that follows `in`, or else in the starting land.
fn edit_land(words: &mut Words<'_>, roster: &Roster<'_>, edit: Edit) -> Parsed<Action> {
    let land = if words.eat("in") { roster.open_land(words)? } else { roster.content.world.start };
    Ok(Box::new(move |runner| {
        let zone = runner.realm.zones().find(|zone| zone.land() == land).map(|zone| zone.id());
        runner.send(Input::Edit(zone.unwrap_or_default(), Box::new(edit.clone())))
    }))
}

fn give(words: &mut Words<'_>, roster: &Roster<'_>) -> Parsed<Action> {
    let (name, prize, count) = player_and_prize(words, roster)?;
    Ok(Box::new(move |runner| runner.send(Input::Give(runner.online(name)?, prize, count))))
}

fn take(words: &mut Words<'_>, roster: &Roster<'_>) -> Parsed<Action> {
    let (name, prize, count) = player_and_prize(words, roster)?;
    Ok(intervene(name, Intervention::Take(prize, count.into())))
}

fn erase(words: &mut Words<'_>, roster: &Roster<'_>) -> Parsed<Action> {
    Ok(intervene(player(words, roster)?, Intervention::Erase))
}

fn kick(words: &mut Words<'_>, roster: &Roster<'_>) -> Parsed<Action> {
    let name = player(words, roster)?;
    Ok(Box::new(move |runner| runner.send(Input::Leave(runner.online(name)?))))
}

fn intervene(name: Name, intervention: Intervention) -> Action {
    let (what, who) = (Box::new(intervention), Box::new(Attribution::new("scenario", "")));
    Box::new(move |runner| {
        runner.send(Input::Intervene(runner.online(name)?, what.clone(), who.clone()))
    })
}

fn player_and_prize(words: &mut Words<'_>, roster: &Roster<'_>) -> Parsed<(Name, Prize, u32)> {
    let (name, count) = (player(words, roster)?, words.count()?.unwrap_or(1));
    let prize = if words.eat("gold") {
        Prize::Gold
    } else {
        Prize::Item(words.id("an item", &roster.content.items)?)
    };
    Ok((name, prize, count))
}

/// `login` has no parser, because it is the only verb for a player who is offline.
const VERBS: &[(&str, Option<Verb>)] = &[
    ("walk", Some(|words, roster| go(words, roster, Gait::Walk))),
    ("run", Some(|words, roster| go(words, roster, Gait::Run))),
    ("stop", Some(|_, _| Ok(Box::new(|actor| actor.hold(None, |_| Intent::default()))))),
    ("attack", Some(|_, _| Ok(Box::new(|actor| actor.attack())))),
    ("hold", Some(exact::hold)),
    ("fight", Some(fights::fight)),
    ("wait", Some(wait)),
    ("bot", Some(bot)),
    ("remember", Some(|_, _| Ok(Box::new(|actor| actor.remember())))),
    ("target", Some(fights::target)),
    ("cast", Some(fights::cast)),
    ("class", Some(fights::choose_class)),
    ("duel", Some(|words, roster| words.choose("a step of a duel", fights::DUEL)?(words, roster))),
    ("respawn", Some(|_, _| always(Command::Respawn))),
    ("move", Some(move_item)),
    ("wear", Some(wear)),
    (
        "use",
        Some(|words, roster| {
            places::use_prop(words, roster).unwrap_or_else(|| fights::use_item(words, roster))
        }),
    ),
    ("craft", Some(places::craft)),
    ("build", Some(places::build)),
    ("dismantle", Some(places::dismantle)),
    (
        "drop",
        Some(|words, roster| some_of(words, roster, |place, count| Command::Drop { place, count })),
    ),
    (
        "destroy",
        Some(|words, roster| {
            some_of(words, roster, |place, count| Command::Destroy { place, count })
        }),
    ),
    ("take", Some(take_pile)),
    ("talk", Some(|words, roster| at_npc(words, roster, "to", |_, npc| Ok(Command::Talk(npc))))),
    ("heal", Some(|words, roster| at_npc(words, roster, "at", |_, npc| Ok(Command::Heal(npc))))),
    ("bind", Some(|words, roster| at_npc(words, roster, "at", |_, npc| Ok(Command::Bind(npc))))),
    (
        "buy",
        Some(|words, roster| {
            let (count, item) =
                (words.count()?.unwrap_or(1), words.id("an item", &roster.content.items)?);
            at_npc(words, roster, "from", move |_, npc| Ok(Command::Buy { npc, item, count }))
        }),
    ),
    (
        "sell",
        Some(|words, roster| {
            let (item_ref, count) = amount(words, roster)?;
            at_npc(words, roster, "to", move |actor, npc| {
                Ok(Command::Sell { npc, place: actor.place(item_ref)?, count })
            })
        }),
    ),
    (
        "learn",
        Some(|words, roster| {
            let skill = words.id("a skill", &roster.content.skills)?;
            at_npc(words, roster, "from", move |_, npc| Ok(Command::Learn { npc, skill }))
        }),
    ),
    ("trade", Some(|words, roster| words.choose("a step of a trade", TRADE)?(words, roster))),
    (
        "party",
        Some(|words, roster| words.choose("something done in a party", PARTY)?(words, roster)),
    ),
    (
        "quest",
        Some(|words, roster| words.choose("something done with a quest", QUEST)?(words, roster)),
    ),
    ("say", Some(|words, _| always(Command::Say(Channel::World, words.text())))),
    (
        "whisper",
        Some(|words, roster| always(Command::Whisper(player(words, roster)?, words.text()))),
    ),
    ("look", Some(look)),
    ("logout", Some(|_, _| Ok(Box::new(|actor| actor.log_out())))),
    ("login", None),
];

const TRADE: &[(&str, Verb)] = &[
    ("with", |words, roster| {
        let other = player(words, roster)?;
        command(move |actor| Ok(Command::TradeAsk(actor.runner.online(other)?)))
    }),
    ("offer", offer),
    ("accept", |_, _| command(|actor| Ok(Command::TradeAccept(actor.trade_version())))),
    ("cancel", |_, _| always(Command::TradeCancel)),
];

const PARTY: &[(&str, Verb)] = &[
    ("invite", |words, roster| always(Command::PartyInvite(player(words, roster)?))),
    ("accept", |_, _| always(Command::PartyAccept)),
    ("decline", |_, _| always(Command::PartyDecline)),
    ("leave", |_, _| always(Command::PartyLeave)),
    ("say", |words, _| always(Command::Say(Channel::Party, words.text()))),
];

const QUEST: &[(&str, Verb)] = &[
    ("take", |words, roster| {
        let quest = quest(words, roster)?;
        at_npc(words, roster, "from", move |_, npc| Ok(Command::QuestTake { npc, quest }))
    }),
    ("finish", |words, roster| {
        let quest = quest(words, roster)?;
        at_npc(words, roster, "at", move |_, npc| Ok(Command::QuestTurnIn { npc, quest }))
    }),
    ("abandon", |words, roster| always(Command::QuestAbandon(quest(words, roster)?))),
    ("collect", |words, roster| always(Command::QuestCollect(quest(words, roster)?))),
];

fn look(words: &mut Words<'_>, _: &Roster<'_>) -> Parsed<PlayerAction> {
    let colour = |words: &mut Words<'_>, of: &str| {
        words.expect(of)?;
        let digits = words.word("a colour")?;
        Colour::parse(&format!("#{digits}"))
            .ok_or_else(|| words.error("a colour is six hex digits with no `#`, such as `b04a22`"))
    };
    let mut look = Appearance::default();
    look.hairstyle = words.choose("a hairstyle", Hairstyle::ALL)?;
    (look.skin, look.hair) = (colour(words, "skin")?, colour(words, "hair")?);
    look.cape = words.peek().map(|_| colour(words, "cape")).transpose()?;
    always(Command::SetAppearance(look))
}

fn go(words: &mut Words<'_>, roster: &Roster<'_>, gait: Gait) -> Parsed<PlayerAction> {
    if !words.eat("to") {
        let heading = words.heading()?;
        return Ok(Box::new(move |actor| {
            actor.hold(None, |held| Intent { gait, heading, ..held })
        }));
    }
    let destination = destination(words, roster)?;
    Ok(Box::new(move |actor| {
        let goal = match destination {
            Destination::Fixed(goal) => goal,
            Destination::Monster(name) => Goal::Monster(actor.monster(name)?),
        };
        actor.hold(Some(goal), |held| Intent { gait, ..held })
    }))
}

/// A goal as it is written.
#[derive(Clone, Copy)]
enum Destination {
    Fixed(Goal),
    Monster(MonsterName),
}

fn destination(words: &mut Words<'_>, roster: &Roster<'_>) -> Parsed<Destination> {
    use Destination::{Fixed, Monster};
    type Kind = fn(&mut Words<'_>, &Roster<'_>) -> Parsed<Destination>;
    const KINDS: [(&str, Kind); 5] = [
        ("monster", |words, roster| MonsterName::read(words, roster).map(Monster)),
        ("player", |words, roster| Ok(Fixed(Goal::Player(player(words, roster)?)))),
        ("npc", |words, roster| {
            Ok(Fixed(Goal::Npc(words.id("a kind of NPC", &roster.content.npcs)?)))
        }),
        ("prop", |words, roster| Ok(Fixed(Goal::Prop(PropName::read(words, roster)?)))),
        ("land", |words, roster| Ok(Fixed(Goal::Land(words.id("a land", &roster.content.lands)?)))),
    ];
    if words.is_at_number() {
        return Ok(Fixed(Goal::Point(words.point()?)));
    }
    words.choose("a place or a kind of goal", &KINDS)?(words, roster)
}

fn wait(words: &mut Words<'_>, _: &Roster<'_>) -> Parsed<PlayerAction> {
    let time = Ticks(words.time(Some(0))? as u32);
    Ok(Box::new(move |actor| actor.wait(time)))
}

fn bot(words: &mut Words<'_>, _: &Roster<'_>) -> Parsed<PlayerAction> {
    let names = Vec::from_iter(Profile::ALL.iter().map(Profile::to_string));
    let profiles =
        Vec::from_iter(names.iter().map(String::as_str).zip(Profile::ALL.iter().copied()));
    let profile = words.peek().map(|_| words.choose("a bot's profile", &profiles)).transpose()?;
    Ok(Box::new(move |actor| actor.hand_to_bot(profile.unwrap_or_default())))
}

fn take_pile(words: &mut Words<'_>, _: &Roster<'_>) -> Parsed<PlayerAction> {
    let number = numbered(words, "pile")?.map(PileId);
    command(move |actor| {
        let nearest =
            || actor.nearest("pile", |zone, _| zone.piles().map(|(id, it)| (id, it.at)).collect());
        number.map_or_else(nearest, Ok).map(Command::PickUp)
    })
}

fn move_item(words: &mut Words<'_>, roster: &Roster<'_>) -> Parsed<PlayerAction> {
    let (from, count) = amount(words, roster)?;
    words.expect("to")?;
    let to = item_ref(words, roster)?;
    command(move |actor| {
        Ok(Command::Move { from: actor.place(from)?, to: actor.place(to)?, count })
    })
}

fn wear(words: &mut Words<'_>, roster: &Roster<'_>) -> Parsed<PlayerAction> {
    let item = words.id("an item", &roster.content.items)?;
    let equip = roster.content.items[&item].equip.as_ref();
    let to = Place::Worn(equip.ok_or_else(|| words.error("this cannot be worn"))?.slot);
    command(move |actor| {
        Ok(Command::Move { from: actor.place(ItemRef::Item(item))?, to, count: 0 })
    })
}

fn offer(words: &mut Words<'_>, roster: &Roster<'_>) -> Parsed<PlayerAction> {
    let (mut stacks, mut gold) = (Vec::new(), 0);
    while words.peek().is_some() {
        let count = words.count()?;
        match count {
            Some(count) if words.eat("gold") => gold += u64::from(count),
            _ => stacks.push((item_ref(words, roster)?, count.unwrap_or(0))),
        }
    }
    command(move |actor| {
        let items = stacks.iter().map(|&(item_ref, count)| Ok((actor.place(item_ref)?, count)));
        Ok(Command::TradeOffer { items: items.collect::<RunResult<_>>()?, gold })
    })
}

fn some_of(
    words: &mut Words<'_>,
    roster: &Roster<'_>,
    make: fn(Place, u32) -> Command,
) -> Parsed<PlayerAction> {
    let (item_ref, count) = amount(words, roster)?;
    command(move |actor| Ok(make(actor.place(item_ref)?, count)))
}

fn at_npc(
    words: &mut Words<'_>,
    roster: &Roster<'_>,
    preposition: &str,
    make: impl Fn(&Actor<'_>, NpcId) -> RunResult<Command> + Send + Sync + 'static,
) -> Parsed<PlayerAction> {
    words.expect(preposition)?;
    let kind = words.id("a kind of NPC", &roster.content.npcs)?;
    command(move |actor| make(actor, actor.npc(kind)?.id))
}

fn command(
    make: impl Fn(&mut Actor<'_>) -> RunResult<Command> + Send + Sync + 'static,
) -> Parsed<PlayerAction> {
    Ok(Box::new(move |actor| {
        let command = make(actor)?;
        actor.runner.send(Input::Command(actor.id, command))
    }))
}

fn always(fixed: Command) -> Parsed<PlayerAction> {
    command(move |_| Ok(fixed.clone()))
}

fn player(words: &mut Words<'_>, roster: &Roster<'_>) -> Parsed<Name> {
    words.id("a player of a line above", &roster.names)
}

fn quest(words: &mut Words<'_>, roster: &Roster<'_>) -> Parsed<QuestId> {
    words.id("a quest", &roster.content.quests)
}

/// `noun`, and its number unless the nearest is meant.
fn numbered(words: &mut Words<'_>, noun: &str) -> Parsed<Option<u32>> {
    words.expect(noun)?;
    words.peek().map(|_| words.number(1..=u32::MAX)).transpose()
}

/// An item reference, and a count. A count of 0 means the whole stack.
fn amount(words: &mut Words<'_>, roster: &Roster<'_>) -> Parsed<(ItemRef, u32)> {
    let count = words.count()?.unwrap_or(0);
    Ok((item_ref(words, roster)?, count))
}

fn item_ref(words: &mut Words<'_>, roster: &Roster<'_>) -> Parsed<ItemRef> {
    if words.eat("slot") {
        return Ok(ItemRef::Place(Place::Bag(words.number(1..=255)? - 1)));
    }
    let worn =
        roster.content.worn_slots().map(|(slot, name)| (name, ItemRef::Place(Place::Worn(slot))));
    let items = roster.content.items.keys().map(|item| (item.0.as_str(), ItemRef::Item(*item)));
    words.choose("an item, a worn slot or `slot N`", &Vec::from_iter(worn.chain(items)))
}
