//! Phase: inputs are handled here, or passed to their player's zone.

use super::Realm;
use super::state::Member;
use crate::permission::{may_command, require};
use crate::{
    Cause, Character, Command, CommandKind, Content, Cooldown, Edit, Event, Input, Intent, LandId,
    Name, PlayerId, Refusal, Request, Rules, Tick, UnitId, ZoneId, ZoneInput,
};

impl Realm {
    pub(super) fn apply_inputs(&mut self, inputs: &[Input]) {
        for (index, input) in inputs.iter().enumerate() {
            let (player, request, result) = match *input {
                Input::Intent(id, intent) => {
                    (Some(id), Request::Intent, self.forward(id, ZoneInput::Intent(id, intent)))
                }
                Input::Command(id, ref command) => {
                    (Some(id), Request::Command(command.kind()), self.command(id, command))
                }
                Input::Join(id, ref character) => {
                    (Some(id), Request::Join, self.join(id, character, Content::is_open, None))
                }
                Input::JoinAt(id, ref character, host) => {
                    let exists = |content: &Content, land| content.lands.contains_key(&land);
                    (Some(id), Request::Join, self.join(id, character, exists, host))
                }
                Input::Leave(id) => {
                    (Some(id), Request::Leave, self.forward(id, ZoneInput::Leave(id)))
                }
                Input::LogOut(id) => {
                    (Some(id), Request::Leave, self.forward(id, ZoneInput::LogOut(id)))
                }
                Input::Edit(zone, ref edit) => (None, Request::Edit, self.edit(zone, edit)),
                Input::Announce(ref text) => (None, Request::Announce, self.announce(text)),
                Input::Give(id, prize, count) => {
                    (Some(id), Request::Give, self.give(id, prize, count))
                }
                Input::Reload(ref content) => (None, Request::Reload, self.reload(content)),
                Input::Adopt(rules) => (None, Request::Adopt, self.adopt(rules)),
                Input::Intervene(id, ref intervention, _) => {
                    (Some(id), Request::Intervene, self.intervene(index, id, intervention))
                }
                Input::Muted(id) => (
                    Some(id),
                    Request::Command(CommandKind::Say),
                    self.count_command(id).and(Err(Refusal::Muted)),
                ),
                Input::Reseed { secret, series } => {
                    self.reseed(secret, series);
                    continue;
                }
            };
            if let Err(reason) = result {
                self.emit(Event::Refused { player, request, reason });
            }
        }
    }

    pub(super) fn member(&self, id: PlayerId) -> Result<&Member, Refusal> {
        self.state.roster.get(id).ok_or(Refusal::NotOnline)
    }

    pub(super) fn member_mut(&mut self, id: PlayerId) -> Result<&mut Member, Refusal> {
        self.state.roster.get_mut(id).ok_or(Refusal::NotOnline)
    }

    pub(super) fn forward(&mut self, id: PlayerId, input: ZoneInput) -> Result<(), Refusal> {
        self.send(self.member(id)?.zone, input);
        Ok(())
    }

    fn count_command(&mut self, id: PlayerId) -> Result<(), Refusal> {
        let member = self.member_mut(id)?;
        member.commands = member.commands.wrapping_add(1);
        Ok(())
    }

    fn command(&mut self, id: PlayerId, command: &Command) -> Result<(), Refusal> {
        self.count_command(id)?;
        match *command {
            Command::Say(channel, ref text) => self.say(id, channel, text),
            Command::Whisper(to, ref text) => {
                may_command(command, true, self.atlas.rules())?;
                self.whisper(id, to, text)
            }
            Command::Buy { npc, item, count } => {
                self.may(id, command).and_then(|()| self.order(id, npc, item, count))
            }
            Command::QuestTurnIn { npc, quest } => {
                self.may(id, command).and_then(|()| self.ready_reward(id, npc, quest))
            }
            Command::ChooseClass(class) => {
                self.may(id, command).and_then(|()| self.ready_class(id, class))
            }
            Command::PartyInvite(name) => {
                self.may(id, command).and_then(|()| self.invite(id, name))
            }
            Command::PartyAccept => self.may(id, command).and_then(|()| self.accept_invitation(id)),
            Command::PartyDecline => {
                self.may(id, command).and_then(|()| self.decline_invitation(id))
            }
            Command::PartyLeave => self.may(id, command).and_then(|()| self.quit_party(id)),
            _ => {
                may_command(command, true, self.atlas.rules())?;
                self.is_in_the_game(command)?;
                self.forward(id, ZoneInput::Command(id, command.clone()))
            }
        }
    }

