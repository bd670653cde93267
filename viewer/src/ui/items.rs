//! How items and skills are shown: slots, names and tooltips.

use egui_macroquad::egui::{Align2, Color32, Painter, Rect, Response, Sense, StrokeKind, Ui, vec2};
use waystone_core::content::{Content, Item, ItemLook, Op, PlayerRules, Skill};
use waystone_core::inventory::{Goods, Stack};

use super::wording::{self, Line};
use super::{dim, heading, icons, paint, theme, tip};
use crate::gfx::rgb;

/// The side of a slot.
pub(crate) const SLOT: f32 = 44.0;
pub(crate) const SLOT_FILL: Color32 = Color32::from_rgb(30, 35, 47);

pub(crate) fn goods_name(content: &Content, goods: &Goods) -> String {
    match goods {
        Goods::Gold(gold) => format!("{gold} gold"),
        Goods::Items(stack) if stack.count == 1 => content.item_name(&stack.item).to_owned(),
        Goods::Items(stack) => format!("{} × {}", content.item_name(&stack.item), stack.count),
    }
}

/// An empty slot.
pub(crate) fn slot(ui: &mut Ui, side: f32, sense: Sense) -> Response {
    let (place, response) = ui.allocate_exact_size(vec2(side, side), sense);
    let edge = if response.contains_pointer() { theme::GOLD } else { theme::EDGE };
    ui.painter().rect(place, 5.0, SLOT_FILL, (1.0, edge), StrokeKind::Inside);
    response
}

pub(crate) fn icon(painter: &Painter, place: Rect, look: &ItemLook) {
    let tint = look.tint.map(|tint| paint::colour(rgb(tint)));
    let place = place.shrink(place.width() * 0.1);
    if !look.image.as_ref().is_some_and(|file| super::images::draw(painter, place, file)) {
        icons::draw(painter, place, &look.icon, tint);
    }
}

/// The icon of a skill or a status. With the default one, which is a bag, its name tells more.
pub(crate) fn emblem(painter: &Painter, place: Rect, look: &ItemLook, name: &str) {
    if look.icon != "bag" || look.image.is_some() {
        return icon(painter, place, look);
    }
    let (letters, size) = (String::from_iter(name.chars().take(2)), place.height() * 0.56);
    let tint = look.tint.map_or(theme::GOLD, |tint| paint::colour(rgb(tint)));
    paint::text(painter, place.center(), Align2::CENTER_CENTER, &letters, size.round(), tint);
}

/// A stack's icon and count.
pub(crate) fn stack(painter: &Painter, place: Rect, content: &Content, stack: &Stack) {
    icon(
        painter,
        place,
        content.items.get(&stack.item).map_or(&ItemLook::default(), |item| &item.look),
    );
    if !stack.rolls.is_empty() {
        painter.rect_stroke(place.shrink(1.0), 4.0, (1.5, theme::EXPERIENCE), StrokeKind::Inside);
    }
    if stack.count > 1 {
        let corner = place.right_bottom() - vec2(4.0, 1.0);
        paint::text(
            painter,
            corner,
            Align2::RIGHT_BOTTOM,
            &stack.count.to_string(),
            13.0,
            Color32::WHITE,
        );
    }
}

/// A slot that only shows a stack, and describes it when pointed at.
pub(crate) fn shown(ui: &mut Ui, side: f32, content: &Content, goods: &Stack) -> Response {
    let response = slot(ui, side, Sense::CLICK);
    stack(ui.painter(), response.rect, content, goods);
    tip(&response, |ui| describe(ui, content, goods));
    response
}

pub(crate) fn coin(ui: &mut Ui) {
    let (place, _) = ui.allocate_exact_size(vec2(17.0, 17.0), Sense::hover());
    icons::draw(ui.painter(), place, "coin", None);
}

/// So much gold, with a coin beside it.
pub(crate) fn gold(ui: &mut Ui, amount: u64) {
    coin(ui);
    ui.colored_label(theme::GOLD, amount.to_string());
}

