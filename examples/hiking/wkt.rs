//! Well-known text, as in `UNIT["Foot",0.3048]`.

/// No coordinate system is nested more deeply.
const MAX_DEPTH: usize = 16;

#[derive(Default)]
pub struct Element {
    pub keyword: String,
    /// Its names and numbers, without quotes.
    pub values: Vec<String>,
    pub parts: Vec<Element>,
}

impl Element {
    /// An element with no keyword, whose parts are those of the text. `None` if its brackets do not
    /// match.
    pub fn parse(text: &str) -> Option<Self> {
        let mut open = vec![Self::default()];
        let mut word = String::new();
        let mut is_quoted = false;
        for character in text.chars() {
            match character {
                '"' => is_quoted = !is_quoted,
                _ if is_quoted => word.push(character),
                '[' if open.len() > MAX_DEPTH => return None,
                '[' => open.push(Self { keyword: std::mem::take(&mut word), ..Self::default() }),
                ',' | ']' => {
                    open.last_mut()?.values.push(std::mem::take(&mut word));
                    if character == ']' {
                        let closed = open.pop()?;
                        open.last_mut()?.parts.push(closed);
                    }
                }
                _ if character.is_whitespace() => {}
                _ => word.push(character),
            }
        }
        open.pop().filter(|_| open.is_empty() && word.is_empty())
    }

    pub fn parts_named<'a>(&'a self, keywords: &'a [&str]) -> impl Iterator<Item = &'a Self> {
        self.parts.iter().filter(|part| keywords.contains(&&*part.keyword))
    }

    /// The number that follows its name.
    pub fn number(&self) -> Option<f64> {
        self.values.get(1)?.parse().ok().filter(|number: &f64| number.is_normal())
    }
}
