//! JSON text as a flat list of tokens.

use std::borrow::Cow;
use std::iter;

use super::Text;
use super::error::under;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Null,
    Boolean,
    Number,
    String,
    Array,
    Object,
    /// A key that its object has again later.
    Overwritten,
}

pub struct Token<'a> {
    /// The whole value, as it was spelt.
    pub text: &'a str,
    /// How many tokens the value has, with this one.
    pub size: u32,
    pub kind: Kind,
    pub has_escape: bool,
}

pub struct Tape<'a>(pub Vec<Token<'a>>);

impl Tape<'_> {
    pub fn root(&self) -> Value<'_> {
        Value(&self.0)
    }

    /// The pointer of the value that starts at a token, cut short after some steps.
    pub fn pointer_to(&self, token: usize, steps: usize) -> String {
        let (mut pointer, mut value) = (String::new(), self.root());
        let holds_token = |child: Value| child.0.as_ptr_range().contains(&&raw const self.0[token]);
        for _ in 0..steps {
            let Some((key, child)) = value.children().find(|(_, child)| holds_token(*child)) else {
                break;
            };
            (pointer, value) = (under(&pointer, &key), child);
        }
        pointer
    }
}

/// The tokens of one value. An object's keys and values take turns.
#[derive(Clone, Copy)]
pub struct Value<'a>(&'a [Token<'a>]);

impl<'a> Value<'a> {
    pub fn kind(self) -> Kind {
        self.0[0].kind
    }

    pub fn spelling(self) -> &'a str {
        self.0[0].text
    }

    /// Whether it is spelt with no white space and no repeated key.
    pub fn is_compact(self) -> bool {
        // A comma, a colon or a closing bracket follows each token but the last.
        let size = |token: &Token| match token.kind {
            Kind::Array | Kind::Object => 2 + usize::from(token.size == 1),
            Kind::Overwritten => 0,
            _ => token.text.len() + 1,
        };
        self.0.iter().map(size).sum::<usize>() == self.spelling().len() + 1
    }

    /// What a string says, if it is spelt with no escape.
    #[inline]
    pub fn plain(self) -> Option<&'a str> {
        let token = &self.0[0];
        (!token.has_escape).then(|| &token.text[1..token.text.len() - 1])
    }

    /// What a string says, in the form that rules compare.
    #[inline]
    pub fn string(self) -> Cow<'a, str> {
        match self.plain() {
            Some(plain) => plain.into(),
            None => Text::unescape(self.spelling()).into_comparable().into(),
        }
    }

    pub fn items(self) -> impl Iterator<Item = Value<'a>> {
        let mut rest = &self.0[1..];
        iter::from_fn(move || {
            let item;
            (item, rest) = rest.split_at(rest.first()?.size as usize);
            Some(Value(item))
        })
    }

    /// Each key as a string value, with its last value.
    pub fn members(self) -> impl Iterator<Item = (Value<'a>, Value<'a>)> {
        let mut items = self.items();
        iter::from_fn(move || items.next().zip(items.next())).filter(|(key, _)| key.kind() != Kind::Overwritten)
    }

    pub fn get(self, wanted: &str) -> Option<Value<'a>> {
        let (_, value) = self.members().find(|(key, _)| key.string() == wanted)?;
        Some(value)
    }

    /// The members or the items, each with its step in a pointer.
    pub fn children(self) -> Box<dyn Iterator<Item = (Cow<'a, str>, Value<'a>)> + 'a> {
        match self.kind() {
            Kind::Object => Box::new(self.members().map(|(key, value)| (key.string(), value))),
            _ => Box::new((0u32..).map(|n| n.to_string().into()).zip(self.items())),
        }
    }
}
