//! How the two ends learn which additions to protocol 1 the other knows.
//!
//! The first released peers end a link at any message that they do not know, so it takes three steps:
//!
//! 1. After its welcome, a client asks for the [standbys](crate::standbys).
//! 2. A server that lists them is of revision 2 or later, since the first ignores that request.
//! 3. The client then sends its own revision. The request alone does not show it: the first client's
//!    request for the lobby's list is the same message, and may cross its welcome.
//!
//! A server accepts any number, and does not answer. So a later release takes the next number, and
//! its server announces itself in a new message to the clients that have sent that number or more.

use serde::{Deserialize, Serialize};

/// How much of protocol 1 a peer knows. Each revision knows all that the one before does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Revision(u16);

impl Revision {
    /// What a peer is taken for until it shows more.
    pub(crate) const FIRST: Self = Self(1);
    pub(crate) const SECOND: Self = Self(2);
    /// This build's.
    pub(crate) const LATEST: Self = Self::SECOND;

    /// Whether it knows the messages for manifests and pieces.
    pub(crate) fn knows_files(self) -> bool {
        self >= Self::SECOND
    }

    /// Whether it knows `AllowSilence` and `AfterSilence`.
    pub(crate) fn knows_silence(self) -> bool {
        self >= Self::SECOND
    }
}

#[cfg(all(test, feature = "server"))]
mod tests {
    use std::time::Duration;

    use waystone_core::{Atlas, Character, Realm, codec};

    use super::*;
    use crate::link::{LinkEvent, PublicKey};
    use crate::message::{SnapshotHeader, Timing, ToServer};
    use crate::{Credentials, LinkId, Proof, Server, Token};

    const NOW: Duration = Duration::ZERO;
    const LINK: LinkId = LinkId(1);

    /// Whether an overloaded server counts the ticks that it leaves out, for a client that asks for
    /// the standbys and then sends `revision`.
    fn is_told_of_silence(revision: Option<Revision>) -> bool {
        let content = waystone_content::parse("land = [{ id = \"yard\" }]").unwrap();
        let mut realm = Realm::new(Atlas::new(1, content).unwrap());
        let (mut server, name) = (Server::new(&realm, NOW), "al".parse().unwrap());
        let say = |message: ToServer| LinkEvent::Reliable(codec::encode(&message));
        let mut snapshots = |server: &mut Server| {
            let mut parcels = Vec::new();
            for _ in 0..6 {
                let mut inputs = Vec::new();
                server.collect_inputs(&realm, NOW, &mut inputs);
                realm.step(&inputs);
                server.publish(&realm, realm.tick(), |batch| parcels.extend(batch));
            }
            Vec::from_iter(parcels.into_iter().filter_map(|(_, parcel)| parcel.unreliable))
        };
        server.handle(LINK, LinkEvent::Opened(PublicKey([0; 32])), NOW);
        server.handle(LINK, say(ToServer::LogIn(Credentials { name, proof: Proof::Guest })), NOW);
        server.join(LINK, Character::new(name), Token([0; 32]));
        assert!(!snapshots(&mut server).is_empty());

        server.handle(LINK, say(ToServer::ListWorlds), NOW);
        if let Some(revision) = revision {
            server.handle(LINK, say(ToServer::Revision(revision)), NOW);
        }
        server.set_load_shedding(4);
        let sent = snapshots(&mut server);
        assert_eq!(sent.len(), 3);
        sent.iter().any(|snapshot| {
            let header: SnapshotHeader = codec::decode_front(&mut &snapshot[..]).unwrap();
            matches!(header.timing, Timing::AfterSilence(..))
        })
    }

    #[test]
    fn the_first_client_is_sent_no_new_header_when_its_request_for_worlds_crosses_its_welcome() {
        assert!(!is_told_of_silence(None));
        assert!(is_told_of_silence(Some(Revision::LATEST)));
    }

    #[test]
    fn a_client_of_a_later_revision_is_served_as_one_of_this() {
        assert!(is_told_of_silence(Some(Revision(999))));
    }
}
