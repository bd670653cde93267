//! Runs a scenario's actions on a realm.

use std::collections::BTreeMap;
use std::sync::Arc;

use waystone_core::{
    Atlas, Character, Event, Input, Intent, MonsterId, Name, PlayerId, Realm, Request, UnitId,
    Word, ZoneId, ZoneInput,
};

use super::actor::Actor;
use super::controls::Controls;
use super::invariants::Invariants;
use super::spelling::as_zone_input;
use super::start::Start;
use super::tally::{Score, Tally};

/// What a line does: it adds inputs to the coming tick.
pub(super) type Action = Box<dyn Fn(&mut Runner) -> RunResult + Send + Sync>;

/// The error says why a line cannot be played, as a clause.
pub(super) type RunResult<T = ()> = Result<T, String>;

/// A branch's `player` lines take ids this far on, where no recorded login has one.
const ADDED_IDS: u32 = 1 << 24;

#[derive(Clone)]
pub(super) struct Runner {
    pub(super) realm: Realm,
    pub(super) inputs: Vec<Input>,
    pub(super) tally: Tally,
    /// In a branch of one zone, what that is given in the coming tick.
    pub(super) lone: Option<Vec<ZoneInput>>,
    /// Whether recorded reloads are left out, as it is played under another game.
    pub(super) keeps_content: bool,
    next_id: PlayerId,
    next_added: Option<PlayerId>,
    pub(super) online: BTreeMap<Name, Controls>,
    pub(super) offline: BTreeMap<Name, Character>,
    /// Each player as they last said to `remember`.
    pub(super) remembered: BTreeMap<Name, (Character, Score)>,
    /// The monster that each kind or label last stood for.
    pub(super) named: BTreeMap<Word, (ZoneId, MonsterId)>,
    /// The highest number that a line has called a monster by.
    pub(super) highest_number: u32,
}

impl Runner {
    pub(super) fn new(atlas: Arc<Atlas>, tally: Tally) -> Self {
        Self::around(Realm::new(atlas), tally)
    }

    pub(super) fn resume(Start { realm, is_lone, inputs, .. }: Start, mut tally: Tally) -> Self {
        tally.invariants = Invariants::resuming(&realm, is_lone);
        let mut runner = Self::around(realm, tally);
        runner.keeps_content = inputs.iter().any(|input| matches!(input, Input::Reload(_)));
        (runner.inputs, runner.lone) = (inputs, is_lone.then(Vec::new));
        runner.next_added = Some(PlayerId(runner.next_id.0.wrapping_add(ADDED_IDS)));
        runner.take_roll();
        runner
    }

    fn around(realm: Realm, tally: Tally) -> Self {
        Self {
            next_id: realm.next_player_id(),
            next_added: None,
            realm,
            inputs: Vec::new(),
            lone: None,
            keeps_content: false,
            tally,
            online: BTreeMap::new(),
            offline: BTreeMap::new(),
            remembered: BTreeMap::new(),
            named: BTreeMap::new(),
            highest_number: 0,
        }
    }

    /// Has controls for just those who are in the world.
    fn take_roll(&mut self) {
        let realm = &self.realm;
        self.online.retain(|&name, controls| realm.name(controls.id) == Some(name));
        for (&id, name) in realm.players().iter().filter_map(|id| Some((id, realm.name(*id)?))) {
            let held = realm.zone_of(id).and_then(|zone| zone.intent(id)).unwrap_or_default();
            self.online.entry(name).or_insert_with(|| Controls::holding(id, held));
        }
    }

    pub(super) fn send(&mut self, input: Input) -> RunResult {
        if self.lone.is_some() && as_zone_input(input.clone()).is_none() {
            return Err("this needs a whole realm, and the branch is of one zone".into());
        }
        self.inputs.push(input);
        Ok(())
    }

    /// Plays a `then` line. A command that `player` is too busy for is sent once they are free.
    pub(super) fn play_when_free(&mut self, action: &Action, player: Option<Name>) -> RunResult {
        let sent = self.inputs.len();
        action(self)?;
        if let Some(controls) = player.and_then(|name| self.online.get_mut(&name))
            && let Some([Input::Command(_, command)]) = self.inputs.get(sent..)
            && controls.queued.is_none()
            && controls.must_wait(&self.realm, command)
        {
            controls.queued = Some(command.clone());
            self.inputs.truncate(sent);
        }
        Ok(())
    }

    /// Sends what an `input` line holds.
    pub(super) fn send_recorded(&mut self, input: Input) -> RunResult {
        match &input {
            Input::Reload(_) if self.keeps_content => return Ok(()),
            Input::Join(id, character) | Input::JoinAt(id, character, _) => {
                self.greet(*id, character)
            }
            _ => {}
        }
        self.send(input)
    }

