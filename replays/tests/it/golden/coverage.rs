//! The golden replays guard only what happens in them.

use std::collections::BTreeSet;

use waystone_core::{CommandKind, EventKind, Rules};

use super::{PLAYED, Played, first_set};

/// All that the first release had, but for the refusal `EarlierRules`, which it cannot give.
const FIRST_RELEASE: [(&str, &str); 6] = [
    ("input", "Intent Command Join Leave Reseed Announce Give Reload Adopt"),
    ("zone-input", "Intent Command Arrive Leave Party Purchase Grant"),
    (
        "command",
        "Target Cast Respawn Move Use Drop Destroy PickUp Talk Buy Sell Heal Bind Learn TradeAsk
        TradeOffer TradeAccept TradeCancel PartyInvite PartyAccept PartyDecline PartyLeave Say",
    ),
    (
        "event",
        "Refused Joined Left Arrived Travelled CopyMade CopyDropped Engaged GaveUp CameHome
        Revived Swung Missed Hit KnockedBack Died Healed Shielded Gained Levelled Respawned Made
        Destroyed Passed Equipped Talked Bound Learned TradeAsked TradeOpened Traded TradeEnded
        PartyInvited PartyJoined PartyLeft Said Announced Reloaded",
    ),
    ("cause", "Login Logout Kit Loot Gift Purchase Sale Fee Used Discarded Expired"),
    (
        "refusal",
        "NotOnline AlreadyOnline BadPlayerId BadCharacter Dead NotDead TooSoon TooFar
        NoSuchMonster NoTarget UnknownSkill Casting NoSuchPlace EmptyPlace StackFull PartialSwap
        WrongSlot UnknownItem BagFull NotUsable Unhurt BadCount NoSuchPile NotYours TooManyPiles
        NoSuchNpc NotOffered NotForSale Worthless TooPoor TooRich NotInDungeon AlreadyKnown
        LevelTooLow NoSuchPlayer Yourself AlreadyTrading NotTrading BadOffer OfferChanged
        NoRoomForTrade AlreadyInParty NotInParty NotInvited PartyFull NothingToSay ChatTooFast
        FaultyContent LandChanged",
    ),
];

/// What quests added, but for commands and events, which a build can list for itself.
const QUESTS: [(&str, &str); 3] = [
    ("zone-input", "TurnIn"),
    ("cause", "Quest"),
    (
        "refusal",
        "AlreadyOnQuest AlreadyFinished FinishFirst NotOnQuest TasksLeft RewardWaits NoRewardWaits",
    ),
];

fn listed(groups: &[(&str, &str)]) -> impl Iterator<Item = String> {
    groups.iter().flat_map(|(group, kinds)| {
        kinds.split_whitespace().map(move |kind| format!("{group} {kind}"))
    })
}

fn unmet(wanted: impl Iterator<Item = String>, among: impl Fn(&Played) -> bool) -> Vec<String> {
    let played = PLAYED.iter().filter(|played| among(played));
    let met = BTreeSet::from_iter(played.flat_map(|played| &played.witness.met));
    wanted.filter(|kind| !met.contains(kind)).collect()
}

#[test]
fn the_first_set_has_every_input_command_event_cause_and_refusal_of_its_release() {
    assert_eq!(unmet(listed(&FIRST_RELEASE), |played| played.set == first_set()), [""; 0]);
}

#[test]
fn the_set_of_quests_has_all_that_they_added() {
    assert_eq!(unmet(listed(&QUESTS), |played| played.set.ends_with("quests")), [""; 0]);
}

#[test]
fn every_command_event_and_rules_number_of_this_build_is_in_some_golden_replay() {
    let commands = CommandKind::ALL.iter().map(|kind| format!("command {kind:?}"));
    let events = EventKind::ALL.iter().map(|kind| format!("event {kind:?}"));
    let rules = (1..=Rules::LATEST.number()).map(|number| format!("rules {number}"));
    assert_eq!(unmet(commands.chain(events).chain(rules), |_| true), [""; 0]);
}
