//! Which dungeon monsters have paid whom. It is kept by name and by the realm's clock, so that no
//! change of party, fresh copy or new login pays sooner.

use super::Realm;
use super::state::Lockout;
use crate::{LandId, MonsterId, PlayerId, Ticks, ZoneId, ZoneInput};

/// How often lockouts that have ended are swept out. Until then they have no effect.
const SWEEP_EVERY: u64 = 1_200;

impl Realm {
    pub(super) fn lock_out(
        &mut self,
        zone: ZoneId,
        monster: MonsterId,
        players: &[PlayerId],
        wait: Ticks,
    ) {
        let (Some(land), now) = (self.zone(zone).map(|zone| zone.land()), self.tick()) else {
            return;
        };
        for name in Vec::from_iter(players.iter().filter_map(|&player| self.name(player))) {
            let lockouts = self.state.lockouts.get_or_default(name);
            lockouts.retain(|lockout| lockout.until > now);
            lockouts.push(Lockout { land, monster, until: now + wait });
        }
    }

    /// Tells a zone the lockouts in `land` of a player who is about to arrive there.
    pub(super) fn post_lockouts(&mut self, zone: ZoneId, land: LandId, player: PlayerId) {
        let (now, lockouts) =
            (self.tick(), self.name(player).and_then(|name| self.state.lockouts.get(name)));
        let here = lockouts
            .into_iter()
            .flatten()
            .filter(|lockout| lockout.land == land && lockout.until > now);
        let waits = Vec::from_iter(here.map(|lockout| (lockout.monster, lockout.until.since(now))));
        if !waits.is_empty() {
            self.post(zone, ZoneInput::LockOut(player, waits));
        }
    }

    pub(super) fn sweep_lockouts(&mut self) {
        let now = self.tick();
        if now.0.is_multiple_of(SWEEP_EVERY) {
            self.state
                .lockouts
                .extract_if(|lockouts| lockouts.iter().all(|lockout| lockout.until <= now));
        }
    }

    /// Forgets a land's lockouts, because its monsters have been numbered afresh.
    pub(super) fn forget_lockouts(&mut self, land: LandId) {
        for index in 0..self.state.lockouts.len() {
            self.state.lockouts.row_mut(index).retain(|lockout| lockout.land != land);
        }
    }
}
