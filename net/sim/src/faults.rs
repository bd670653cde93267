//! What goes wrong, and how often. Each function is called four times a second.

use waystone_core::{Channel, Command};

use crate::ms;
use crate::network::Weather;
use crate::play::{CHARACTERS, Run};

impl Run {
    pub(crate) fn trouble_a_player(&mut self) {
        let (now, weather, spell) = (self.sim.around.now, self.weather(), ms(self.rng.below(7000)));
        let (index, roll) =
            (self.rng.below(self.sim.players.len() as u32) as usize, self.rng.below(100));
        let player = &mut self.sim.players[index];
        let fault = match roll {
            0..40 => {
                let line = self.hearsay.probe();
                if let Some(pilot) = &mut player.pilot {
                    let say = Command::Say(Channel::World, line.clone());
                    let ticket = pilot.command(&mut player.remote.client, say, player.now);
                    player.probes.push((ticket, line));
                }
                return;
            }
            40..44 => {
                player.set_weather(weather);
                "changes_of_weather"
            }
            44..46 => {
                player.set_weather(Weather { cut_until: now + spell, ..player.weather });
                "partitions"
            }
            46..48 => {
                player.frozen_until = now + spell / 3;
                "client_stalls"
            }
            48..50 => {
                player.move_house(&mut self.sim.around);
                "new_addresses"
            }
            50..53 => {
                player.client().leave();
                "logouts"
            }
            // An account, so that the second client throws out the first.
            53..55 => {
                self.start_client(self.trial.seed as u32 % (CHARACTERS / 2) * 2 + 1);
                "double_logins"
            }
            _ => return,
        };
        self.coverage.count(fault, 1);
    }

    pub(crate) fn trouble_a_server(&mut self) {
        let (index, roll, spell) = (self.host(), self.rng.below(400), ms(self.rng.below(3000)));
        let (around, host) = (&mut self.sim.around, &mut self.sim.hosts[index]);
        let fault = match (roll, &mut host.process) {
            (0..2, _) => {
                host.kill(around, spell / 2);
                "kills"
            }
            (2..6, process) => {
                // Half of them strike the recovery from another.
                if process.is_some() && roll < 4 {
                    host.kill(around, spell / 8);
                }
                host.power_fails = true;
                host.disk.fail_after(Some(self.rng.below(12)));
                "power_failures"
            }
            (6, _) => {
                host.disk.fail_after(Some(self.rng.below(12)));
                "full_disks"
            }
            (7..10, _) => {
                around.store_away_until = around.now + 2 * spell;
                "store_outages"
            }
            (10, _) => {
                host.frozen_until = around.now + spell;
                "server_stalls"
            }
            (11..14, Some(process)) => {
                process.world.halt();
                process.exit_by = Some(around.now + spell / 20);
                // It may be cut at any write.
                host.power_fails = roll == 13;
                host.disk.fail_after(host.power_fails.then(|| self.rng.below(8)));
                "handovers"
            }
            (14, Some(process)) => {
                process.world.empty();
                process.exit_by = Some(around.now + spell);
                "restarts"
            }
            (15, Some(process)) => {
                // The old process lives on, out of the players' reach, until the store stops it.
                (process.endpoint, host.start_at) = (None, None);
                let (port, first_tick, now) =
                    (host.address.port(), host.origin.first_tick, around.now);
                self.sim.add_host(port, first_tick).start_at = Some(now + spell);
                "lost_folders"
            }
            _ => return,
        };
        self.coverage.count(fault, 1);
    }
}
