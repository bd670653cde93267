//! Sorted rows that keep their own hash up to date, so that hashing and saving a world cost what
//! changed and not what there is.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Hashed;
use crate::codec::digest;

/// Rows in the order of their keys.
///
/// [`Hashed::rehash`] reads only the rows that were borrowed mutably since it last ran, and
/// [`Clone::clone_from`] copies only the rows that differ. Both go by a 64-bit digest of each row's
/// serialised form, so a row must serialise every field. Inserting or removing a row moves those
/// after it.
#[derive(Debug)]
pub struct Table<K, V> {
    keys: Vec<K>,
    rows: Vec<V>,
    /// The digest of each key and row, or [`STALE`].
    digests: Vec<u64>,
    /// The sum of `digests`.
    sum: u64,
    /// The positions whose digest is [`STALE`].
    stale: Vec<u32>,
}

const STALE: u64 = 0;

impl<K: Copy + Ord + Serialize, V: Serialize> Table<K, V> {
    /// How many rows there are.
    pub fn len(&self) -> usize {
        self.keys.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    /// The keys, in order.
    pub fn keys(&self) -> &[K] {
        &self.keys
    }

    /// The rows, in the order of their keys.
    pub fn rows(&self) -> &[V] {
        &self.rows
    }

    /// Each key with its row, in order.
    pub fn iter(&self) -> impl Iterator<Item = (K, &V)> {
        self.keys.iter().copied().zip(&self.rows)
    }

    /// The index of `key` in [`Self::keys`] and [`Self::rows`].
    pub fn position(&self, key: K) -> Option<usize> {
        self.keys.binary_search(&key).ok()
    }

    /// One row.
    pub fn get(&self, key: K) -> Option<&V> {
        Some(&self.rows[self.position(key)?])
    }

    /// One row, which will be hashed again.
    pub fn get_mut(&mut self, key: K) -> Option<&mut V> {
        Some(self.row_mut(self.position(key)?))
    }

    /// As [`Self::get_mut`], after adding the default row if there was none.
    pub fn get_or_default(&mut self, key: K) -> &mut V
    where
        V: Default,
    {
        let index = self.keys.binary_search(&key).unwrap_or_else(|index| {
            self.insert(key, V::default());
            index
        });
        self.row_mut(index)
    }

    /// The digest of the row at `index`, which tells a reader whether it has changed. It is zero
    /// from when the row is borrowed mutably until the next [`Hashed::rehash`].
    ///
    /// # Panics
    ///
    /// If there is no row at `index`.
    pub fn stamp(&self, index: usize) -> u64 {
        self.digests[index]
    }

    /// What [`Hashed::rehash`] last returned, if nothing has changed since. It needs no `&mut`.
    pub fn whole_stamp(&self) -> u64 {
        self.sum
    }

    /// The row at `index`, which will be hashed again.
    ///
    /// # Panics
    ///
    /// If there is no row at `index`.
    #[inline]
    pub fn row_mut(&mut self, index: usize) -> &mut V {
        let old = std::mem::replace(&mut self.digests[index], STALE);
        if old != STALE {
            self.sum = self.sum.wrapping_sub(old);
            self.stale.push(index as u32);
        }
        &mut self.rows[index]
    }

    /// Adds a row, or replaces it.
    pub fn insert(&mut self, key: K, row: V) {
        match self.keys.binary_search(&key) {
            Ok(index) => *self.row_mut(index) = row,
            Err(index) => {
                if index < self.len() {
                    // Positions are about to move.
                    self.rehash();
                }
                self.keys.insert(index, key);
                self.rows.insert(index, row);
                self.digests.insert(index, STALE);
                self.stale.push(index as u32);
            }
        }
    }

    /// Takes a row out.
    pub fn remove(&mut self, key: K) -> Option<V> {
        let index = self.position(key)?;
        self.rehash();
        self.keys.remove(index);
        self.sum = self.sum.wrapping_sub(self.digests.remove(index));
        Some(self.rows.remove(index))
    }

    /// Takes out every row that is `due`, moving the rest up once however many go.
    pub fn extract_if(&mut self, due: impl Fn(&V) -> bool) -> Vec<(K, V)> {
        let Some(first) = self.rows.iter().position(&due) else { return Vec::new() };
        self.rehash();
        let (keys, digests) = (self.keys.split_off(first), self.digests.split_off(first));
        let mut taken = Vec::new();
        for ((key, row), digest) in keys.into_iter().zip(self.rows.split_off(first)).zip(digests) {
            if due(&row) {
                self.sum = self.sum.wrapping_sub(digest);
                taken.push((key, row));
            } else {
                self.push(key, row, digest);
            }
        }
        taken
    }

    /// Each key with its row, in order.
    pub fn into_rows(self) -> impl Iterator<Item = (K, V)> {
        self.keys.into_iter().zip(self.rows)
    }
}

impl<K, V> Table<K, V> {
    fn push(&mut self, key: K, row: V, digest: u64) {
        self.keys.push(key);
        self.rows.push(row);
        self.digests.push(digest);
    }
}

impl<K: Serialize, V: Serialize> Hashed for Table<K, V> {
    #[inline]
    fn rehash(&mut self) -> u64 {
        if !self.stale.is_empty() {
            self.digest_stale_rows();
        }
        self.sum
    }
}

impl<K: Serialize, V: Serialize> Table<K, V> {
    #[inline(never)]
    fn digest_stale_rows(&mut self) {
        for index in self.stale.drain(..).map(|index| index as usize) {
            self.digests[index] = digest(&(&self.keys[index], &self.rows[index])).max(STALE + 1);
            self.sum = self.sum.wrapping_add(self.digests[index]);
        }
    }
}

impl<K: Copy + Ord, V: Clone> Table<K, V> {
    /// Out of line, so that state with many tables pays little for those that are the same.
    #[inline(never)]
    fn copy_from(&mut self, source: &Self) {
        // `all` would stop early, and so compare one key at a time.
        let pairs = self.keys.iter().zip(&source.keys);
        if pairs.fold(self.keys.len() != source.keys.len(), |differ, (a, b)| differ | (a != b)) {
            self.align(source);
        }
        self.copy_changes(source);
        for index in source.stale.iter().map(|&index| index as usize) {
            self.rows[index].clone_from(&source.rows[index]);
        }
        self.sum = source.sum;
        self.stale.clone_from(&source.stale);
    }

