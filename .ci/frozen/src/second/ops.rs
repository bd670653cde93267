//! `net-ops`.

use std::path::PathBuf;
use std::time::Duration;

use net_ops::control::{Note, Password, Request};
use net_ops::{ConsulError, Count, Metrics, Registration};

use crate::released::{Plain, Serde};

released! {
    enum Request {
        Show { name: String },
        Give { name: String, item: String, count: u64, note: Note },
        Take { name: String, item: String, count: u64, note: Note },
        Restore { name: String, tick: u64, confirmed: bool, note: Note },
        BanFor { name: String, duration: Option<Duration>, note: Note },
        Mute { name: String, duration: Option<Duration>, note: Note },
        Unmute { name: String },
        Bans,
        Password { name: String, password: Password },
        Erase { name: String, note: Note },
        Demolish { name: String, structure: Option<String>, note: Note },
        PreviewReload { dir: Option<PathBuf> },
        ..
    }

    struct Note { by: String, reason: String, .. }
    impl Note: Plain, Serde;
    impl Note {
        generic fn new(by: impl Into<String>, reason: impl Into<String>) -> Note;
    }

    struct Password(String);
    impl Password: Plain, Serde;

    enum ConsulError { Certificate(PathBuf, String), .. }

    struct Registration { advertise: Option<String>, .. }

    enum Count { ChatDropped, .. }

    impl Metrics {
        fn set_unhealthy(&self, why: Option<String>);
    }
}
