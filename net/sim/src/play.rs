//! One seed's run: play under faults, end the faults, and check the invariants.

use std::collections::BTreeSet;
use std::time::Duration;

use net_bots::BotDriver;
use net_proto::{Password, Proof};
use waystone_core::bot::{Bot, Profile};
use waystone_core::inventory::Place;
use waystone_core::{Command, Length, Rng, Scope, Tick, UnitId};

use crate::invariants::{ClientLog, check_final_state, converge};
use crate::network::LinkConditions;
use crate::player::Player;
use crate::sim::Sim;
use crate::slips::Backups;
use crate::{Checked, Coverage, Trial, ms};

const ROUND: Duration = ms(250);
const ROUNDS: u32 = 160;
pub(crate) const CHARACTERS: u32 = 8;
/// The rest of the characters only trade.
const BOTS: u32 = 6;

pub(crate) struct Run {
    pub(crate) sim: Sim,
    pub(crate) trial: Trial,
    pub(crate) rng: Rng,
    pub(crate) client_log: ClientLog,
    pub(crate) coverage: Coverage,
    pub(crate) backups: Backups,
    faults_enabled: bool,
}

impl Run {
    pub(crate) fn new(sim: Sim, trial: Trial) -> Self {
        let (client_log, coverage) = Default::default();
        Self {
            sim,
            trial,
            rng: Rng::new(trial.seed, 1),
            client_log,
            coverage,
            backups: Backups::default(),
            faults_enabled: true,
        }
    }

    pub(crate) fn play(&mut self) -> Checked {
        // Some runs cross a keyframe early, some the wrap of 16 bits and some that of 32.
        let first_tick = Tick([500, (1 << 16) - 300, (1 << 32) - 300][self.rng.below(3) as usize]);
        let worlds = 1 + u16::from(self.trial.crashes && self.rng.below(3) == 0);
        if self.trial.crashes && self.rng.below(2) == 0 {
            self.sim.add_mirrored_world(1, first_tick, self.rng.between(1, 2));
        } else {
            self.sim.add_host(1, first_tick);
        }
        (2..=worlds).for_each(|port| _ = self.sim.add_host(port, first_tick));
        self.sim.env.bug = self.trial.bug;
        self.sim.env.slowest_ms = [0, 20, 150][self.rng.below(3) as usize];
        for _ in 0..ROUNDS {
            self.round()?;
            self.drive_trades();
            self.inject_client_fault();
            if self.trial.crashes {
                self.inject_server_fault();
                self.inject_slip()?;
            }
        }
        self.heal()?;
        converge(&mut self.sim)?;
        std::mem::take(&mut self.sim.players).into_iter().try_for_each(|it| self.collect(it))?;
        let parts = self.sim.env.witness.parts.iter();
        self.coverage.parts = parts.map(|part| (part.to_string(), 1)).collect();
        check_final_state(&mut self.sim, &self.client_log, &mut self.coverage)
    }

    /// Plays a moment, and starts a client for each character who has none.
    fn round(&mut self) -> Checked {
        while let Some(index) = self.sim.players.iter().position(|player| player.is_out()) {
            let player = self.sim.players.remove(index);
            self.collect(player)?;
        }
        for number in 1..=CHARACTERS {
            let name = self.bot(number).name();
            if self.sim.players.iter().all(|player| player.credentials.name != name) {
                self.start_client(number);
            }
        }
        self.sim.run_until(ROUND, |_| false).map(drop)
    }

    fn collect(&mut self, player: Player) -> Checked {
        self.client_log.collect(player, &self.sim.env.witness, &mut self.coverage)
    }

    fn bot(&mut self, number: u32) -> Bot {
        let profile = if number <= 3 { Profile::Dungeon } else { Profile::Play };
        Bot::new(profile, self.rng.bits(), "p", number).expect("the name is short and plain")
    }

    pub(crate) fn start_client(&mut self, number: u32) {
        // A client cannot know whether its registration succeeded, so it tries registering or
        // logging in at random.
        let password = Password("correct horse".into());
        let proof = match (number % 2, self.rng.below(2)) {
            (0, _) => Proof::Guest,
            (_, 0) => Proof::Register(password),
            _ => Proof::Password(password),
        };
        let (host, bot, link) = (self.host(), self.bot(number), self.random_link());
        let skew_ppm = self.rng.between_signed(-500, 500);
        let player = self.sim.add_bot(host, bot, proof, link);
        player.skew_ppm = skew_ppm;
        player.pilot.iter_mut().filter(|_| number > BOTS).for_each(BotDriver::rest);
    }

