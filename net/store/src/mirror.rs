//! The mirror: the tail of a world's journal, from which another machine can carry the world on.
//!
//! It always reaches back to a keyframe at or before the world's last save.

use std::time::Duration;

use crate::transaction::{Transaction, params};
use crate::{Error, Lease, Store};

/// Where a world's mirror ends.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mirror {
    /// Its last tick.
    pub tick: u64,
    /// The realm's hash at that tick.
    pub hash: u64,
    /// Whether the lease was released. One that has only expired was not.
    pub is_released: bool,
}

/// One tick of a mirror.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MirrorTick {
    /// Which tick it is.
    pub tick: u64,
    /// The realm's hash at that tick.
    pub hash: u64,
    /// The inputs that led to it. None where the mirror begins, or begins again.
    pub inputs: Option<Vec<u8>>,
    /// The whole realm at that tick. [`Store::mirror_ticks`] leaves it out.
    pub keyframe: Option<Vec<u8>>,
}

impl MirrorTick {
    /// A tick with neither inputs nor a keyframe yet.
    pub fn new(tick: u64, hash: u64) -> Self {
        Self { tick, hash, inputs: None, keyframe: None }
    }
}

/// The tick of the last keyframe at or before the last save of world `$1`.
macro_rules! oldest_needed {
    () => {
        "(SELECT MAX(tick) FROM mirror_ticks WHERE world = $1 AND keyframe IS NOT NULL
          AND tick <= (SELECT saved_tick FROM worlds WHERE name = $1))"
    };
}

#[doc(hidden)]
impl Store {
    /// Adds consecutive ticks to the mirror that a [save](crate::Save::keyframe) began, and extends
    /// the lease. With a keyframe among them, it also removes what is no longer needed.
    ///
    /// A tick may be given again, to repeat a call or to add its keyframe.
    pub fn append_to_mirror(&mut self, lease: &Lease, ticks: &[MirrorTick]) -> Result<(), Error> {
        let (Some(first), Some(last)) = (ticks.first(), ticks.last()) else { return Ok(()) };
        let (world, epoch) = (lease.world(), lease.epoch());
        self.transact(|transaction| {
            // A mirror that these ticks do not follow on from was restored from a backup.
            let extended = transaction.execute(
                "UPDATE mirrors SET expires_ms = $3, tick = $4, hash = $5
                 WHERE world = $1 AND series = $7 AND expires_ms IS NOT NULL AND tick + 1 >= $6
                 AND EXISTS (SELECT 1 FROM worlds WHERE name = $1 AND epoch = $2)",
                &params![
                    world,
                    epoch,
                    transaction.after(lease.ttl),
                    last.tick,
                    last.hash,
                    first.tick,
                    lease.series()
                ],
            )?;
            if extended == 0 {
                return Err(lease.fenced());
            }
            transaction.put_ticks(world, ticks)?;
            if ticks.iter().any(|row| row.keyframe.is_some()) {
                let prune = concat!(
                    "DELETE FROM mirror_ticks WHERE world = $1 AND tick < ",
                    oldest_needed!()
                );
                transaction.execute(prune, &params![world])?;
            }
            Ok(())
        })
    }

    /// A world's mirror, if its latest lease keeps one.
    pub fn mirror(&mut self, world: &str) -> Result<Option<Mirror>, Error> {
        self.transact(|transaction| transaction.mirror(world))
    }

    /// The keyframe to follow a world's mirror from: the last at or before its last save.
    pub fn mirror_keyframe(&mut self, world: &str) -> Result<Option<Vec<u8>>, Error> {
        let keyframe = concat!(
            "SELECT keyframe FROM mirror_ticks WHERE world = $1 AND tick = ",
            oldest_needed!()
        );
        let row = self.transact(|transaction| transaction.row(keyframe, &params![world]))?;
        row.map(|mut row| row.take()).transpose()
    }

