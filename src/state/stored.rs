//! The stored form of a route, which docs/guide.md describes and tests/fixtures pins.

use serde::de::{Deserialize, Deserializer, Error as _};
use serde::ser::{Serialize, Serializer};

use super::Route;
use crate::engines::Path;
use crate::grid::Version;
use crate::support::Lossless;

#[derive(serde::Serialize, serde::Deserialize)]
#[serde(rename = "Route", deny_unknown_fields)]
struct StoredRoute<P, S> {
    version: Version,
    path: P,
    states: S,
}

/// Needs the `serde` feature. The form is `{"version": 1, "path": .., "states": [..]}`.
impl<S: Serialize> Serialize for Route<S> {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        Lossless(StoredRoute { version: Version, path: &self.path, states: &self.states })
            .serialize(serializer)
    }
}

/// Needs the `serde` feature. Fails unless the route has exactly one state for each cell.
impl<'de, S: Deserialize<'de>> Deserialize<'de> for Route<S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Lossless(StoredRoute::<Path, Vec<S>> { path, states, .. }) =
            Lossless::deserialize(deserializer)?;
        match states.len() == path.cells().len() {
            true => Ok(Self { path, states }),
            false => Err(D::Error::custom("a damaged route: it needs one state for each cell")),
        }
    }
}
