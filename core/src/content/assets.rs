//! The models, icons and sounds that looks name.

use std::collections::BTreeMap;

use super::{Content, FigureLook, ItemLook};

/// What a file that content names is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum AssetKind {
    /// A `.glb`.
    Model,
    /// A `.png`.
    Image,
    /// A `.wav`.
    Sound,
}

impl AssetKind {
    /// The largest file that a server sends.
    #[doc(hidden)]
    pub const MOST_FILE_BYTES: usize = 64 << 20;
    /// The most that all the files that it sends may take.
    #[doc(hidden)]
    pub const MOST_TOTAL_BYTES: usize = 256 << 20;
    /// The most files that it sends.
    #[doc(hidden)]
    pub const MOST_FILES: usize = 4_096;

    /// Whether `file` leads to somewhere inside the folder that it is joined to, on every system.
    #[doc(hidden)]
    pub fn stays_inside(file: &str) -> bool {
        !file.contains(['\\', ':']) && file.split('/').all(|name| !matches!(name, "" | ".."))
    }
}

type Named<'a> = (Option<&'a String>, AssetKind);

impl Content {
    /// Each file that a look names, by its path inside the content folder.
    pub fn assets(&self) -> BTreeMap<&str, AssetKind> {
        let figures = [&self.player.look]
            .into_iter()
            .chain(self.classes.values().map(|class| &class.rules.look))
            .chain(self.monsters.values().map(|kind| &kind.look))
            .chain(self.npcs.values().map(|kind| &kind.look));
        let items = (self.items.values().map(|item| &item.look))
            .chain(self.skills.values().map(|skill| &skill.look))
            .chain(self.statuses.values().map(|status| &status.look))
            .chain(figures.clone().flat_map(|look| &look.holds));
        let lands = self.lands.values().map(|land| (land.look.sound.as_ref(), AssetKind::Sound));
        let named = figures.flat_map(of_figure).chain(items.flat_map(of_item)).chain(lands);
        named.filter_map(|(file, kind)| Some((file?.as_str(), kind))).collect()
    }
}

fn of_figure(look: &FigureLook) -> [Named<'_>; 2] {
    [
        (look.model.as_ref().map(|model| &model.file), AssetKind::Model),
        (look.sound.as_ref(), AssetKind::Sound),
    ]
}

fn of_item(look: &ItemLook) -> [Named<'_>; 3] {
    [
        (look.model.as_ref().map(|model| &model.file), AssetKind::Model),
        (look.image.as_ref(), AssetKind::Image),
        (look.sound.as_ref(), AssetKind::Sound),
    ]
}