    /// Takes on the keys of `source`, keeping the rows that it already has for them.
    fn align(&mut self, source: &Self) {
        let Self { keys, rows, digests, .. } = std::mem::take(self);
        let mut ours = keys.into_iter().zip(rows.into_iter().zip(digests)).peekable();
        self.rows.reserve(source.rows.len());
        for (index, &key) in source.keys.iter().enumerate() {
            while ours.next_if(|our| our.0 < key).is_some() {}
            match ours.next_if(|our| our.0 == key) {
                Some((_, (row, digest))) => self.push(key, row, digest),
                None => self.push(key, source.rows[index].clone(), source.digests[index]),
            }
        }
    }

    /// Copies the rows whose digests differ from those of `source`, which has as many.
    fn copy_changes(&mut self, source: &Self) {
        let blocks = self.digests.chunks_mut(64).zip(source.digests.chunks(64));
        for (block, (ours, theirs)) in blocks.enumerate() {
            // A mask, because a branch for each row would be mispredicted at each change.
            let pairs = ours.iter().zip(theirs).rev();
            let mut changed = pairs.fold(0_u64, |mask, (a, b)| mask << 1 | u64::from(a != b));
            while changed != 0 {
                let offset = changed.trailing_zeros() as usize;
                let index = block * 64 + offset;
                ours[offset] = theirs[offset];
                self.rows[index].clone_from(&source.rows[index]);
                changed &= changed - 1;
            }
        }
    }
}

impl<K: Copy + Ord, V: Clone> Clone for Table<K, V> {
    fn clone(&self) -> Self {
        Self {
            keys: self.keys.clone(),
            rows: self.rows.clone(),
            digests: self.digests.clone(),
            sum: self.sum,
            stale: self.stale.clone(),
        }
    }

    /// Copies only the rows that differ.
    #[inline]
    fn clone_from(&mut self, source: &Self) {
        if self.sum != source.sum || !self.stale.is_empty() || !source.stale.is_empty() {
            self.copy_from(source);
        }
    }
}

impl<K, V> Default for Table<K, V> {
    fn default() -> Self {
        Self { keys: Vec::new(), rows: Vec::new(), digests: Vec::new(), sum: 0, stale: Vec::new() }
    }
}

impl<K: PartialEq, V: PartialEq> PartialEq for Table<K, V> {
    fn eq(&self, other: &Self) -> bool {
        self.keys == other.keys && self.rows == other.rows
    }
}

impl<K: Eq, V: Eq> Eq for Table<K, V> {}

impl<K: Copy + Ord + Serialize, V: Serialize> FromIterator<(K, V)> for Table<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(rows: I) -> Self {
        let mut table = Self::default();
        rows.into_iter().for_each(|(key, row)| table.insert(key, row));
        table
    }
}

impl<K: Serialize, V: Serialize> Serialize for Table<K, V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.keys.iter().zip(&self.rows))
    }
}

impl<'de, K, V> Deserialize<'de> for Table<K, V>
where
    K: Copy + Ord + Serialize + Deserialize<'de>,
    V: Serialize + Deserialize<'de>,
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(BTreeMap::deserialize(deserializer)?.into_iter().collect())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn the_kept_hash_and_the_partial_copy_match_doing_it_all_again(
            edits in prop::collection::vec((0..5_u8, 0..150_u32, 0..3_u8), 0..600),
        ) {
            let mut table: Table<u32, u8> = (0..140).map(|key| (key, 0)).collect();
            let mut copy = Table::default();
            for (edit, key, value) in edits {
                match edit {
                    0 => table.insert(key, value),
                    1 => drop(table.remove(key)),
                    2 => drop(table.get_mut(key).map(|row| *row = value)),
                    3 => drop(table.rehash()),
                    4 if key < 15 => {
                        let due = Vec::from_iter(table.iter().filter(|row| *row.1 > value).map(|(key, &row)| (key, row)));
                        let left = table.len() - due.len();
                        prop_assert_eq!(table.extract_if(|&row| row > value), due);
                        prop_assert_eq!(table.len(), left);
                    }
                    _ => {
                        copy.clone_from(&table);
                        prop_assert_eq!(&copy, &table);
                        let mut fresh: Table<_, _> = table.iter().map(|(key, &row)| (key, row)).collect();
                        prop_assert_eq!(copy.rehash(), fresh.rehash());
                    }
                }
            }
        }
    }
}