    /// Up to `most` ticks of a world's mirror, in order, from tick `from` on.
    pub fn mirror_ticks(
        &mut self,
        world: &str,
        from: u64,
        most: u32,
    ) -> Result<Vec<MirrorTick>, Error> {
        let ticks = "SELECT tick, hash, inputs FROM mirror_ticks WHERE world = $1 AND tick >= $2
                     ORDER BY tick LIMIT $3";
        let rows =
            self.transact(|transaction| transaction.rows(ticks, &params![world, from, most]))?;
        let ticks = rows.into_iter().map(|mut row| {
            let tick = MirrorTick::new(row.take()?, row.take()?);
            Ok(MirrorTick { inputs: row.nullable()?, ..tick })
        });
        ticks.collect()
    }

    /// Removes the world's mirror, so that nobody carries the world on from it.
    pub fn remove_mirror(&mut self, lease: &Lease) -> Result<(), Error> {
        self.fenced(lease, |transaction| transaction.remove_mirror(lease.world()))
    }

    /// Says that a standby of `world` is at `address`, for the next `ttl`.
    pub fn stand_by(&mut self, world: &str, address: &str, ttl: Duration) -> Result<(), Error> {
        self.transact(|transaction| {
            let expired = "DELETE FROM standbys WHERE world = $1 AND expires_ms <= $2";
            transaction.execute(expired, &params![world, transaction.now_ms])?;
            transaction.execute(
                "INSERT INTO standbys VALUES ($1, $2, $3)
                 ON CONFLICT (world, address) DO UPDATE SET expires_ms = $3",
                &params![world, address, transaction.after(ttl)],
            )?;
            Ok(())
        })
    }

    /// The addresses of a world's standbys, in order.
    pub fn standbys(&mut self, world: &str) -> Result<Vec<String>, Error> {
        let live = "SELECT address FROM standbys WHERE world = $1 AND expires_ms > $2";
        let mut rows = self
            .transact(|transaction| transaction.rows(live, &params![world, transaction.now_ms]))?;
        let mut addresses = rows.iter_mut().map(|row| row.take()).collect::<Result<Vec<_>, _>>()?;
        addresses.sort();
        Ok(addresses)
    }
}

impl Transaction<'_> {
    pub(crate) fn mirror(&mut self, world: &str) -> Result<Option<Mirror>, Error> {
        let current = "SELECT tick, hash, mirrors.expires_ms FROM mirrors
                       JOIN worlds ON name = world AND worlds.epoch = mirrors.epoch WHERE world = $1";
        let Some(mut row) = self.row(current, &params![world])? else { return Ok(None) };
        let (tick, hash) = (row.take()?, row.take()?);
        Ok(Some(Mirror { tick, hash, is_released: row.nullable::<i64>()?.is_none() }))
    }

    /// Makes the mirror end at `start`, a keyframe. Earlier ticks stay, for a standby that lags.
    pub(crate) fn begin_mirror(&mut self, lease: &Lease, start: &MirrorTick) -> Result<(), Error> {
        self.execute(
            "INSERT INTO mirrors VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (world)
             DO UPDATE SET epoch = $2, series = $3, expires_ms = $4, tick = $5, hash = $6",
            &params![
                lease.world(),
                lease.epoch(),
                lease.series(),
                self.after(lease.ttl),
                start.tick,
                start.hash
            ],
        )?;
        self.put_ticks(lease.world(), std::slice::from_ref(start))
    }

    pub(crate) fn remove_mirror(&mut self, world: &str) -> Result<(), Error> {
        self.execute("DELETE FROM mirrors WHERE world = $1", &params![world])?;
        self.execute("DELETE FROM mirror_ticks WHERE world = $1", &params![world]).map(drop)
    }

    fn put_ticks(&mut self, world: &str, ticks: &[MirrorTick]) -> Result<(), Error> {
        self.execute_each(
            "INSERT INTO mirror_ticks VALUES ($1, $2, $3, $4, $5)
             ON CONFLICT (world, tick) DO UPDATE
             SET inputs = COALESCE(excluded.inputs, mirror_ticks.inputs),
                 keyframe = COALESCE(excluded.keyframe, mirror_ticks.keyframe)",
            ticks.iter().map(|row| {
                params![world, row.tick, row.hash, row.inputs.as_deref(), row.keyframe.as_deref()]
            }),
        )?;
        Ok(())
    }
}
