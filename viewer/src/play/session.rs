//! The connection to one server, over any transport.

use std::rc::Rc;

use net_proto::{Client, Credentials, Notice};
use waystone_core::{Command, Intent, Tick};

use super::transport::{Address, Connection};
use crate::assets::{Assets, Downloader};
use crate::{Error, platform};

const DESYNC: &str = "Your dungeon differed from the server's, and has been repaired.";

pub(super) struct Session {
    pub(super) address: Rc<dyn Address>,
    connection: Box<dyn Connection>,
    downloader: Option<Downloader>,
}

impl Session {
    pub(super) fn open(
        address: Rc<dyn Address>,
        credentials: Option<Credentials>,
    ) -> Result<Self, Error> {
        Ok(Self { connection: address.connect(credentials)?, address, downloader: None })
    }

    pub(super) fn client(&mut self) -> &mut Client {
        self.connection.client_mut()
    }

    /// Receives and sends. Returns the client's notices, and warnings to show the player.
    pub(super) fn poll(&mut self, assets: &Assets) -> (Vec<Notice>, Vec<String>) {
        let notices = self.connection.poll();
        let mut warnings = Vec::from_iter(notices.iter().filter_map(|notice| self.save(notice)));
        warnings.iter().for_each(|warning| platform::warn(warning));
        let downloader = self.downloader.get_or_insert_with(|| Downloader::new(assets));
        warnings.extend(downloader.poll(self.connection.client_mut()));
        (notices, warnings)
    }

    /// Saves a new key or a desync. Returns any warning for the player.
    fn save(&self, notice: &Notice) -> Option<String> {
        match notice {
            Notice::Pinned(key) => {
                let error = self.connection.pin(*key).err()?;
                Some(format!("The server's key could not be saved: {error}."))
            }
            Notice::Desync(desync) => Some(match self.connection.report(desync) {
                Some(outcome) => format!("{DESYNC} {outcome}"),
                None => DESYNC.into(),
            }),
            _ => None,
        }
    }

    pub(super) fn send(&mut self, intent: Intent, commands: Vec<Command>) {
        let (now, client) = (self.connection.now(), self.connection.client_mut());
        client.set_intent(intent);
        commands.into_iter().for_each(|command| _ = client.command(command, now));
    }

    /// The client's tick, and how far through it the time is.
    pub(super) fn moment(&self) -> (Tick, f32) {
        let (now, client) = (self.connection.now(), self.connection.client());
        (client.tick(), client.into_tick(now).div_duration_f32(net_proto::TICK))
    }

    /// Why the connection has ended for good, if it has.
    pub(super) fn ending(&self) -> Option<String> {
        self.connection.ending()
    }

    pub(super) fn offers_to_forget_key(&self) -> bool {
        self.connection.offers_to_forget_key()
    }

    /// How long the server has been silent, in seconds.
    pub(super) fn silence(&self) -> f32 {
        self.connection.client().world_age(self.connection.now()).unwrap_or_default().as_secs_f32()
    }
}
