//! Recovery from a tick that panics. Such a tick is never committed: it is kept as a replay, and
//! run again without the inputs that caused the panic.

use std::io::Write;
use std::panic::{self, AssertUnwindSafe};

use net_proto::Farewell;
use waystone_core::{Input, Realm, Tick};
use waystone_replay::Recorder;

use super::ServerWorld;

/// A tick that panicked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Panic {
    /// The realm just before it.
    pub before: Realm,
    /// Its inputs.
    pub inputs: Vec<Input>,
    /// The panic's message.
    pub message: String,
}

impl Panic {
    /// Which tick it was.
    pub fn tick(&self) -> Tick {
        self.before.tick().next()
    }

    /// Writes a replay that reproduces it.
    pub fn record<W: Write>(&self, out: W) -> waystone_replay::Result<W> {
        let mut recorder = Recorder::new(out, &self.before)?;
        recorder.append(self.tick(), &self.inputs, None)?;
        recorder.finish()
    }
}

impl ServerWorld {
    /// Steps the realm. Any input that panics is removed from `inputs`.
    pub(super) fn step(&mut self, inputs: &mut Vec<Input>) -> Result<(), Box<Panic>> {
        if self.before.tick() != self.realm.tick() {
            self.before.clone_from(&self.realm);
        }
        let Err(message) = self.attempt(inputs) else { return Ok(()) };
        let panic = Panic { before: self.before.clone(), inputs: inputs.clone(), message };
        self.outbox.panics.push_back(panic.clone());
        let (mut kept, mut faulty) = (Vec::new(), Vec::new());
        if self.dry_run(&[]) {
            self.bisect(inputs, &mut kept, &mut faulty);
        }
        // A `Leave` cannot be dropped: it would be sent again, and panic, on every later tick.
        if faulty.is_empty() || faulty.iter().any(|input| matches!(input, Input::Leave(_))) {
            return Err(Box::new(panic));
        }
        faulty.iter().for_each(|input| self.disconnect_sender(input));
        *inputs = kept;
        self.attempt(inputs).map_err(|_| Box::new(panic))
    }

    /// Steps the realm, and restores it if the step panics.
    fn attempt(&mut self, inputs: &[Input]) -> Result<(), String> {
        let step = AssertUnwindSafe(|| (self.settings.step)(&mut self.realm, inputs));
        panic::catch_unwind(step).map_err(|payload| {
            self.realm = self.before.clone();
            let text = payload.downcast_ref::<String>().map(String::as_str);
            text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message").to_owned()
        })
    }

    /// Whether the tick runs without a panic on these inputs. The realm is left unchanged.
    fn dry_run(&mut self, inputs: &[Input]) -> bool {
        let harmless = self.attempt(inputs).is_ok();
        self.realm.clone_from(&self.before);
        harmless
    }

    /// Bisects `suspects`, in order, into inputs that are safe to keep and inputs that panic.
    fn bisect(&mut self, suspects: &[Input], kept: &mut Vec<Input>, faulty: &mut Vec<Input>) {
        let known_good = kept.len();
        kept.extend_from_slice(suspects);
        if self.dry_run(kept) {
            return;
        }
        kept.truncate(known_good);
        if let [one] = suspects {
            return faulty.push(one.clone());
        }
        let (first, second) = suspects.split_at(suspects.len() / 2);
        self.bisect(first, kept, faulty);
        self.bisect(second, kept, faulty);
    }

    /// Disconnects the sender of `input`, so that their client reports it as failed and does not
    /// resend it.
    fn disconnect_sender(&mut self, input: &Input) {
        match *input {
            Input::Intent(player, _)
            | Input::Command(player, _)
            | Input::LogOut(player)
            | Input::Muted(player) => {
                if let Some(name) = self.realm.name(player) {
                    tracing::error!(%name, "disconnected, for an input that panics");
                    self.server.expel(name, Farewell::Fault);
                } else {
                    self.server.forget(player);
                }
            }
            Input::Join(player, ref character) => {
                tracing::error!(name = %character.sheet.name, "turned away, for a join that panics");
                self.server.forget(player);
                self.outbox.store.push_back(self.saves.unclaim(character.sheet.name));
            }
            _ => tracing::error!("an operator's input panics, and is left out"),
        }
    }
}
