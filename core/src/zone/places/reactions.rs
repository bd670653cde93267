//! A prop's rules. Phase: players who have entered or left a region set them off.

use crate::content::{AiRule, Deed, Goal, Part, Trigger};
use crate::zone::Step;
use crate::zone::combat::Link;
use crate::zone::units::{PlayerRef, UnitRef};
use crate::{Event, Prop, PropId, Terrain, UnitId, Word};

/// Something that has happened to a prop, and who did it.
pub(in crate::zone) type PropStimulus = (PropId, Trigger, UnitId);

impl<'a> Step<'a> {
    pub(crate) fn watch_regions(&mut self) {
        let watched = &self.island.props.watched;
        if watched.is_empty() {
            return;
        }
        for index in 0..self.state.players.len() {
            let who = self.state.player_at(index);
            let (at, is_alive) = (self.state.player(who).body.position, self.is_alive(who));
            let inside = watched.iter().filter(|prop| is_alive && prop.rect.contains(at));
            let inside = inside.map(|prop| prop.id);
            if !inside.clone().eq(self.regions_of(who).iter().copied()) {
                self.set_regions(who, inside.collect());
            }
        }
    }

    /// The watched props that a player is inside.
    pub(crate) fn regions_of(&self, who: PlayerRef) -> &[PropId] {
        self.state.regions.get(who.id).map_or(&[], Vec::as_slice)
    }

    /// Tells a prop's rules of something, once the harm that is being dealt has been.
    pub(super) fn stimulate_prop(&mut self, id: PropId, what: Trigger, cause: UnitId) {
        if self.prop_rules(id).iter().any(|rule| rule.when == what) && self.spend() {
            self.out.prop_stimuli.push((id, what, cause));
        }
    }

    pub(crate) fn signal_props(&mut self, signal: Word, cause: UnitId) {
        for &id in self.island.props.listening_for(signal) {
            if !self.spend() {
                return;
            }
            self.stimulate_prop(id, Trigger::Signal(signal), cause);
        }
    }

    /// Says whether there were any.
    pub(crate) fn answer_prop_stimuli(&mut self) -> bool {
        let stimuli = std::mem::take(&mut self.out.prop_stimuli);
        for &(id, what, cause) in &stimuli {
            let Some(prop) = self.island.props.get(id) else { continue };
            for (rule, index) in self.prop_rules(id).iter().zip(0..).filter(|it| it.0.when == what)
            {
                self.fire_prop_rule(prop, (index, rule), cause);
            }
        }
        !stimuli.is_empty()
    }

    fn set_regions(&mut self, who: PlayerRef, now: Vec<PropId>) {
        let (player, before) = (who.id, self.state.regions.remove(who.id).unwrap_or_default());
        let props = &self.island.props;
        for prop in before.iter().filter(|id| !now.contains(id)).filter_map(|&id| props.get(id)) {
            self.emit(Event::Exited { player, prop: prop.id, kind: prop.kind });
            self.stimulate_prop(prop.id, Trigger::Exited, UnitId::Player(player));
        }
        for prop in now.iter().filter(|id| !before.contains(id)).filter_map(|&id| props.get(id)) {
            self.emit(Event::Entered { player, prop: prop.id, kind: prop.kind });
            self.count_toward(who, Goal::Reach(prop.kind));
            self.stimulate_prop(prop.id, Trigger::Entered, UnitId::Player(player));
        }
        if !now.is_empty() {
            self.state.regions.insert(player, now);
        }
    }

    /// Call as a player departs.
    pub(crate) fn leave_regions(&mut self, who: PlayerRef) {
        self.set_regions(who, Vec::new());
    }

    /// Phase: the regions of those who went after the tick's harm was dealt hear of it.
    pub(crate) fn answer_departures(&mut self) {
        if !self.out.prop_stimuli.is_empty() {
            self.deal_harm();
        }
    }

    fn prop_rules(&self, id: PropId) -> &'a [AiRule] {
        self.island.prop(id).map_or(&[], |(_, kind)| &kind.rules)
    }

    fn fire_prop_rule(&mut self, prop: &Prop, (index, rule): (u8, &AiRule), cause: UnitId) {
        let ready = self.state.prop_waits.get(prop.id).and_then(|waits| waits.get(&index));
        if ready.is_some_and(|&ready| self.now < ready)
            || !self.spend()
            || !self.allows(rule, cause)
            || !rule.chance.is_none_or(|chance| self.state.header.rng.chance(chance))
        {
            return;
        }
        let ready = rule.ready_after(self.now);
        if ready > self.now {
            self.state.prop_waits.get_or_default(prop.id).insert(index, ready);
        }
        self.out.parts |= Part::Trigger(rule.when.kind()).bit();
        rule.deeds.iter().for_each(|deed| self.do_prop_deed(prop, deed, cause));
    }

    fn do_prop_deed(&mut self, prop: &Prop, deed: &Deed, cause: UnitId) {
        let (id, kind, centre) = (prop.id, prop.kind, prop.rect.centre());
        let found = self.state.find(cause).filter(|&unit| self.standing(unit).is_in_play);
        let player = found.filter(|unit| matches!(unit, UnitRef::Player(_)));
        self.out.parts |= Part::Deed(deed.kind()).bit();
        match (deed, player) {
            (Deed::Say(text), _) => {
                self.emit(Event::PropSaid { prop: id, kind, to: cause, text: text.clone() })
            }
            (Deed::Announce(text), _) => {
                self.emit(Event::PropAnnounced { prop: id, kind, text: text.clone() })
            }
            (&Deed::Signal(signal), _) => {
                self.emit(Event::PropSignalled { prop: id, kind, signal });
                self.spread_signal(centre, signal, cause);
            }
            (&Deed::Summon(monster, count), _) => {
                let terrain = self.terrain();
                let beside = || terrain.way_out_of(Terrain::berth(prop.rect), centre);
                if let Some(at) =
                    Some(centre).filter(|&at| terrain.clear_line(at, at)).or_else(beside)
                {
                    self.summon(cause, monster, count, at, cause.player());
                }
            }
            // A prop is no unit, so it goes on as the player's own doing.
            (&Deed::Apply(status), Some(unit)) => {
                self.give_status(&self.source(unit, Link::Indirect), unit, status)
            }
            (&Deed::Remove(status), Some(unit)) => self.end_statuses(unit, |id, _| id == status),
            _ => self.work_props(deed),
        }
    }

    /// Does a deed that opens or shuts props. Any other does nothing here.
    pub(crate) fn work_props(&mut self, deed: &Deed) {
        match *deed {
            Deed::Open(name) => self.switch_all(name, |_| true),
            Deed::Shut(name) => self.switch_all(name, |_| false),
            Deed::Toggle(name) => self.switch_all(name, |is_open| !is_open),
            _ => {}
        }
    }
}
