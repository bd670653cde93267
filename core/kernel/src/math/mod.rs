//! Numbers that give the same bits on every machine and in every build profile.
//!
//! Sums saturate, and products and quotients round toward zero, so mirrored movement is symmetric.

mod angle;
mod length;
mod point;
mod ratio;

pub use angle::Angle;
pub use length::Length;
pub use point::Point;
pub use ratio::Ratio;
