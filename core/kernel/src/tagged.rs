//! Structs that can gain fields without changing what was already stored or hashed.

/// Declares a struct that is stored as a map from each field's number to its value.
///
/// A field that holds its default is left out, so a new field adds nothing to old bytes or old
/// hashes until something sets it. A number is never reused, and no default ever changes. Text
/// formats get every field by name, and cannot be read back.
///
/// Numbers go up to 255. The struct is `non_exhaustive`, and gets `Clone`, `Debug`, `Default`, `Eq`
/// and serde's two traits, which each field must have too.
///
/// ```
/// use waystone_kernel::{codec, tagged};
///
/// tagged! { struct Old { 1 => health: u32, } }
/// tagged! { struct New { 1 => health: u32, 2 => mana: u32, } }
///
/// let bytes = codec::encode(&Old { health: 7 });
/// assert_eq!(codec::decode(&bytes), Ok(New { health: 7, mana: 0 }));
/// ```
#[macro_export]
macro_rules! tagged {
    (
        $(#[$meta:meta])*
        $vis:vis struct $name:ident {
            $($(#[$field_meta:meta])* $tag:literal => $field_vis:vis $field:ident: $type:ty,)+
        }
    ) => {
        $(#[$meta])*
        #[derive(Debug, Default, PartialEq, Eq)]
        #[non_exhaustive]
        $vis struct $name {
            $($(#[$field_meta])* $field_vis $field: $type,)+
        }

        #[allow(clippy::non_canonical_clone_impl, reason = "only some of these are `Copy`")]
        impl Clone for $name {
            fn clone(&self) -> Self {
                Self { $($field: self.$field.clone(),)+ }
            }

            fn clone_from(&mut self, source: &Self) {
                $(self.$field.clone_from(&source.$field);)+
            }
        }

        impl $crate::serde::Serialize for $name {
            fn serialize<S: $crate::serde::Serializer>(&self, serializer: S) -> ::core::result::Result<S::Ok, S::Error> {
                use $crate::serde::ser::SerializeMap;
                if serializer.is_human_readable() {
                    let mut map = serializer.serialize_map(None)?;
                    $(map.serialize_entry(stringify!($field), &self.$field)?;)+
                    return map.end();
                }
                $(let $field = self.$field != <$type>::default();)+
                let mut map = serializer.serialize_map(Some(0 $(+ usize::from($field))+))?;
                $(if $field {
                    map.serialize_entry::<u8, _>(&$tag, &self.$field)?;
                })+
                map.end()
            }
        }

        impl<'de> $crate::serde::Deserialize<'de> for $name {
            fn deserialize<D: $crate::serde::Deserializer<'de>>(deserializer: D) -> ::core::result::Result<Self, D::Error> {
                struct Fields;
                impl<'de> $crate::serde::de::Visitor<'de> for Fields {
                    type Value = $name;

                    fn expecting(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                        f.write_str(stringify!($name))
                    }

                    fn visit_map<A>(self, mut map: A) -> ::core::result::Result<$name, A::Error>
                    where
                        A: $crate::serde::de::MapAccess<'de>,
                    {
                        let mut value = $name::default();
                        while let Some(tag) = map.next_key::<u8>()? {
                            match tag {
                                $($tag => value.$field = map.next_value()?,)+
                                _ => {
                                    let name = stringify!($name);
                                    let what = format_args!("field {tag} of {name}");
                                    return Err($crate::codec::newer(what));
                                }
                            }
                        }
                        Ok(value)
                    }
                }
                deserializer.deserialize_map(Fields)
            }
        }
    };
}

#[cfg(test)]
mod tests {
    use crate::codec::{CodecError, decode, digest, encode};

    tagged! { struct Old { 1 => health: u32, } }
    tagged! { struct New { 1 => health: u32, 2 => quests: Vec<u8>, } }

    #[test]
    fn an_unused_new_field_changes_no_bytes_and_no_hash() {
        let (old, new) = (Old { health: 7 }, New { health: 7, quests: vec![] });
        assert_eq!(encode(&old), [1, 1, 7]);
        assert_eq!(decode(&encode(&old)), Ok(new.clone()));
        assert_eq!(digest(&old), digest(&new));
    }

    #[test]
    fn it_can_be_declared_beside_another_result() {
        type Result<T> = std::result::Result<T, CodecError>;
        tagged! { struct Beside { 1 => health: u32, } }
        let decoded: Result<Beside> = decode(&[1, 1, 7]);
        assert_eq!(decoded, Ok(Beside { health: 7 }));
    }

    #[test]
    fn a_field_from_the_future_is_named_as_such() {
        let error = decode::<Old>(&encode(&New { health: 7, quests: vec![1] })).unwrap_err();
        assert_eq!(error.to_string(), "only a newer Waystone knows field 2 of Old");
    }
}
