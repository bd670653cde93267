//! Lengths, angles, time, chance and the codec.

use std::error;
use std::fmt::Display;
use std::ops::{Add, Neg, Sub};

use serde::Serialize;
use serde::de::DeserializeOwned;
use waystone_core::codec::{CodecError, Hash, decode, decode_front, encode, encode_into};
use waystone_core::{Angle, Length, Point, Ratio, Rng, TICK_MS, TICKS_PER_SECOND, Tick, Ticks};

use crate::released::{Plain, Serde};

released! {
    struct Angle(u16);
    impl Angle: Plain, Copy, Default, Serde;
    impl Angle {
        const SOUTH: Angle;
        const EAST: Angle;
        const NORTH: Angle;
        const WEST: Angle;
        const fn degrees(degrees: i32) -> Angle;
        fn toward(from: Point, to: Point) -> Angle;
        const fn to_degrees(self) -> u32;
        fn step(self, length: Length) -> Point;
        const fn turned(self, by: Angle) -> Angle;
    }

    impl Length: Plain, Copy, Default, Ord, Serde, Display;
    impl Length: Add<Length, Output = Length>, Sub<Length, Output = Length>, Neg<Output = Length>;
    impl Length {
        const ZERO: Length;
        const fn metres(metres: i16) -> Length;
        const fn millimetres(millimetres: i32) -> Length;
        const fn from_bits(bits: i32) -> Length;
        const fn bits(self) -> i32;
        const fn to_millimetres(self) -> i32;
        fn to_metres(self) -> f64;
        const fn abs(self) -> Length;
        const fn scaled(self, numerator: i32, denominator: i32) -> Length;
    }

    struct Point { x: Length, z: Length }
    impl Point: Plain, Copy, Default, Serde, Display;
    impl Point: Add<Point, Output = Point>, Sub<Point, Output = Point>;
    impl Point {
        const MIDDLE: Point;
        const fn metres(x: i16, z: i16) -> Point;
        const fn millimetres(x: i32, z: i32) -> Point;
        fn distance(self, other: Point) -> Length;
        fn within(self, range: Length, other: Point) -> bool;
        fn distance_squared(self, other: Point) -> u64;
        fn scaled(self, numerator: i32, denominator: i32) -> Point;
    }

    struct Ratio(u32);
    impl Ratio: Plain, Copy, Default, Ord, Serde, Display;
    impl Ratio {
        const ONE: Ratio;
    }

    const TICK_MS: u32;
    const TICKS_PER_SECOND: u32;

    struct Tick(u64);
    impl Tick: Plain, Copy, Default, Ord, Serde, Display, Add<Ticks, Output = Tick>;
    impl Tick {
        const fn next(self) -> Tick;
        fn since(self, earlier: Tick) -> Ticks;
    }

    struct Ticks(u32);
    impl Ticks: Plain, Copy, Default, Ord, Serde;
    impl Ticks {
        const fn from_millis(millis: u32) -> Ticks;
        const fn to_millis(self) -> u64;
    }

    impl Rng: Plain, Default, Serde;
    impl Rng {
        fn new(seed: u64, stream: u64) -> Rng;
        fn bits(&mut self) -> u64;
        fn below(&mut self, count: u32) -> u32;
        fn between(&mut self, low: u32, high: u32) -> u32;
        fn between_signed(&mut self, low: i32, high: i32) -> i32;
        fn chance(&mut self, chance: Ratio) -> bool;
        fn angle(&mut self) -> Angle;
        fn point_near(&mut self, centre: Point, radius: Length) -> Point;
    }

    enum CodecError { Short, Trailing(usize), Newer(String), Malformed(String), .. }
    impl CodecError: Plain, error::Error;

    struct Hash(u64);
    impl Hash: Plain, Copy, Default, Ord, Serde, Display;
}

const _: fn(u64) -> Hash = waystone_core::Hash;

fn _picks<'a, T>(rng: &mut Rng, choices: &'a [T]) -> Option<&'a T> {
    rng.pick::<T>(choices)
}

fn _encodes<T: Serialize + ?Sized>() {
    let _: fn(&T) -> Vec<u8> = encode::<T>;
    let _: fn(&T, &mut Vec<u8>) = encode_into::<T>;
}

fn _decodes<T: DeserializeOwned>() {
    let _: fn(&[u8]) -> Result<T, CodecError> = decode::<T>;
    let _: fn(&mut &[u8]) -> Result<T, CodecError> = decode_front::<T>;
}
