//! Turns dice into inputs. Most name something that exists, and some are nonsense.

use std::collections::BTreeMap;

use waystone_core::content::{Prize, WornSlot};
use waystone_core::inventory::Place;
use waystone_core::inventory::Serial;
use waystone_core::{
    Angle, Attribution, Channel, Character, Command, Gait, Input, Intent, Intervention, ItemId,
    MonsterId, Name, NpcId, PileId, PlayerId, QuestId, QuestStage, Realm, Scope, SkillId, Tick,
    View,
};

use super::edits::edit;
use super::{Dice, fights, places};

const NAMES: [&str; 5] = ["ann", "bob", "cy", "dee", "éva"];
const LINES: [&str; 4] = ["hello", "", "\x1b[2J\u{202e}", "ÿ\n"];

/// What someone does next.
pub(super) fn act(
    realm: &Realm,
    store: &BTreeMap<Name, Character>,
    dice: &mut Dice<'_>,
) -> Vec<Input> {
    let name = name(dice);
    let Some(id) = realm.player_named(name) else {
        let character = store.get(&name).cloned().unwrap_or_else(|| Character::new(name));
        let gap = dice.below(3) as u32;
        let id = PlayerId(realm.next_player_id().0 + gap);
        if gap == 2 && id.0.is_multiple_of(3) {
            // As a scenario does: in any land, and perhaps with the last who joined.
            let mut lands = realm.atlas().content().lands.keys().cycle();
            let land = *lands.nth(id.0 as usize / 3).unwrap();
            let host = id.0.is_multiple_of(2).then_some(PlayerId(id.0 - 3));
            let at = character.position;
            return vec![Input::JoinAt(id, Box::new(character.placed(land, at)), host)];
        }
        return vec![Input::Join(id, Box::new(character))];
    };
    // A traveller sees nothing of their own, but can still send inputs.
    let view = realm.zone_of(id).unwrap().view(Some(id), Scope::Zone);
    let command = |command| Input::Command(id, command);
    let has_classes = !view.island.content().classes.is_empty();
    let has_places = !view.island.props().is_empty();
    let input = match dice.below(64) {
        0 => [Input::Leave(id), Input::LogOut(id), Input::LogOut(id)][dice.below(3)].clone(),
        62 => edit(&view, dice),
        61 if dice.below(2) == 0 => intervention(id, &view, store, dice),
        1 => Input::Give(id, Prize::Item(item(&view, dice)), count(dice)),
        2 => operator_or_stranger(id, dice),
        3..20 => Input::Intent(id, intent(&view, dice)),
        20..24 => command(Command::Respawn),
        39..48 if has_classes => return fights::act(id, &view, place(&view, dice), dice),
        26..32 | 52..61 if has_places => return places::act(id, &view, dice),
        48..52 if has_places => return fights::act(id, &view, place(&view, dice), dice),
        24..32 => return trade(id, &view, dice),
        63 if dice.below(3) == 0 => {
            // It fills the bag, or nearly.
            let item = item(&view, dice);
            Input::Give(id, Prize::Item(item), 20 * view.island.content().stack_limit(item))
        }
        32..39 => return quest(&view, dice).into_iter().map(command).collect(),
        _ => command(errand(&view, dice)),
    };
    vec![input]
}

/// It may restore them to anybody's save, whose items somebody else then holds.
fn intervention(
    id: PlayerId,
    view: &View,
    store: &BTreeMap<Name, Character>,
    dice: &mut Dice<'_>,
) -> Input {
    let prize = if dice.below(3) == 0 { Prize::Gold } else { Prize::Item(item(view, dice)) };
    let intervention = match (dice.below(12), dice.pick(store.values())) {
        (0, _) => Intervention::Erase,
        (1, _) => return Input::Muted(id),
        (2..6, Some(past)) => Intervention::Restore(Tick(0), Box::new(past.sheet.clone())),
        (6, _) => Intervention::TakeItem(Serial { series: 0, number: dice.below(16) as u64 }),
        (7..10, _) => Intervention::Take(prize, count(dice).into()),
        _ => Intervention::Give(prize, count(dice).into()),
    };
    Input::Intervene(id, Box::new(intervention), Box::new(Attribution::new("sam", &line(dice))))
}

