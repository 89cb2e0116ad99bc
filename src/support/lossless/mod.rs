//! Preserves infinity and NaN in text formats. JSON has neither, and `serde_json` would write
//! `null`.
//!
//! A float that is not finite is written as its name, in a string. The float may be nested at any
//! depth in a user's cell, so the adapters here wrap every part of serde that a value passes
//! through. Binary formats can hold any float, so they bypass the adapters.

mod load;
mod save;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The name of each float that is not finite. A user's own strings are unlikely to equal these
/// names. That matters because serde reads an untagged enum before it knows which fields are
/// floats, so inside one a name must be recognised by its text alone.
const NAMED_FLOATS: [(&str, f64); 3] = [
    ("f64::INFINITY", f64::INFINITY),
    ("f64::NEG_INFINITY", f64::NEG_INFINITY),
    ("f64::NAN", f64::NAN),
];

/// A value whose floats all survive saving and loading.
pub(crate) struct Lossless<V>(pub V);

impl<V: Serialize> Serialize for Lossless<V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match serializer.is_human_readable() {
            true => self.0.serialize(save::Naming(serializer)),
            false => self.0.serialize(serializer),
        }
    }
}

impl<'de, V: Deserialize<'de>> Deserialize<'de> for Lossless<V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match deserializer.is_human_readable() {
            true => V::deserialize(load::Reading(deserializer)).map(Self),
            false => V::deserialize(deserializer).map(Self),
        }
    }
}
