//! Where things are: movement, gates, and finding what is near.

mod gates;
mod movement;
mod nearby;
mod shoves;
