//! The notation of the other modules: declarations that expand to uses of what they declare.

use std::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;

/// The traits that most types have.
pub(crate) trait Plain: Clone + Debug + Eq + Send + Sync {}
impl<T: Clone + Debug + Eq + Send + Sync> Plain for T {}

/// Both directions of serde.
pub(crate) trait Serde: Serialize + DeserializeOwned {}
impl<T: Serialize + DeserializeOwned> Serde for T {}

/// Uses each item in every way that its declaration allows.
///
/// | Declaration | Proves |
/// |---|---|
/// | `struct A { x: X }`, `struct A(X);` | It is built from just these fields and types. |
/// | `enum A { B, C(X), D { x: X } }` | So is each variant, and there is no other. |
/// | `..` after the fields or variants | These exist. There may be more. |
/// | `impl A: Clone, Send;` | It has these traits. |
/// | `impl A { … }` | It has these functions and constants. |
/// | `fn`, `const fn` | It has just this signature, and can be called so. |
/// | `generic fn` | It takes every argument that these bounds allow. |
/// | `const A: X;`, `type A = X;` | It has, or is, just this type. |
///
/// Any declaration may use the lifetime `'a`.
macro_rules! released {
    () => {};
    (struct $name:ident $(<$life:lifetime>)? { $($fields:tt)* } $($rest:tt)*) => {
        fields!($name $(<$life>)?, $name { $($fields)* });
        released!($($rest)*);
    };
    (struct $name:ident $fields:tt; $($rest:tt)*) => {
        fields!($name, $name $fields);
        released!($($rest)*);
    };
    (enum $name:ident $(<$life:lifetime>)? { $($variants:tt)* } $($rest:tt)*) => {
        variants!($name $(<$life>)?, $name { $($variants)* });
        released!($($rest)*);
    };
    (impl $owner:ty: $($bound:path),+; $($rest:tt)*) => {
        const _: () = {
            fn has<'a, T: $($bound +)+ ?Sized>() {}
            fn asks<'a>() {
                has::<$owner>();
            }
            let _ = asks;
        };
        released!($($rest)*);
    };
    (impl $owner:ty {
        $($($word:ident)+ $(($($parameters:tt)*) $(-> $result:ty)?)? $(: $type:ty)?;)*
    } $($rest:tt)*) => {
        $(member!(
            [<$owner>::] $owner, $($word)+ $(($($parameters)*) $(-> $result)?)? $(: $type)?
        );)*
        released!($($rest)*);
    };
    (type $name:ty = $type:ty; $($rest:tt)*) => {
        const _: fn(*mut $name) -> *mut $type = |same| same;
        released!($($rest)*);
    };
    ($($word:ident)+ $(($($parameters:tt)*) $(-> $result:ty)?)? $(: $type:ty)?; $($rest:tt)*) => {
        member!([] (), $($word)+ $(($($parameters)*) $(-> $result)?)? $(: $type)?);
        released!($($rest)*);
    };
}

/// Reads the fields of a struct or a variant, and builds it unless it may have more.
///
/// Types are compared as pointers, since a reference would coerce to what the field derefs to.
macro_rules! fields {
    ($owner:ty, $name:ident) => {
        const _: () = {
            fn _builds<'a>(value: &$owner) -> ($owner, bool) {
                ($name, matches!(value, $name))
            }
        };
    };
    ($owner:ty, $name:ident($($type:ty),+ $(,)?)) => {
        const _: () = {
            fn _builds<'a>() -> fn($($type),+) -> $owner {
                $name
            }
            fn _reads<'a>(value: &$owner) -> bool {
                matches!(value, $name(..))
            }
        };
    };
    ($owner:ty, $name:ident { $($field:ident: $type:ty,)* .. }) => {
        const _: () = {
            #[allow(irrefutable_let_patterns, reason = "only a variant can fail to match")]
            fn _reads<'a>(value: &$owner) {
                if let $name { $($field,)* .. } = value {
                    $(let _: *const $type = $field;)*
                }
            }
        };
    };
    ($owner:ty, $name:ident { $($field:ident: $type:ty),* $(,)? }) => {
        fields!($owner, $name { $($field: $type,)* .. });
        const _: () = {
            fn _builds<'a>($($field: $type),*) -> $owner {
                $name { $($field),* }
            }
        };
    };
}

