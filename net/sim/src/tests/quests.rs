use net_proto::{Outcome, Proof, Status};
use waystone_core::bot::{Bot, Profile};
use waystone_core::{Command, Event, QuestStage, Scope};

use super::ATLAS;
use crate::network::LinkConditions;
use crate::sim::Sim;

fn stages(sim: &mut Sim, player: usize) -> Vec<QuestStage> {
    let view = sim.client(player).view(Scope::Zone).unwrap();
    view.quest_log().iter().map(|quest| quest.stage).collect()
}

#[test]
fn a_quest_that_was_confirmed_outlasts_a_crash_and_a_logout() {
    let (mut sim, content) = (Sim::with_one_world(), ATLAS.content());
    let offers = ATLAS.island(content.world.start).unwrap().npcs().iter().find_map(|npc| {
        let (&quest, _) = content.quests.iter().find(|(_, quest)| quest.giver == npc.kind)?;
        Some((npc.at, Command::QuestTake { npc: npc.id, quest }))
    });
    let (place, take) = offers.unwrap();
    sim.place("alice", place);
    let alice = sim.guest("alice");
    assert_eq!(stages(&mut sim, alice), []);
    assert_eq!(sim.order(alice, take.clone()), Outcome::Done);

    sim.kill(100);
    sim.within(5000, |sim| {
        sim.client(alice).stats().reconnects == 1 && sim.client(alice).status() == Status::Playing
    });
    assert!(matches!(sim.order(alice, take), Outcome::Refused(_)));
    sim.client(alice).leave();
    sim.run(2000);
    let again = sim.guest("alice");
    assert_eq!(stages(&mut sim, again), [QuestStage::UnderWay]);
}

#[test]
fn a_bot_finishes_a_quest_over_a_lossy_network_while_its_server_keeps_crashing() {
    let mut sim = Sim::with_one_world();
    for number in 1..=6 {
        let bot = Bot::new(Profile::Play, 1, "bot", number).unwrap();
        sim.add_bot(0, bot, Proof::Guest, LinkConditions::steady(40, 5));
    }
    let finished = (0..20).any(|_| {
        sim.run(30_000);
        sim.kill(100);
        (0..6).any(|bot| sim.events(bot).any(|event| matches!(event, Event::QuestFinished { .. })))
    });
    assert!(finished);
}
