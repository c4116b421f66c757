//! Which event a value is.

use std::io::BufRead;
use std::ptr;

use super::error::under;
use super::explain::{Explainer, type_of};
use super::recorder::record;
use super::rules::Judge;
use super::tape::Kind;
use super::{Code, Decode, Encode, InvalidEvent, Json, Object, Reader, Rule, Text, Union, Value, Writer};

/// One event of a family. Several may share a type.
pub struct EventKind<E> {
    pub event_type: &'static str,
    pub rule: &'static Object,
    pub read: fn(Value) -> E,
}

/// The events that a value may be: their indexes, and their rules in the same order.
pub struct Group(pub &'static [usize], pub Union);

pub struct Family<E: 'static> {
    /// The key that holds an event's type, if one does.
    pub tag: Option<&'static str>,
    pub kinds: &'static [EventKind<E>],
    pub of_type: fn(&str) -> Option<&'static Group>,
    /// For a value whose type nothing names.
    pub untyped: Group,
    /// The events in their unions, nested as the schema has them.
    pub root: Rule,
    pub unknown: fn(UnknownEvent) -> E,
}

/// An event whose type the schemas do not have.
#[derive(Clone, Debug, PartialEq)]
pub struct UnknownEvent {
    pub event_type: Text,
    /// The whole event.
    pub json: Json,
}

/// Parses and reads with settings of your choice. Each family's `parser()` makes one.
pub struct Parser<'a, E: 'static> {
    family: &'static Family<E>,
    allows_unknown: bool,
    event_type: Option<&'a str>,
}

impl<E> Clone for Parser<'_, E> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<E> Copy for Parser<'_, E> {}

enum Verdict<'a, E: 'static> {
    Valid(&'static EventKind<E>),
    Unknown(Text),
    /// None of the group accepts it, or more than may.
    Refused(&'static Group),
    BadTag(Option<Value<'a>>),
    NoObject,
}

impl<'a, E> Parser<'a, E> {
    pub(crate) const fn new(family: &'static Family<E>) -> Self {
        Self { family, allows_unknown: false, event_type: None }
    }

    /// Whether to keep an event of a type that the schemas do not have, as `Event::Unknown`.
    #[must_use]
    pub const fn allow_unknown(mut self, allows_unknown: bool) -> Self {
        self.allows_unknown = allows_unknown;
        self
    }

    /// Names the type where it travels outside the body: in a header, a topic or an SSE `event:` line.
    #[must_use]
    pub const fn event_type(mut self, event_type: &'a str) -> Self {
        self.event_type = Some(event_type);
        self
    }

    /// Checks one JSON text, and gives its event.
    pub fn parse(&self, text: impl AsRef<[u8]>) -> Result<E, InvalidEvent> {
        let tape = record(text.as_ref())?;
        let value = tape.root();
        match self.judge(value) {
            Verdict::Valid(kind) => Ok((kind.read)(value)),
            Verdict::Unknown(event_type) if self.allows_unknown => {
                let json = Json::read(value);
                Ok((self.family.unknown)(UnknownEvent { event_type, json }))
            }
            verdict => Err(self.explain(verdict, value)),
        }
    }

    /// Whether `parse` would give an event. It builds neither that nor an error.
    pub fn is_valid(&self, text: impl AsRef<[u8]>) -> bool {
        record(text.as_ref()).is_ok_and(|tape| self.allows(&self.judge(tape.root())))
    }

    /// Reads JSON Lines.
    pub fn read<R: BufRead>(&self, source: R) -> Reader<'a, R, E> {
        Reader::new(*self, source)
    }

    /// The text of an event, if it is valid by its own tag, or else as this parser's `event_type`.
    pub(crate) fn write(&self, event: &dyn Encode) -> Result<String, InvalidEvent> {
        let mut writer = Writer::default();
        event.write(&mut writer);
        let text = writer.finish()?;
        let tape = record(text.as_bytes())?;
        let value = tape.root();
        let mut parser = *self;
        if self.family.tag.is_some_and(|key| value.get(key).is_some()) {
            parser.event_type = None;
        }
        let verdict = parser.judge(value);
        if !parser.allows(&verdict) {
            return Err(parser.explain(verdict, value));
        }
        Ok(text)
    }

    fn allows(&self, verdict: &Verdict<E>) -> bool {
        matches!(verdict, Verdict::Valid(_)) || (self.allows_unknown && matches!(verdict, Verdict::Unknown(_)))
    }

    fn judge<'v>(&self, value: Value<'v>) -> Verdict<'v, E> {
        let family = self.family;
        if value.kind() != Kind::Object {
            return Verdict::NoObject;
        }
        let tag = family.tag.and_then(|key| value.get(key));
        let group = match (self.event_type, tag) {
            (Some(name), _) => (family.of_type)(name).ok_or_else(|| Verdict::Unknown(name.into())),
            (None, Some(tag)) if tag.kind() == Kind::String => {
                (family.of_type)(&tag.string()).ok_or_else(|| Verdict::Unknown(Text::read(tag)))
            }
            (None, None) if !family.untyped.0.is_empty() => Ok(&family.untyped),
            (None, tag) => Err(Verdict::BadTag(tag)),
        };
        let group @ Group(kinds, union) = match group {
            Ok(group) => group,
            Err(verdict) => return verdict,
        };
        let mut judge = Judge::default();
        let accepts = |index: &usize| judge.accepts(union.branches[*index], value);
        let chosen = if kinds.len() == 1 && !ptr::eq(group, &family.untyped) {
            Some(0).filter(accepts)
        } else if self.event_type.is_some() && tag.is_none() {
            union.candidates(value).find(accepts)
        } else {
            let matches = Vec::from_iter(union.candidates(value).filter(accepts));
            let is_match = |rule: &Object| matches.iter().any(|n| ptr::eq(rule, family.kinds[kinds[*n]].rule));
            matches.first().copied().filter(|_| holds(family.root, &is_match))
        };
        chosen.map_or(Verdict::Refused(group), |index| Verdict::Valid(&family.kinds[kinds[index]]))
    }