/// Imports and uses each variant of an enum, and matches them all unless it may have more.
macro_rules! variants {
    (
        $owner:ty,
        $name:ident { $($variant:ident $(($($types:tt)*))? $({$($fields:tt)*})?,)* .. }
    ) => {
        $(const _: () = {
            use $name::$variant as Variant;
            fields!($owner, Variant $(($($types)*))? $({$($fields)*})?);
        };)*
    };
    (
        $owner:ty,
        $name:ident { $($variant:ident $(($($types:tt)*))? $({$($fields:tt)*})?),* $(,)? }
    ) => {
        variants!($owner, $name { $($variant $(($($types)*))? $({$($fields)*})?,)* .. });
        const _: () = {
            fn _matches<'a>(value: &$owner) {
                match value {
                    $($name::$variant { .. } => {})*
                }
            }
        };
    };
}

/// Uses a constant or a function, whose path starts with what is in the brackets.
macro_rules! member {
    ([$($path:tt)*] $owner:ty, const $name:ident: $type:ty) => {
        const _: *const $type = &$($path)* $name;
    };
    ($path:tt $owner:ty, fn $name:ident $($signature:tt)+) => {
        function!(exact [] $path $owner, $name $($signature)+);
    };
    ($path:tt $owner:ty, const fn $name:ident $($signature:tt)+) => {
        function!(exact [const] $path $owner, $name $($signature)+);
    };
    ($path:tt $owner:ty, generic fn $name:ident $($signature:tt)+) => {
        function!(generic [] $path $owner, $name $($signature)+);
    };
}

/// Calls a function from one of the same signature, and as a method if it has a `self`.
macro_rules! function {
    (
        $kind:tt $const:tt $path:tt $owner:ty,
        $name:ident(&$($life:lifetime)? self $($more:tt)*) $($result:tt)*
    ) => {
        function!($kind $const $path $owner, $name(self: &$($life)? $owner $($more)*) $($result)*);
    };
    (
        $kind:tt $const:tt $path:tt $owner:ty,
        $name:ident(&$($life:lifetime)? mut self $($more:tt)*) $($result:tt)*
    ) => {
        function!(
            $kind $const $path $owner, $name(self: &$($life)? mut $owner $($more)*) $($result)*
        );
    };
    (
        $kind:tt $const:tt $path:tt $owner:ty,
        $name:ident(self $(, $($more:tt)*)?) $($result:tt)*
    ) => {
        function!($kind $const $path $owner, $name(self: $owner $(, $($more)*)?) $($result)*);
    };
    (
        $kind:tt [$($const:tt)?] [$($path:tt)*] $owner:ty,
        $name:ident(self: $this:ty $(, $argument:ident: $type:ty)* $(,)?) $(-> $result:ty)?
    ) => {
        const _: () = {
            $($const)? fn _calls<'a>(this: $this $(, $argument: $type)*) $(-> $result)? {
                pointer!($kind $($path)* $name, fn($this $(, $type)*) $(-> $result)?);
                this.$name($($argument),*)
            }
        };
    };
    (
        $kind:tt [$($const:tt)?] [$($path:tt)*] $owner:ty,
        $name:ident($($argument:ident: $type:ty),* $(,)?) $(-> $result:ty)?
    ) => {
        const _: () = {
            $($const)? fn _calls<'a>($($argument: $type),*) $(-> $result)? {
                pointer!($kind $($path)* $name, fn($($type),*) $(-> $result)?);
                $($path)* $name($($argument),*)
            }
        };
    };
}

/// Takes a pointer to a function that is not generic, which allows none of a call's coercions.
macro_rules! pointer {
    (exact $function:expr, $type:ty) => {
        let _: $type = $function;
    };
    (generic $($ignored:tt)*) => {};
}
