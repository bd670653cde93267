//! Which zone is watched, and from where.

use egui_macroquad::egui::{ComboBox, Grid, Ui};
use macroquad::math::Vec2;
use waystone_core::{Name, UnitId, View, Zone, ZoneId};
use waystone_replay::{Focus, Subject, World};

use crate::land::flat;
use crate::scene::SceneObject;
use crate::{Error, Options, ui};

/// How far from the middle a free camera may go.
const BOUNDS: f32 = 300.0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Following {
    /// The first player to appear.
    Anyone,
    Unit(Subject),
    Nobody,
}

pub(super) struct Spectator {
    pub(super) zone_id: ZoneId,
    following: Following,
    /// The place that the camera circles.
    pub(super) focus: Vec2,
}

impl Spectator {
    /// Looks where the command line says, or else where the replay does.
    pub(super) fn new(world: &World, options: &Options, focus: Focus) -> Result<Self, Error> {
        let zones =
            world.zones().filter(|zone| options.land.is_none_or(|land| land == zone.land()));
        let zones = zones.filter(|zone| options.zone.is_none_or(|id| ZoneId(id) == zone.id()));
        let start = world.atlas().content().world.start;
        let Some(zone) = zones.max_by_key(|zone| (zone.players().len(), zone.land() == start))
        else {
            let (wanted, name): (_, fn(&Zone) -> String) = match options.zone {
                Some(_) => ("no such zone", |zone| format!("{} ({})", zone.id(), zone.land())),
                None => ("no copy of that land", |zone| zone.land().to_string()),
            };
            let (tick, running) =
                (world.tick(), Vec::from_iter(world.zones().map(name)).join(", "));
            return Err(Error::Refused(format!(
                "{wanted} runs at tick {tick}; these do: {running}"
            )));
        };
        let is_free = options.at.is_some() || options.land.is_some() || options.zone.is_some();
        let following = match options.follow.or(focus.player.filter(|_| !is_free)) {
            Some(name) => Following::Unit(Subject::Player(name)),
            None if is_free || focus.place.is_some() => Following::Nobody,
            None => Following::Anyone,
        };
        let place = focus.place.filter(|_| !is_free).map(|(zone, at)| (zone, flat(at)));
        let (zone_id, focus) = place.unwrap_or((zone.id(), options.at.unwrap_or_default().into()));
        Ok(Self { zone_id, following, focus })
    }

    /// The unit that is followed, if it is in the world.
    pub(super) fn unit(&self, world: &World) -> Option<UnitId> {
        if let Following::Unit(subject) = self.following {
            Some(subject.locate(world)?.1)
        } else {
            None
        }
    }

    /// The player who is followed, online or not.
    pub(super) fn name(&self) -> Option<Name> {
        if let Following::Unit(Subject::Player(name)) = self.following { Some(name) } else { None }
    }

    /// The zone to show: that of whoever is followed, or the one picked, or any.
    pub(super) fn zone<'a>(&mut self, world: &'a World) -> Option<&'a Zone> {
        if let (Following::Anyone, Some(&first)) = (self.following, world.players().first()) {
            self.follow(world, None, UnitId::Player(first));
        }
        if let Following::Unit(subject) = self.following
            && let Some((zone, _)) =
                subject.locate(world).filter(|(zone, unit)| zone.unit(*unit).is_some())
        {
            self.zone_id = zone.id();
        }
        self.shown_zone(world)
    }

    /// What [`Self::zone`] last gave.
    pub(super) fn shown_zone<'a>(&self, world: &'a World) -> Option<&'a Zone> {
        world.zone(self.zone_id).or_else(|| world.zones().next())
    }

    pub(super) fn fly(&mut self, by: Vec2) {
        self.following = Following::Nobody;
        self.focus = (self.focus + by).clamp(Vec2::splat(-BOUNDS), Vec2::splat(BOUNDS));
    }

    /// Follows a unit of `zone`, or of the zone that is shown.
    pub(super) fn follow(&mut self, world: &World, zone: Option<ZoneId>, unit: UnitId) {
        self.zone_id = zone.unwrap_or(self.zone_id);
        let subject = match unit {
            UnitId::Player(id) => world.name(id).map(Subject::Player),
            UnitId::Monster(id) => Some(Subject::Monster(self.zone_id, id)),
        };
        self.following = subject.map_or(self.following, Following::Unit);
    }

    /// Follows `entity` if it moves, and otherwise flies to it.
    pub(super) fn look_at(&mut self, world: &World, view: &View, entity: SceneObject) {
        match (entity.unit(), entity.place(view)) {
            (Some(unit), _) => self.follow(world, Some(view.zone), unit),
            (None, place) => place.into_iter().for_each(|place| self.fly(flat(place) - self.focus)),
        }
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
                        *self = Self { zone_id: zone.id(), following: Following::Nobody, focus };
                    }
                }
            });
            ui.end_row();
            ui.label(ui::dim("Follow"));
            let whom = match (self.unit(world), self.name()) {
                (Some(unit), _) => world.narrate(Some(shown.id()), |narrator| narrator.unit(unit)),
                (None, Some(name)) => format!("{name} (offline)"),
                (None, None) => "Nobody: fly free".into(),
            };
            picker("follow", whom).show_ui(ui, |ui| {
                ui.selectable_value(&mut self.following, Following::Nobody, "Nobody: fly free");
                for name in world.players().iter().filter_map(|&id| world.name(id)) {
                    ui.selectable_value(
                        &mut self.following,
                        Following::Unit(Subject::Player(name)),
                        name.to_string(),
                    );
                }
            });
        });
    }
}
