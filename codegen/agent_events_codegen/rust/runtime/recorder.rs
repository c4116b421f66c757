//! Makes the tape of a text, and holds it to the text rules.
//!
//! `serde_json` finds the tokens, and hands each scalar over as it was spelt. Its own numbers and strings
//! would round a big integer and refuse half an emoji.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::tape::{Kind, Tape, Token};
use super::{Code, InvalidEvent, MAX_DEPTH, MAX_EVENT_BYTES, Text};

pub fn record(bytes: &[u8]) -> Result<Tape<'_>, InvalidEvent> {
    if bytes.len() > MAX_EVENT_BYTES {
        return Err(too_large());
    }
    let text = simdutf8::compat::from_utf8(bytes).map_err(|error| {
        let message = format!("not UTF-8 at byte {}; save it as UTF-8", error.valid_up_to());
        InvalidEvent::at("", Code::NotJson, message)
    })?;
    let mut recorder = Recorder {
        text,
        tokens: Vec::with_capacity((text.len() / 4).min(40)),
        end: 0,
        backslash: next_backslash(text, 0),
        depth: 0,
        fault: None,
    };
    let mut json = serde_json::Deserializer::from_str(text);
    json.disable_recursion_limit();
    if let Err(error) = recorder.deserialize(&mut json).and_then(|()| json.end()) {
        return Err(match recorder.fault {
            Some((_, Code::TooDeep, message)) => InvalidEvent::at("", Code::TooDeep, message),
            _ => InvalidEvent::at("", Code::NotJson, format!("not JSON: {error}")),
        });
    }
    let tape = Tape(recorder.tokens);
    let Some((token, code, message)) = recorder.fault else {
        return Ok(tape);
    };
    let steps = if code == Code::TooDeep { 1 } else { MAX_DEPTH };
    Err(InvalidEvent::at(&tape.pointer_to(token, steps), code, message))
}

pub fn too_large() -> InvalidEvent {
    let message = format!("larger than the limit of {} MiB", MAX_EVENT_BYTES >> 20);
    InvalidEvent::at("", Code::TooLarge, message)
}

struct Recorder<'a> {
    text: &'a str,
    tokens: Vec<Token<'a>>,
    /// Where the last token ends.
    end: usize,
    /// Where the next backslash is, so that most strings need no search for one.
    backslash: usize,
    depth: usize,
    /// The first token that breaks a text rule. It waits, because a syntax error comes first.
    fault: Option<(usize, Code, &'static str)>,
}

impl<'a> Recorder<'a> {
    fn offset_of(&self, part: &str) -> usize {
        part.as_ptr().addr() - self.text.as_ptr().addr()
    }

    #[inline(always)]
    fn push(&mut self, text: &'a str, kind: Kind) -> usize {
        self.end = self.offset_of(text) + text.len();
        let has_escape = self.backslash < self.end;
        if has_escape {
            self.backslash = next_backslash(self.text, self.end);
        }
        self.tokens.push(Token { text, size: 1, kind, has_escape });
        self.tokens.len() - 1
    }

    /// Where the next token starts, if the text is JSON.
    #[inline(always)]
    fn next_start(&self) -> usize {
        let is_between = |byte: &&u8| matches!(byte, b',' | b':' | ..=b' ');
        self.end + self.text.as_bytes()[self.end..].iter().take_while(is_between).count()
    }

