//! The rules for a null, a boolean, a number or a string.

use std::fmt;
use std::sync::OnceLock;

use regex::{Regex, RegexBuilder};

use super::number::is_whole;
use super::tape::Kind;
use super::{Code, Limit, Value};

const VALUES_SHOWN: usize = 10;

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Null,
    Boolean,
    Integer,
    /// A number that is not whole.
    Fraction,
    Number,
    String,
}

impl Type {
    #[inline]
    pub fn admits(self, value: Value) -> bool {
        match self {
            Self::Null => value.kind() == Kind::Null,
            Self::Boolean => value.kind() == Kind::Boolean,
            Self::Integer => value.kind() == Kind::Number && is_whole(value.spelling()),
            Self::Fraction => value.kind() == Kind::Number && !is_whole(value.spelling()),
            Self::Number => value.kind() == Kind::Number,
            Self::String => value.kind() == Kind::String,
        }
    }

    pub fn in_words(self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Boolean => "a boolean",
            Self::Integer => "an integer",
            Self::Fraction => "a number with a fraction",
            Self::Number => "a number",
            Self::String => "a string",
        }
    }
}

/// One demand on a value of the right type. The first that fails gives the problem its code.
pub enum Check {
    Boolean(bool),
    Strings(&'static [&'static str]),
    Numbers(&'static [Limit]),
    Matches(&'static Pattern),
    Minimum(Limit),
    Maximum(Limit),
    Above(Limit),
    Below(Limit),
    MultipleOf(Limit),
    MinLength(u32),
    MaxLength(u32),
    Not(Type, &'static [Check]),
}

impl Check {
    pub fn holds(&self, value: Value) -> bool {
        let spelling = value.spelling();
        match self {
            Self::Boolean(wanted) => (spelling == "true") == *wanted,
            Self::Strings(listed) => listed.contains(&&*value.string()),
            Self::Numbers(listed) => listed.iter().any(|each| each.order_of(spelling).is_eq()),
            Self::Matches(pattern) => pattern.matches(&value.string()),
            Self::Minimum(limit) => limit.order_of(spelling).is_ge(),
            Self::Maximum(limit) => limit.order_of(spelling).is_le(),
            Self::Above(limit) => limit.order_of(spelling).is_gt(),
            Self::Below(limit) => limit.order_of(spelling).is_lt(),
            Self::MultipleOf(unit) => unit.divides(spelling),
            Self::MinLength(least) => value.string().chars().nth(*least as usize - 1).is_some(),
            Self::MaxLength(most) => value.string().chars().nth(*most as usize).is_none(),
            Self::Not(of_type, checks) => !accepts(*of_type, checks, value),
        }
    }

    pub fn code(&self) -> Code {
        match self {
            Self::Boolean(_) | Self::Strings(_) | Self::Numbers(_) => Code::UnknownValue,
            Self::Not(_, [first]) if first.code() == Code::UnknownValue && !matches!(first, Self::Not(..)) => {
                Code::UnknownValue
            }
            Self::Matches(_) | Self::Not(..) => Code::BadFormat,
            Self::MinLength(_) | Self::MaxLength(_) => Code::BadLength,
            _ => Code::OutOfRange,
        }
    }
}

#[inline]
pub fn accepts(of_type: Type, checks: &[Check], value: Value) -> bool {
    of_type.admits(value) && checks.iter().all(|check| check.holds(value))
}

/// What the check expects.
impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Boolean(wanted) => write!(f, "{wanted}"),
            Self::Strings(listed) => f.write_str(&one_of(listed.iter().map(|s| format!("{s:?}")))),
            Self::Numbers(listed) => f.write_str(&one_of(listed.iter().map(|n| n.1.to_owned()))),
            Self::Matches(pattern) => write!(f, "a string that matches {:?}", pattern.source),
            Self::Minimum(limit) => write!(f, "at least {}", limit.1),
            Self::Maximum(limit) => write!(f, "at most {}", limit.1),
            Self::Above(limit) => write!(f, "more than {}", limit.1),
            Self::Below(limit) => write!(f, "less than {}", limit.1),
            Self::MultipleOf(unit) => write!(f, "a multiple of {}", unit.1),
            Self::MinLength(least) => write!(f, "a length of at least {least}"),
            Self::MaxLength(most) => write!(f, "a length of at most {most}"),
            Self::Not(..) => f.write_str("a value that the schema's \"not\" allows"),
        }
    }
}

/// A list such as "a, b or c", with nothing twice.
pub fn one_of(choices: impl IntoIterator<Item = String>) -> String {
    let mut shown = Vec::new();
    for choice in choices {
        if shown.len() == VALUES_SHOWN {
            shown.push("another that the schema lists".into());
            break;
        } else if !shown.contains(&choice) {
            shown.push(choice);
        }
    }
    match shown.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => shown.concat(),
    }
}

/// An ECMA 262 pattern, as searches that must each succeed or fail. They are compiled on first use.
pub struct Pattern {
    source: &'static str,
    searches: &'static [(&'static str, bool)],
    compiled: OnceLock<Vec<(Regex, bool)>>,
}

impl Pattern {
    pub const fn new(source: &'static str, searches: &'static [(&'static str, bool)]) -> Self {
        Self { source, searches, compiled: OnceLock::new() }
    }

    fn matches(&self, text: &str) -> bool {
        let compile = |&(search, is_found): &(&str, bool)| {
            let regex = RegexBuilder::new(search).size_limit(usize::MAX).nest_limit(u32::MAX).build();
            (regex.expect("the generator writes valid patterns"), is_found)
        };
        let searches = self.compiled.get_or_init(|| self.searches.iter().map(compile).collect());
        searches.iter().all(|(regex, is_found)| regex.is_match(text) == *is_found)
    }
}
