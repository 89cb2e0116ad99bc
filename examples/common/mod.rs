//! What the examples share: reading a file, and reporting a failure on one line.

use std::path::Path;
use std::process::ExitCode;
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

pub fn finish(outcome: Result<()>) -> ExitCode {
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    // A reader such as `head` has simply seen enough.
    if error
        .downcast_ref()
        .is_some_and(|error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe)
    {
        return ExitCode::SUCCESS;
    }
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}
