//! Where a client keeps the content that servers have sent.

use std::fmt::Debug;
use std::sync::{Arc, Mutex, PoisonError};

use waystone_core::{Atlas, Content, Hash, Rules};

/// Keeps content by its hash, and the lands generated from it.
pub trait ContentCache: Debug + Send + Sync {
    /// The lands under `rules` for `seed` and the content with this hash, if that content is
    /// cached and passes its checks.
    fn atlas(&self, rules: Rules, seed: u64, content: Hash) -> Option<Arc<Atlas>>;

    /// Keeps content that a server sent.
    fn keep(&self, content: Content);
}

/// A cache of the last few games, which many clients in one process can share.
#[derive(Debug, Default)]
pub struct MemoryCache(Mutex<Vec<CacheEntry>>);

#[derive(Debug)]
struct CacheEntry {
    hash: Hash,
    content: Arc<Content>,
    atlas: Option<Arc<Atlas>>,
}

impl ContentCache for MemoryCache {
    fn atlas(&self, rules: Rules, seed: u64, content: Hash) -> Option<Arc<Atlas>> {
        let mut entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = entries.iter_mut().find(|entry| entry.hash == content)?;
        if entry.atlas.as_ref().is_none_or(|atlas| (atlas.rules(), atlas.seed()) != (rules, seed)) {
            entry.atlas = Atlas::under(rules, seed, Arc::clone(&entry.content)).ok();
        }
        entry.atlas.clone()
    }

    fn keep(&self, content: Content) {
        let (mut entries, hash) =
            (self.0.lock().unwrap_or_else(PoisonError::into_inner), content.hash());
        if entries.iter().all(|entry| entry.hash != hash) {
            entries.truncate(3);
            entries.insert(0, CacheEntry { hash, content: Arc::new(content), atlas: None });
        }
    }
}
