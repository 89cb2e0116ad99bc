//! A serializer that writes infinity and NaN as their names.

use serde::ser::{self, Serialize, Serializer};

use super::{Lossless, NAMED_FLOATS};

/// Wraps a serializer, or its state inside a sequence, a map or a struct.
pub(super) struct Naming<S>(pub S);

fn name_of(value: f64) -> Option<&'static str> {
    let is_same = |named: f64| named == value || named.is_nan() && value.is_nan();
    NAMED_FLOATS.into_iter().find(|&(_, named)| is_same(named)).map(|(name, _)| name)
}

/// Forwards the methods that write a value with no parts.
macro_rules! forward_plain {
    ($($method:ident($($argument:ident: $kind:ty),*);)+) => {$(
        fn $method(self, $($argument: $kind),*) -> Result<S::Ok, S::Error> {
            self.0.$method($($argument),*)
        }
    )+};
}

/// Forwards the methods that write a value with one part, and wraps that part.
macro_rules! forward_wrapper {
    ($($method:ident($($argument:ident: $kind:ty),*);)+) => {$(
        fn $method<V: Serialize + ?Sized>(self, $($argument: $kind,)* value: &V) -> Result<S::Ok, S::Error> {
            self.0.$method($($argument,)* &Lossless(value))
        }
    )+};
}

/// Forwards the methods that begin a value with many parts, and wraps the state that they return.
macro_rules! forward_compound {
    ($($method:ident($($argument:ident: $kind:ty),*) -> $state:ident;)+) => {$(
        type $state = Naming<S::$state>;

        fn $method(self, $($argument: $kind),*) -> Result<Self::$state, S::Error> {
            self.0.$method($($argument),*).map(Naming)
        }
    )+};
}

impl<S: Serializer> Serializer for Naming<S> {
    type Ok = S::Ok;
    type Error = S::Error;

    fn serialize_f32(self, value: f32) -> Result<S::Ok, S::Error> {
        match name_of(value.into()) {
            Some(name) => self.0.serialize_str(name),
            None => self.0.serialize_f32(value),
        }
    }

    fn serialize_f64(self, value: f64) -> Result<S::Ok, S::Error> {
        match name_of(value) {
            Some(name) => self.0.serialize_str(name),
            None => self.0.serialize_f64(value),
        }
    }

    forward_plain! {
        serialize_bool(value: bool); serialize_char(value: char);
        serialize_i8(value: i8); serialize_i16(value: i16); serialize_i32(value: i32);
        serialize_i64(value: i64); serialize_i128(value: i128);
        serialize_u8(value: u8); serialize_u16(value: u16); serialize_u32(value: u32);
        serialize_u64(value: u64); serialize_u128(value: u128);
        serialize_str(value: &str); serialize_bytes(value: &[u8]);
        serialize_none(); serialize_unit(); serialize_unit_struct(name: &'static str);
        serialize_unit_variant(name: &'static str, index: u32, variant: &'static str);
    }

    forward_wrapper! {
        serialize_some();
        serialize_newtype_struct(name: &'static str);
        serialize_newtype_variant(name: &'static str, index: u32, variant: &'static str);
    }

    forward_compound! {
        serialize_seq(len: Option<usize>) -> SerializeSeq;
        serialize_map(len: Option<usize>) -> SerializeMap;
        serialize_tuple(len: usize) -> SerializeTuple;
        serialize_struct(name: &'static str, len: usize) -> SerializeStruct;
        serialize_tuple_struct(name: &'static str, len: usize) -> SerializeTupleStruct;
        serialize_tuple_variant(name: &'static str, index: u32, variant: &'static str, len: usize)
            -> SerializeTupleVariant;
        serialize_struct_variant(name: &'static str, index: u32, variant: &'static str, len: usize)
            -> SerializeStructVariant;
    }
}

/// Implements serde's traits for compound values, such as `SerializeSeq`, so that each part is
/// wrapped.
macro_rules! forward_parts {
    ($($state:ident: $($method:ident($($key:ident)?)),+;)+) => {$(
        impl<S: ser::$state> ser::$state for Naming<S> {
            type Ok = S::Ok;
            type Error = S::Error;

            $(fn $method<V: Serialize + ?Sized>(&mut self, $($key: &'static str,)? value: &V) -> Result<(), S::Error> {
                self.0.$method($($key,)? &Lossless(value))
            })+

            fn end(self) -> Result<S::Ok, S::Error> {
                self.0.end()
            }
        }
    )+};
}

forward_parts! {
    SerializeSeq: serialize_element();
    SerializeMap: serialize_key(), serialize_value();
    SerializeTuple: serialize_element();
    SerializeStruct: serialize_field(key);
    SerializeTupleStruct: serialize_field();
    SerializeTupleVariant: serialize_field();
    SerializeStructVariant: serialize_field(key);
}
