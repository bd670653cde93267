//! The player's side of the game. A client outlives its links: it dials, logs in, and reconnects
//! by itself when one breaks.

mod cache;
mod cadence;
mod clock;
mod commands;
mod connecting;
mod dialler;
mod prediction;
mod receiving;
mod zone;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use waystone_core::{
    Command, CommandKind, Event, Gait, Hash, Intent, Island, LandId, Me, Name, Scope, Tick, View,
    codec,
};

pub use self::cache::{ContentCache, MemoryCache};
use self::cadence::Cadence;
use self::clock::Clock;
use self::commands::Commands;
pub use self::commands::{Failure, Outcome, Ticket};
use self::connecting::LinkState;
pub use self::connecting::{Ending, Status};
pub use self::dialler::{Dialler, LinkAction};
use self::prediction::Intents;
use self::zone::FollowedZone;
use crate::link::{MOST_REQUEST_BYTES, PublicKey};
use crate::message::{InputPacket, ToClient, ToServer, low_bits};
use crate::revision::Revision;
use crate::standbys::Standbys;
use crate::{Credentials, Denial, Desync, Downloads, Parcel, TICK, Token, WorldListing};

/// What a client tells its game loop.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Notice {
    /// The server proved this key, and none was pinned. Keep it, and pin it next time.
    Pinned(PublicKey),
    /// The answer to [`Client::list_worlds`].
    Worlds(Vec<WorldListing>),
    /// The server turned down the credentials. The client is back in the lobby.
    Denied(Denial),
    /// The client began to follow a zone of this land.
    Entered(LandId),
    /// Something happened to or near the player. Each is reported once.
    Event(Event),
    /// A command ended.
    Outcome(Ticket, CommandKind, Outcome),
    /// The client's dungeon differed from the server's. It has been repaired.
    Desync(Box<Desync>),
}

/// Counts since the client was made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ClientStats {
    /// Times that the server put the player somewhere other than predicted, in an open land.
    pub corrections: u64,
    /// Times that a predicted dungeon was rolled back.
    pub rollbacks: u64,
    /// Times that a dungeon differed from the server's.
    pub desyncs: u64,
    /// Times that a link broke during play.
    pub reconnects: u64,
}

/// The player's side of the game.
#[derive(Debug)]
pub struct Client {
    link_state: LinkState,
    /// When it gives up, while it is not connected.
    deadline: Duration,
    pinned: Option<PublicKey>,
    credentials: Option<Credentials>,
    /// The name and token from the last welcome, to reconnect with.
    resume_token: Option<(Name, Token)>,
    /// What the server at the end of this link has shown that it knows.
    server_revision: Revision,
    standbys: Standbys,
    me: Me,
    cache: Arc<dyn ContentCache>,
    /// Reliable messages wait here while content is fetched.
    inbox: VecDeque<ToClient>,
    content_asked: Option<Hash>,
    /// It outlasts its link, so that there is something to draw while reconnecting.
    zone: Option<FollowedZone>,
    /// The server's number for this visit to `zone`. None once the server has stopped sending it.
    visit_number: Option<u8>,
    /// Whether it keeps only its own unit of an open land.
    is_light: bool,
    clock: Option<Clock>,
    cadence: Cadence,
    wants_every_tick: bool,
    tick: Tick,
    wanted: Intent,
    /// Whether attack was held at any moment since the last tick.
    attacked: bool,
    intents: Intents,
    serial: u64,
    commands: Commands,
    downloads: Downloads,
    parcel: Parcel,
    notices: VecDeque<Notice>,
    stats: ClientStats,
}

