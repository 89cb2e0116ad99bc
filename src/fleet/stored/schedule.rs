//! The stored form of a schedule, which docs/guide.md describes and tests/fixtures pins.

use std::borrow::Cow;

use serde::de::{Deserialize, Deserializer, Error as _};
use serde::ser::{Serialize, Serializer};

use crate::fleet::{Agent, Schedule};
use crate::grid::{Pos, Version};

#[derive(serde::Serialize, serde::Deserialize)]
#[serde(rename = "Schedule", deny_unknown_fields)]
struct StoredSchedule<'a> {
    version: Version,
    lower_bound: usize,
    agents: Vec<StoredAgent<'a>>,
}

#[derive(serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredAgent<'a> {
    agent: Agent,
    cells: Cow<'a, [Pos]>,
}

/// Needs the `serde` feature. The form is
/// `{"version": 1, "lower_bound": 0, "agents": [{"agent": 0, "cells": [{"row": 2, "col": 5}]}]}`.
impl Serialize for Schedule {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let parts = self.agents.iter().zip(&self.paths);
        let agents =
            parts.map(|(&agent, path)| StoredAgent { agent, cells: path.into() }).collect();
        StoredSchedule { version: Version, lower_bound: self.lower_bound, agents }
            .serialize(serializer)
    }
}

/// Needs the `serde` feature. Deserializing cannot check that the moves are legal for a particular
/// fleet. To check that, call [`Fleet::improve`](crate::Fleet::improve) with 0 rounds.
impl<'de> Deserialize<'de> for Schedule {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredSchedule { lower_bound, agents, .. } = StoredSchedule::deserialize(deserializer)?;
        let (agents, paths) =
            agents.into_iter().map(|part| (part.agent, part.cells.into_owned())).unzip();
        let schedule = Self { agents, paths, lower_bound, rounds_spent: 0 };
        let damage = if !schedule.agents.is_sorted_by(|a, b| a < b) {
            "its agents are repeated, or out of order"
        } else if schedule.paths.iter().any(Vec::is_empty) {
            "an agent has no cells"
        } else if schedule
            .paths
            .iter()
            .any(|path| matches!(path[..], [.., before, last] if before == last))
        {
            "an agent's cells go on after its last arrival"
        } else if lower_bound > schedule.sum_of_costs() {
            "its lower bound is above its sum of costs"
        } else {
            return Ok(schedule);
        };
        Err(D::Error::custom(format_args!("a damaged schedule: {damage}")))
    }
}
