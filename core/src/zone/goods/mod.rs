//! What players own, and how they come by it. Goods move only through the
//! [`Ledger`](crate::ledger::Ledger).

mod belongings;
mod npcs;
mod piles;
mod quests;
mod trade;
