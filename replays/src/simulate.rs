//! Bots playing a realm with no network.

use std::sync::Arc;

use waystone_core::bot::{Bot, Profile};
use waystone_core::{
    Atlas, Character, Event, Input, Intent, PlayerId, Realm, Tick, Ticks, ZoneJob,
};

/// One bot in turn logs out this often, and is back after `AWAY`.
const LOGOUT_TICKS: u64 = 1_000;
const AWAY: Ticks = Ticks(200);
/// The operator reloads the content this often, and announces it `NOTICE_TICKS` before.
const RELOAD_TICKS: u64 = 48_000;
const NOTICE_TICKS: u64 = 200;

/// Bots named `bot1`, `bot2` and so on, playing a realm. Now and then one logs out and in again,
/// and an operator announces a reload and makes it, so that a long run has more than play in it.
pub struct Simulation {
    realm: Realm,
    slots: Vec<BotSlot>,
    inputs: Vec<Input>,
}

struct BotSlot {
    bot: Bot,
    status: BotStatus,
    /// When it next thinks, or logs in.
    wakes: Tick,
}

enum BotStatus {
    Offline(Box<Character>),
    Online { player: PlayerId, intent: Intent },
}

impl Simulation {
    /// A new world, which all of `bots` join in its first tick.
    pub fn new(atlas: Arc<Atlas>, profile: Profile, bots: u32) -> Self {
        let slot = |number| {
            let bot = Bot::new(profile, atlas.seed(), "bot", number).expect("the name is short");
            let status = BotStatus::Offline(Box::new(Character::new(bot.name())));
            BotSlot { bot, status, wakes: Tick(0) }
        };
        Self { slots: (1..=bots).map(slot).collect(), realm: Realm::new(atlas), inputs: Vec::new() }
    }

    /// The world, with the events of the last step.
    pub fn realm(&self) -> &Realm {
        &self.realm
    }

    /// What the last step was given.
    pub fn inputs(&self) -> &[Input] {
        &self.inputs
    }

    /// Plays one tick.
    pub fn step(&mut self) {
        self.step_with(|_| {});
    }

    /// As [`Self::step`], with `run` as for [`Realm::step_with`].
    pub fn step_with(&mut self, run: impl FnOnce(&mut [ZoneJob])) {
        self.inputs.clear();
        self.play();
        self.add_logouts_and_reloads();
        let now = self.realm.tick();
        for happened in self.realm.step_with(&self.inputs, run) {
            if let Event::Left { character, .. } = &happened.event
                && let Some(slot) =
                    self.slots.iter_mut().find(|slot| slot.bot.name() == character.sheet.name)
            {
                (slot.status, slot.wakes) = (BotStatus::Offline(character.clone()), now + AWAY);
            }
        }
    }

    fn play(&mut self) {
        let (now, mut next_id) = (self.realm.tick(), self.realm.next_player_id());
        for slot in self.slots.iter_mut().filter(|slot| slot.wakes <= now) {
            match &mut slot.status {
                BotStatus::Offline(character) => {
                    self.inputs.push(Input::Join(next_id, std::mem::take(character)));
                    slot.status = BotStatus::Online { player: next_id, intent: Intent::default() };
                    next_id.0 += 1;
                }
                BotStatus::Online { player, intent } => {
                    let Some(view) = self.realm.view(*player, slot.bot.scope()) else { continue };
                    let decision = slot.bot.think(&view);
                    if std::mem::replace(intent, decision.intent) != decision.intent {
                        self.inputs.push(Input::Intent(*player, decision.intent));
                    }
                    self.inputs
                        .extend(decision.command.map(|order| Input::Command(*player, order)));
                    slot.wakes = now + decision.wait;
                }
            }
        }
    }

    fn add_logouts_and_reloads(&mut self) {
        let tick = self.realm.tick().next().0;
        if tick.is_multiple_of(LOGOUT_TICKS)
            && let Some(turn) = (tick / LOGOUT_TICKS).checked_rem(self.slots.len() as u64)
            && let slot = &mut self.slots[turn as usize]
            && let BotStatus::Online { player, .. } = slot.status
        {
            // It thinks no more until it has gone, since an intent would call the logout off.
            slot.wakes = Tick(u64::MAX);
            self.inputs.push(Input::log_out(player, self.realm.atlas().rules()));
        }
        if (tick + NOTICE_TICKS).is_multiple_of(RELOAD_TICKS) {
            self.inputs.push(Input::Announce("The content is reloaded in ten seconds.".into()));
        } else if tick.is_multiple_of(RELOAD_TICKS) {
            self.inputs.push(Input::Reload(Arc::clone(self.realm.atlas().content())));
        }
    }
}
