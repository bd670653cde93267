//! A browser's transport: a link's datagrams, each a message on the page's WebSocket.

use std::io::{self, Write};
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use net_proto::link::{Link, LinkEnd, PublicKey};
use net_proto::{Client, ContentCache, Credentials, Desync, Ending, MemoryCache, Notice, Status};
use serde_json::{from_value, json};
use waystone_core::{Atlas, Content, Hash, Rules, codec};

use super::{Address, Connection};
use crate::Error;
use crate::platform::Instant;
use crate::platform::browser::page;
use crate::platform::files::{self, NewFile};

const KEY_FILE: &str = "server.key";

/// Refuses the other worlds of a list, whose addresses are for UDP.
pub(crate) fn resolve(text: &str, _: Option<PublicKey>) -> Result<Rc<dyn Address>, Error> {
    let text = waystone_core::clean_text(text, 300);
    Err(Error::connect(&text, "in a browser, each world is played from its own page"))
}

/// The server that served the page.
pub(crate) fn own_server() -> Rc<dyn Address> {
    let text = page::call("serverName", json!([])).as_str().unwrap_or_default().into();
    Rc::new(WebAddress { text })
}

struct WebAddress {
    text: String,
}

impl Address for WebAddress {
    fn text(&self) -> &str {
        &self.text
    }

    fn connect(&self, credentials: Option<Credentials>) -> Result<Box<dyn Connection>, Error> {
        // A browser that keeps nothing has no key to go by, and the player is warned of that.
        let kept = files::read(Path::new(KEY_FILE), u64::MAX).ok().flatten();
        let pinned = kept.map(|text| text.parse()).transpose();
        let pinned = pinned.map_err(|why: &str| Error::connect(&self.text, why))?;
        let (may_resume, cache) = (credentials.is_none(), Arc::new(PageCache::default()));
        let client = Client::new(credentials, pinned, cache, Duration::ZERO);
        let origin = Instant::now();
        Ok(Box::new(WebConnection { client, link: None, origin, may_resume, kept: None }))
    }

    fn forget_key(&self) {
        // If it stays, the next connection ends as this one did.
        _ = files::remove(Path::new(KEY_FILE));
    }
}

struct WebConnection {
    client: Client,
    link: Option<Link>,
    origin: Instant,
    /// Whether it has yet to look for a session that the tab had before it was reloaded.
    may_resume: bool,
    /// What this connection has given the tab to come back with.
    kept: Option<Credentials>,
}

impl WebConnection {
    fn exchange(&mut self) {
        let now = self.now();
        while let Some(datagram) = page::get("socket", "") {
            self.link.iter_mut().for_each(|link| link.handle(&datagram, now));
        }
        self.pass_on_events(now);
        if let Some(pinned) = self.client.poll_dial(now) {
            page::call("renewSocket", json!([]));
            self.link = Some(Link::dial(pinned, page::random_seed(), now));
        }
        let parcel = self.client.poll(now);
        let Some(link) = &mut self.link else { return };
        parcel.reliable.iter().for_each(|message| link.send_reliable(message));
        if parcel.close {
            link.close(now);
        }
        for datagram in link.datagrams(parcel.unreliable.as_deref().unwrap_or_default(), now) {
            page::put("socket", "", &datagram);
        }
        self.pass_on_events(now);
    }

    fn pass_on_events(&mut self, now: Duration) {
        while let Some(event) = self.link.as_mut().and_then(Link::poll_event) {
            self.client.handle(event, now);
        }
    }

    /// The token lasts as long as the tab, and the password is never kept.
    fn keep_session(&mut self, session: Option<Credentials>) {
        // If this fails, a reload asks for the password.
        _ = page::try_call("keepSession", json!([session]));
        self.kept = session;
    }
}

fn download(desync: &Desync) -> Result<String, Box<dyn std::error::Error>> {
    let Desync { seed, agreed, steps, ours, expected, .. } = desync;
    let name = format!("desync-{}-{}.replay", ours.tick(), ours.hash());
    let mut file = NewFile::create(Path::new(&name))?;
    waystone_replay::record_steps(&mut file, *seed, agreed, steps, *expected)?.flush()?;
    file.save();
    Ok(name)
}

impl Connection for WebConnection {
    fn client(&self) -> &Client {
        &self.client
    }

    fn client_mut(&mut self) -> &mut Client {
        &mut self.client
    }

    fn now(&self) -> Duration {
        self.origin.elapsed()
    }

    fn poll(&mut self) -> Vec<Notice> {
        // This waits for the first poll, since logging out connects anew before it ends a session.
        if std::mem::take(&mut self.may_resume)
            && let Ok(Ok(session)) = page::try_call("readSession", json!([])).map(from_value)
        {
            self.client.log_in(session);
        }
        self.exchange();
        let notices = Vec::from_iter(std::iter::from_fn(|| self.client.poll_notice()));
        let is_denied =
            notices.iter().any(|notice| matches!(notice, Notice::Denied(it) if !it.passing));
        let session = self.client.resumption();
        // A session from before a reload stays in the tab until it is denied, or replaced.
        if is_denied || session != self.kept {
            self.keep_session(session);
        }
        notices
    }

    fn pin(&self, key: PublicKey) -> io::Result<()> {
        files::replace(Path::new(KEY_FILE), &key.to_string(), None)
    }

    /// Only the first is saved, since each is a download.
    fn report(&self, desync: &Desync) -> Option<String> {
        (self.client.stats().desyncs <= 1).then(|| match download(desync) {
            Ok(name) => format!("Its replay is {name}, in your downloads."),
            Err(error) => format!("Its replay could not be saved: {error}."),
        })
    }

    fn ending(&self) -> Option<String> {
        let Status::Ended(ending) = self.client.status() else { return None };
        Some(ending.to_string())
    }

    fn offers_to_forget_key(&self) -> bool {
        matches!(self.client.status(), Status::Ended(Ending::Link(LinkEnd::OtherKey(_))))
    }
}

impl Drop for WebConnection {
    fn drop(&mut self) {
        self.client.leave();
        self.exchange();
        if self.kept.is_some() {
            self.keep_session(None);
        }
    }
}

/// The server's latest content, in the browser's storage.
#[derive(Debug, Default)]
struct PageCache(MemoryCache);

impl PageCache {
    const PREFIX: &str = "content/";

    fn key(content: Hash) -> String {
        format!("{}{content}", Self::PREFIX)
    }
}

impl ContentCache for PageCache {
    fn atlas(&self, rules: Rules, seed: u64, content: Hash) -> Option<Arc<Atlas>> {
        self.0.atlas(rules, seed, content).or_else(|| {
            // It is kept under its own hash, so damage is a miss.
            self.0.keep(codec::decode(&page::get("cache", &Self::key(content))?).ok()?);
            self.0.atlas(rules, seed, content)
        })
    }

    fn keep(&self, content: Content) {
        let key = Self::key(content.hash());
        // The page loads its whole cache at each start, so no other content stays.
        page::call("trimCache", json!([Self::PREFIX, [key]]));
        page::put("cache", &key, &codec::encode(&content));
        self.0.keep(content);
    }
}
