//! Props are used, opened and shut. Phase: those that are due go back to how they began.

use crate::caps::{self, Cap};
use crate::content::{Goal, Trigger};
use crate::zone::state::State;
use crate::zone::units::PlayerRef;
use crate::zone::{Outgoing, Step};
use crate::{Cause, Event, Prop, PropId, PropState, Refusal, Ticks, UnitId, Word};

/// A door that could not shut when it was due to tries again after this long.
const RETRY: Ticks = Ticks::from_millis(1_000);

impl State {
    pub(in crate::zone) fn prop_state(&self, prop: &Prop) -> PropState {
        self.props.get(prop.id).copied().unwrap_or(prop.first_state())
    }
}

impl Step<'_> {
    pub(super) fn use_prop(&mut self, who: PlayerRef, id: PropId) -> Result<(), Refusal> {
        let (prop, on_use, was_locked) = self.asker(who).may_use_prop(id)?;
        let (player, kind, mut state) = (who.id, prop.kind, self.state.prop_state(prop));
        if let Some(key) = on_use.needs.item.filter(|_| on_use.spends && was_locked) {
            let held = self.state.sheet(who).bag.iter().find(|(_, stack)| stack.item == key);
            let place = held.ok_or(Refusal::Needs { item: key, count: 1 })?.0;
            self.consume(who, place, 1, Cause::Used)?;
            state.is_unlocked = prop.is_door;
        }
        self.emit(Event::PropUsed { player, prop: id, kind });
        state.uses += u32::from(on_use.uses.is_some());
        state.resets = on_use.respawn.map(|wait| self.now + wait);
        self.set_prop_state(prop, state);
        if on_use.toggles || on_use.uses == Some(state.uses) {
            self.switch(prop, !(on_use.toggles && state.is_open));
        }
        self.gain(who, on_use.experience);
        self.count_toward(who, Goal::Use(kind));
        // Clients step a dungeon without the loot tables, so a zone cannot ask whether there is one.
        let at = self.state.player(who).body.position;
        self.out.outbox.push(Outgoing::Gathered { kind, player, at });
        self.stimulate_prop(id, Trigger::Used, UnitId::Player(player));
        Ok(())
    }

    /// Sets each prop of this kind or label to what `open` makes of whether it is open.
    pub(crate) fn switch_all(&mut self, name: Word, open: impl Fn(bool) -> bool) {
        for prop in self.island.props.named(name) {
            if !self.spend() {
                return;
            }
            if self.out.switched >= caps::SWITCHES {
                return self.meet_cap(Cap::Switches);
            }
            self.switch(prop, open(self.state.prop_state(prop).is_open));
        }
    }

    pub(crate) fn reset_props(&mut self) {
        if self.derived.next_reset.is_none_or(|due| self.now < due) {
            return;
        }
        let due =
            self.state.props.iter().filter(|(_, it)| it.resets.is_some_and(|at| at <= self.now));
        let (island, room) = (self.island, caps::SWITCHES.saturating_sub(self.out.switched));
        for prop in
            Vec::from_iter(due.filter_map(|(id, _)| island.props.get(id)).take(room as usize))
        {
            let mut state = prop.first_state();
            if self.switch(prop, state.is_open) {
                self.emit(Event::PropReset { prop: prop.id, kind: prop.kind });
            } else {
                state = PropState { resets: Some(self.now + RETRY), ..self.state.prop_state(prop) };
            }
            self.set_prop_state(prop, state);
        }
        self.set_prop_timer();
    }

    pub(super) fn set_prop_timer(&mut self) {
        self.derived.next_reset = self.state.props.rows().iter().filter_map(|it| it.resets).min();
    }

    /// Says whether it is now as was asked.
    fn switch(&mut self, prop: &Prop, is_open: bool) -> bool {
        let state = self.state.prop_state(prop);
        if state.is_open == is_open {
            return true;
        }
        self.out.switched += 1;
        if prop.is_door && !is_open && !self.clear_doorway(prop.rect) {
            return false;
        }
        self.set_prop_state(prop, PropState { is_open, ..state });
        match (prop.is_door, is_open) {
            (true, true) => self.unblock(prop.rect),
            (true, false) => self.block(prop.rect, prop.blocks),
            (false, _) => {}
        }
        self.emit(Event::PropSwitched { prop: prop.id, kind: prop.kind, is_open });
        true
    }

    fn set_prop_state(&mut self, prop: &Prop, state: PropState) {
        match state == prop.first_state() {
            true => _ = self.state.props.remove(prop.id),
            false => self.state.props.insert(prop.id, state),
        }
        let timers = self.derived.next_reset.into_iter().chain(state.resets);
        self.derived.next_reset = timers.min();
    }
}
