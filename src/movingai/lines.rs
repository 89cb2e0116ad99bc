//! The lines and words of a Moving AI file, with errors that point at them.

use crate::Error;

/// A line of a file. Any `word` passed to its methods must be a slice of `text`.
#[derive(Clone, Copy)]
pub(crate) struct FileLine<'a> {
    pub number: usize,
    pub text: &'a str,
}

/// The lines that are not blank.
#[inline]
pub(crate) fn filled_lines(text: &str) -> Result<impl Iterator<Item = FileLine<'_>>, Error> {
    let lines = (1..).zip(text.trim_start_matches('\u{feff}').lines());
    // A lone carriage return would be mistaken for a space, and join two lines.
    for (line, text) in lines.clone() {
        if let Some((before, _)) = text.trim_end().split_once('\r') {
            return Err(Error::UnexpectedChar {
                line,
                column: before.chars().count() + 1,
                found: '\r',
            });
        }
    }
    Ok(lines
        .map(|(number, text)| FileLine { number, text })
        .filter(|line| !line.text.trim().is_empty()))
}

/// The lines of a scenario file that follow its `version 1`.
#[inline]
pub(crate) fn lines_after_version(text: &str) -> Result<impl Iterator<Item = FileLine<'_>>, Error> {
    let mut lines = filled_lines(text)?;
    let first = lines.next().unwrap_or(FileLine { number: 1, text });
    match first.text.split_whitespace().collect::<Vec<_>>()[..] {
        [key, "1" | "1.0"] if key.eq_ignore_ascii_case("version") => Ok(lines),
        _ => Err(first.expected(first.text.trim(), "`version 1`")),
    }
}

impl<'a> FileLine<'a> {
    /// Stands in for a line that is missing, so that an error points past the end of the file.
    #[inline]
    pub fn end_of(text: &str) -> Self {
        Self { number: text.lines().count() + 1, text: "" }
    }

    /// What follows the first word, which must be `key`.
    #[inline]
    pub fn value_of(self, key: &str) -> Result<&'a str, Error> {
        let trimmed = self.text.trim();
        // A missing value is still a slice of the line, so that an error about it has a column.
        let missing = &self.text[self.text.len()..];
        let (word, value) = trimmed.split_once(char::is_whitespace).unwrap_or((trimmed, missing));
        if !word.eq_ignore_ascii_case(key) {
            return Err(self.expected(word, &format!("`{key}`")));
        }
        Ok(value.trim())
    }

    /// The byte at which `word` starts. It is found by address, since the same text may occur
    /// twice.
    #[inline]
    pub fn offset(self, word: &str) -> usize {
        word.as_ptr().addr() - self.text.as_ptr().addr()
    }

    /// An error that points at the start of `word`.
    pub fn fault(self, word: &str, cause: impl Into<String>) -> Error {
        malformed(self.number, self.text[..self.offset(word)].chars().count() + 1, cause.into())
    }

    /// An error that says that `what` was expected but `word` was found.
    #[inline]
    pub fn expected(self, word: &str, what: &str) -> Error {
        // A file of the wrong kind may be one huge word.
        const MAX_QUOTED_CHARS: usize = 40;
        let start: String = word.chars().take(MAX_QUOTED_CHARS).collect();
        let found = if word.is_empty() { "nothing".to_owned() } else { format!("{start:?}") };
        self.fault(word, format!("expected {what}, found {found}"))
    }

    pub fn parse<N: std::str::FromStr>(
        self,
        word: &str,
        what: &str,
        is_valid: impl Fn(&N) -> bool,
    ) -> Result<N, Error> {
        word.parse().ok().filter(is_valid).ok_or_else(|| self.expected(word, what))
    }

    #[inline]
    pub fn size(self, word: &str, what: &str) -> Result<usize, Error> {
        self.parse(word, &format!("a {what} of 1 or more"), |&size| size > 0)
    }

    /// Parses a coordinate, which must be below `size`.
    #[inline]
    pub fn coordinate(self, word: &str, what: &str, size: usize) -> Result<usize, Error> {
        let inside = word.parse().ok().filter(|&at| at < size);
        inside.ok_or_else(|| self.expected(word, &format!("{what} inside the map, below {size}")))
    }

    #[inline]
    pub fn length(self, word: &str) -> Result<f64, Error> {
        self.parse(word, "a length", |&length| (0.0..f64::INFINITY).contains(&length))
    }
}

#[inline]
pub(crate) fn malformed(line: usize, column: usize, cause: String) -> Error {
    Error::Malformed { line, column, cause }
}
