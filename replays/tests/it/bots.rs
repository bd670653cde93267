//! Each profile does what it says, also when its views and commands are late.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use waystone_core::bot::{Bot, Profile};
use waystone_core::{
    Atlas, Character, Command, Event, EventKind, Input, Intent, Length, PlayerId, Point, Realm,
    Scope, Tick, UnitId,
};
use waystone_replay::Simulation;

use crate::census::Census;
use crate::runs::{default_world, small_world};

/// The totals of a run.
#[derive(Default)]
struct Tally {
    events: BTreeMap<EventKind, u32>,
    refusals: BTreeMap<String, u32>,
    finished: BTreeMap<String, u32>,
    intents: u32,
    commands: u32,
    farthest: Length,
}

impl Tally {
    fn count(&self, kind: EventKind) -> u32 {
        self.events.get(&kind).copied().unwrap_or(0)
    }
}

/// Views are `lag` ticks old, and inputs take as long to arrive.
fn play(
    atlas: Arc<Atlas>,
    profile: Profile,
    count: u32,
    seconds: u64,
    lag: usize,
) -> (Realm, Tally) {
    let bot = |number| (Bot::new(profile, 3, "b", number).unwrap(), Tick(0), Intent::default());
    let mut bots = Vec::from_iter((1..=count).map(bot));
    let (mut realm, mut tally) = (Realm::new(atlas), Tally::default());
    let join = |(id, bot): (u32, &(Bot, _, _))| {
        Input::Join(PlayerId(id), Box::new(Character::new(bot.0.name())))
    };
    realm.step(&Vec::from_iter((1..).zip(&bots).map(join)));
    let mut past = VecDeque::from(vec![realm.clone(); lag + 1]);
    let mut on_the_way = VecDeque::from(vec![Vec::new(); lag]);
    for _ in 0..seconds * 20 {
        let (mut seen, mut inputs) = (past.pop_front().unwrap(), Vec::new());
        for (id, (bot, wakes, held)) in (1..).map(PlayerId).zip(&mut bots) {
            if *wakes <= realm.tick()
                && let Some(view) = seen.view(id, bot.scope())
            {
                let decision = bot.think(&view);
                assert!((1..=20).contains(&decision.wait.0));
                *wakes = realm.tick() + decision.wait;
                if std::mem::replace(held, decision.intent) != decision.intent {
                    inputs.push(Input::Intent(id, decision.intent));
                    tally.intents += 1;
                }
                tally.commands += u32::from(decision.command.is_some());
                inputs.extend(decision.command.map(|command| Input::Command(id, command)));
                tally.farthest = tally
                    .farthest
                    .max(view.my_unit().unwrap().body.position.distance(Point::MIDDLE));
            }
        }
        on_the_way.push_back(inputs);
        for happened in realm.step(&on_the_way.pop_front().unwrap()) {
            *tally.events.entry(happened.event.kind()).or_default() += 1;
            if let Event::QuestFinished { quest, .. } = happened.event {
                *tally.finished.entry(quest.to_string()).or_default() += 1;
            }
            if let Event::Refused { request, .. } = happened.event {
                *tally.refusals.entry(format!("{request:?}")).or_default() += 1;
            }
        }
        seen.clone_from(&realm);
        past.push_back(seen);
    }
    (realm, tally)
}

#[test]
fn roamers_spread_out_within_a_minute_turn_once_a_second_and_take_no_gate() {
    for lag in [0, 3] {
        let (realm, tally) = play(default_world(), Profile::Roam, 200, 60, lag);
        let units = realm.zones().flat_map(|zone| zone.units());
        let players = units.filter(|unit| matches!(unit.id, UnitId::Player(_)));
        let cells =
            BTreeSet::from_iter(players.map(|unit| waystone_core::Cell::of(unit.body.position)));
        assert!(cells.len() >= 45, "they cover {} cells", cells.len());
        assert!((54..=72).contains(&(tally.intents / 200)), "{} intents", tally.intents);
        assert_eq!(tally.count(EventKind::Travelled), 0);
    }
}

