//! The commands about one player: checks what was typed, gives the world an order, and replies
//! when that has ended.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use crossbeam_channel::Sender;
use net_ops::control::{Note, Reply, Request};
use net_store::SanctionKind::{self, Ban, Mute};
use net_store::password::Password;
use waystone_core::content::Prize;
use waystone_core::{Attribution, Content, Intervention, Name, Tick, clean_text};
use waystone_replay::Journal;

use super::{past, reports};
use crate::engine::{Action, Moderation, Order, OrderId, Past, ServerWorld};
use crate::host::spawn;
use crate::host::workers::WorkerEvent;

pub(super) struct Orders {
    data: PathBuf,
    replies: BTreeMap<OrderId, Reply>,
    /// The `restore` whose past is being looked for. There is one at a time, as each takes a core.
    search: Option<Search>,
}

struct Search {
    name: Name,
    tick: Tick,
    confirmed: bool,
    attribution: Attribution,
    reply: Reply,
    /// Taken when its thread starts.
    events: Option<Sender<WorkerEvent>>,
}

/// What a search of the journal found.
pub(in crate::host) struct SearchResult(Result<Past, String>);

impl Orders {
    pub(super) fn new(data: PathBuf) -> Self {
        Self { data, replies: BTreeMap::new(), search: None }
    }

    pub(super) fn begin(
        &mut self,
        world: &mut ServerWorld,
        request: Request,
        events: &Sender<WorkerEvent>,
        reply: Reply,
    ) {
        let Request::Restore { name, tick, confirmed, note } = request else {
            let order = read(request, world.realm().atlas().content());
            return self.give(world, order, reply);
        };
        let (tick, now, events) = (Tick(tick), world.realm().tick(), Some(events.clone()));
        match player(&name).and_then(|name| Ok((name, attribution(&note)?))) {
            Err(error) => reply.send(Err(error)),
            _ if tick > now => {
                reply.send(Err(format!("tick {tick} is to come: this is tick {now}")))
            }
            _ if self.search.is_some() => reply.send(Err("another restore is under way".into())),
            Ok((name, attribution)) => {
                self.search = Some(Search { name, tick, confirmed, attribution, reply, events })
            }
        }
    }

    pub(super) fn found(&mut self, world: &mut ServerWorld, SearchResult(past): SearchResult) {
        if let Some(Search { name, confirmed, attribution, reply, .. }) = self.search.take() {
            let action = if confirmed { Action::Restore } else { Action::PreviewRestore };
            self.give(world, past.map(|past| Order::new(name, action(past), attribution)), reply);
        }
    }

    /// Replies to the orders that have ended, and starts a search once its tick is on disk.
    pub(super) fn answer(&mut self, world: &mut ServerWorld) {
        if let Some(Search { name, tick, ref mut events, .. }) = self.search
            && let Some(events) = events.take_if(|_| tick <= world.durable())
        {
            let data = self.data.clone();
            let search = move || {
                let past = past::find(&Journal::at(data), name, tick);
                _ = events.send(WorkerEvent::Searched(SearchResult(past)));
            };
            if let Err(error) = spawn("restore", search) {
                self.found(world, SearchResult(Err(error.to_string())));
            }
        }
        while let Some((id, outcome)) = world.poll_order() {
            let outcome = outcome.map(|report| reports::json(world, report));
            if let Some(reply) = self.replies.remove(&id) {
                reply.send(outcome.map_err(|error| error.to_string()));
            }
        }
    }

    fn give(&mut self, world: &mut ServerWorld, order: Result<Order, String>, reply: Reply) {
        match order {
            Ok(order) => drop(self.replies.insert(world.order(order), reply)),
            Err(error) => reply.send(Err(error)),
        }
    }
}

