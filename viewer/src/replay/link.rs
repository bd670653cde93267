//! The link to a moment of a replay, as it is being seen.

use clap::ValueEnum;

use super::ReplayScreen;

impl ReplayScreen {
    /// The link's parameters. Each is the flag of the same name.
    pub(super) fn link(&self) -> Vec<(&'static str, String)> {
        let (world, orbit, at) = (self.playhead.world(), self.orbit, self.spectator.focus);
        let mut link = vec![("tick", world.tick().to_string())];
        match self.spectator.name().filter(|_| self.spectator.unit(world).is_some()) {
            Some(name) => link.push(("follow", name.to_string())),
            None => {
                let zone = self.spectator.shown_zone(world);
                link.extend(zone.map(|zone| ("zone", zone.id().to_string())));
                link.push(("at", format!("{:.1},{:.1}", at.x, at.y)));
            }
        }
        let (yaw, pitch) = (orbit.yaw.to_degrees().rem_euclid(360.0), orbit.pitch.to_degrees());
        link.push(("camera", format!("{yaw:.0},{pitch:.0},{:.1}", orbit.distance)));
        let overlays = self.overlays.iter().filter_map(ValueEnum::to_possible_value);
        let overlays = Vec::from_iter(overlays.map(|it| it.get_name().to_owned())).join(",");
        link.extend((!overlays.is_empty()).then_some(("overlays", overlays)));
        link
    }
}