impl Client {
    /// A client that wants to dial. With no `credentials` it waits in the lobby.
    pub fn new(
        credentials: Option<Credentials>,
        pinned: Option<PublicKey>,
        cache: Arc<dyn ContentCache>,
        now: Duration,
    ) -> Self {
        Self {
            link_state: LinkState::Down { dial_at: now },
            deadline: now + connecting::CONNECT_TIMEOUT,
            pinned,
            credentials,
            resume_token: None,
            server_revision: Revision::FIRST,
            standbys: Standbys::default(),
            me: Me::default(),
            cache,
            inbox: VecDeque::new(),
            content_asked: None,
            zone: None,
            visit_number: None,
            is_light: false,
            clock: None,
            cadence: Cadence::default(),
            wants_every_tick: false,
            tick: Tick(0),
            wanted: Intent::default(),
            attacked: false,
            intents: Intents::default(),
            serial: 0,
            commands: Commands::default(),
            downloads: Downloads::default(),
            parcel: Parcel::default(),
            notices: VecDeque::new(),
            stats: ClientStats::default(),
        }
    }

    /// Asks for a snapshot in every tick. Otherwise the server may let up to three go by with none,
    /// while nothing near the player changes and the link loses nothing.
    pub fn want_every_tick(&mut self, is_wanted: bool) {
        self.wants_every_tick = is_wanted;
    }

    /// For load tests. A light client says and acknowledges all that another would, but of each open
    /// land that it enters it keeps only its own unit.
    #[doc(hidden)]
    pub fn set_light(&mut self, is_light: bool) {
        self.is_light = is_light;
    }

    /// Sets what is held down, from the next tick. A tap of attack between two ticks still counts.
    pub fn set_intent(&mut self, intent: Intent) {
        // A heading means nothing at a standstill, and changing it would cost bytes.
        self.wanted = if intent.gait == Gait::Still {
            Intent { attack: intent.attack, ..Intent::default() }
        } else {
            intent
        };
        self.attacked |= intent.attack;
    }

    /// Gives a command. Exactly one [`Notice::Outcome`] follows, with this ticket.
    pub fn command(&mut self, command: Command, now: Duration) -> Ticket {
        let (ticket, kind) = (self.commands.ticket(), command.kind());
        let message = codec::encode(&ToServer::Command(command.clone()));
        let begun = match self.link_state {
            _ if message.len() > MOST_REQUEST_BYTES => Err(Failure::TooLarge),
            LinkState::Playing => self.commands.begin(ticket, command, now),
            _ => Err(Failure::NotConnected),
        };
        match begun {
            Ok(()) => self.parcel.reliable.push(message),
            Err(failure) => {
                self.notices.push_back(Notice::Outcome(ticket, kind, Outcome::Failed(failure)))
            }
        }
        ticket
    }

    /// Moves time on, and returns what to hand to the link. Call it by [`Self::next_wake`].
    pub fn poll(&mut self, now: Duration) -> Parcel {
        self.check_timers(now);
        self.notices.extend(std::iter::from_fn(|| self.commands.expire(now)));
        if let Some(clock) = &mut self.clock {
            let tick = clock.tick(now);
            // A slewing clock may step back over the edge of a tick; only a jump is followed.
            if tick > self.tick || tick.next() < self.tick {
                clock.adjust();
                self.take_tick(tick, now);
            }
        }
        if matches!(self.link_state, LinkState::Playing) {
            self.downloads.poll(self.server_revision, now, &mut self.parcel.reliable);
        }
        std::mem::take(&mut self.parcel)
    }

    /// When the next tick begins, or soon if there is no clock yet.
    pub fn next_wake(&self, now: Duration) -> Duration {
        self.clock
            .as_ref()
            .map_or(now + TICK, |clock| clock.start_of(self.tick.next()).min(now + TICK))
    }

    /// The next notice for the game loop.
    pub fn poll_notice(&mut self) -> Option<Notice> {
        self.notices.pop_front()
    }

    /// What to draw: the player as predicted from their intents, and the rest extrapolated from
    /// the last confirmed state. It is none for a moment on entering a zone.
    /// [`View::own_tick`] is the tick at which the player stands.
    pub fn view(&mut self, scope: Scope) -> Option<View> {
        let view = self.zone.as_mut()?.view(self.tick, &self.intents, scope);
        self.with_private(view?)
    }

