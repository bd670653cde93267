//! Phase: players' work goes on, is broken off, or is finished. Nothing is spent until it is finished.

use crate::inventory::{Goods, Stack};
use crate::permission::require;
use crate::zone::units::{PlayerRef, UnitRef};
use crate::zone::{Outgoing, Step};
use crate::{
    Cause, Command, Event, Job, Motion, PlayerId, RecipeId, Refusal, Request, Ticks, Work, caps,
};

impl Step<'_> {
    pub(crate) fn begin_job(&mut self, who: PlayerRef, job: Job) -> Result<(), Refusal> {
        require(self.has_room_for(job), Refusal::TooSoon(Ticks(1)))?;
        let time = self.asker(who).may_begin_job(job)?;
        if time == Ticks(0) {
            return self.finish_job(who, job);
        }
        let at = self.state.player(who).body.position;
        self.state.work.insert(who.id, Work { job, started: self.now, ends: self.now + time, at });
        self.emit(Event::WorkBegan { player: who.id, job });
        Ok(())
    }

    pub(crate) fn run_work(&mut self) {
        for (player, work) in Vec::from_iter(self.state.work.iter().map(|(id, work)| (id, *work))) {
            let Some(who) =
                self.state.find_player(player).filter(|&who| self.can_go_on(who, &work))
            else {
                self.stop_work(player);
                continue;
            };
            match work.job {
                // Only the realm can number and roll the product, which then comes as the work ends.
                Job::Craft(recipe) if work.ends <= self.now.next() => {
                    self.out.outbox.push(Outgoing::Craft(player, recipe));
                }
                job if work.ends <= self.now && self.has_room_for(job) => {
                    let result = self.finish_job(who, job);
                    self.end_work(player, job, result);
                }
                _ => {}
            }
        }
    }

    /// Swaps the materials for `product`, if the player is still at work on that recipe.
    pub(crate) fn take_product(&mut self, player: PlayerId, recipe: RecipeId, product: &Stack) {
        let job = Job::Craft(recipe);
        let is_due = |work: &Work| work.job == job && work.ends <= self.now;
        if let Some(who) = self.state.find_player(player)
            && self.state.work.get(player).is_some_and(is_due)
        {
            let result = self.craft(who, recipe, product);
            self.end_work(player, job, result);
        }
    }

    #[inline]
    pub(crate) fn stop_work(&mut self, player: PlayerId) {
        if let Some(work) = self.state.work.remove(player) {
            self.emit(Event::WorkStopped { player, job: work.job });
        }
    }

    fn can_go_on(&self, who: PlayerRef, work: &Work) -> bool {
        let (me, body) = (UnitRef::Player(who), self.state.player(who).body);
        let is_gone = matches!(work.job, Job::Craft(id) if !self.content.recipes.contains_key(&id));
        (body.position, body.motion) == (work.at, Motion::Still)
            && self.is_alive(who)
            && self.state.cast(self.island, me).is_none()
            && !self.blocks(me).acting
            && !is_gone
    }

    /// Checking a site takes a search, so a tick has only so many.
    fn has_room_for(&mut self, job: Job) -> bool {
        let is_a_site = matches!(job, Job::Build(..));
        self.out.sites += u32::from(is_a_site);
        !is_a_site || self.out.sites <= caps::SITES
    }

    fn finish_job(&mut self, who: PlayerRef, job: Job) -> Result<(), Refusal> {
        match job {
            Job::Use(prop) => self.use_prop(who, prop),
            Job::Build(kind, at, facing) => self.build(who, kind, at, facing),
            // Every recipe takes time, and ends in `take_product`.
            Job::Craft(_) => Ok(()),
        }
    }

    fn end_work(&mut self, player: PlayerId, job: Job, result: Result<(), Refusal>) {
        match result {
            Ok(()) => _ = self.state.work.remove(player),
            Err(reason) => {
                let request = Request::Command(Command::from(job).kind());
                self.emit(Event::Refused { player: Some(player), request, reason });
                self.stop_work(player);
            }
        }
    }

    fn craft(&mut self, who: PlayerRef, id: RecipeId, product: &Stack) -> Result<(), Refusal> {
        let (content, recipe) = (self.content, self.asker(who).may_craft(id, Some(product))?);
        for row in &recipe.takes {
            self.hand_in(who, row.item, row.count, Cause::Crafted)?;
        }
        let (mut ledger, sheet) = self.account(who, Cause::Crafted);
        ledger.grant(content, who.id, sheet, Goods::Items(product.clone()));
        self.emit(Event::Crafted { player: who.id, recipe: id });
        self.gain(who, recipe.experience);
        Ok(())
    }
}
