//! Playing on a server that runs inside the viewer.

use std::net::Ipv4Addr;
use std::rc::Rc;

use egui_macroquad::egui::Context;
use net_proto::{Credentials, Proof};
use net_server::{Config, Running};
use serde_json::{Map, Value};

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
    recording: String,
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
        play.is_embedded = true;
        let recording = options.data.display().to_string();
        play.game.hud.add_system_line(format!("All of this is being recorded in {recording}."));
        if let Err(error) = Sidecar::edit(&options.data, |sidecar| sidecar.follow = Some(name)) {
            play.game.hud.add_system_line(error);
        }
        Ok(Self { play, server, recording })
    }
}

impl Screen for EmbeddedScreen {
    fn frame(&mut self, ctx: &Context, scene: &mut Scene, passed: f32) -> Progress {
        let progress = self.play.frame(ctx, scene, passed);
        if self.server.has_stopped() { Progress::Over } else { progress }
    }

    /// Leaves the game and stops the server. Reports its data folder, last tick and hash.
    fn finish(self) -> Result<Map<String, Value>, Error> {
        let played = self.play.finish();
        // If the server failed, that is why the connection ended, so its error comes first.
        let summary = self.server.stop()?;
        let mut report = played?;
        report.extend([
            ("recording".into(), self.recording.into()),
            ("tick".into(), summary.tick.0.into()),
            ("hash".into(), summary.hash.to_string().into()),
        ]);
        Ok(report)
    }
}