    /// As [`Self::send_recorded`], in a branch of one zone.
    pub(super) fn send_to_zone(&mut self, input: ZoneInput) -> RunResult {
        if let ZoneInput::Arrive(id, character, ..) = &input {
            self.greet(*id, character);
        }
        let earlier = self.inputs.drain(..).filter_map(as_zone_input);
        self.lone.get_or_insert_default().extend(earlier.chain([input]));
        Ok(())
    }

    /// Lets later lines of the same tick name one who is joining.
    fn greet(&mut self, id: PlayerId, character: &Character) {
        self.offline.remove(&character.sheet.name);
        self.online.entry(character.sheet.name).or_insert_with(|| Controls::new(id));
        self.next_id = self.next_id.max(PlayerId(id.0.saturating_add(1)));
    }

    /// Joins the character of a `player` line, in the party of `host` if there is one.
    pub(super) fn add(&mut self, character: Character, host: Option<PlayerId>) {
        let id = take_next(self.next_added.as_mut().unwrap_or(&mut self.next_id));
        self.join(id, character, host);
    }

    fn join(&mut self, id: PlayerId, character: Character, host: Option<PlayerId>) {
        self.online.insert(character.sheet.name, Controls::new(id));
        self.inputs.push(self.joining(id, character, host));
    }

    fn joining(&self, id: PlayerId, character: Character, host: Option<PlayerId>) -> Input {
        let island = self.realm.atlas().island(character.land);
        match host.is_some() || island.is_some_and(|it| it.is_dungeon()) {
            true => Input::JoinAt(id, Box::new(character), host),
            false => Input::Join(id, Box::new(character)),
        }
    }

    /// Whether a `login` line of this player's would give `input`.
    pub(super) fn is_login(&self, name: Name, input: &Input) -> bool {
        let saved = self.offline.get(&name).filter(|_| !self.online.contains_key(&name));
        saved.is_some_and(|saved| self.joining(self.next_id, saved.clone(), None) == *input)
    }

    pub(super) fn log_in(&mut self, name: Name) -> RunResult {
        // One who is waiting out a fight is taken up again where they stand.
        if let Some(controls) = self.online.get(&name)
            && self.realm.zone_of(controls.id).is_some_and(|zone| zone.is_logging_out(controls.id))
        {
            self.inputs.push(Input::Intent(controls.id, Intent::default()));
            return Ok(());
        }
        let character = self.offline.remove(&name).ok_or(format!("{name} is still online"))?;
        let id = take_next(&mut self.next_id);
        self.join(id, character, None);
        Ok(())
    }

    pub(super) fn online(&self, name: Name) -> RunResult<PlayerId> {
        Ok(self.online.get(&name).ok_or(format!("{name} is not online"))?.id)
    }

    pub(super) fn actor(&mut self, name: Name) -> RunResult<Actor<'_>> {
        Ok(Actor { id: self.online(name)?, name, runner: self })
    }

    pub(super) fn step(&mut self) {
        let mut held = Vec::new();
        self.online.values_mut().for_each(|controls| controls.play(&self.realm, &mut held));
        // Keys go before any logout and after any login of the same tick.
        let leaving = self
            .inputs
            .iter()
            .position(|input| matches!(input, Input::LogOut(_) | Input::Leave(_)));
        let joined = self
            .inputs
            .iter()
            .rposition(|input| matches!(input, Input::Join(..) | Input::JoinAt(..)));
        let at = leaving.unwrap_or(self.inputs.len()).max(joined.map_or(0, |at| at + 1));
        self.inputs.splice(at..at, held);
        let mut is_unsure = self.lone.is_some();
        let events = match &mut self.lone {
            Some(given) => {
                given.extend(self.inputs.drain(..).filter_map(as_zone_input));
                self.realm.step_alone(&std::mem::take(given))
            }
            None => self.realm.step(&self.inputs),
        };
        for happened in events {
            match &happened.event {
                Event::Refused { request: Request::Join, .. } => is_unsure = true,
                Event::Left { character, .. } => {
                    self.online.remove(&character.sheet.name);
                    self.offline.insert(character.sheet.name, Character::clone(character));
                }
                // Dying or respawning releases every key.
                Event::Died { unit: UnitId::Player(id), .. }
                | Event::Respawned { player: id, .. }
                | Event::LogoutDelayed { player: id, .. }
                | Event::Expelled { player: id } => {
                    self.online.values_mut().filter(|it| it.id == *id).for_each(Controls::release);
                }
                _ => {}
            }
        }
        if is_unsure {
            self.take_roll();
        }
        self.tally.watch(&self.realm);
    }
}

fn take_next(id: &mut PlayerId) -> PlayerId {
    std::mem::replace(id, PlayerId(id.0.wrapping_add(1)))
}