/// The lines of an item's tooltip, below its name.
fn facts(content: &Content, item: &Item, stack: &Stack) -> Vec<Line> {
    let mut lines = Vec::new();
    lines.extend(
        item.equip
            .as_ref()
            .map(|equip| (theme::DIM, format!("Worn: {}", content.slot_name(equip.slot)))),
    );
    lines.extend(item.weapon.map(|weapon| {
        let words = format!(
            "{} damage every {}, within {} m",
            weapon.damage,
            wording::seconds(weapon.swing),
            weapon.reach
        );
        (theme::TEXT, words)
    }));
    for (stat, &by) in item.equip.iter().flat_map(|equip| &equip.modifiers) {
        lines.push((if by < 0 { theme::MONSTER } else { theme::NPC }, format!("{by:+} {stat}")));
    }
    for (stat, by) in &stack.rolls {
        let roll = item.rolls.iter().find(|roll| roll.stat == *stat);
        let range =
            roll.map_or_else(String::new, |roll| format!(" from {} to {}", roll.min, roll.max));
        lines.push((theme::EXPERIENCE, format!("{by:+} {stat} (rolled{range})")));
    }
    for roll in item.rolls.iter().filter(|_| stack.serial.is_none()) {
        lines
            .push((theme::EXPERIENCE, format!("Rolls {} to {} {}", roll.min, roll.max, roll.stat)));
    }
    let worn = item.equip.iter().flat_map(|equip| &equip.statuses);
    lines.extend(wording::glossary(content, worn.map(|&id| Op::Apply(id).into())));
    if let Some(on_use) = &item.on_use {
        let parts = [
            Some(wording::effects(content, on_use.all_effects())).filter(|does| !does.is_empty()),
            on_use.skill.map(|id| format!("casts {}", content.skill_name(&id))),
            wording::once_in(on_use.cooldown),
        ];
        let does = Vec::from_iter(parts.into_iter().flatten()).join(", ");
        lines.push((theme::NPC, wording::sentence(&does)));
        lines.extend(wording::glossary(content, on_use.all_effects()));
        let skill = on_use.skill.and_then(|id| content.skills.get(&id));
        lines.extend(skill.into_iter().flat_map(|skill| wording::cast(content, skill)));
    }
    lines.extend(item.value.map(|value| (theme::GOLD, format!("Sells for {value} gold"))));
    lines
}

/// An item's tooltip.
pub(crate) fn describe(ui: &mut Ui, content: &Content, stack: &Stack) {
    heading(ui, content.item_name(&stack.item));
    let gone = || vec![(theme::MONSTER, "This is no longer in the game.".to_owned())];
    for (colour, line) in
        content.items.get(&stack.item).map_or_else(gone, |item| facts(content, item, stack))
    {
        ui.colored_label(colour, line);
    }
    if let Some(serial) = stack.serial {
        ui.label(dim(format!("#{serial}")).small());
    }
}

/// A skill's tooltip, for a player who has these numbers.
pub(crate) fn describe_skill(ui: &mut Ui, content: &Content, rules: &PlayerRules, skill: &Skill) {
    heading(ui, &skill.name);
    let resource = rules.resource.as_ref().map(|resource| resource.name.as_str());
    for (colour, line) in wording::skill(content, skill, resource) {
        ui.colored_label(colour, line);
    }
}

#[cfg(test)]
mod tests {
    use waystone_core::content::Stat;

    use super::*;

    #[test]
    fn a_tooltip_shows_what_was_rolled_and_what_could_have_been() {
        let game = waystone_content::parse(
            r#"land = [{ id = "field" }]
            [[item]]
            id = "cap"
            equip = { slot = "head", health = -5 }
            rolls = [{ stat = "armour", min = 1, max = 4 }]"#,
        );
        let (game, mut cap) = (game.unwrap(), Stack::new("cap".parse().unwrap(), 1));
        let lines = |cap: &Stack| {
            Vec::from_iter(facts(&game, &game.items[&cap.item], cap).into_iter().map(|line| line.1))
        };
        assert_eq!(lines(&cap), ["Worn: head", "-5 health", "Rolls 1 to 4 armour"]);
        (cap.serial, cap.rolls) = ("1-1".parse().ok(), [(Stat::Armour, 3)].into());
        assert_eq!(lines(&cap), ["Worn: head", "-5 health", "+3 armour (rolled from 1 to 4)"]);
    }
}
