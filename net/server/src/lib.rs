//! Runs one Waystone world.
