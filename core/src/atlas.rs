//! Everything that follows from the rules, the seed and the content, and so is never stored.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::content::{Content, Fault};
use crate::{Hash, Island, LandId, Rules};

/// Checked content, with every land generated. It is made once and shared behind an `Arc`.
#[derive(Debug)]
pub struct Atlas {
    rules: Rules,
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
    /// Checks `content` and generates its lands, which takes a few milliseconds each. It is for a
    /// new world, which plays by the [latest rules](Rules::LATEST).
    pub fn new(seed: u64, content: impl Into<Arc<Content>>) -> Result<Arc<Self>, FaultyContent> {
        Self::under(Rules::LATEST, seed, content)
    }

    /// As [`Self::new`], for a world that has rules of its own: one that was saved, or that another
    /// machine runs.
    pub fn under(
        rules: Rules,
        seed: u64,
        content: impl Into<Arc<Content>>,
    ) -> Result<Arc<Self>, FaultyContent> {
        let content = content.into();
        let faults = content.check();
        if !faults.is_empty() {
            return Err(FaultyContent(faults));
        }
        let island =
            |&land: &LandId| (land, Arc::new(Island::generate(rules, seed, &content, land)));
        let islands = content.lands.keys().map(island).collect();
        Ok(Arc::new(Self { rules, seed, content_hash: content.hash(), content, islands }))
    }

    /// Whether [`Self::under`] would make an identical atlas from these.
    pub fn is_of(&self, rules: Rules, seed: u64, content: &Content) -> bool {
        (self.rules, self.seed) == (rules, seed) && *self.content == *content
    }

    /// The rules that its world plays by.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The world's seed.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The game's content.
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
