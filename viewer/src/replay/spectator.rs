//! Which zone is watched, and from where.

use egui_macroquad::egui::{ComboBox, Grid, Ui};
use macroquad::math::Vec2;
use waystone_core::{Name, PlayerId, UnitId, Zone, ZoneId};
use waystone_replay::{Line, World};

use crate::land::flat;
use crate::{Error, Options, ui};

/// How far from the middle a free camera may go.
const BOUNDS: f32 = 300.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Following {
    /// The first player to appear.
    Anyone,
    /// By name, so that it lasts when they log out and in.
    Player(Name),
    Nobody,
}

pub(super) struct Spectator {
    zone: ZoneId,
    pub(super) following: Following,
    /// The place that the camera circles.
    pub(super) focus: Vec2,
}

fn named(world: &World, name: Name) -> Option<PlayerId> {
    world.players().iter().copied().find(|&id| world.name(id) == Some(name))
}

impl Spectator {
    pub(super) fn new(world: &World, options: &Options) -> Result<Self, Error> {
        let zones =
            world.zones().filter(|zone| options.land.is_none_or(|land| land == zone.land()));
        let start = world.atlas().content().world.start;
        let Some(zone) = zones.max_by_key(|zone| (zone.players().len(), zone.land() == start))
        else {
            let lands =
                Vec::from_iter(world.zones().map(|zone| zone.land().to_string())).join(", ");
            return Err(Error::Refused(format!(
                "no copy of that land runs at tick {}; these do: {lands}",
                world.tick()
            )));
        };
        let following = match options.follow {
            Some(name) => Following::Player(name),
            None if options.at.is_some() || options.land.is_some() => Following::Nobody,
            None => Following::Anyone,
        };
        Ok(Self { zone: zone.id(), following, focus: options.at.unwrap_or_default().into() })
    }

    /// The player who is followed, if they are online.
    pub(super) fn player(&self, world: &World) -> Option<PlayerId> {
        if let Following::Player(name) = self.following { named(world, name) } else { None }
    }

    /// The zone to show: the followed player's, or the one picked, or any.
    pub(super) fn zone<'a>(&mut self, world: &'a World) -> Option<&'a Zone> {
        if let (Following::Anyone, Some(name)) =
            (self.following, world.players().first().and_then(|&id| world.name(id)))
        {
            self.following = Following::Player(name);
        }
        if let Some(player) = self.player(world) {
            self.zone = world
                .zones()
                .find(|zone| zone.players().contains(&player))
                .map_or(self.zone, Zone::id);
        }
        world.zone(self.zone).or_else(|| world.zones().next())
    }

    pub(super) fn fly(&mut self, by: Vec2) {
        self.following = Following::Nobody;
        self.focus = (self.focus + by).clamp(Vec2::splat(-BOUNDS), Vec2::splat(BOUNDS));
    }

    /// Turns to where an event happened, and returns whom it is about.
    pub(super) fn go_to_event(&mut self, world: &World, line: &Line) -> Option<UnitId> {
        self.zone = line.zone.unwrap_or(self.zone);
        if let Some((name, id)) =
            line.players.iter().find_map(|&name| Some((name, named(world, name)?)))
        {
            self.following = Following::Player(name);
            return Some(UnitId::Player(id));
        }
        use waystone_core::Event::{CameHome, GaveUp, KnockedBack, Revived};
        let (CameHome { monster }
        | GaveUp { monster }
        | KnockedBack { monster, .. }
        | Revived { monster }) = line.event
        else {
            return None;
        };
        let unit = world.zone(self.zone)?.unit(UnitId::Monster(monster))?;
        (self.following, self.focus) = (Following::Nobody, flat(unit.body.position));
        Some(unit.id)
    }

    /// The pickers of zone and player.
    pub(super) fn show(&mut self, ui: &mut Ui, world: &World, shown: &Zone) {
        let title = |zone: &Zone| {
            let copy =
                if zone.island().is_dungeon() { format!(" #{}", zone.id()) } else { String::new() };
            format!("{}{copy} ({})", zone.island().land().name, zone.players().len())
        };
        let picker = |id, text| {
            ComboBox::from_id_salt(id).width(184.0).height(380.0).truncate().selected_text(text)
        };
        Grid::new("eye").min_col_width(46.0).show(ui, |ui| {
            ui.label(ui::dim("Zone"));
            picker("zone", title(shown)).show_ui(ui, |ui| {
                for zone in world.zones() {
                    if ui.selectable_label(zone.id() == shown.id(), title(zone)).clicked() {
                        let someone =
                            zone.units().next().filter(|unit| matches!(unit.id, UnitId::Player(_)));
                        let focus = someone.map_or(Vec2::ZERO, |unit| flat(unit.body.position));
                        *self = Self { zone: zone.id(), following: Following::Nobody, focus };
                    }
                }
            });
            ui.end_row();
            ui.label(ui::dim("Follow"));
            let whom = match self.following {
                Following::Player(name) if named(world, name).is_some() => name.to_string(),
                Following::Player(name) => format!("{name} (offline)"),
                _ => "Nobody: fly free".into(),
            };
            picker("follow", whom).show_ui(ui, |ui| {
                ui.selectable_value(&mut self.following, Following::Nobody, "Nobody: fly free");
                for name in world.players().iter().filter_map(|&id| world.name(id)) {
                    ui.selectable_value(
                        &mut self.following,
                        Following::Player(name),
                        name.to_string(),
                    );
                }
            });
        });
    }
}
