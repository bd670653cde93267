//! Journals that another has replaced. One may come back while that duplicates nothing: while
//! nobody has played any of the characters that it held.

use crate::transaction::{Transaction, params};
use crate::{Checkpoint, Error, Store};

#[doc(hidden)]
impl Store {
    /// The last save that a journal made of a world, whether it still owns the world or not.
    pub fn last_save(&mut self, world: &str, journal_id: u64) -> Result<Option<Checkpoint>, Error> {
        self.transact(|transaction| {
            match transaction.world(world)?.filter(|known| known.journal_id == journal_id) {
                Some(known) => Ok(Some(known.saved())),
                None => transaction.replaced_save(world, journal_id),
            }
        })
    }
}

impl Transaction<'_> {
    /// Remembers how the world's journal stands, and releases its characters as last saved.
    pub(crate) fn retire_journal(&mut self, world: &str, journal_id: u64) -> Result<(), Error> {
        self.forget_replaced(world, journal_id)?;
        for sql in [
            "INSERT INTO replaced_journals
             SELECT name, journal_id, saved_tick,
                 CASE WHEN hashed_tick = saved_tick THEN saved_hash END, content_read
             FROM worlds WHERE name = $1",
            "INSERT INTO replaced_holds SELECT name, journal_id, name_key, revision
             FROM characters JOIN worlds ON held_by = name WHERE name = $1",
            "UPDATE characters SET held_by = NULL WHERE held_by = $1",
            "UPDATE worlds SET saved_tick = 0, hashed_tick = NULL, content_read = NULL
             WHERE name = $1",
        ] {
            self.execute(sql, &params![world])?;
        }
        Ok(())
    }

    /// Puts the world back as a replaced journal left it. Returns false if that is not safe, and
    /// the transaction must then be rolled back.
    pub(crate) fn reinstate_journal(
        &mut self,
        world: &str,
        journal_id: u64,
        owner: u64,
    ) -> Result<bool, Error> {
        let journal = params![world, journal_id];
        let count = "SELECT COUNT(*) FROM replaced_holds WHERE world = $1 AND journal_id = $2";
        let held: u64 = self.one(count, &journal)?.take()?;
        // The update changes nothing, but keeps other worlds from claiming them meanwhile.
        let untouched = self.execute(
            "UPDATE characters SET revision = revision WHERE held_by IS NULL
             AND (name_key, revision) IN
                 (SELECT name_key, revision FROM replaced_holds WHERE world = $1 AND journal_id = $2)",
            &journal,
        )?;
        if untouched != held || self.replaced_save(world, journal_id)?.is_none() {
            return Ok(false);
        }
        self.retire_journal(world, owner)?;
        for sql in [
            "UPDATE characters SET held_by = $1 WHERE name_key IN
                 (SELECT name_key FROM replaced_holds WHERE world = $1 AND journal_id = $2)",
            "UPDATE worlds SET (saved_tick, hashed_tick, saved_hash, content_read) =
                 (SELECT saved_tick, saved_tick, saved_hash, content_read FROM replaced_journals
                  WHERE world = $1 AND journal_id = $2)
             WHERE name = $1",
        ] {
            self.execute(sql, &journal)?;
        }
        Ok(true)
    }

    fn forget_replaced(&mut self, world: &str, journal_id: u64) -> Result<(), Error> {
        for sql in [
            "DELETE FROM replaced_journals WHERE world = $1 AND journal_id = $2",
            "DELETE FROM replaced_holds WHERE world = $1 AND journal_id = $2",
        ] {
            self.execute(sql, &params![world, journal_id])?;
        }
        Ok(())
    }

    fn replaced_save(&mut self, world: &str, journal_id: u64) -> Result<Option<Checkpoint>, Error> {
        let save = "SELECT saved_tick, saved_hash FROM replaced_journals
                    WHERE world = $1 AND journal_id = $2";
        let row = self.row(save, &params![world, journal_id])?;
        row.map(|mut row| Ok(Checkpoint { tick: row.take()?, hash: row.nullable()? })).transpose()
    }
}
