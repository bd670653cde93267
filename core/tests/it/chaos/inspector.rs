//! What must hold after every tick, whatever the inputs and the content.

use std::collections::{BTreeMap, BTreeSet};

use waystone_core::content::WornSlot;
use waystone_core::inventory::{Place, Stack};
use waystone_core::{
    Action, CHAT_BYTES, Command, Cooldown, Event, EventKind, GroundArea, Input, Motion, PlayerId,
    Projectile, Realm, RealmEvent, Rules, Scope, Ticks, Unit, UnitId, Warning, Zone, ZoneId,
    ZoneInput, caps,
};

use super::books::Books;
use super::solids::{nobody_is_in_a_wall, nobody_went_through_a_wall};

/// Follows a realm from tick to tick.
pub(crate) struct Inspector {
    books: Books,
    online: BTreeSet<PlayerId>,
    /// A copy of each zone, which is only ever stepped from that zone's own inputs.
    shadows: BTreeMap<ZoneId, Zone>,
}

impl Inspector {
    pub(crate) fn new(realm: &Realm) -> Self {
        Self {
            books: Books::counted(realm),
            online: realm.players().iter().copied().collect(),
            shadows: realm.zones().map(|zone| (zone.id(), zone.clone())).collect(),
        }
    }

    /// Call after each step, with its inputs.
    pub(crate) fn check(&mut self, realm: &Realm, inputs: &[Input]) {
        self.goods_are_conserved(realm);
        self.nobody_is_lost_or_left_behind(realm, inputs);
        self.each_zone_steps_the_same_alone(realm);
        parties_agree(realm);
        events_are_sound(realm);
        for zone in realm.zones() {
            copy_holds_one_party(realm, zone);
            zone.units().for_each(|unit| unit_is_sound(zone, &unit));
            nobody_is_in_a_wall(zone);
            combat_is_within_its_caps(realm, zone);
            assert!(zone.piles().all(|(_, pile)| pile.expires > zone.tick()), "a pile is overdue");
        }
    }

    fn goods_are_conserved(&mut self, realm: &Realm) {
        realm.events().iter().for_each(|event| self.books.enter(event));
        assert_eq!(self.books, Books::counted(realm), "at tick {}", realm.tick());
        assert_eq!(self.books.duplicate(), None);
    }

    fn nobody_is_lost_or_left_behind(&mut self, realm: &Realm, inputs: &[Input]) {
        for input in inputs {
            if let Input::Leave(id) = input {
                assert!(
                    !self.online.contains(id) || !realm.players().contains(id),
                    "{id} could not leave"
                );
            }
        }
        for event in realm.events() {
            match event.event {
                Event::Joined { player, .. } => assert!(self.online.insert(player)),
                Event::Left { player, .. } => assert!(self.online.remove(&player)),
                _ => {}
            }
        }
        assert!(self.online.iter().eq(realm.players()));
        for &id in realm.players() {
            assert_eq!(realm.player_named(realm.name(id).unwrap()), Some(id));
            let saved = realm.character(id).expect("in a zone, or on the way to one");
            assert!(
                saved.health > 0 && !realm.atlas().island(saved.land).unwrap().is_dungeon(),
                "{saved:?}"
            );
            assert!(realm.view(id, Scope::Cells).is_none_or(|view| view.my_unit().is_some()));
        }
        for zone in realm.zones() {
            assert!(
                zone.players().iter().all(|&id| realm.zone_of(id).map(Zone::id) == Some(zone.id()))
            );
        }
    }

    fn each_zone_steps_the_same_alone(&mut self, realm: &Realm) {
        let reloaded = realm.events().iter().any(|event| event.event == Event::Reloaded);
        self.shadows.retain(|&id, _| !reloaded && realm.zone(id).is_some());
        for zone in realm.zones() {
            if let Some((shadow, inputs)) =
                self.shadows.get_mut(&zone.id()).zip(realm.zone_inputs(zone.id()))
            {
                inputs.first().into_iter().for_each(|first| view_and_rules_agree(shadow, first));
                let before = zone.island().land().map.is_some().then(|| shadow.clone());
                let events = shadow.step(inputs);
                before
                    .into_iter()
                    .for_each(|before| nobody_went_through_a_wall(&before, zone, events));
            }
            let shadow = self.shadows.entry(zone.id()).or_insert_with(|| zone.clone());
            assert_eq!(shadow.hash(), zone.hash(), "zone {} at tick {}", zone.id(), realm.tick());
        }
    }
}

/// What a player's view says that they may do is what the zone then lets them do.
fn view_and_rules_agree(zone: &Zone, input: &ZoneInput) {
    use Command::{DuelCancel, TradeAccept, TradeAsk, TradeCancel, TradeOffer};
    let (player, command) = match *input {
        ZoneInput::Command(player, ref command) => (player, command.clone()),
        ZoneInput::Purchase(player, npc, Stack { item, count, .. }) => {
            (player, Command::Buy { npc, item, count })
        }
        ZoneInput::TurnIn(player, npc, quest, _) => (player, Command::QuestTurnIn { npc, quest }),
        ZoneInput::TakeClass(player, class, _) => (player, Command::ChooseClass(class)),
        _ => return,
    };
    let foreseen = zone.view(Some(player), Scope::Zone).may(&command).err();
    let refusal =
        zone.clone().step(std::slice::from_ref(input)).iter().find_map(|event| match event {
            Event::Refused { reason, .. } => Some(*reason),
            _ => None,
        });
    let turns_on_others = matches!(
        command,
        TradeAsk(_) | TradeOffer { .. } | TradeAccept(_) | TradeCancel | DuelCancel
    );
    assert!(
        foreseen == refusal || turns_on_others && foreseen.is_none(),
        "{command:?}: {foreseen:?} {refusal:?}"
    );
}

