//! Where a client keeps the content that servers have sent.

use std::fmt::Debug;
use std::sync::{Arc, Mutex, PoisonError};

use waystone_core::{Atlas, Content, Hash, Rules};

/// Keeps content by its hash, and the lands generated from it.
pub trait ContentCache: Debug + Send + Sync {
    /// The lands under `rules` for `seed` and the content with this hash, if that content is here
    /// and is sound.
    fn atlas(&self, rules: Rules, seed: u64, content: Hash) -> Option<Arc<Atlas>>;

    /// Keeps content that a server sent.
    fn keep(&self, content: Content);
}

/// A cache of the last few games, which many clients in one process can share.
#[derive(Debug, Default)]
pub struct MemoryCache(Mutex<Vec<Kept>>);

#[derive(Debug)]
struct Kept {
    hash: Hash,
    content: Arc<Content>,
    atlas: Option<Arc<Atlas>>,
}

impl ContentCache for MemoryCache {
    fn atlas(&self, rules: Rules, seed: u64, content: Hash) -> Option<Arc<Atlas>> {
        let mut shelf = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = shelf.iter_mut().find(|kept| kept.hash == content)?;
        if kept.atlas.as_ref().is_none_or(|atlas| (atlas.rules(), atlas.seed()) != (rules, seed)) {
            kept.atlas = Atlas::under(rules, seed, Arc::clone(&kept.content)).ok();
        }
        kept.atlas.clone()
    }

    fn keep(&self, content: Content) {
        let (mut shelf, hash) =
            (self.0.lock().unwrap_or_else(PoisonError::into_inner), content.hash());
        if shelf.iter().all(|kept| kept.hash != hash) {
            shelf.truncate(3);
            shelf.insert(0, Kept { hash, content: Arc::new(content), atlas: None });
        }
    }
}
