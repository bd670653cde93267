//! The wording of events, for the chat and for toasts.

use egui_macroquad::egui::Color32;
use waystone_core::{Cause, Channel, Event, Holder, Motion, PlayerId, UnitId};

use super::PlayFrame;
use crate::prop;
use crate::ui::{goods_name, theme};

/// The colour of lines that matter least.
pub(super) const ASIDE: Color32 = Color32::from_rgb(204, 210, 220);

/// None for events that the scene already shows, and for those that concern only other players.
pub(super) fn chat_line(frame: &PlayFrame<'_>, event: &Event) -> Option<(Color32, String)> {
    let (me, content) = (frame.me.id, frame.content);
    let other = |player, with| frame.name(if player == me { with } else { player });
    let goods =
        |verb: &str, goods| (theme::GOLD, format!("You {verb} {}.", goods_name(content, goods)));
    let mine = Holder::Player(me);
    Some(match *event {
        Event::Said { name, channel: Channel::Party, ref text, .. } => {
            (theme::SHIELD, format!("[Party] {name}: {text}"))
        }
        Event::Whispered { player, name, to_name, ref text, .. } => match player == me {
            true => (theme::WHISPER, format!("To {to_name}: {text}")),
            false => (theme::WHISPER, format!("{name} whispers: {text}")),
        },
        Event::Said { name, ref text, .. } => (theme::TEXT, format!("{name}: {text}")),
        Event::Announced { ref text } => {
            (Color32::from_rgb(255, 170, 70), format!("[Server] {text}"))
        }
        Event::Made { holder, goods: ref what, cause } if holder == mine => match cause {
            Cause::Kit | Cause::Login => return None,
            Cause::Loot => goods("find", what),
            Cause::Purchase => goods("buy", what),
            Cause::Gathered => goods("gather", what),
            Cause::Crafted => goods("make", what),
            Cause::Dismantled => goods("get back", what),
            _ => goods("receive", what),
        },
        Event::Destroyed { holder, goods: ref what, cause } if holder == mine => match cause {
            Cause::Purchase | Cause::Fee => goods("pay", what),
            Cause::Quest => goods("hand in", what),
            Cause::Sale => goods("sell", what),
            Cause::Crafted | Cause::Built => (ASIDE, goods("use", what).1),
            Cause::Discarded => goods("destroy", what),
            _ => return None,
        },
        Event::Passed { from, to, goods: ref what } => match (from, to) {
            (Holder::Pile(_), _) if to == mine => goods("pick up", what),
            (_, Holder::Pile(_)) if from == mine => goods("drop", what),
            _ if from == mine => goods("hand over", what),
            _ if to == mine => goods("receive", what),
            _ => return None,
        },
        Event::Levelled { player, level } if player == me => {
            (theme::EXPERIENCE, format!("You reach level {level}."))
        }
        Event::Learned { player, skill } if player == me => {
            (theme::EXPERIENCE, format!("You learn {}.", content.skill_name(&skill)))
        }
        Event::Bound { player, .. } if player == me => {
            (theme::NPC, "When you die, you will wake here.".into())
        }
        Event::QuestTaken { player, quest } if player == me => {
            (theme::GOLD, format!("You take the quest {}.", content.quest_name(&quest)))
        }
        Event::QuestAbandoned { player, quest } if player == me => {
            (ASIDE, format!("You give up {}.", content.quest_name(&quest)))
        }
        Event::QuestFinished { player, quest } if player == me => {
            (theme::NPC, format!("You finish {}.", content.quest_name(&quest)))
        }
        Event::RewardHeld { player, ref goods, .. } if player == me => {
            let name = goods_name(content, goods);
            (
                theme::EXPERIENCE,
                format!("There is no room for {name}. It waits for you to collect it."),
            )
        }
        Event::RewardCollected { player, goods: ref what, .. } if player == me => {
            goods("collect", what)
        }
        Event::TradeAsked { player, with } if player == me => {
            (ASIDE, format!("You ask {} to trade.", frame.name(with)))
        }
        Event::TradeEnded { player, with } if [player, with].contains(&me) => {
            (ASIDE, format!("The trade with {} is off.", other(player, with)))
        }
        Event::Traded { player, with } if [player, with].contains(&me) => {
            (theme::NPC, format!("You trade with {}.", other(player, with)))
        }

        Event::PartyJoined { player, .. } if player == me => {
            (theme::SHIELD, "You join a party.".into())
        }
        Event::PartyLeft { player, .. } if player == me => {
            (theme::SHIELD, "You are no longer in a party.".into())
        }
        Event::Expelled { player } if player == me => {
            (theme::SHIELD, "That dungeon is your old party's, so you are put outside.".into())
        }
        Event::LockedOut { player, wait, .. } if player == me => {
            let seconds = wait.to_seconds_ceil();
            (ASIDE, format!("That monster has paid you lately. It pays again in {seconds} s."))
        }
        Event::MonsterSaid { kind, ref text, .. } => {
            (theme::MONSTER, format!("{}: {text}", content.monster_name(&kind)))
        }
        Event::MonsterAnnounced { kind, ref text, .. } => {
            (theme::CAST, format!("[World] {}: {text}", content.monster_name(&kind)))
        }
        Event::PropSaid { kind, ref text, .. } => {
            (theme::GOLD, format!("{}: {text}", content.prop_name(&kind)))
        }
        Event::PropAnnounced { kind, ref text, .. } => {
            (theme::CAST, format!("[World] {}: {text}", content.prop_name(&kind)))
        }
        Event::Built { player, kind, .. } if player == me => {
            (theme::NPC, format!("You build the {}.", content.structure_name(&kind)))
        }
        Event::StructureHit { kind, health: 0, .. } => {
            (ASIDE, format!("The {} is destroyed.", content.structure_name(&kind)))
        }
        Event::ClassChosen { player, class } if player == me => {
            (theme::EXPERIENCE, format!("Your class is {}.", content.class_name(&class)))
        }
        Event::DuelAsked { player, with } if player == me => {
            (ASIDE, format!("You challenge {} to a duel.", frame.name(with)))
        }
        Event::DuelEnded { player, with, winner } if [player, with].contains(&me) => {
            (theme::CAST, format!("{}.", duel_result(frame, other(player, with), winner)))
        }
        Event::Evading { monster, .. } if frame.me.dealings.target == Some(monster) => {
            let name = &frame.view.monster(monster)?.1.name;
            (ASIDE, format!("The {name} gives up, and cannot be hurt until it is home."))
        }
        _ => return None,
    })
}

