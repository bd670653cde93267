//! Playing on a server that runs inside the viewer.

use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::rc::Rc;

use egui_macroquad::egui::Context;
use net_proto::{Credentials, Proof};
use net_server::{Config, Running};
use serde_json::{Map, Value};
use waystone_core::{Name, View};

use super::PlayScreen;
use super::transport::udp::UdpAddress;
use crate::scene::Scene;
use crate::sidecar::Sidecar;
use crate::window::{Progress, Screen};
use crate::{Error, Options};

/// The playing screen, with the embedded server that it is connected to.
pub(crate) struct EmbeddedScreen {
    play: PlayScreen,
    server: Running,
    /// The server's data folder.
    data: PathBuf,
    followed: Option<Name>,
}

impl EmbeddedScreen {
    /// Starts a server on a loopback port, and joins it as a guest.
    pub(crate) fn start(options: &Options) -> Result<Self, Error> {
        let mut config = Config::new(&options.data);
        config.listen = Some((Ipv4Addr::LOCALHOST, 0).into());
        (config.seed, config.bots) = (options.seed, options.bots);
        config.content.clone_from(&options.content);
        let server = Running::start(config).map_err(|error| match error {
            net_server::Error::Locked(held) => {
                Error::Refused(format!("{held}\nGive another --data, or --connect to that server."))
            }
            other => other.into(),
        })?;

        let name = options.name.unwrap_or_else(|| "Wanderer".parse().expect("it is a name"));
        let guest = Credentials { name, proof: Proof::Guest };
        let address = Rc::new(UdpAddress::embedded(server.address()));
        let mut play = PlayScreen::new(address, Some(guest), options)?;
        (play.is_embedded, play.lobby.is_own_world) = (true, true);
        let recording = options.data.display();
        play.game.hud.add_system_line(format!("All of this is being recorded in {recording}."));
        let mut screen = Self { play, server, data: options.data.clone(), followed: None };
        screen.follow(name);
        Ok(screen)
    }

    /// Makes the recording open on this player.
    fn follow(&mut self, name: Name) {
        if self.followed.replace(name) != Some(name)
            && let Err(error) = Sidecar::edit(&self.data, |sidecar| sidecar.follow = Some(name))
        {
            self.play.game.hud.add_system_line(error);
        }
    }
}

impl Screen for EmbeddedScreen {
    fn frame(&mut self, ctx: &Context, scene: &mut Scene, passed: f32) -> Progress {
        let progress = self.play.frame(ctx, scene, passed);
        if let Some(&unit) = self.play.view.as_ref().and_then(View::my_unit) {
            self.follow(unit.identity.name);
        }
        if self.server.has_stopped() { Progress::Over } else { progress }
    }

    /// Leaves the game and stops the server. Reports its data folder, last tick and hash.
    fn finish(self) -> Result<Map<String, Value>, Error> {
        let played = self.play.finish();
        // If the server failed, that is why the connection ended, so its error comes first.
        let summary = self.server.stop()?;
        let mut report = played?;
        report.extend([
            ("recording".into(), self.data.display().to_string().into()),
            ("tick".into(), summary.tick.0.into()),
            ("hash".into(), summary.hash.to_string().into()),
        ]);
        Ok(report)
    }
}
