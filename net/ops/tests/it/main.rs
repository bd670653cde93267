//! Each part, used as an operator would, over loopback.

mod consul;
mod control;
mod folder_lock;
mod metrics;
