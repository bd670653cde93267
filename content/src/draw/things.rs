//! Draws what stands on a land, and names as much of it as there is room for.

use waystone_core::content::{Barrier, PropShape};
use waystone_core::{Angle, Island, MonsterId, Point, Prop};

use super::legend::{Legend, Swatch};
use super::sheet::{Dot, INK, LETTER, Mark, Rgb, Sheet, WHITE, metres, mix, width_of};

const MONSTER: Rgb = [0xe8, 0x28, 0x28];
const PATROL: Rgb = [0xff, 0x88, 0x10];
const NPC: Rgb = [0xff, 0xe0, 0x30];
const GATE: Rgb = [0xb0, 0x70, 0xff];
const START: Rgb = [0x50, 0xff, 0x80];
const REGION: Rgb = [0x10, 0xd8, 0xe8];
const DOOR: Rgb = [0xf0, 0xa8, 0x48];
const PROP: Rgb = [0x8c, 0x62, 0x3c];
const USABLE: Rgb = [0x48, 0x78, 0xff];

/// A name is not repeated within this many pixels.
const APART: i32 = 70;

/// A name, which may be empty, and the pixels of what it names.
struct Label {
    text: String,
    subject: [Dot; 2],
    colour: Rgb,
}

pub(super) fn draw(sheet: &mut Sheet, island: &Island, legend: &mut Legend) {
    let (content, ids) = (island.content(), (1..=island.monster_count()).map(MonsterId));
    let monsters = Vec::from_iter(ids.filter_map(|id| Some((island.monster(id)?, id))));
    for &((home, kind), id) in &monsters {
        let dashes = ((metres(kind.leash) * sheet.scale / 2.0) as u32).clamp(12, 360);
        for dash in 0..dashes {
            let angle = |thirds: u32| Angle((((dash * 3 + thirds) << 16) / (dashes * 3)) as u16);
            let [from, to] = [0, 2].map(|thirds| home + angle(thirds).step(kind.leash));
            sheet.image.line(sheet.dot(from), sheet.dot(to), MONSTER, 1);
        }
        let round = island.patrol(id);
        for (&from, &to) in round.iter().zip(round.iter().cycle().skip(1)) {
            sheet.image.line(sheet.dot(from), sheet.dot(to), PATROL, 2);
            legend.add("patrol", Swatch::Line(PATROL));
        }
        legend.add("leash", Swatch::Dashes(MONSTER));
    }
    let props =
        Vec::from_iter(island.props().iter().filter_map(|it| prop(sheet, island, it, legend)));

    let mut labels = Vec::new();
    let mut mark = |at: Point, (what, mark, colour): (&str, Mark, Rgb), text: String| {
        if sheet.area.contains(at) {
            let (dot, half) =
                (sheet.dot(at), Dot::new_equal(if mark == Mark::Disc { 4 } else { 8 }));
            sheet.image.mark(dot, mark, colour);
            legend.add(what, Swatch::Mark(mark, colour));
            labels.push(Label { text, subject: [dot - half, dot + half], colour });
        }
    };
    for &((home, kind), _) in &monsters {
        mark(home, ("monster's home", Mark::Disc, MONSTER), kind.name.clone());
    }
    for npc in island.npcs() {
        mark(npc.at, ("NPC", Mark::Triangle, NPC), content.npcs[&npc.kind].name.clone());
    }
    for gate in island.gates() {
        let text = format!("to {}", content.lands[&gate.leads_to].name);
        mark(gate.at, ("gate", Mark::Diamond, GATE), text);
    }
    mark(island.land().start, ("start", Mark::Target, START), "start".into());
    // What was drawn last matters most, so it has first choice of room.
    labels.reverse();
    labels.extend(props);
    name(sheet, &labels);
}

fn prop(sheet: &mut Sheet, island: &Island, prop: &Prop, legend: &mut Legend) -> Option<Label> {
    if !sheet.area.overlaps(&prop.rect) {
        return None;
    }
    let (kind, dots) = (&island.content().props[&prop.kind], sheet.dots(prop.rect));
    let text = prop.kind.to_string();
    if kind.look.shape == PropShape::None && prop.blocks == Barrier::NONE {
        sheet.image.outline(dots, REGION, 2);
        legend.add("region", Swatch::Line(REGION));
        return Some(Label { text, subject: [dots[0] + Dot::new(0, 10); 2], colour: REGION });
    }
    let (what, colour) = match prop.is_door {
        true => ("door", DOOR),
        false if kind.on_use.is_some() || !kind.rules.is_empty() => ("prop that reacts", USABLE),
        false => ("other prop", PROP),
    };
    sheet.image.shade(dots, |_, _| colour);
    if (dots[1] - dots[0]).x.min((dots[1] - dots[0]).y) > 3 {
        sheet.image.outline(dots, INK, 1);
    }
    legend.add(what, Swatch::Fill(colour));
    // From afar, the names of props would hide the props.
    let text = if sheet.scale >= 6.0 && text != what { text } else { String::new() };
    Some(Label { text, subject: dots, colour: WHITE })
}

fn name(sheet: &mut Sheet, labels: &[Label]) {
    let edge = Dot::new(sheet.image.size[0] as i32, sheet.image.size[1] as i32);
    let mut written: Vec<([Dot; 2], &str)> = Vec::new();
    let overlap = |a: [Dot; 2], b: [Dot; 2]| {
        a[0].x < b[1].x && b[0].x < a[1].x && a[0].y < b[1].y && b[0].y < a[1].y
    };
    // Comparing every name with every thing takes quadratic time, and a crowd is unreadable anyway.
    let labels = &labels[..labels.len().min(3_000)];
    for Label { text, subject: [min, max], colour } in
        labels.iter().filter(|it| !it.text.is_empty())
    {
        let near = [*min - Dot::new_equal(APART), *max + Dot::new_equal(APART)];
        if written.iter().any(|&(room, other)| other == text && overlap(room, near)) {
            continue;
        }
        let size = Dot::new(width_of(text) + 4, LETTER.y + 1);
        let level = (*min + *max - size) / 2;
        let corners = [
            Dot::new(max.x + 3, level.y),
            Dot::new(min.x - 3 - size.x, level.y),
            Dot::new(level.x, min.y - 2 - size.y),
            Dot::new(level.x, max.y + 2),
        ];
        let is_free = |&room: &[Dot; 2]| {
            let taken = written.iter().map(|it| it.0).chain(labels.iter().map(|it| it.subject));
            room[0].x.min(room[0].y) >= 0
                && room[1].component_max(edge) == edge
                && !{ taken }.any(|other| overlap(room, other))
        };
        if let Some(room) = corners.map(|corner| [corner, corner + size]).into_iter().find(is_free)
        {
            sheet.image.shade(room, |_, under| mix(under, INK, 0.7));
            sheet.image.write(room[0] + Dot::new(2, 0), text, mix(*colour, WHITE, 0.55));
            written.push((room, text));
        }
    }
}