fn operator_or_stranger(id: PlayerId, dice: &mut Dice<'_>) -> Input {
    let stranger = PlayerId(count(dice));
    match dice.below(7) {
        0 => Input::Announce(line(dice)),
        1 => Input::Give(id, Prize::Gold, count(dice)),
        2 => Input::Reseed { secret: [dice.byte(); 16], series: dice.below(3) as u32 },
        3 => Input::Leave(stranger),
        4 => Input::Intent(stranger, Intent::default()),
        5 => Input::Command(id, Command::TradeAsk(stranger)),
        _ => Input::Join(id, Box::default()),
    }
}

/// Heads for a gate, a unit or a pile, or anywhere.
fn intent(view: &View, dice: &mut Dice<'_>) -> Intent {
    let places = (view.island.gates().iter().map(|gate| gate.at))
        .chain(view.units.iter().take(16).map(|unit| unit.body.position))
        .chain(view.piles.first().map(|(_, pile)| pile.at));
    let way = view.my_unit().zip(dice.pick(places)).filter(|_| dice.below(8) > 0);
    Intent {
        gait: [Gait::Still, Gait::Still, Gait::Walk, Gait::Run][dice.below(4)],
        heading: way.map_or_else(
            || Angle(dice.below(1 << 16) as u16),
            |(me, place)| view.terrain().steer(me.body.position, place),
        ),
        attack: dice.below(3) > 0,
    }
}

/// The next move in a trade, often made by both sides at once.
fn trade(id: PlayerId, view: &View, dice: &mut Dice<'_>) -> Vec<Input> {
    let open = view.me.as_ref().and_then(|me| me.dealings.trade.as_ref());
    let players = view.units.iter().filter_map(|unit| match unit.id {
        waystone_core::UnitId::Player(other) => Some(other),
        waystone_core::UnitId::Monster(_) => None,
    });
    let other = open.map(|trade| trade.with).or_else(|| dice.pick(players)).unwrap_or(id);
    let (mine, theirs) = match (open, dice.below(8)) {
        (_, 0) => (Command::TradeCancel, Command::TradeAccept(count(dice))),
        (None, _) => (Command::TradeAsk(other), Command::TradeAsk(id)),
        (Some(trade), 1..5) => {
            (Command::TradeAccept(trade.version), Command::TradeAccept(trade.version))
        }
        (Some(trade), _) => {
            let items = (0..dice.below(3)).map(|_| (place(view, dice), count(dice))).collect();
            let offer = Command::TradeOffer { items, gold: dice.below(8) as u64 };
            let accept = Command::TradeAccept(trade.version + 1);
            return [(id, offer), (other, accept.clone()), (id, accept)][..dice.below(3) + 1]
                .iter()
                .map(|(who, command)| Input::Command(*who, command.clone()))
                .collect();
        }
    };
    let both = [Input::Command(id, mine), Input::Command(other, theirs)];
    both.into_iter().take(dice.below(4) + 1).collect()
}