    fn explain(&self, verdict: Verdict<E>, value: Value) -> InvalidEvent {
        let tag = self.family.tag.filter(|_| self.event_type.is_none());
        let at_tag = tag.map(|key| under("", key)).unwrap_or_default();
        let wrong_type = |pointer, wanted, got| {
            InvalidEvent::at(pointer, Code::WrongType, format!("expected {wanted}, got {}", type_of(got)))
        };
        match verdict {
            Verdict::Valid(_) => unreachable!("a valid event has no problem"),
            Verdict::NoObject => wrong_type("", "an object", value),
            Verdict::BadTag(Some(tag)) => wrong_type(&at_tag, "a string", tag),
            Verdict::BadTag(None) => InvalidEvent::at(&at_tag, Code::Missing, "missing; expected the event's type"),
            Verdict::Unknown(_) => InvalidEvent::at(&at_tag, Code::UnknownType, "unknown event type"),
            Verdict::Refused(Group(kinds, union)) => {
                let (closest, problems) = Explainer::default().closest(union, value, "");
                let mut kinds = kinds.iter().map(|index| &self.family.kinds[*index]);
                let kind = match closest {
                    Some(Rule::Object(rule)) => kinds.find(|kind| ptr::eq(rule, kind.rule)),
                    _ => kinds.next().filter(|first| kinds.all(|kind| kind.event_type == first.event_type)),
                };
                InvalidEvent::new(problems, kind.map(|kind| kind.event_type))
            }
        }
    }
}

/// The verdict of the family's root, given which events accept the value.
fn holds(root: Rule, is_match: &dyn Fn(&Object) -> bool) -> bool {
    match root {
        Rule::Union(union) => {
            let count = union.branches.iter().filter(|each| holds(**each, is_match)).count();
            count == 1 || (count > 1 && !union.is_exclusive)
        }
        Rule::Object(event) => is_match(event),
        _ => false,
    }
}

/// Lets a family's `Event` be parsed from a `str`, and stand in a type that `serde_json` reads or writes.
macro_rules! event_traits {
    ($event:ty, $parse:path) => {
        impl std::str::FromStr for $event {
            type Err = rt::InvalidEvent;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                $parse(text)
            }
        }

        impl serde::Serialize for $event {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                use serde::ser::Error;
                let text = self.to_json().map_err(Error::custom)?;
                let raw = serde_json::value::RawValue::from_string(text).map_err(Error::custom)?;
                raw.serialize(serializer)
            }
        }

        impl<'de> serde::Deserialize<'de> for $event {
            fn deserialize<D: serde::Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
                let raw = Box::<serde_json::value::RawValue>::deserialize(json)?;
                $parse(raw.get()).map_err(serde::de::Error::custom)
            }
        }
    };
}
pub(crate) use event_traits;
