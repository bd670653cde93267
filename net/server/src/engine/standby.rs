//! Following a world's mirror, and carrying the world on from it.
//!
//! The mirror has all that any player saw confirmed, so it decides which journal is the true one.
//! A journal may be ahead of it, since a tick goes to the disk first, but may not go another way.

use std::time::Duration;

use net_store::{Journal, Mirror, Store, WorldRecord};
use waystone_core::{Hash, Tick};

use super::recovery::Recovered;
use super::{Progress, Startup, check_rules, mirror};
use crate::Error;

/// The most ticks that are read from the mirror in one transaction.
const TICKS_PER_READ: u32 = 512;
/// A standby gives its address again this often, and the store keeps it for so many times as long.
const ANNOUNCE_EVERY: Duration = Duration::from_secs(2);
const ANNOUNCEMENTS_KEPT: u32 = 10;
/// A server that is replaced has run at most a lease, and this many ticks of its disk's queue, past
/// its mirror.
const MOST_UNWRITTEN_TICKS: u64 = 600;

/// How long a standby has been in touch with the store.
///
/// Nobody can renew a lease while the store is away. So a lease that has expired means a lost host
/// only once its holder has had a whole lease's time in which it could have renewed.
#[derive(Default)]
pub(super) struct Watch {
    since: Duration,
    polled: Option<Duration>,
    announced: Option<Duration>,
    /// Whether the poll before this one found that the lease had ended.
    found_ended: bool,
}

impl Watch {
    /// Notes a poll. A gap of over half a lease may hide an outage, so the count starts again.
    pub(super) fn polling(&mut self, now: Duration, lease: Duration) {
        match self.polled.replace(now).map(|last| now - last) {
            Some(took) if took <= lease / 2 => return,
            Some(took) => tracing::warn!(?took, "a poll was slow, so taking over waits a lease"),
            None => {}
        }
        self.since = now;
    }

    /// Whether to take a lease that `has_ended`. It takes two polls in a row, since the first may
    /// itself have sat out an outage, and only the second can tell.
    fn is_lost(&mut self, has_ended: bool, lease: Duration, now: Duration) -> bool {
        std::mem::replace(&mut self.found_ended, has_ended)
            && has_ended
            && now >= self.since + lease
    }
}

impl Startup {
    pub(super) fn poll_mirror(
        &mut self,
        store: &mut Store,
        known: &WorldRecord,
        mirror: Mirror,
        now: Duration,
    ) -> Result<Progress, Error> {
        let start_again = Ok(Progress::StartAgain { journal_id: known.journal_id });
        let is_due = !self.options.standby || self.stand_by(store, known, mirror, now)?;
        self.has_stood_by |= !is_due;
        let lag = self.followed_tick().map_or(0, |tick| mirror.tick.saturating_sub(tick.0));
        if !self.catch_up(store, known, mirror, is_due)? {
            return start_again;
        }
        let Some(followed) = self.followed.as_ref().filter(|_| is_due) else {
            return Ok(Progress::StandingBy { lag: Some(lag) });
        };
        let mut request = self.request(Journal::Existing(known.journal_id), &followed.realm);
        request.keep_mirror = true;
        let lease = store.acquire(&request)?;

        // The old holder could write until this moment, and now cannot.
        let world = &self.options.world;
        let Some((known, mirror)) = store.world(world)?.zip(store.mirror(world)?) else {
            return self.try_for_world(store, now);
        };
        if !self.catch_up(store, &known, mirror, true)? {
            return start_again;
        }
        // What it read when it started may be older than a reload since.
        self.options.content.take_if(|_| self.has_stood_by);
        self.followed.take().map_or(start_again, |followed| Ok(self.ready(followed, lease)))
    }

    /// Tells the store where this standby is. Returns whether it is time to take the world.
    fn stand_by(
        &mut self,
        store: &mut Store,
        known: &WorldRecord,
        mirror: Mirror,
        now: Duration,
    ) -> Result<bool, Error> {
        let options = &self.options;
        if known.folder == options.folder {
            return Ok(true);
        }
        let key = &known.listing.public_key;
        if !key.is_empty() && *key != options.key.0 {
            return Err(Error::OtherKey(options.world.clone()));
        }
        let is_due = self.watch.announced.is_none_or(|last| now >= last + ANNOUNCE_EVERY);
        if let Some(address) = options.address.as_ref().filter(|_| is_due) {
            store.stand_by(&options.world, address, ANNOUNCE_EVERY * ANNOUNCEMENTS_KEPT)?;
            self.watch.announced = Some(now);
        }
        let has_ended = known.remaining.is_none();
        Ok(self.watch.is_lost(has_ended, options.lease, now) || mirror.is_released || options.force)
    }

    /// Brings the folder's journal up to the mirror's end. Returns false if it has gone another
    /// way, or is too far behind. With `to_serve`, a journal that is ahead is checked as well.
    fn catch_up(
        &mut self,
        store: &mut Store,
        known: &WorldRecord,
        mirror: Mirror,
        to_serve: bool,
    ) -> Result<bool, Error> {
        let (world, options) = (&known.name, &self.options);
        let (saved, end) = (self.saved_tick(known.saved_tick), Tick(mirror.tick));
        // What was read earlier says too little once the store has gone back to a backup.
        let is_unsure = |followed: &mut Recovered| {
            !followed.reaches_back_to(saved)
                || followed.realm.tick() > end && !followed.passed_through(end, Hash(mirror.hash))
        };
        self.followed.take_if(|followed| to_serve && is_unsure(followed));
        // It is put back only on success, since a failure may leave its realm ahead of its journal.
        let mut followed = match self.followed.take() {
            Some(followed) => followed,
            None => match Recovered::open(&self.volume, options, saved, Some(end))? {
                Some(recovered) => recovered,
                None => {
                    let Some(keyframe) = store.mirror_keyframe(world)? else { return Ok(true) };
                    Recovered::begin(&self.volume, options, mirror::decode_keyframe(keyframe)?)?
                }
            },
        };
        check_rules(&followed.realm, options.rules)?;
        let ends = followed.realm.tick();
        let mut is_behind = ends <= end;
        if to_serve && !is_behind {
            followed.check_reaches_back_to(saved)?;
        }
        if !is_behind && !followed.passed_through(end, Hash(mirror.hash)) {
            if ends.0 - end.0 > options.lease_ticks() + MOST_UNWRITTEN_TICKS {
                return Err(Error::MirrorWentBack { ends, mirrored: end });
            }
            if to_serve {
                return Ok(false);
            }
        }
        while is_behind {
            let ticks = store.mirror_ticks(world, followed.realm.tick().0, TICKS_PER_READ)?;
            if !followed.follow(&ticks, saved)? {
                return Ok(false);
            }
            is_behind = ticks.len() == TICKS_PER_READ as usize;
        }
        self.followed = Some(followed);
        Ok(true)
    }
}