fn errand(view: &View, dice: &mut Dice<'_>) -> Command {
    let npc = NpcId([1, 1, 1, 1, 1, 1, 0, 2][dice.below(8)]);
    match dice.below(26) {
        0 => Command::Target(Some(MonsterId(count(dice))).filter(|_| dice.below(4) > 0)),
        1..4 => Command::Cast(skill(view, dice)),
        4..7 => Command::Move { from: place(view, dice), to: any_place(dice), count: count(dice) },
        7 | 8 => Command::Use(place(view, dice)),
        9 => Command::Drop { place: place(view, dice), count: count(dice) },
        10 => Command::Destroy { place: place(view, dice), count: count(dice) },
        11 | 12 => {
            Command::PickUp(dice.pick(view.piles.iter().map(|pile| pile.0)).unwrap_or(PileId(1)))
        }
        13 => Command::Talk(npc),
        14 | 15 => Command::Buy { npc, item: item(view, dice), count: count(dice) },
        16 => Command::Sell { npc, place: place(view, dice), count: count(dice) },
        17 => Command::Heal(npc),
        18 => Command::Bind(npc),
        19 => Command::Learn { npc, skill: skill(view, dice) },
        20 | 21 => Command::PartyInvite(name(dice)),
        22 | 23 => Command::PartyAccept,
        24 => [Command::PartyDecline, Command::PartyLeave][dice.below(2)].clone(),
        _ if dice.below(4) == 0 => Command::Whisper(name(dice), line(dice)),
        _ => Command::Say([Channel::World, Channel::Party][dice.below(2)], line(dice)),
    }
}

/// Most often the step that a quest is due.
fn quest(view: &View, dice: &mut Dice<'_>) -> Vec<Command> {
    let npc = NpcId([1, 1, 1, 1, 1, 1, 0, 2][dice.below(8)]);
    let content = view.island.content();
    let held = view.quest_log().into_iter().map(|status| status.id);
    let quest = dice.pick(content.quests.keys().copied().chain(held).chain([QuestId::default()]));
    let quest = quest.unwrap();
    let stage = view.me.as_ref().and_then(|me| Some(me.sheet.quest(content, quest)?.stage));
    let (take, turn_in) = (Command::QuestTake { npc, quest }, Command::QuestTurnIn { npc, quest });
    match (dice.below(16), stage) {
        (0, _) => vec![Command::QuestAbandon(quest)],
        (1, _) => vec![Command::QuestCollect(quest)],
        (2, _) | (4..10, Some(QuestStage::Offered)) => vec![take],
        (10.., Some(QuestStage::Offered)) => vec![take, turn_in],
        (4.., Some(QuestStage::RewardWaits)) => {
            let room = Command::Destroy { place: place(view, dice), count: 0 };
            vec![room, Command::QuestCollect(quest)]
        }
        _ => vec![turn_in],
    }
}

fn name(dice: &mut Dice<'_>) -> Name {
    NAMES[dice.below(NAMES.len())].parse().unwrap()
}

fn line(dice: &mut Dice<'_>) -> String {
    LINES[dice.below(LINES.len())].repeat(dice.below(90) + 1)
}

fn count(dice: &mut Dice<'_>) -> u32 {
    [1, 1, 1, 0, 2, 3, 4, 22, 90, u32::MAX][dice.below(10)]
}

fn item(view: &View, dice: &mut Dice<'_>) -> ItemId {
    let items = view.island.content().items.keys().copied();
    dice.pick(items.chain([ItemId::default()])).unwrap()
}

fn skill(view: &View, dice: &mut Dice<'_>) -> SkillId {
    let skills = view.island.content().skills.keys().copied();
    dice.pick(skills.chain([SkillId::default()])).unwrap()
}

/// Most often a place that holds something.
fn place(view: &View, dice: &mut Dice<'_>) -> Place {
    let held = view.me.iter().flat_map(|me| me.sheet.bag.iter().map(|(place, _)| place));
    let other = any_place(dice);
    dice.pick(held.chain([other])).unwrap()
}

fn any_place(dice: &mut Dice<'_>) -> Place {
    match dice.below(16) {
        slot @ 0..5 => Place::Worn(WornSlot::ALL[slot]),
        5 if dice.below(2) == 0 => Place::Worn(WornSlot::EXTRA[dice.below(2)]),
        5 => Place::Bag(dice.byte()),
        slot => Place::Bag(slot as u8 - 6),
    }
}
