//! The core against its rules, through its public surface.
//!
//! The tests bring their own small games, so tuning the default game breaks none of them. Every
//! tick of every test is also held to the invariants in [`chaos`].

mod ai;
mod bag;
mod building;
mod chaos;
mod chat;
mod classes;
mod combat;
mod crafting;
mod credit;
mod death;
mod determinism;
mod duels;
mod dungeons;
mod edits;
mod export;
mod interventions;
mod items;
mod leash;
mod logouts;
mod monsters;
mod movement;
mod npcs;
mod parties;
mod players;
mod props;
mod quests;
mod reload;
mod shapes;
mod skills;
mod statuses;
mod trade;
mod walls;
mod world;
