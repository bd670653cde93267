//! What a swarm measured.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

/// What a swarm measured. Rates and ages count from when all had joined.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SwarmStats {
    /// Bots that got into the world.
    pub connected: u32,
    /// Of those, the ones that were out of it at the end.
    pub dropped: u32,
    /// Why bots never got in, or were dropped, and how many.
    pub troubles: BTreeMap<String, u32>,
    /// UDP payload received, by the mean bot.
    pub down_bytes_per_second: f64,
    /// UDP payload sent, by the mean bot.
    pub up_bytes_per_second: f64,
    /// UDP payload received, by the bot that got most.
    pub down_bytes_per_second_most: f64,
    /// The longest datagram, either way.
    pub longest_datagram: usize,
    /// The median age of the newest tick that a bot had, at each of its own ticks. A server with no
    /// news for a bot may let three ticks go by, which count in this.
    pub world_age_ms_p50: f64,
    /// Its 99th percentile.
    pub world_age_ms_p99: f64,
    /// The longest that any bot was out of the game, in a reconnect and any silence before it.
    pub longest_pause_ms: f64,
    /// Commands given.
    pub commands_sent: u64,
    /// Those that the server applied or refused.
    pub commands_answered: u64,
    /// Those that the client reported as failed.
    pub commands_failed: u64,
    /// Times that a bot was not where it had predicted, in an open land.
    pub corrections: u64,
    /// Times that a dungeon was rolled back.
    pub rollbacks: u64,
    /// Times that a dungeon differed from the server's.
    pub desyncs: u64,
    /// Times that a link broke during play.
    pub reconnects: u64,
}

impl fmt::Display for SwarmStats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { connected, dropped, reconnects, corrections, rollbacks, desyncs, .. } = self;
        writeln!(
            f,
            "bots       {connected} connected, {dropped} dropped, {reconnects} reconnects"
        )?;
        let (down, up) = (self.down_bytes_per_second, self.up_bytes_per_second);
        writeln!(f, "each bot   {down:.0} B/s down, {up:.0} B/s up")?;
        let (p50, p99) = (self.world_age_ms_p50, self.world_age_ms_p99);
        writeln!(f, "world age  p50 {p50:.0} ms, p99 {p99:.0} ms")?;
        let Self { commands_sent: sent, commands_answered: answered, commands_failed, .. } = self;
        writeln!(f, "commands   {sent} sent, {answered} answered, {commands_failed} failed")?;
        write!(f, "guesses    {corrections} corrections, {rollbacks} rollbacks, {desyncs} desyncs")
    }
}
