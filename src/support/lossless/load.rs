//! A deserializer that turns the names of infinity and NaN back into floats.

use std::fmt;

use serde::de::{
    DeserializeSeed, Deserializer, EnumAccess, Error, MapAccess, SeqAccess, Unexpected,
    VariantAccess, Visitor,
};

use super::NAMED_FLOATS;

/// Wraps a `Deserializer`, a `DeserializeSeed`, or one of serde's `Access` types for a sequence, a
/// map or an enum, so that every nested float is reached.
pub(super) struct Reading<D>(pub D);

/// Wraps a visitor.
struct Visiting<V> {
    visitor: V,
    wanted: Wanted,
}

/// What the visitor has asked for.
#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    F32,
    F64,
    Anything,
    NoFloat,
}

impl Wanted {
    fn by<V>(self, visitor: V) -> Visiting<V> {
        Visiting { visitor, wanted: self }
    }

    /// The float that a string stands for. Formats such as XML give every number as a string.
    fn float_in(self, text: &str) -> Option<f64> {
        let named =
            NAMED_FLOATS.into_iter().find(|&(name, _)| name == text).map(|(_, value)| value);
        match self {
            Self::F32 | Self::F64 => named.or_else(|| text.parse().ok()),
            Self::Anything => named,
            Self::NoFloat => None,
        }
    }
}

/// Forwards the requests for anything but a float, and wraps their visitors.
macro_rules! forward_requests {
    ($($method:ident($($argument:ident: $kind:ty),*))+) => {$(
        fn $method<V: Visitor<'de>>(self, $($argument: $kind,)* visitor: V) -> Result<V::Value, D::Error> {
            self.0.$method($($argument,)* Wanted::NoFloat.by(visitor))
        }
    )+};
}

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Reading<D> {
    type Error = D::Error;

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.0.deserialize_any(Wanted::F32.by(visitor))
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.0.deserialize_any(Wanted::F64.by(visitor))
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.0.deserialize_any(Wanted::Anything.by(visitor))
    }

    forward_requests! {
        deserialize_bool() deserialize_char() deserialize_str() deserialize_string()
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_i128()
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() deserialize_u128()
        deserialize_bytes() deserialize_byte_buf() deserialize_option() deserialize_unit()
        deserialize_seq() deserialize_map() deserialize_identifier() deserialize_ignored_any()
        deserialize_unit_struct(name: &'static str)
        deserialize_newtype_struct(name: &'static str)
        deserialize_tuple(len: usize)
        deserialize_tuple_struct(name: &'static str, len: usize)
        deserialize_struct(name: &'static str, fields: &'static [&'static str])
        deserialize_enum(name: &'static str, variants: &'static [&'static str])
    }
}

/// Forwards the values that have no parts.
macro_rules! forward_plain {
    ($($method:ident($($value:ident: $kind:ty)?))+) => {$(
        fn $method<E: Error>(self, $($value: $kind)?) -> Result<V::Value, E> {
            self.visitor.$method($($value)?)
        }
    )+};
}

/// Forwards the strings, unless they stand for floats.
macro_rules! forward_text {
    ($($method:ident($kind:ty))+) => {$(
        fn $method<E: Error>(self, text: $kind) -> Result<V::Value, E> {
            match self.wanted.float_in(&text) {
                Some(value) => self.visit_f64(value),
                None => self.visitor.$method(text),
            }
        }
    )+};
}

/// Forwards the values that have parts, and wraps the access to those parts.
macro_rules! forward_compound {
    ($($method:ident($access:ident))+) => {$(
        fn $method<A: $access<'de>>(self, access: A) -> Result<V::Value, A::Error> {
            self.visitor.$method(Reading(access))
        }
    )+};
}

impl<'de, V: Visitor<'de>> Visitor<'de> for Visiting<V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.visitor.expecting(f)
    }

    fn visit_f64<E: Error>(self, value: f64) -> Result<V::Value, E> {
        // The format was not told to expect an `f32`, so it has rounded the digits to an `f64`. If
        // that `f64` lies halfway between two `f32`s, only the decimal digits can tell which of the
        // two was saved.
        let is_halfway =
            value.to_bits().trailing_zeros() == f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS - 1;
        match self.wanted {
            Wanted::F32 if is_halfway => {
                self.visitor.visit_f32(value.to_string().parse().map_err(E::custom)?)
            }
            _ => self.visitor.visit_f64(value),
        }
    }

    forward_plain! {
        visit_bool(value: bool) visit_char(value: char) visit_f32(value: f32)
        visit_i8(value: i8) visit_i16(value: i16) visit_i32(value: i32) visit_i64(value: i64) visit_i128(value: i128)
        visit_u8(value: u8) visit_u16(value: u16) visit_u32(value: u32) visit_u64(value: u64) visit_u128(value: u128)
        visit_bytes(value: &[u8]) visit_borrowed_bytes(value: &'de [u8]) visit_byte_buf(value: Vec<u8>)
        visit_none() visit_unit()
    }

    forward_text! { visit_str(&str) visit_borrowed_str(&'de str) visit_string(String) }

    forward_compound! {
        visit_some(Deserializer) visit_newtype_struct(Deserializer)
        visit_seq(SeqAccess) visit_enum(EnumAccess)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<V::Value, A::Error> {
        if !matches!(self.wanted, Wanted::F32 | Wanted::F64) {
            return self.visitor.visit_map(Reading(map));
        }
        // With its `arbitrary_precision` feature, serde_json gives a number as a map that holds the
        // digits.
        match map.next_entry::<String, String>()? {
            Some((key, digits)) if key == "$serde_json::private::Number" => {
                self.visit_string(digits)
            }
            _ => Err(Error::invalid_type(Unexpected::Map, &self)),
        }
    }
}

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for Reading<S> {
    type Value = S::Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<S::Value, D::Error> {
        self.0.deserialize(Reading(deserializer))
    }
}

impl<'de, A: SeqAccess<'de>> SeqAccess<'de> for Reading<A> {
    type Error = A::Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, A::Error> {
        self.0.next_element_seed(Reading(seed))
    }
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Reading<A> {
    type Error = A::Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, A::Error> {
        self.0.next_key_seed(Reading(seed))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, A::Error> {
        self.0.next_value_seed(Reading(seed))
    }
}

impl<'de, A: EnumAccess<'de>> EnumAccess<'de> for Reading<A> {
    type Error = A::Error;
    type Variant = Reading<A::Variant>;

    fn variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<(S::Value, Self::Variant), A::Error> {
        self.0.variant_seed(seed).map(|(name, variant)| (name, Reading(variant)))
    }
}

impl<'de, A: VariantAccess<'de>> VariantAccess<'de> for Reading<A> {
    type Error = A::Error;

    fn unit_variant(self) -> Result<(), A::Error> {
        self.0.unit_variant()
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, A::Error> {
        self.0.newtype_variant_seed(Reading(seed))
    }

    fn tuple_variant<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value, A::Error> {
        self.0.tuple_variant(len, Wanted::NoFloat.by(visitor))
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, A::Error> {
        self.0.struct_variant(fields, Wanted::NoFloat.by(visitor))
    }
}
