//! Keys that are allowed, but that do nothing where they are written.

use waystone_core::Content;
use waystone_core::content::{LandKind, Targeting};

use super::homes;

pub(super) fn warnings(game: &Content) -> Vec<String> {
    let mut lines = Vec::new();
    for (id, skill) in &game.skills {
        let is_aimed = skill.area || skill.targeting != Targeting::default();
        let has_a_blow = skill.damage.is_some() || skill.knockback.is_some();
        let is_for_others = has_a_blow || !skill.effects.is_empty() || !skill.steps.is_empty();
        if is_aimed && !is_for_others {
            lines.push(format!(
                "the skill `{id}` has an `area` or a shape, but `heal` and `shield` reach only the caster; \
                 for others, use `effects` with `aims_at = \"allies\"`"
            ));
        }
        if skill.price > 0 && !game.npcs.values().any(|npc| npc.trainer.contains(id)) {
            lines.push(format!("the skill `{id}` has a `price`, but no trainer teaches it"));
        }
    }
    for (id, _) in game.monsters.iter().filter(|(_, kind)| kind.stays_dead) {
        let open =
            homes(game).find(|(kind, land)| kind == id && game.lands[land].kind == LandKind::Open);
        lines.extend(open.map(|(_, land)| {
            format!(
                "the monster `{id}` has `stays_dead`, which does nothing in the open land `{land}`"
            )
        }));
    }
    lines
}
