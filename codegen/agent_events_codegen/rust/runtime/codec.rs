//! From a checked value to a Rust type, and back to text.

use super::number::double;
use super::tape::Kind;
use super::{Integer, Map, Number, Object, Text, Value, Writer};

pub trait Decode {
    /// The value has passed this type's rule, so reading cannot fail.
    fn read(value: Value) -> Self;
}

pub trait Encode {
    fn write(&self, out: &mut Writer);
}

/// Puts each member of an object in the slot of its field, and returns those that have none.
pub fn fields<'a, T: Decode>(rule: &Object, value: Value<'a>, slots: &mut [Option<Value<'a>>]) -> Map<T> {
    let (mut extra, mut next) = (Map::new(), 0);
    for (key, member) in value.members() {
        let key = key.string();
        match rule.find(&key, &mut next) {
            Some(index) => slots[index] = Some(member),
            None => _ = extra.insert(key.into_owned(), T::read(member)),
        }
    }
    extra
}

pub fn required<T: Decode>(slot: Option<Value>) -> T {
    T::read(slot.expect("the value was checked before"))
}

pub fn optional<T: Decode>(slot: Option<Value>) -> Option<T> {
    slot.map(T::read)
}

pub fn present<T: Encode>(field: &Option<T>) -> Option<&dyn Encode> {
    field.as_ref().map(|value| value as _)
}

/// The JSON text of a value that the schema fixes, and that no struct stores.
pub struct Literal(pub &'static str);

impl Encode for Literal {
    fn write(&self, out: &mut Writer) {
        out.literal(self.0);
    }
}

macro_rules! displayed {
    ($($name:ty: $read:expr,)*) => {$(
        impl Decode for $name {
            fn read(value: Value) -> Self {
                $read(value.spelling())
            }
        }

        impl Encode for $name {
            fn write(&self, out: &mut Writer) {
                out.literal(self);
            }
        }
    )*};
}
displayed! {
    bool: |spelling| spelling == "true",
    i64: |spelling| Integer::of(spelling).as_i64().expect("the schema keeps it within i64"),
    f64: double,
    Integer: Integer::of,
    Number: Number::of,
}

impl Decode for () {
    fn read(_: Value) {}
}

impl Encode for () {
    fn write(&self, out: &mut Writer) {
        out.literal("null");
    }
}

impl Decode for Text {
    fn read(value: Value) -> Self {
        value.plain().map_or_else(|| Self::unescape(value.spelling()), Self::from)
    }
}

impl Encode for Text {
    fn write(&self, out: &mut Writer) {
        out.text(self);
    }
}

impl<T: Decode> Decode for Option<T> {
    fn read(value: Value) -> Self {
        (value.kind() != Kind::Null).then(|| T::read(value))
    }
}

impl<T: Encode> Encode for Option<T> {
    fn write(&self, out: &mut Writer) {
        present(self).unwrap_or(&()).write(out);
    }
}

impl<T: Decode> Decode for Box<T> {
    fn read(value: Value) -> Self {
        Self::new(T::read(value))
    }
}

impl<T: Encode> Encode for Box<T> {
    fn write(&self, out: &mut Writer) {
        T::write(self, out);
    }
}

impl<T: Decode> Decode for Vec<T> {
    fn read(value: Value) -> Self {
        let mut items = Self::with_capacity(value.items().count());
        for item in value.items() {
            items.push(T::read(item));
        }
        items
    }
}

impl<T: Encode> Encode for Vec<T> {
    fn write(&self, out: &mut Writer) {
        out.array(&[], self);
    }
}

impl<T: Decode> Decode for Map<T> {
    fn read(value: Value) -> Self {
        fields(&Object::ANY, value, &mut [])
    }
}

impl<T: Encode> Encode for Map<T> {
    fn write(&self, out: &mut Writer) {
        out.object(&Object::ANY, &[], self);
    }
}

/// Gives an enum of strings its spellings.
macro_rules! string_enum {
    ($name:ty { $($variant:ident = $text:literal,)* }) => {
        impl $name {
            /// The string as it stands in JSON.
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)*
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.pad(self.as_str())
            }
        }

        impl rt::Decode for $name {
            fn read(value: rt::Value) -> Self {
                match &*value.string() {
                    $($text => Self::$variant,)*
                    _ => unreachable!("the value was checked before"),
                }
            }
        }

        impl rt::Encode for $name {
            fn write(&self, out: &mut rt::Writer) {
                out.string(self.as_str());
            }
        }
    };
}
pub(crate) use string_enum;
