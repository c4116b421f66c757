//! A family's schemas as static data, and the verdict by them.

use std::collections::{BTreeMap, HashSet};
use std::ops::RangeInclusive;
use std::ptr;

use super::json::canonical;
use super::tape::Kind;
use super::{Check, Type, Value, scalar};

#[derive(Clone, Copy)]
pub enum Rule {
    Anything,
    Nothing,
    Scalar(Type, &'static [Check]),
    Array(&'static Array),
    Object(&'static Object),
    Union(&'static Union),
}

impl Rule {
    /// Whether it takes values of this one's JSON type.
    pub fn admits(self, value: Value) -> bool {
        match self {
            Self::Anything => true,
            Self::Nothing => false,
            Self::Scalar(of_type, _) => of_type.admits(value),
            Self::Array(_) => value.kind() == Kind::Array,
            Self::Object(_) => value.kind() == Kind::Object,
            Self::Union(union) => union.branches.iter().any(|branch| branch.admits(value)),
        }
    }
}

/// No event is large enough to have more members, items or characters.
type Size = RangeInclusive<u32>;

pub struct Array {
    pub prefix: &'static [Rule],
    pub rest: Rule,
    pub size: Size,
    pub is_unique: bool,
}

impl Array {
    pub const ANY: Self = Self { prefix: &[], rest: Rule::Anything, size: 0..=u32::MAX, is_unique: false };

    pub fn item(&self, index: usize) -> Rule {
        *self.prefix.get(index).unwrap_or(&self.rest)
    }

    pub fn refuses_a_repeat(&self, value: Value) -> bool {
        self.is_unique && {
            let mut seen = HashSet::new();
            !value.items().all(|item| seen.insert(canonical(item)))
        }
    }
}

pub struct Object {
    pub name: &'static str,
    pub fields: &'static [Field],
    /// How many of the fields are required.
    pub required: u32,
    pub rest: Rule,
    pub size: Size,
}

/// A key, whether it is required, and the rule for its value.
pub struct Field(pub &'static str, pub bool, pub Rule);

impl Object {
    pub const ANY: Self = Self { name: "", fields: &[], required: 0, rest: Rule::Anything, size: 0..=u32::MAX };

    /// The index of a key's field. Keys mostly come in the schema's order, so the search starts at `next`.
    #[inline]
    pub fn find(&self, key: &str, next: &mut usize) -> Option<usize> {
        let is_key = |field: &Field| field.0 == key;
        let later = self.fields[*next..].iter().position(is_key).map(|n| n + *next);
        let index = later.or_else(|| self.fields[..*next].iter().position(is_key))?;
        *next = index + 1;
        Some(index)
    }

    pub fn field(&self, key: &str) -> Option<&'static Field> {
        self.fields.iter().find(|field| field.0 == key)
    }
}

pub struct Union {
    pub branches: &'static [Rule],
    /// Whether a value that two branches accept is invalid.
    pub is_exclusive: bool,
    /// The key that tells its objects apart.
    pub tag: Option<&'static str>,
    /// With a tag: the branches that may take an object with this string under it.
    pub pick: Option<fn(&str) -> &'static [usize]>,
}

impl Union {
    pub const ANY: Self = Self { branches: &[], is_exclusive: false, tag: None, pick: None };

    /// The branches that a look at the value's type and tag does not rule out.
    pub fn candidates(&self, value: Value) -> impl Iterator<Item = usize> + Clone {
        let tagged = self.tag.zip(self.pick).filter(|_| value.kind() == Kind::Object);
        let picked = tagged.and_then(|(key, pick)| {
            let tag = value.get(key).filter(|tag| tag.kind() == Kind::String)?;
            Some(pick(&tag.string()))
        });
        let all = 0..picked.map_or(self.branches.len(), |_| 0);
        let of_type = all.filter(move |index| self.branches[*index].admits(value));
        picked.unwrap_or_default().iter().copied().chain(of_type)
    }

    /// The branch of a value that is known to be valid.
    pub fn branch_of(&self, value: Value) -> usize {
        let (mut candidates, mut judge) = (self.candidates(value).peekable(), Judge::default());
        loop {
            let index = candidates.next().expect("the value was checked before");
            if candidates.peek().is_none() || judge.accepts(self.branches[index], value) {
                return index;
            }
        }
    }
}

/// Gives verdicts on the values of one tape.
#[derive(Default)]
pub struct Judge {
    /// Nested unions would otherwise judge a value once for every choice above it.
    verdicts: BTreeMap<(usize, usize), bool>,
    /// How many unions are trying one of several branches.
    open_choices: usize,
}

impl Judge {
    #[inline]
    pub fn accepts(&mut self, rule: Rule, value: Value) -> bool {
        match rule {
            Rule::Anything => true,
            Rule::Nothing => false,
            Rule::Scalar(of_type, checks) => scalar::accepts(of_type, checks, value),
            Rule::Array(array) => value.kind() == Kind::Array && self.array(array, value),
            Rule::Object(object) => value.kind() == Kind::Object && self.object(object, value),
            Rule::Union(union) => self.union(union, value),
        }
    }

    fn array(&mut self, array: &Array, value: Value) -> bool {
        let mut size = 0;
        value.items().all(|item| {
            size += 1;
            self.accepts(array.item(size as usize - 1), item)
        }) && array.size.contains(&size)
            && !array.refuses_a_repeat(value)
    }

    fn object(&mut self, object: &Object, value: Value) -> bool {
        let (mut size, mut required, mut next) = (0, 0, 0);
        for (key, member) in value.members() {
            let field = object.find(&key.string(), &mut next).map(|n| &object.fields[n]);
            if !self.accepts(field.map_or(object.rest, |field| field.2), member) {
                return false;
            }
            required += u32::from(field.is_some_and(|field| field.1));
            size += 1;
        }
        required == object.required && object.size.contains(&size)
    }

    fn union(&mut self, union: &Union, value: Value) -> bool {
        let mut candidates = union.candidates(value);
        let Some(first) = candidates.next() else {
            return false;
        };
        let Some(second) = candidates.next() else {
            return self.accepts(union.branches[first], value);
        };
        let place = (ptr::from_ref(union).addr(), value.spelling().as_ptr().addr());
        if let Some(verdict) = self.verdicts.get(&place) {
            return *verdict;
        }
        self.open_choices += 1;
        let candidates = [first, second].into_iter().chain(candidates);
        let mut matches = candidates.filter(|index| self.accepts(union.branches[*index], value));
        let verdict = matches.next().is_some() && !(union.is_exclusive && matches.next().is_some());
        self.open_choices -= 1;
        if self.open_choices > 0 {
            self.verdicts.insert(place, verdict);
        }
        verdict
    }
}