#[test]
fn twitchers_turn_every_tick_and_take_no_gate() {
    let (_, tally) = play(default_world(), Profile::Twitch, 50, 20, 3);
    assert!(tally.intents > 50 * 380, "{} intents", tally.intents);
    assert_eq!(tally.count(EventKind::Travelled), 0);
}

#[test]
fn a_crowd_stays_within_thirty_metres_and_takes_no_gate() {
    for lag in [0, 3] {
        let (_, tally) = play(default_world(), Profile::Crowd, 100, 180, lag);
        assert!(tally.farthest <= Length::metres(30), "{:?}", tally.farthest);
        assert_eq!(tally.count(EventKind::Travelled), 0);
    }
}

#[test]
fn dungeon_bots_form_fives_by_number_and_fight_in_a_copy_each() {
    for lag in [0, 6] {
        let (realm, tally) = play(default_world(), Profile::Dungeon, 12, 60, lag);
        let copies = realm.zones().filter(|zone| zone.island().is_dungeon());
        let bands = copies.map(|zone| Vec::from_iter(zone.players().iter().map(|id| id.0)));
        let expected = [vec![1, 2, 3, 4, 5], vec![6, 7, 8, 9, 10], vec![11, 12]];
        assert_eq!(BTreeSet::from_iter(bands), BTreeSet::from(expected));
        assert!(tally.count(EventKind::Died) >= 6, "{:?}", tally.events);
    }
}

#[test]
fn players_on_a_slow_link_still_fight_shop_trade_quest_and_are_seldom_refused() {
    use EventKind::{Bound, Died, Equipped, Learned, PartyJoined, Refused, Traded, Travelled};
    let (_, tally) = play(default_world(), Profile::Play, 40, 600, 6);
    for kind in [Died, Equipped, Bound, Learned, Traded, PartyJoined, Travelled] {
        assert!(tally.count(kind) >= 5, "{kind}: {:?}", tally.events);
    }
    let finished = &tally.finished;
    assert!(finished.values().filter(|&&count| count >= 5).count() >= 5, "{finished:?}");
    assert!(
        tally.count(Refused) * 8 < tally.commands,
        "{:?} of {}",
        tally.refusals,
        tally.commands
    );
    assert!((300..=780).contains(&(tally.intents / 40)), "{} intents", tally.intents);
}

#[test]
fn players_keep_what_a_quest_asks_for_and_bring_it() {
    let game = "land = [{ id = 'field', radius = 40 }]
        item = [{ id = 'tail', stack = 9, value = 1 }]
        monster = [{ id = 'rat', health = 5, loot = [{ item = 'tail' }] }]
        camps = [{ monster = 'rat', count = 3, apart = 5 }]
        npc = [{ id = 'cook', merchant = {} }]
        npc_spawn = [{ npc = 'cook', at = [0, 0] }]
        quest = [{ id = 'soup', giver = 'cook', tasks = [{ bring = 'tail', count = 12 }] }]";
    let atlas = Atlas::new(1, waystone_content::parse(game).unwrap()).unwrap();
    assert_eq!(play(atlas, Profile::Play, 3, 600, 3).1.finished["soup"], 3);
}

#[test]
fn every_profile_plays_a_game_with_no_gates_npcs_or_items() {
    for &profile in Profile::ALL {
        let (_, tally) = play(small_world(), profile, 6, 60, 2);
        let fights = matches!(profile, Profile::Play | Profile::Dungeon | Profile::Fight);
        assert!(tally.intents > 30 && (tally.count(EventKind::Died) > 0 || !fights), "{profile}");
    }
}

/// The `hour` benchmark asks the same of 200 bots for an hour.
#[test]
fn a_long_run_has_every_kind_of_command_and_event_and_nobody_stuck() {
    let mut simulation =
        Simulation::new(Atlas::new(7, crate::census::game()).unwrap(), Profile::Play, 40);
    let mut census = Census::default();
    for _ in 0..48_000 {
        simulation.step();
        census.take(simulation.realm(), simulation.inputs());
    }
    assert_eq!(census.missing(), [""; 0]);
    assert!(!census.anyone_was_stuck(), "{:?}", (census.stillest_bot, census.stillest_monster));
}

