//! The server that runs inside the viewer.

use std::net::Ipv4Addr;

use net_server::{Config, Running};
use serde_json::{Map, Value};

use super::session::Address;
use crate::{Error, Options};

pub(super) struct Host {
    server: Running,
    recording: String,
}

impl Host {
    pub(super) fn start(options: &Options) -> Result<Self, Error> {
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
        Ok(Self { server, recording: options.data.display().to_string() })
    }

    pub(super) fn address(&self) -> Address {
        Address::own(self.server.address())
    }

    pub(super) fn has_stopped(&self) -> bool {
        self.server.has_stopped()
    }

    /// Stops it cleanly, and says where its recording is and how that ends.
    pub(super) fn stop(self) -> Result<Map<String, Value>, Error> {
        let summary = self.server.stop()?;
        Ok(Map::from_iter([
            ("recording".into(), self.recording.into()),
            ("tick".into(), summary.tick.0.into()),
            ("hash".into(), summary.hash.to_string().into()),
        ]))
    }
}