fn parties_agree(realm: &Realm) {
    let most = realm.atlas().content().world.party_size as usize;
    for id in realm.players() {
        let party = realm.party_of(*id);
        assert!(party.is_empty() || party.contains(id) && (2..=most).contains(&party.len()));
        assert!(party.iter().all(|&mate| realm.party_of(mate) == party));
    }
}

/// Whoever has just left the party is put outside on the next tick.
fn copy_holds_one_party(realm: &Realm, zone: &Zone) {
    let is_settling = |event: &Event| matches!(event, Event::PartyLeft { .. } | Event::Reloaded);
    if let [first, others @ ..] = zone.players()
        && zone.island().is_dungeon()
        && realm.atlas().rules() > Rules::FIRST
        && !realm.events().iter().any(|event| is_settling(&event.event))
    {
        assert!(others.iter().all(|other| realm.party_of(*first).contains(other)), "{others:?}");
    }
}

fn events_are_sound(realm: &Realm) {
    let mut dead = BTreeSet::new();
    for event in realm.events() {
        match &event.event {
            Event::Died { unit, .. } => assert!(dead.insert((event.zone, *unit)), "died twice"),
            Event::Hit { target, damage, absorbed, .. } => {
                assert!(!dead.contains(&(event.zone, *target)) && *damage >= *absorbed.max(&1));
            }
            Event::Said { text, .. }
            | Event::Whispered { text, .. }
            | Event::Announced { text } => {
                assert!((1..=CHAT_BYTES).contains(&text.len()) && !text.contains(char::is_control));
            }
            Event::Refused { reason, .. } => {
                assert!(reason.words(realm.atlas().content()).ends_with('.'))
            }
            _ => {}
        }
    }
}

/// Nothing outlasts its time or its holder, and no content makes a tick or a zone grow without end.
fn combat_is_within_its_caps(realm: &Realm, zone: &Zone) {
    let (view, now) = (zone.view(None, Scope::Zone), zone.tick());
    let projectiles = Vec::from_iter(view.entities_of::<Projectile>());
    assert!(projectiles.len() <= caps::PROJECTILES);
    assert!(projectiles.iter().all(|(_, it)| now < it.launched + it.lasts));
    let areas = Vec::from_iter(view.entities_of::<GroundArea>());
    assert!(areas.len() <= caps::AREAS && areas.iter().all(|(_, area)| now < area.ends));
    for (_, warning) in view.entities_of::<Warning>() {
        let caster = view.unit(warning.caster.unwrap()).unwrap();
        assert!(now < warning.lands && matches!(caster.condition.action, Action::Swing { .. }));
    }
    let spawned = view.details.iter().filter(|(_, details)| details.spawned.is_some());
    assert!(spawned.count() <= caps::SPAWNED as usize);
    for &(id, details) in &view.details {
        let is_in_play = view.unit(id).unwrap().is_alive() && !details.evading;
        assert!(
            view.statuses(id).all(|status| is_in_play && status.left != Some(Ticks(0))),
            "{details:?}"
        );
        if let Some(duel) = details.duel.filter(|duel| duel.is_agreed()) {
            let theirs = view.details(UnitId::Player(duel.with())).duel;
            assert_eq!(theirs.map(|duel| UnitId::Player(duel.with())), Some(id));
        }
    }
    // A plain swing or skill is not counted, and may hit every unit once for each player.
    let is_a_hit =
        |event: &&RealmEvent| event.zone == Some(zone.id()) && event.event.kind() == EventKind::Hit;
    let plain = view.units.len() * (zone.players().len() + 1) + caps::PROJECTILES;
    assert!(realm.events().iter().filter(is_a_hit).count() <= caps::EFFECTS as usize + plain);
}

fn unit_is_sound(zone: &Zone, unit: &Unit) {
    let (island, at) = (zone.island(), unit.body.position);
    assert!(unit.condition.health <= unit.identity.max_health, "{unit:?}");
    assert_eq!(unit.is_alive(), !matches!(unit.condition.action, Action::Dead { .. }), "{unit:?}");
    assert!(unit.is_alive() || unit.body.motion == Motion::Still, "{unit:?}");
    assert!(zone.terrain().walkable(at), "{unit:?}");
    match unit.id {
        UnitId::Player(id) => {
            let (sheet, shown) = (zone.sheet(id).unwrap(), unit.identity);
            let stats = sheet.stats(island.content());
            let [main, off] = [WornSlot::MainHand, WornSlot::OffHand]
                .map(|slot| Some(sheet.bag.get(Place::Worn(slot))?.item));
            assert_eq!(
                (shown.level, shown.max_health, shown.max_shield, shown.main_hand, shown.off_hand),
                (stats.level, stats.max_health, stats.max_shield, main, off)
            );
            let reach = island.content().world.gate_reach;
            let in_gate = island
                .gates()
                .iter()
                .any(|gate| gate.at.within(reach, at) && zone.terrain().clear_line(gate.at, at));
            let may_pass = unit.is_alive()
                && !zone.is_logging_out(id)
                && sheet.wait(Cooldown::Gate, zone.tick()) == Ticks(0);
            assert!(island.terrain().reachable(at) && !(in_gate && may_pass), "{unit:?}");
        }
        UnitId::Monster(id) => {
            let (home, kind) = zone.monster(id).unwrap();
            let strolling = matches!(unit.body.motion, Motion::Stroll(_));
            assert!(!strolling || home.within(kind.wander, at), "{unit:?}");
            let skills_shield =
                island.content().skills.values().any(|skill| !skill.effects.is_empty());
            assert!(unit.condition.shield <= kind.shield || skills_shield, "{unit:?}");
            assert!(!strolling || unit.condition.health == kind.health, "{unit:?}");
        }
    }
}
