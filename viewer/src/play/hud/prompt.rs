//! What the key that talks, takes and uses would do, in words.

use waystone_core::content::PropShape;
use waystone_core::{Job, PropId};

use super::{Controls, PlayFrame};
use crate::scene::SceneObject;
use crate::settings::{Action, Bindings};
use crate::ui;

pub(super) fn words(frame: &PlayFrame<'_>, controls: &Controls, keys: &Bindings) -> Option<String> {
    let key = keys.name(Action::Interact);
    let entity = controls.interact_target(frame).filter(|_| controls.placement.is_none())?;
    if let Some(prop) = frame.usable(entity) {
        return use_of(frame, prop, key);
    }
    match entity {
        SceneObject::Npc(npc) if controls.open_npc != Some(npc) => {
            Some(format!("{key}: talk to the {}", frame.view.island.npc(npc)?.1.name))
        }
        SceneObject::Pile(id) => {
            let (_, pile) = frame.view.piles.iter().find(|pile| pile.0 == id)?;
            Some(format!("{key}: pick up {}", ui::goods_name(frame.content, &pile.goods)))
        }
        _ if controls.workshop.is_some() => None,
        _ => Some(format!("{key}: craft at the {}", entity.fixture(frame.view)?.name)),
    }
}

/// Or else why it cannot be used.
fn use_of(frame: &PlayFrame<'_>, id: PropId, key: &str) -> Option<String> {
    let (prop, kind) = frame.view.island.prop(id)?;
    if let Err(why) = frame.may_work(Job::Use(id)) {
        return Some(format!("{}: {why}", kind.name));
    }
    let verb = match kind.look.shape {
        _ if prop.is_door && frame.view.prop_state(prop).is_open => "shut",
        _ if prop.is_door => "open",
        PropShape::Chest | PropShape::Crate | PropShape::Barrel => "open",
        PropShape::Lever => "pull",
        PropShape::Sign => "read",
        PropShape::Rock => "mine",
        PropShape::Tree => "chop",
        PropShape::Bush => "pick",
        _ => "use",
    };
    Some(format!("{key}: {verb} the {}", kind.name))
}
