//! Reading a file.

use std::path::Path;
use std::{fs, io};

use anyhow::{Context, Result};

/// Reads and parses a file, or standard input for `-`. An error names the file.
pub fn load<T, E: Into<anyhow::Error>>(
    file: &Path,
    parse: impl FnOnce(&str) -> Result<T, E>,
) -> Result<T> {
    let (name, text) = match file.to_str() {
        Some("-") => ("standard input".to_owned(), io::read_to_string(io::stdin())),
        _ => (file.display().to_string(), fs::read_to_string(file)),
    };
    parse(&text.context(name.clone())?).map_err(Into::into).context(name)
}
