//! What every family shares. A text becomes a `tape`, the `rules` give the verdict on it, and then either
//! `explain` lists the problems or a `codec` builds the typed event.

// A family uses only the parts that its schemas call for.
#![allow(dead_code, unused_imports, unused_macros)]

mod codec;
#[cfg(test)]
pub(crate) mod conformance;
mod error;
mod explain;
mod family;
mod json;
mod lines;
mod number;
mod recorder;
mod rules;
mod scalar;
mod tape;
mod text;
mod writer;

pub(crate) use codec::{Decode, Encode, Literal, fields, optional, present, required, string_enum};
pub use error::{Code, InvalidEvent, Problem, ReadError};
pub(crate) use family::{EventKind, Family, Group, event_traits};
pub use family::{Parser, UnknownEvent};
pub use json::Json;
pub use lines::Reader;
pub(crate) use number::Limit;
pub use number::{Integer, Number};
pub(crate) use rules::{Array, Field, Object, Rule, Union};
pub(crate) use scalar::{Check, Pattern, Type};
pub(crate) use tape::Value;
pub use text::Text;
pub(crate) use writer::Writer;

/// The members of an object whose keys the schema does not name.
pub type Map<T = Json> = std::collections::BTreeMap<String, T>;

const MAX_EVENT_BYTES: usize = 64 << 20;
const MAX_DEPTH: usize = 128;
const MAX_PROBLEMS: usize = 1000;
