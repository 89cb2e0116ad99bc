//! The argument of `--png` and `--gif`.

use std::path::PathBuf;

use anyhow::{Result, ensure};

pub fn picture_file(name: &str) -> Result<PathBuf> {
    ensure!(cfg!(feature = "image"), "pictures need `cargo run --features image`");
    Ok(name.into())
}
