//! State whose hash covers every stored field by construction.

use crate::Rng;
use crate::codec::digest;

/// A part of some state that has a hash.
pub trait Hashed {
    /// Brings the hash up to date, and returns it. A part that is added to state which has already
    /// been stored must give zero while it is empty, so that old hashes stay as they were.
    fn rehash(&mut self) -> u64;
}

impl Hashed for Rng {
    fn rehash(&mut self) -> u64 {
        digest(self)
    }
}

/// Declares state as a [`tagged!`](crate::tagged) struct of [`Hashed`] parts, most often
/// [`Table`](crate::Table)s. Its hash is written from the same list, so it misses no field.
#[macro_export]
macro_rules! state {
    (
        $(#[$meta:meta])*
        $vis:vis struct $name:ident {
            $($(#[$field_meta:meta])* $tag:literal => $field:ident: $type:ty,)+
        }
    ) => {
        $crate::tagged! {
            $(#[$meta])*
            $vis struct $name { $($(#[$field_meta])* $tag => $vis $field: $type,)+ }
        }

        impl $crate::Hashed for $name {
            fn rehash(&mut self) -> u64 {
                // An odd factor loses no bits, and keeps equal parts from cancelling out.
                0_u64 $(.wrapping_add(
                    $crate::Hashed::rehash(&mut self.$field).wrapping_mul(2 * $tag + 1)
                ))+
            }
        }
    };
}
