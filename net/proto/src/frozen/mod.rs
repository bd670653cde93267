//! Protocol 1 is frozen. If one of these tests fails, fix the code and not the test: released
//! programs depend on these bytes.

mod messages;
mod session;
