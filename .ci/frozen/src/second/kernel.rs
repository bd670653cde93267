//! `waystone-kernel`, which is new.

use std::error;
use std::fmt::{Debug, Display};

use waystone_kernel::codec::CodecError;
use waystone_kernel::{
    Angle, DiffError, FieldDiff, Hash, Hashed, Length, Point, Ratio, Rng, Tick, Ticks,
};

use crate::released::Plain;

released! {
    type CodecError = waystone_core::codec::CodecError;

    type Hash = waystone_core::Hash;

    impl DiffError: Debug, Display, Send, Sync, error::Error;

    struct FieldDiff { path: Vec<String>, left: Option<String>, right: Option<String>, .. }
    impl FieldDiff: Plain, Display;

    type Angle = waystone_core::Angle;

    impl Length {
        const fn saturate(bits: i64) -> Length;
    }
    type Length = waystone_core::Length;

    impl Point {
        fn with_length(self, length: Length) -> Point;
        fn nearest_on_line(self, from: Point, to: Point) -> Point;
        fn sideways(self) -> Point;
        fn dot(self, other: Point) -> i64;
    }
    type Point = waystone_core::Point;

    type Ratio = waystone_core::Ratio;

    impl Rng: Hashed;
    impl Rng {
        fn from_secret(secret: &[u8], stream: u64) -> Rng;
    }
    type Rng = waystone_core::Rng;

    type Tick = waystone_core::Tick;

    impl Ticks {
        const fn to_seconds_ceil(self) -> u32;
    }
    type Ticks = waystone_core::Ticks;
}