    /// The last confirmed state, with nothing predicted, and the realm's tick that it is for.
    pub fn confirmed_view(&mut self, scope: Scope) -> Option<(Tick, View)> {
        let zone = self.zone.as_mut()?;
        let (tick, view) = (zone.confirmed_tick(), zone.confirmed_view(scope)?);
        Some((tick, self.with_private(view)?))
    }

    /// The newest realm tick that the server has confirmed.
    pub fn confirmed_tick(&self) -> Option<Tick> {
        Some(self.zone.as_ref()?.confirmed_tick())
    }

    /// The land that the player is in, and through it the content.
    pub fn island(&self) -> Option<&Arc<Island>> {
        Some(self.zone.as_ref()?.island())
    }

    /// The client's own tick. Views change when it does.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// How far into its tick the client is, from 0 to [`TICK`], for drawing between two views.
    pub fn into_tick(&self, now: Duration) -> Duration {
        self.clock
            .as_ref()
            .map_or(TICK, |clock| now.saturating_sub(clock.start_of(self.tick)).min(TICK))
    }

    /// The quickest recent round trip.
    pub fn round_trip(&self) -> Option<Duration> {
        self.clock.as_ref()?.round_trip()
    }

    /// How long ago the server took the newest tick that the client has. A server with no news for
    /// it may let three ticks go by.
    pub fn world_age(&self, now: Duration) -> Option<Duration> {
        self.clock.as_ref()?.age_of(self.zone.as_ref()?.confirmed_tick(), now)
    }

    /// How many commands await their outcome.
    pub fn commands_pending(&self) -> usize {
        self.commands.len()
    }

    /// Its downloads of the game's models, icons and sounds.
    pub fn downloads(&mut self) -> &mut Downloads {
        &mut self.downloads
    }

    /// Counts since the client was made.
    pub fn stats(&self) -> ClientStats {
        self.stats
    }

    fn with_private(&self, mut view: View) -> Option<View> {
        let whole = self.me.sheet.name != Name::default()
            && view.unit(waystone_core::UnitId::Player(self.me.id)).is_some();
        view.me = Some(whole.then(|| self.me.clone())?);
        Some(view)
    }

    fn take_tick(&mut self, tick: Tick, now: Duration) {
        self.tick = tick;
        let attack = self.wanted.attack | std::mem::take(&mut self.attacked);
        self.intents.hold(tick, Intent { attack, ..self.wanted });
        let (Some(zone), Some(number), Some(clock)) =
            (&mut self.zone, self.visit_number, &mut self.clock)
        else {
            return;
        };
        zone.advance(tick, &self.intents);
        let (applied, missed) = zone.acknowledgement();
        let is_wanted = self.server_revision.knows_silence() && !self.wants_every_tick;
        if let Some(is_allowed) = self.cadence.update(is_wanted, clock.unbroken()) {
            self.parcel.reliable.push(codec::encode(&ToServer::AllowSilence(is_allowed)));
        }
        if !self.parcel.reliable.is_empty() {
            self.cadence.on_reliable();
        }
        // Overloaded, the first released server leaves out every other part, which is no loss.
        let lossy = !matches!(missed & 0xf, 0 | 0b1010);
        if self.cadence.speaks(tick, lossy || self.intents.change_after(applied)) {
            self.serial += 1;
            clock.sent(self.serial as u8, tick, now);
            let packet = InputPacket {
                serial: low_bits(self.serial),
                visit: number,
                applied: low_bits(applied.0),
                missed,
                intents: self.intents.since(applied),
            };
            self.parcel.unreliable = Some(codec::encode(&packet));
        }
    }

    fn send(&mut self, message: &ToServer) {
        self.parcel.reliable.push(codec::encode(message));
    }
}
