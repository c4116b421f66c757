//! What is wrong with an event, and where.

use std::{error, fmt, io};

use super::MAX_PROBLEMS;

const PROBLEMS_SHOWN: usize = 10;
const POINTER_SHOWN: usize = 200;

/// The kind of a problem. Programs may rely on these, while messages may be reworded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Code {
    NotJson,
    CutOff,
    TooDeep,
    TooLarge,
    UnknownType,
    Missing,
    WrongType,
    UnknownValue,
    OutOfRange,
    BadFormat,
    BadLength,
    UnknownKey,
}

impl Code {
    /// The code as every other language spells it.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::NotJson => "not_json",
            Self::CutOff => "cut_off",
            Self::TooDeep => "too_deep",
            Self::TooLarge => "too_large",
            Self::UnknownType => "unknown_type",
            Self::Missing => "missing",
            Self::WrongType => "wrong_type",
            Self::UnknownValue => "unknown_value",
            Self::OutOfRange => "out_of_range",
            Self::BadFormat => "bad_format",
            Self::BadLength => "bad_length",
            Self::UnknownKey => "unknown_key",
        }
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// One fault of an event.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// A JSON pointer into the event. A missing key points at itself.
    pub pointer: String,
    pub code: Code,
    /// What the schema expects. It quotes nothing from the event.
    pub message: String,
}

impl Problem {
    pub(crate) fn new(pointer: &str, code: Code, message: impl Into<String>) -> Self {
        Self { pointer: pointer.into(), code, message: message.into() }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // A key is the event's own text, and may hold a command for the terminal.
        let pointer: String = self.pointer.chars().take(POINTER_SHOWN).collect();
        let colon = if pointer.is_empty() { "" } else { ": " };
        write!(f, "{}{colon}{}", pointer.escape_debug(), self.message)
    }
}

/// The input is not a valid event.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct InvalidEvent {
    /// At least one problem, and at most a thousand.
    pub problems: Vec<Problem>,
    /// Whether there are more problems than those listed.
    pub has_more: bool,
    /// The event's type, if it is one of the family's.
    pub event_type: Option<&'static str>,
    /// From a reader: the number of the line, counting from 1.
    pub line: Option<u64>,
    /// From a reader: the line itself, for quarantine. It is empty if the line is too large.
    pub raw: Vec<u8>,
}

impl InvalidEvent {
    pub(crate) fn new(mut problems: Vec<Problem>, event_type: Option<&'static str>) -> Self {
        let has_more = problems.len() > MAX_PROBLEMS;
        problems.truncate(MAX_PROBLEMS);
        Self { problems, has_more, event_type, line: None, raw: Vec::new() }
    }

    pub(crate) fn at(pointer: &str, code: Code, message: impl Into<String>) -> Self {
        Self::new(vec![Problem::new(pointer, code, message)], None)
    }
}

impl fmt::Display for InvalidEvent {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        if let Some(event_type) = self.event_type {
            write!(f, "{}: ", event_type.escape_debug())?;
        }
        for (index, problem) in self.problems.iter().take(PROBLEMS_SHOWN).enumerate() {
            write!(f, "{}{problem}", if index == 0 { "" } else { "; " })?;
        }
        match self.problems.len().saturating_sub(PROBLEMS_SHOWN) {
            0 => Ok(()),
            hidden if self.has_more => write!(f, "; and over {hidden} more"),
            hidden => write!(f, "; and {hidden} more"),
        }
    }
}

/// Leaves `raw` out, so that `unwrap` does not write the event into a log.
impl fmt::Debug for InvalidEvent {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "InvalidEvent({self})")
    }
}

impl error::Error for InvalidEvent {}

/// Why a [`Reader`](super::Reader) gave no event.
#[derive(Debug)]
pub enum ReadError {
    /// One line is not a valid event. The reader goes on with the next.
    Invalid(InvalidEvent),
    /// The source failed, and the reader has ended.
    Io(io::Error),
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Invalid(error) => error.fmt(f),
            Self::Io(error) => error.fmt(f),
        }
    }
}

impl error::Error for ReadError {}

/// `pointer`, one key further in.
pub fn under(pointer: &str, key: &str) -> String {
    format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1"))
}