/// The toast for an event, if it deserves one.
pub(super) fn toast(frame: &PlayFrame<'_>, event: &Event) -> Option<String> {
    let (me, content) = (frame.me.id, frame.content);
    Some(match *event {
        Event::QuestTaken { player, quest } if player == me => {
            format!("New quest: {}", content.quest_name(&quest))
        }
        Event::QuestAdvanced { player, quest, monster, done, needed } if player == me => {
            let slain = content.monsters.get(&monster).map_or("", |kind| &kind.name);
            format!("{}: {slain} {done} of {needed}", content.quest_name(&quest))
        }
        Event::QuestProgressed { player, quest, goal, done, needed } if player == me => {
            let tasks = frame.me.sheet.quest(content, quest)?.tasks;
            let mut task =
                tasks.into_iter().find(|task| (task.goal, task.needed) == (goal, needed))?;
            task.done = done;
            format!("{}: {}", content.quest_name(&quest), task.words(content))
        }
        // A prop that is not drawn has nothing for its words to hang over.
        Event::PropSaid { kind, to, ref text, .. } if to == UnitId::Player(me) => {
            content.props.get(&kind).filter(|kind| prop::height(&kind.look) == 0.0)?;
            text.clone()
        }
        Event::QuestFinished { player, quest } if player == me => {
            format!("Quest complete: {}", content.quest_name(&quest))
        }
        Event::DuelEnded { player, with, winner: winner @ Some(_) }
            if [player, with].contains(&me) =>
        {
            duel_result(frame, frame.name(if player == me { with } else { player }), winner)
        }
        _ => return None,
    })
}

/// The warning for an event that stopped the player, if it is one.
pub(super) fn warning(frame: &PlayFrame<'_>, event: &Event) -> Option<String> {
    match *event {
        Event::Barred { player, reason, .. } if player == frame.me.id => {
            Some(format!("The gate is barred. {}", reason.words(frame.content)))
        }
        Event::WorkStopped { player, job } if player == frame.me.id => {
            // The event gives no reason, but one that still holds is worth telling.
            let why = frame.may_work(job).err().filter(|_| frame.unit.body.motion == Motion::Still);
            Some(why.unwrap_or_else(|| "Your work is broken off. It cost you nothing.".into()))
        }
        _ => None,
    }
}

fn duel_result(frame: &PlayFrame<'_>, rival: &str, winner: Option<PlayerId>) -> String {
    match winner {
        Some(winner) if winner == frame.me.id => format!("You win the duel with {rival}"),
        Some(_) => format!("{rival} wins the duel"),
        None => format!("The duel with {rival} is off"),
    }
}
