//! Everything that follows from the seed and the content, and so is never stored or hashed.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::content::{Content, Fault};
use crate::{Hash, Island, LandId};

/// Checked content, with every land generated. It is made once and shared behind an `Arc`.
#[derive(Debug)]
pub struct Atlas {
    seed: u64,
    content: Arc<Content>,
    content_hash: Hash,
    islands: BTreeMap<LandId, Arc<Island>>,
}

/// Content that did not pass [`Content::check`], with every fault found. There is at least one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the content has {} fault(s); the first is {}", .0.len(), .0[0])]
pub struct FaultyContent(Vec<Fault>);

impl FaultyContent {
    /// What is wrong.
    pub fn faults(&self) -> &[Fault] {
        &self.0
    }
}

impl Atlas {
    /// Checks `content` and generates its lands, which takes a few milliseconds each.
    pub fn new(seed: u64, content: impl Into<Arc<Content>>) -> Result<Arc<Self>, FaultyContent> {
        let content = content.into();
        let faults = content.check();
        if !faults.is_empty() {
            return Err(FaultyContent(faults));
        }
        let island = |&land: &LandId| (land, Arc::new(Island::generate(seed, &content, land)));
        let islands = content.lands.keys().map(island).collect();
        Ok(Arc::new(Self { seed, content_hash: content.hash(), content, islands }))
    }

    /// The world's seed.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The game.
    pub fn content(&self) -> &Arc<Content> {
        &self.content
    }

    /// The content's [hash](Content::hash).
    pub fn content_hash(&self) -> Hash {
        self.content_hash
    }

    /// One land, as generated.
    pub fn island(&self, land: LandId) -> Option<&Arc<Island>> {
        self.islands.get(&land)
    }

    /// Every land, in the order of their ids.
    pub fn islands(&self) -> impl Iterator<Item = &Arc<Island>> {
        self.islands.values()
    }

    /// A line for each NPC, monster or camp that this seed's ground has no room for.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.islands().flat_map(|island| island.warnings.iter().map(String::as_str))
    }
}
