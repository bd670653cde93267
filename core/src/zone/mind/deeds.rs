//! What a monster's rules have it do.

use super::rules::EARSHOT;
use crate::content::{Deed, Part, Trigger};
use crate::zone::Step;
use crate::zone::combat::Link;
use crate::zone::units::{MonsterRef, UnitRef};
use crate::{Event, Length, PlayerId, Point, UnitId, Word};

impl Step<'_> {
    /// `cause` is whoever set the rule off.
    pub(super) fn act(&mut self, it: MonsterRef, deed: &Deed, cause: UnitId) {
        let (me, monster, now) = (UnitRef::Monster(it), it.id, self.now);
        let (kind, foe) =
            (self.state.kind_id(self.island, it), self.state.quarry(it).or(cause.player()));
        self.out.parts |= Part::Deed(deed.kind()).bit();
        match *deed {
            Deed::Despawn => self.out.leaving.push(monster),
            Deed::Cast(skill, pick) => self.ask_for_cast(it, skill, pick, cause),
            Deed::Say(ref text) => {
                self.emit(Event::MonsterSaid { monster, kind, text: text.clone() })
            }
            Deed::Announce(ref text) => {
                self.emit(Event::MonsterAnnounced { monster, kind, text: text.clone() })
            }
            Deed::Flee(time) => {
                if self.state.quarry(it).is_some() {
                    self.memory_mut(it).flees_until = now + time;
                    self.emit(Event::Fled { monster });
                }
            }
            Deed::KeepRange(range) => self.memory_mut(it).keeps = range,
            Deed::Phase(phase) => {
                let memory = self.memory_mut(it);
                if memory.phase.replace(phase).unwrap_or(1) != phase {
                    memory.phase_began = now;
                    self.emit(Event::PhaseBegan { monster, phase });
                }
            }
            Deed::Summon(kind, count) => {
                self.summon(me.id(), kind, count, self.state.position(me), foe)
            }
            Deed::CallForHelp(range) => {
                foe.into_iter().for_each(|foe| self.call_for_help(it, range, foe))
            }
            Deed::Signal(signal) => self.signal(it, signal, foe.map_or(me.id(), UnitId::Player)),
            Deed::Apply(status) => self.give_status(&self.source(me, Link::Indirect), me, status),
            Deed::Remove(status) => self.end_statuses(me, |id, _| id == status),
            Deed::Open(_) | Deed::Shut(_) | Deed::Toggle(_) => self.work_props(deed),
        }
    }

    fn call_for_help(&mut self, it: MonsterRef, range: Length, foe: PlayerId) {
        let Some(place) = self.state.players.get(foe).map(|foe| foe.body.position) else { return };
        self.emit(Event::CalledForHelp { monster: it.id });
        for helper in self.monsters_in_order(self.state.position(UnitRef::Monster(it)), range) {
            if self.state.is_wandering(UnitRef::Monster(helper)) && self.spend() {
                self.answer(helper, foe, place);
            }
        }
    }

    fn signal(&mut self, it: MonsterRef, signal: Word, cause: UnitId) {
        self.emit(Event::Signalled { monster: it.id, signal });
        self.spread_signal(self.state.position(UnitRef::Monster(it)), signal, cause);
    }

    /// Gives a signal to the monsters within earshot of a place, and to every prop.
    pub(crate) fn spread_signal(&mut self, from: Point, signal: Word, cause: UnitId) {
        self.signal_props(signal, cause);
        for hearer in self.monsters_in_order(from, EARSHOT) {
            if self.spend() {
                self.stimulate(hearer, Trigger::Signal(signal), cause);
            }
        }
    }
}