#[test]
fn a_bot_that_never_thinks_counts_as_stuck() {
    let (mut realm, mut census) = (Realm::new(small_world()), Census::default());
    realm.step(&[crate::runs::join(1, "ann")]);
    for _ in 0..2_500 {
        realm.step(&[]);
        census.take(&realm, &[]);
    }
    assert!(census.anyone_was_stuck() && census.stillest_monster.0 < 1_200);
}

#[test]
fn in_the_arena_bots_take_classes_heal_each_other_and_dodge() {
    let arena = concat!(env!("CARGO_MANIFEST_DIR"), "/../content/examples/arena");
    let atlas = Atlas::new(1, waystone_content::load(arena.as_ref()).unwrap()).unwrap();
    let mut simulation = Simulation::new(atlas, Profile::Dungeon, 10);
    let (mut skills, mut heals, mut warned, mut caught) = (BTreeSet::new(), 0, 0, 0);
    for _ in 0..6_000 {
        simulation.step();
        let realm = simulation.realm();
        for event in realm.events() {
            if let Event::Swung { unit: UnitId::Player(_), skill: Some(skill) } = event.event {
                skills.insert(skill);
            }
        }
        let is_a_heal = |input: &&Input| matches!(input, Input::Command(_, Command::CastAt(..)));
        heals += simulation.inputs().iter().filter(is_a_heal).count();
        for view in realm.zones().map(|zone| zone.view(None, Scope::Zone)) {
            for warning in view.warnings() {
                let players =
                    view.units.iter().filter(|unit| unit.id.player().is_some() && unit.is_alive());
                let inside = players
                    .filter(|unit| {
                        warning.footprint.touches(unit.body.position, view.size(unit.id))
                    })
                    .count();
                warned += if warning.shown == view.tick { inside } else { 0 };
                caught += if warning.lands == view.tick.next() { inside } else { 0 };
            }
        }
    }
    assert!(skills.len() >= 14 && heals > 5, "{skills:?}, {heals} heals");
    assert!(warned > 20 && caught * 3 < warned, "{caught} of {warned} were caught");
}

#[test]
fn extras_leave_the_opening_to_a_person() {
    let intrusions = |profile| {
        let mut realm = Realm::new(default_world());
        let mut bots = Vec::from_iter(
            (1..=12).map(|number| (Bot::new(profile, 3, "b", number).unwrap(), Tick(0))),
        );
        let mut inputs = vec![crate::runs::join(13, "ann")];
        inputs.splice(
            ..0,
            (1..).zip(&bots).map(|(id, (bot, _))| crate::runs::join(id, &bot.name().to_string())),
        );
        let (mut kills, mut prompts, mut early_talks) = (0, 0, 0);
        for _ in 0..12_000 {
            realm.step(&std::mem::take(&mut inputs));
            for happened in realm.events() {
                let is_at_the_start = |id| {
                    let zone = realm.zone(happened.zone.unwrap()).unwrap();
                    zone.land().0.as_str() == "meadows"
                        && zone
                            .unit(id)
                            .unwrap()
                            .body
                            .position
                            .within(Length::metres(20), Point::MIDDLE)
                };
                match happened.event {
                    Event::Died { unit: unit @ UnitId::Monster(_), .. } => {
                        kills += u32::from(is_at_the_start(unit))
                    }
                    Event::PartyInvited { player: PlayerId(13), .. }
                    | Event::TradeAsked { with: PlayerId(13), .. } => prompts += 1,
                    Event::Talked { .. } => early_talks += u32::from(realm.tick() < Tick(2_400)),
                    _ => {}
                }
            }
            for (id, (bot, wakes)) in (1..).map(PlayerId).zip(&mut bots) {
                if *wakes <= realm.tick()
                    && let Some(view) = realm.view(id, bot.scope())
                {
                    let decision = bot.think(&view);
                    *wakes = realm.tick() + decision.wait;
                    inputs.push(Input::Intent(id, decision.intent));
                    inputs.extend(decision.command.map(|command| Input::Command(id, command)));
                }
            }
        }
        [kills, prompts, early_talks]
    };
    assert!(intrusions(Profile::Play).iter().all(|&count| count > 0));
    assert_eq!(intrusions(Profile::Extra), [0; 3]);
}