    /// Makes the characters with idle bots trade. They stand together, and trade far more often
    /// than bots would.
    fn drive_trades(&mut self) {
        for Player { remote, pilot, now, .. } in &mut self.sim.players {
            let client = &mut remote.client;
            let pilot =
                pilot.as_mut().filter(|pilot| pilot.is_resting() && client.commands_pending() == 0);
            let (Some(pilot), Some(view)) = (pilot, client.view(Scope::Within(Length::metres(1))))
            else {
                continue;
            };
            let Some(me) = &view.me else { continue };
            let mut others = view.units.iter().rev().filter_map(|unit| match unit.id {
                UnitId::Player(id) if id != me.id => Some(id),
                _ => None,
            });
            let spare = me
                .sheet
                .bag
                .iter()
                .map(|(place, _)| place)
                .find(|place| matches!(place, Place::Bag(_)));
            let command = match (&me.dealings.trade, spare, self.rng.below(16)) {
                (None, Some(place), 0) => Some(Command::Drop { place, count: 1 }),
                (None, _, 1..4) => view.piles.first().map(|&(pile, _)| Command::PickUp(pile)),
                (None, ..) => me.dealings.asked_by.or_else(|| others.next()).map(Command::TradeAsk),
                (Some(_), _, 0) => Some(Command::TradeCancel),
                (Some(trade), Some(place), _)
                    if trade.mine.items.is_empty() && trade.theirs.items.is_empty() =>
                {
                    Some(Command::TradeOffer {
                        items: vec![(place, self.rng.between(0, 1))],
                        gold: 0,
                    })
                }
                (Some(trade), ..) => {
                    (!trade.mine.accepted).then_some(Command::TradeAccept(trade.version))
                }
            };
            command.into_iter().for_each(|command| _ = pilot.command(client, command, *now));
        }
    }

    /// Picks a host that is serving, if any is: usually of the first world, so that players meet.
    pub(crate) fn host(&mut self) -> usize {
        let hosts = self.sim.hosts.iter().enumerate();
        let mut serving =
            hosts.filter(|(_, host)| host.process.is_some() && host.start_at.is_some());
        let pick = if self.rng.below(4) > 0 { serving.next() } else { serving.next_back() };
        pick.map(|(index, _)| index).unwrap_or_else(|| self.any_host())
    }

    /// Picks a host whose data folder is not lost, whether it is serving, standing by or down.
    pub(crate) fn any_host(&mut self) -> usize {
        let hosts = &self.sim.hosts;
        let live = Vec::from_iter((0..hosts.len()).filter(|&index| hosts[index].is_live()));
        live[self.rng.below(live.len() as u32) as usize]
    }

    pub(crate) fn random_link(&mut self) -> LinkConditions {
        let rng = &mut self.rng;
        if !self.faults_enabled {
            return LinkConditions::steady(20, 0);
        }
        let delay_ms = rng.between(0, 300);
        LinkConditions {
            jitter_ms: rng.between(0, 80).min(300 - delay_ms),
            burst_percent: rng.below(2) * 50,
            duplicate_percent: rng.below(2) * 10,
            ..LinkConditions::steady(delay_ms, rng.between(0, 20))
        }
    }

    /// Ends every fault, and waits for each character to be played by one client.
    fn heal(&mut self) -> Checked {
        self.faults_enabled = false;
        self.sim.hosts.iter().for_each(|host| host.disk.fail_after(None));
        self.sim
            .players
            .iter_mut()
            .for_each(|player| player.set_link(LinkConditions::steady(20, 0)));
        let mut names = BTreeSet::new();
        let twins =
            self.sim.players.iter_mut().filter(|player| !names.insert(player.credentials.name));
        twins.for_each(|twin| twin.client().leave());
        let mut calm_rounds = 0;
        // A character whose client vanished lingers for half a minute, and another world waits.
        for _ in 0..4 * 90 {
            self.round()?;
            let players = &self.sim.players;
            let calm = players.len() == CHARACTERS as usize
                && players.iter().all(|player| player.is_playing());
            calm_rounds = if calm { calm_rounds + 1 } else { 0 };
            // A client of a lost host still counts as playing until its link times out.
            if calm_rounds == 4 * 7 {
                return Ok(());
            }
        }
        let states = self.sim.players.iter().filter(|player| !player.is_playing()).map(|player| {
            let denial = player.pilot.as_ref().and_then(|pilot| pilot.denial());
            format!(
                "{} is {:?} ({denial:?})",
                player.credentials.name,
                player.remote.client.status()
            )
        });
        Err(format!("with every fault healed, {}", Vec::from_iter(states).join(", ")))
    }
}
