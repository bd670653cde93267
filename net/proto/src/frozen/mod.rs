//! Protocol 1 is frozen. If one of these fails, mend the code: released programs speak this.

mod messages;
mod session;
