//! Numbers whose decimal mark is a point or a comma. The other mark could separate thousands.

/// A number as GDAL reads it: it may have a decimal comma, or be `null`.
pub fn value(word: &str) -> Option<f64> {
    if word.eq_ignore_ascii_case("null") {
        return Some(f64::NAN);
    }
    word.replace(',', ".").parse().ok()
}

/// The first word with a mark that could separate thousands, and the name of that mark.
///
/// `1,002` is a fraction only if the text has a number such as `998,5`, and none such as `998.5`.
/// In such a text, it is `1.002` that is in doubt.
pub fn first_in_doubt(text: &str) -> Option<(&str, &'static str)> {
    let with = |mark: char| text.split_whitespace().filter(move |word| word.contains(mark));
    let is_decimal = |mark| with(mark).any(|word| !is_grouped(word, mark) && value(word).is_some());
    let (mark, name) =
        if is_decimal(',') && !is_decimal('.') { ('.', "point") } else { (',', "comma") };
    with(mark).find(|word| is_grouped(word, mark)).map(|word| (word, name))
}

/// Whether `mark` splits the whole part of a number into groups of three digits.
fn is_grouped(word: &str, mark: char) -> bool {
    let word = word.trim_start_matches(['-', '+']);
    let other_mark = if mark == ',' { '.' } else { ',' };
    let whole = word.split_once(other_mark).map_or(word, |(whole, _)| whole);
    let Some((first, rest)) = whole.split_once(mark) else { return false };
    whole.chars().all(|character| character.is_ascii_digit() || character == mark)
        && (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && rest.split(mark).all(|group| group.len() == 3)
}

#[test]
fn a_mark_is_in_doubt_only_where_it_could_separate_thousands() {
    for (text, word) in [
        ("998 1,002", "1,002"),
        ("-9,999 7", "-9,999"),
        ("998.5 1,002.5", "1,002.5"),
        ("4,400,000", "4,400,000"),
        ("0.5 998,5 1,002", "1,002"),
        ("998,5 1.002", "1.002"),
        ("998,5 1.002,5", "1.002,5"),
    ] {
        assert_eq!(first_in_doubt(text).unwrap().0, word);
    }
    for text in ["998 1.002", "1,02 1,0002", "0,002", "1,002e3", "998,125 1002,375", "0.5 998,5"] {
        assert_eq!(first_in_doubt(text), None);
    }
}