    /// The next scalar or key. `serde_json` is quicker at a string that it may decode.
    #[inline(always)]
    fn scalar<D: Deserializer<'a>>(&mut self, json: D, kind: Kind) -> Result<usize, D::Error> {
        let text = if kind == Kind::String && self.backslash == self.text.len() {
            let content = <&str>::deserialize(json)?;
            let start = self.offset_of(content);
            &self.text[start - 1..=start + content.len()]
        } else {
            <&RawValue>::deserialize(json)?.get()
        };
        Ok(self.push(text, kind))
    }

    fn container<D: Deserializer<'a>>(&mut self, json: D, start: usize, kind: Kind) -> Result<(), D::Error> {
        if self.depth == MAX_DEPTH {
            self.fault.get_or_insert((self.tokens.len(), Code::TooDeep, "nested deeper than 128 levels"));
            return self.scalar(json, Kind::Null).map(drop);
        }
        let token = self.push(&self.text[start..=start], kind);
        self.depth += 1;
        json.deserialize_any(&mut *self)?;
        self.depth -= 1;
        self.end = self.next_start() + 1;
        self.tokens[token].text = &self.text[start..self.end];
        self.tokens[token].size = (self.tokens.len() - token) as u32;
        Ok(())
    }

    fn mark_overwritten(&mut self, object: usize) {
        let (mut keys, mut at) = (Vec::with_capacity(32), object + 1);
        while at < self.tokens.len() {
            let text = self.tokens[at].text;
            let key: Cow<str> = match self.tokens[at].has_escape {
                true => Text::unescape(text).into_comparable().into(),
                false => text[1..text.len() - 1].into(),
            };
            keys.push((key.len(), key, at));
            at += 1 + self.tokens[at + 1].size as usize;
        }
        keys.sort_unstable();
        for pair in keys.windows(2).filter(|pair| pair[0].1 == pair[1].1) {
            self.tokens[pair[0].2].kind = Kind::Overwritten;
        }
    }
}

impl<'a> DeserializeSeed<'a> for &mut Recorder<'a> {
    type Value = ();

    #[inline]
    fn deserialize<D: Deserializer<'a>>(self, json: D) -> Result<(), D::Error> {
        // serde cannot say what comes next without decoding it, but the value's first byte does.
        let at = self.next_start();
        let kind = match self.text.as_bytes().get(at) {
            Some(b'{') => return self.container(json, at, Kind::Object),
            Some(b'[') => return self.container(json, at, Kind::Array),
            Some(b'"') => Kind::String,
            Some(b't' | b'f') => Kind::Boolean,
            Some(b'n') => Kind::Null,
            _ => Kind::Number,
        };
        let token = self.scalar(json, kind)?;
        if kind == Kind::Number && overflows(self.tokens[token].text) {
            self.fault.get_or_insert((token, Code::NotJson, "a number overflows a double"));
        }
        Ok(())
    }
}

struct Key<'r, 'a>(&'r mut Recorder<'a>);

impl<'a> DeserializeSeed<'a> for Key<'_, 'a> {
    type Value = usize;

    #[inline(always)]
    fn deserialize<D: Deserializer<'a>>(self, json: D) -> Result<usize, D::Error> {
        self.0.scalar(json, Kind::String)
    }
}

impl<'a> Visitor<'a> for &mut Recorder<'a> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an array or an object")
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut items: A) -> Result<(), A::Error> {
        while items.next_element_seed(&mut *self)?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'a>>(self, mut members: A) -> Result<(), A::Error> {
        let object = self.tokens.len() - 1;
        // Each key sets one bit, so that few objects need a search for a repeated key.
        let (mut seen, mut may_repeat) = ([0u64; 16], false);
        while let Some(token) = members.next_key_seed(Key(self))? {
            let key = self.tokens[token].text;
            let bit = digest(key);
            may_repeat |= seen[bit / 64] >> (bit % 64) & 1 == 1;
            seen[bit / 64] |= 1 << (bit % 64);
            if self.tokens[token].has_escape {
                may_repeat = true;
                if Text::unescape(key).has_halves() {
                    let message = "a key holds half of a surrogate pair";
                    self.fault.get_or_insert((object, Code::NotJson, message));
                }
            }
            members.next_value_seed(&mut *self)?;
        }
        if may_repeat {
            self.mark_overwritten(object);
        }
        Ok(())
    }
}

fn next_backslash(text: &str, start: usize) -> usize {
    memchr::memchr(b'\\', &text.as_bytes()[start..]).map_or(text.len(), |at| start + at)
}

/// A number below 1,024 for a key in its quotes.
fn digest(key: &str) -> usize {
    let (key, size) = (key.as_bytes(), key.len());
    let sample = u32::from_le_bytes([key[1], key[size / 2], key[size - 2], size as u8]);
    (sample.wrapping_mul(0x9E37_79B1) >> 22) as usize
}

fn overflows(number: &str) -> bool {
    let may_be_huge = number.len() > 308 || number.bytes().any(|byte| byte > b'9');
    may_be_huge && number.parse().is_ok_and(f64::is_infinite)
}