    /// Keeps from zones the commands for what the game has none of. The first release's clients
    /// play such a game, and could not follow a dungeon in which one was given.
    fn is_in_the_game(&self, command: &Command) -> Result<(), Refusal> {
        let content = self.atlas.content();
        let is_built_on = || self.zones().any(|zone| zone.structures().next().is_some());
        match *command {
            Command::UseProp(_) => require(!content.props.is_empty(), Refusal::NoSuchProp),
            Command::Craft(id) => require(!content.recipes.is_empty(), Refusal::UnknownRecipe(id)),
            Command::Build { kind, .. } => {
                require(!content.structures.is_empty(), Refusal::UnknownStructure(kind))
            }
            Command::Dismantle(_) => {
                require(!content.structures.is_empty() || is_built_on(), Refusal::NoSuchStructure)
            }
            _ => Ok(()),
        }
    }

    fn may(&self, id: PlayerId, command: &Command) -> Result<(), Refusal> {
        // A traveller has no unit yet, and counts as alive.
        let unit = self.zone(self.member(id)?.zone).and_then(|zone| zone.unit(UnitId::Player(id)));
        may_command(command, unit.is_none_or(|unit| unit.is_alive()), self.atlas.rules())
    }

    fn edit(&mut self, zone: ZoneId, edit: &Edit) -> Result<(), Refusal> {
        self.zone(zone).ok_or(Refusal::NoSuchZone)?;
        self.send(zone, ZoneInput::Edit(Box::new(edit.clone())));
        Ok(())
    }

    /// A character in a land that `admits` refuses goes to the world's start.
    fn join(
        &mut self,
        id: PlayerId,
        character: &Character,
        admits: fn(&Content, LandId) -> bool,
        host: Option<PlayerId>,
    ) -> Result<(), Refusal> {
        let name = character.sheet.name;
        if id.0 == 0 || self.member(id).is_ok() {
            return Err(Refusal::BadPlayerId);
        }
        if name == Name::default() || !character.sheet.is_possible() {
            return Err(Refusal::BadCharacter);
        }
        if self.player_named(name).is_some() {
            return Err(Refusal::AlreadyOnline(name));
        }
        host.map(|host| self.may_host(host)).transpose()?;
        let mut character = character.clone();
        if self.atlas.rules() == Rules::FIRST {
            // They may come from a world under later rules, and the first clients cannot read these.
            character
                .sheet
                .cooldowns
                .retain(|key, _| !matches!(key, Cooldown::Swing | Cooldown::Gate));
        }
        let content = self.atlas.content();
        character.statuses.retain(|saved| content.statuses.contains_key(&saved.status));
        character.sheet.change_readiness_clock(content, Tick(0), Tick(0));
        if !admits(content, character.land) {
            (character.land, character.position) =
                (content.world.start, content.start_of(content.world.start));
        }
        let open = self.open_zone(character.land);
        let zone = open.or(self.open_zone(content.world.start)).ok_or(Refusal::BadCharacter)?;
        let chat_rested = self.tick() + std::mem::take(&mut character.chat_wait);
        self.state.header.last_player = self.state.header.last_player.max(id.0);
        self.state.roster.insert(
            id,
            Member { name, zone, party: None, invited_by: host, chat_rested, commands: 0 },
        );
        self.directory.add_player(name, id);
        self.emit(Event::Joined { player: id, name });
        self.book(None, Cause::Login, |ledger| ledger.bring(id, &character.sheet));
        let spare = self.hand_out_kit(id, &mut character.sheet);
        if host.is_some() {
            self.accept_invitation(id)?;
        }
        // Which copy is theirs depends on their party.
        let zone = open.or_else(|| self.enter_copy(id, character.land)).unwrap_or(zone);
        let member = self.member_mut(id)?;
        member.zone = zone;
        let party = member.party;
        self.send(zone, ZoneInput::Arrive(id, Box::new(character), Intent::default(), party));
        if !spare.is_empty() {
            self.send(zone, ZoneInput::Grant(id, spare, None, Cause::Kit));
        }
        Ok(())
    }
}
