//! A string that can hold half an emoji.

use std::ops::Deref;
use std::{char, fmt};

use serde::de::{Deserializer, Visitor};

/// A JSON string, which you use as a `str`.
///
/// A token stream can split an emoji, and `"\ud83d"` is valid JSON that a `String` cannot hold. Such a half
/// reads as U+FFFD, and is written back as it came. Collect the pieces into one `Text` to join the halves.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Text {
    readable: Box<str>,
    /// The exact text in UTF-16, only if it has a half.
    exact: Option<Box<[u16]>>,
}

impl Text {
    pub fn as_str(&self) -> &str {
        &self.readable
    }

    /// Whether it holds half of a surrogate pair.
    pub fn has_halves(&self) -> bool {
        self.exact.is_some()
    }

    /// The exact text, with its halves.
    pub fn to_utf16(&self) -> Vec<u16> {
        match &self.exact {
            Some(units) => units.to_vec(),
            None => self.encode_utf16().collect(),
        }
    }

    pub fn from_utf16(units: &[u16]) -> Self {
        String::from_utf16(units).map_or_else(
            |_| Self { readable: String::from_utf16_lossy(units).into(), exact: Some(units.into()) },
            Self::from,
        )
    }

    /// The text of a valid JSON string in its quotes.
    pub(crate) fn unescape(spelling: &str) -> Self {
        let text = serde_json::Deserializer::from_str(spelling).deserialize_bytes(Wtf8);
        text.expect("the string was tokenised before")
    }

    /// A string in which each half is a private-use character of its own, as in Python's verdict.
    pub(crate) fn into_comparable(self) -> String {
        let Some(units) = self.exact else {
            return self.readable.into();
        };
        let stand_in = |half: u16| char::from_u32(0x10_1000 + u32::from(half));
        char::decode_utf16(units)
            .filter_map(|each| each.map_or_else(|e| stand_in(e.unpaired_surrogate()), Some))
            .collect()
    }
}

/// `serde_json` gives a half as the three bytes that UTF-8 would use, if it allowed one.
struct Wtf8;

impl Visitor<'_> for Wtf8 {
    type Value = Text;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_bytes<E>(self, mut bytes: &[u8]) -> Result<Text, E> {
        if let Ok(text) = simdutf8::basic::from_utf8(bytes) {
            return Ok(text.into());
        }
        let mut units = Vec::new();
        while let Some(chunk) = bytes.utf8_chunks().next() {
            units.extend(chunk.valid().encode_utf16());
            bytes = &bytes[chunk.valid().len()..];
            if let [_, high, low, rest @ ..] = bytes {
                units.push(0xD000 | u16::from(high & 0x3F) << 6 | u16::from(low & 0x3F));
                bytes = rest;
            }
        }
        Ok(Text::from_utf16(&units))
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.readable
    }
}

impl AsRef<str> for Text {
    fn as_ref(&self) -> &str {
        self
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self { readable: text.into(), exact: None }
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<Text> for String {
    fn from(text: Text) -> Self {
        text.readable.into()
    }
}

impl<'a> FromIterator<&'a Text> for Text {
    fn from_iter<I: IntoIterator<Item = &'a Text>>(pieces: I) -> Self {
        Self::from_utf16(&Vec::from_iter(pieces.into_iter().flat_map(Text::to_utf16)))
    }
}

impl FromIterator<Text> for Text {
    fn from_iter<I: IntoIterator<Item = Text>>(pieces: I) -> Self {
        Vec::from_iter(pieces).iter().collect()
    }
}

impl PartialEq<str> for Text {
    fn eq(&self, other: &str) -> bool {
        !self.has_halves() && self.as_str() == other
    }
}

impl PartialEq<&str> for Text {
    fn eq(&self, other: &&str) -> bool {
        self == *other
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self)
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}
