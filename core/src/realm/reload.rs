//! Changing the content, or the rules, of a running world.

use std::sync::Arc;

use super::Realm;
use crate::{Atlas, Content, Event, RealmEvent, Refusal, Rules};

impl Realm {
    /// Hands over lands that were generated elsewhere for a coming
    /// [`Input::Reload`](crate::Input::Reload), so that the tick need not generate them. It says
    /// whether that reload would be refused. They must be [under](Atlas::under) this world's rules
    /// to be of use.
    pub fn prepare_reload(&mut self, atlas: Arc<Atlas>) -> Result<(), Refusal> {
        self.keeps_every_land(atlas.content())?;
        self.prepared = Some(atlas);
        Ok(())
    }

    pub(super) fn reload(&mut self, content: &Arc<Content>) -> Result<(), Refusal> {
        self.keeps_every_land(content)?;
        self.rebuild(self.atlas.rules(), content)
    }

    pub(super) fn adopt(&mut self, rules: Rules) -> Result<(), Refusal> {
        if rules < self.atlas.rules() {
            return Err(Refusal::EarlierRules);
        }
        self.rebuild(rules, &Arc::clone(self.atlas.content()))?;
        self.players().to_vec().into_iter().for_each(|player| self.expel_if_outsider(player));
        Ok(())
    }

    fn rebuild(&mut self, rules: Rules, content: &Arc<Content>) -> Result<(), Refusal> {
        let seed = self.atlas.seed();
        // It may be meant for a reload later in this tick.
        let prepared = self.prepared.take_if(|atlas| atlas.is_of(rules, seed, content));
        let atlas = prepared
            .map_or_else(|| Atlas::under(rules, seed, Arc::clone(content)), Ok)
            .map_err(|_| Refusal::FaultyContent)?;
        for job in &mut self.zones {
            if let Some(island) = atlas.island(job.zone().land()) {
                let zone = Some(job.id());
                self.events
                    .extend(job.rebind(island).into_iter().map(|event| RealmEvent { zone, event }));
            }
        }
        for old in std::mem::replace(&mut self.atlas, atlas).islands() {
            if !self.atlas.island(old.id()).is_some_and(|new| old.has_same_monsters(new)) {
                self.forget_lockouts(old.id());
            }
        }
        self.open_lands();
        self.emit(Event::Reloaded);
        Ok(())
    }

    fn keeps_every_land(&self, new: &Content) -> Result<(), Refusal> {
        let mut lands = self.atlas.content().lands.iter();
        match lands.find(|(id, land)| new.lands.get(id).is_none_or(|new| new.kind != land.kind)) {
            Some((&id, _)) => Err(Refusal::LandChanged(id)),
            None => Ok(()),
        }
    }
}
