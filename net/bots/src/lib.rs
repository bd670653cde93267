//! Loads a Waystone server with bots that are real clients.
