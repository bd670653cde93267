//! Fault injection: what fails, and how often. Each function is called four times a second.

use waystone_core::{Channel, Command};

use crate::ms;
use crate::network::LinkConditions;
use crate::play::{CHARACTERS, Run};

impl Run {
    pub(crate) fn inject_client_fault(&mut self) {
        let (now, link, duration) =
            (self.sim.env.now, self.random_link(), ms(self.rng.below(7000)));
        let (index, roll) =
            (self.rng.below(self.sim.players.len() as u32) as usize, self.rng.below(100));
        let player = &mut self.sim.players[index];
        let fault = match roll {
            0..40 => {
                let line = self.client_log.probe();
                if let Some(pilot) = &mut player.pilot {
                    let say = Command::Say(Channel::World, line.clone());
                    let ticket = pilot.command(&mut player.remote.client, say, player.now);
                    player.probes.push((ticket, line));
                }
                return;
            }
            40..44 => {
                player.set_link(link);
                "changes_of_weather"
            }
            44..46 => {
                player.set_link(LinkConditions { cut_until: now + duration, ..player.link });
                "partitions"
            }
            46..48 => {
                player.frozen_until = now + duration / 3;
                "client_stalls"
            }
            48..50 => {
                player.change_address(&mut self.sim.env);
                "new_addresses"
            }
            50..53 => {
                player.client().leave();
                "logouts"
            }
            // Pick an account and not a guest, so that the second client replaces the first.
            53..55 => {
                self.start_client(self.trial.seed as u32 % (CHARACTERS / 2) * 2 + 1);
                "double_logins"
            }
            _ => return,
        };
        self.coverage.count(fault, 1);
    }

    pub(crate) fn inject_server_fault(&mut self) {
        let index = if self.rng.below(3) == 0 { self.any_host() } else { self.host() };
        let (roll, duration) = (self.rng.below(400), ms(self.rng.below(3000)));
        let (env, host) = (&mut self.sim.env, &mut self.sim.hosts[index]);
        if !host.is_live() {
            return;
        }
        let fault = match (roll, &mut host.process) {
            (0..2, _) => {
                host.kill(env, duration / 2);
                "kills"
            }
            (2..6, process) => {
                // Half of these power failures hit during recovery from a kill.
                if process.is_some() && roll < 4 {
                    host.kill(env, duration / 8);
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
                env.store_down_until = env.now + 2 * duration;
                env.answers_lost_until = env.now + duration;
                "store_outages"
            }
            (10, _) => {
                host.frozen_until = env.now + 2 * duration;
                "server_stalls"
            }
            (11..14, Some(process)) => {
                process.world.halt();
                process.exit_by = Some(env.now + duration / 20);
                // The power may fail at any write of the handover.
                host.power_fails = roll == 13;
                host.disk.fail_after(host.power_fails.then(|| self.rng.below(8)));
                "handovers"
            }
            (14, Some(process)) => {
                process.world.drain();
                process.exit_by = Some(env.now + duration);
                "restarts"
            }
            (16..19, _) => {
                host.cut_off_until = env.now + 3 * duration;
                env.answers_lost_until = env.now + duration / 8;
                "store_partitions"
            }
            (15 | 19..22, _) if host.options.mirror => {
                host.start_at = None;
                host.kill(env, duration);
                let now = env.now;
                self.sim.add_host_like(index).start_at = Some(now + duration);
                "lost_hosts"
            }
            (15, Some(process)) => {
                // The old process lives on, out of the players' reach, until the store stops it.
                (process.endpoint, host.start_at) = (None, None);
                let (port, first_tick, now) =
                    (host.address.port(), host.options.first_tick, env.now);
                self.sim.add_host(port, first_tick).start_at = Some(now + duration);
                "lost_folders"
            }
            _ => return,
        };
        self.coverage.count(fault, 1);
    }
}