fn read(request: Request, content: &Content) -> Result<Order, String> {
    use Action::{Intervene, Moderate};
    let (name, action, note) = match request {
        Request::Bans => {
            return Ok(Order::new(Name::default(), Action::ListSanctions, Attribution::default()));
        }
        Request::Show { name } => (name, Action::Show, None),
        Request::Kick { name } => (name, Moderate(Moderation::Kick), None),
        Request::Ban { name } => (name, impose(Ban, None)?, None),
        Request::BanFor { name, duration, note } => (name, impose(Ban, duration)?, Some(note)),
        Request::Mute { name, duration, note } => (name, impose(Mute, duration)?, Some(note)),
        Request::Unban { name } => (name, Moderate(Moderation::Lift(Ban)), None),
        Request::Unmute { name } => (name, Moderate(Moderation::Lift(Mute)), None),
        Request::Password { name, password } => {
            let password = Password::new(&password.0).map_err(|error| error.to_string())?;
            (name, Moderate(Moderation::SetPassword(password)), None)
        }
        Request::Give { name, item, count, note } => {
            (name, Intervene(Intervention::Give(prize(&item, content)?, count)), Some(note))
        }
        Request::Take { name, item, count, note } => {
            (name, Intervene(take(&item, count, content)?), Some(note))
        }
        Request::Erase { name, note } => (name, Intervene(Intervention::Erase), Some(note)),
        Request::Demolish { name, structure, note } => {
            (name, Action::Demolish(structure.as_deref().map(str::parse).transpose()?), Some(note))
        }
        _ => return Err("this server does not know that command".into()),
    };
    let attribution = note.as_ref().map(attribution).transpose()?;
    Ok(Order::new(player(&name)?, action, attribution.unwrap_or_default()))
}

fn player(typed: &str) -> Result<Name, String> {
    typed.parse().map_err(|error| format!("{typed:?} is not a name: {error}"))
}

fn attribution(Note { by, reason, .. }: &Note) -> Result<Attribution, String> {
    let ([by, reason], most) =
        ([by, reason].map(|text| clean_text(text, usize::MAX)), Attribution::MOST_BYTES);
    if by.is_empty() || by.len().max(reason.len()) > most {
        return Err(format!("--by takes 1 to {most} bytes, and --reason at most {most}"));
    }
    Ok(Attribution::new(&by, &reason))
}

fn impose(kind: SanctionKind, duration: Option<Duration>) -> Result<Action, String> {
    if duration.is_some_and(|duration| duration < Duration::from_secs(1)) {
        return Err("--for takes a second or more: leave it out for no end".into());
    }
    Ok(Action::Moderate(Moderation::Impose(kind, duration)))
}

fn take(typed: &str, count: u64, content: &Content) -> Result<Intervention, String> {
    let is_item = typed.parse().is_ok_and(|item| content.items.contains_key(&item));
    match typed.parse().ok().filter(|_| !is_item) {
        Some(serial) if count == 1 => Ok(Intervention::TakeItem(serial)),
        Some(_) => Err("a serial names one item: leave out the count".into()),
        None => Ok(Intervention::Take(prize(typed, content)?, count)),
    }
}

/// An item by its id, or by a name that only it has. An unknown id is left for the world to
/// refuse, since a bag may still hold an item that the content has dropped.
fn prize(typed: &str, content: &Content) -> Result<Prize, String> {
    let (id, lower) = (typed.parse().ok(), typed.to_lowercase());
    let named = content.items.iter().filter(|(_, item)| item.name.to_lowercase() == lower);
    match (id, &Vec::from_iter(named.map(|(&id, _)| id))[..]) {
        _ if lower == "gold" => Ok(Prize::Gold),
        (Some(id), _) if content.items.contains_key(&id) => Ok(Prize::Item(id)),
        (_, &[id]) | (Some(id), []) => Ok(Prize::Item(id)),
        (None, []) => Err(format!("{typed:?} is not an item in this game")),
        (_, [first, second, ..]) => {
            Err(format!("{typed:?} may be {first} or {second}: give the id"))
        }
    }
}
