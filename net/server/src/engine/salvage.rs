//! A tick that panics is never committed. It is kept as a replay, and run again without its cause.

use std::io::Write;
use std::panic::{self, AssertUnwindSafe};

use net_proto::Farewell;
use waystone_core::{Input, Realm, Tick};
use waystone_replay::Recorder;

use super::World;

/// A tick that panicked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Panic {
    /// The realm just before it.
    pub before: Realm,
    /// Its inputs.
    pub inputs: Vec<Input>,
    /// What the panic said.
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

impl World {
    /// Steps the realm, and leaves in `inputs` those that it stepped with.
    pub(super) fn step(&mut self, inputs: &mut Vec<Input>) -> Result<(), Box<Panic>> {
        if self.before.tick() != self.realm.tick() {
            self.before.clone_from(&self.realm);
        }
        let Err(message) = self.attempt(inputs) else { return Ok(()) };
        let panic = Panic { before: self.before.clone(), inputs: inputs.clone(), message };
        self.outbox.panics.push_back(panic.clone());
        let (mut kept, mut guilty) = (Vec::new(), Vec::new());
        if self.rehearse(&[]) {
            self.sift(inputs, &mut kept, &mut guilty);
        }
        // A player who cannot leave would panic every tick from now on.
        if guilty.is_empty() || guilty.iter().any(|input| matches!(input, Input::Leave(_))) {
            return Err(Box::new(panic));
        }
        guilty.iter().for_each(|input| self.turn_out(input));
        *inputs = kept;
        self.attempt(inputs).map_err(|_| Box::new(panic))
    }

    /// If the step panics, the realm is as it was.
    fn attempt(&mut self, inputs: &[Input]) -> Result<(), String> {
        let step = AssertUnwindSafe(|| (self.settings.step)(&mut self.realm, inputs));
        panic::catch_unwind(step).map_err(|payload| {
            self.realm = self.before.clone();
            let text = payload.downcast_ref::<String>().map(String::as_str);
            text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message").to_owned()
        })
    }

    /// Whether the tick would get through with these inputs.
    fn rehearse(&mut self, inputs: &[Input]) -> bool {
        let harmless = self.attempt(inputs).is_ok();
        self.realm.clone_from(&self.before);
        harmless
    }

    /// Keeps all the `suspects` that it can, in order, by halving them.
    fn sift(&mut self, suspects: &[Input], kept: &mut Vec<Input>, guilty: &mut Vec<Input>) {
        let innocent = kept.len();
        kept.extend_from_slice(suspects);
        if self.rehearse(kept) {
            return;
        }
        kept.truncate(innocent);
        if let [one] = suspects {
            return guilty.push(one.clone());
        }
        let (first, second) = suspects.split_at(suspects.len() / 2);
        self.sift(first, kept, guilty);
        self.sift(second, kept, guilty);
    }

    /// Ends the stay of whoever gave `input`, so their client reports it failed and sends it no more.
    fn turn_out(&mut self, input: &Input) {
        match *input {
            Input::Intent(player, _) | Input::Command(player, _) => {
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
