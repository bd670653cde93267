//! The `state` lines, with which a scenario begins at a moment of a journal.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use waystone_content::Diagnostic;
use waystone_core::{Atlas, Content, Input, Realm, Rules};

use super::Recording;
use super::words::Words;
use crate::{Journal, Replay, ReplayWorld};

/// How many bytes go on one `state` line.
const LINE_BYTES: usize = 90;

/// A world at some moment, and how it is to change before it plays on.
pub(super) struct Start {
    pub(super) realm: Realm,
    /// Whether that is only a shell round one zone.
    pub(super) is_lone: bool,
    pub(super) recorded: Arc<Content>,
    /// What it will be played under.
    pub(super) atlas: Arc<Atlas>,
    /// What its first step is given, to bring that about.
    pub(super) inputs: Vec<Input>,
}

impl Start {
    /// The moment of `world`, to be played under `game` and `rules` if they are given.
    pub(super) fn of(
        world: &ReplayWorld,
        game: Option<Content>,
        rules: Option<Rules>,
    ) -> Result<Self, String> {
        let (own, recorded) = (world.atlas(), Arc::clone(world.atlas().content()));
        let game = game.filter(|game| game.hash() != own.content_hash()).map(Arc::new);
        let rules = rules.filter(|&rules| rules != own.rules());
        if rules.is_some_and(|rules| rules < own.rules()) {
            return Err(format!(
                "this moment is under rules {}, and a world cannot go back",
                own.rules()
            ));
        }
        let atlas = match (&game, rules) {
            (None, None) => Arc::clone(own),
            _ => {
                let content = Arc::clone(game.as_ref().unwrap_or(own.content()));
                Atlas::under(rules.unwrap_or(own.rules()), own.seed(), content)
                    .map_err(|it| it.to_string())?
            }
        };
        let unfit = |why: String| format!("the world of this moment cannot take that game: {why}");
        let Some(mut realm) = world.realm().cloned() else {
            let zone = world.zones().next().expect("a replay has a zone");
            let realm = Realm::holding(Arc::clone(&atlas), zone.clone());
            let realm = realm.ok_or_else(|| unfit(format!("it has no land `{}`", zone.land())))?;
            return Ok(Self { realm, is_lone: true, recorded, atlas, inputs: Vec::new() });
        };
        realm
            .prepare_reload(Arc::clone(&atlas))
            .map_err(|refusal| unfit(refusal.words(own.content())))?;
        let inputs = game.map(Input::Reload).into_iter().chain(rules.map(Input::Adopt)).collect();
        Ok(Self { realm, is_lone: false, recorded, atlas, inputs })
    }

    /// The lines that hold its world: a replay of no ticks, in base64.
    pub(super) fn lines(&self) -> crate::Result<String> {
        let bytes = Recording::start(&self.realm, self.is_lone)?.finish()?;
        Ok(bytes
            .chunks(LINE_BYTES)
            .map(|it| format!("state {}\n", BASE64_STANDARD.encode(it)))
            .collect())
    }

    /// The moment that `lines` hold, if any is a `state` line.
    pub(super) fn read(
        lines: &[Words<'_>],
        game: impl FnOnce() -> Option<Content>,
        rules: Option<Rules>,
    ) -> Result<Option<Self>, Diagnostic> {
        let headed =
            |heading| lines.iter().cloned().filter_map(move |mut it| it.eat(heading).then_some(it));
        let Some(first) = headed("state").next() else { return Ok(None) };
        if let Some(seed) = headed("seed").next() {
            return Err(seed.error("a scenario with `state` lines has its seed in them"));
        }
        let mut bytes = Vec::new();
        for mut words in headed("state") {
            bytes.extend(words.base64()?);
        }
        let damaged = |error| {
            first.error(format!("the `state` lines cannot be read; restore them all: {error}"))
        };
        let replay = Replay::open(&Journal::in_memory(bytes)).map_err(damaged)?;
        Self::of(replay.world(), game(), rules).map(Some).map_err(|why| first.error(why))
    }
}
