//! A value that the schema leaves free.

use std::fmt;
use std::str::FromStr;

use serde::de::DeserializeOwned;

use super::number::{double, is_whole};
use super::recorder::record;
use super::tape::Kind;
use super::{Decode, Encode, Integer, InvalidEvent, Value, Writer};

/// Any JSON value, kept as compact text so that it loses nothing. Two are equal if their values are.
#[derive(Clone)]
pub struct Json(Box<str>);

impl Json {
    /// The JSON text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Reads it into a type of your own, or into a `serde_json::Value`.
    pub fn decode<T: DeserializeOwned>(&self) -> serde_json::Result<T> {
        serde_json::from_str(&self.0)
    }
}

impl FromStr for Json {
    type Err = InvalidEvent;

    fn from_str(text: &str) -> Result<Self, InvalidEvent> {
        Ok(Self::read(record(text.as_bytes())?.root()))
    }
}

impl From<serde_json::Value> for Json {
    fn from(value: serde_json::Value) -> Self {
        Self(value.to_string().into())
    }
}

impl PartialEq for Json {
    fn eq(&self, other: &Self) -> bool {
        let value = |json: &Self| record(json.0.as_bytes()).map(|tape| canonical(tape.root()));
        self.0 == other.0 || matches!((value(self), value(other)), (Ok(a), Ok(b)) if a == b)
    }
}

impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Debug for Json {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Decode for Json {
    fn read(value: Value) -> Self {
        if value.is_compact() {
            return Self(value.spelling().into());
        }
        let mut text = String::new();
        copy(value, &mut text);
        Self(text.into())
    }
}

impl Encode for Json {
    fn write(&self, out: &mut Writer) {
        out.literal(&self.0);
    }
}

/// Copies a value without its white space and its overwritten members.
fn copy(value: Value, out: &mut String) {
    let start = out.len() + 1;
    let separate = |out: &mut String| out.extend((out.len() > start).then_some(','));
    match value.kind() {
        Kind::Array => {
            out.push('[');
            for item in value.items() {
                separate(out);
                copy(item, out);
            }
            out.push(']');
        }
        Kind::Object => {
            out.push('{');
            for (key, member) in value.members() {
                separate(out);
                out.push_str(key.spelling());
                out.push(':');
                copy(member, out);
            }
            out.push('}');
        }
        _ => out.push_str(value.spelling()),
    }
}

/// A text that two values share exactly if JSON Schema calls them equal.
pub fn canonical(value: Value) -> String {
    let spelling = value.spelling();
    match value.kind() {
        Kind::Number if is_whole(spelling) => Integer::of(spelling).to_string(),
        Kind::Number => double(spelling).to_string(),
        Kind::String => format!("{:?}", value.string()),
        Kind::Array => format!("[{}]", Vec::from_iter(value.items().map(canonical)).join(",")),
        Kind::Object => {
            let member = |(key, member)| format!("{}:{}", canonical(key), canonical(member));
            let mut members = Vec::from_iter(value.members().map(member));
            members.sort_unstable();
            format!("{{{}}}", members.join(","))
        }
        _ => spelling.into(),
    }
}
