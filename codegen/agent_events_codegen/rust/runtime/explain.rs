//! Why a rule refused a value: one problem a place, about the closest variant, in the schema's words.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::ptr;

use super::error::under;
use super::rules::Judge;
use super::scalar::one_of;
use super::tape::Kind;
use super::{Array, Check, Code, Field, MAX_PROBLEMS, Object, Problem, Rule, Union, Value};

#[derive(Default)]
pub struct Explainer {
    judge: Judge,
    /// Nested unions would otherwise explain a value once for every choice above it.
    attempts: HashMap<(usize, usize), Vec<Problem>>,
}

impl Explainer {
    /// Of the variants of the value's type and tag: the fewest problems, then the most required keys.
    pub fn closest(&mut self, union: &'static Union, value: Value, pointer: &str) -> (Option<Rule>, Vec<Problem>) {
        let mut variants = leaves(Rule::Union(union));
        variants.retain(|each| each.admits(value));
        if variants.iter().any(|each| self.judge.accepts(*each, value)) {
            let message = "matches more than one variant, where the schema allows just one";
            return (None, vec![Problem::new(pointer, Code::BadFormat, message)]);
        }
        if let Some(key) = union.tag.filter(|_| value.kind() == Kind::Object) {
            let tags: Vec<_> = variants.iter().flat_map(|each| fields(*each)).filter(|field| field.0 == key).collect();
            let tag = value.get(key);
            variants.retain(|each| {
                let field = fields(*each).iter().find(|field| field.0 == key);
                field.is_none_or(|field| tag.map_or(!field.1, |tag| self.judge.accepts(field.2, tag)))
            });
            if variants.is_empty() {
                return (None, vec![bad_tag(&tags, tag, &under(pointer, key))]);
            }
        }
        let attempts = variants.into_iter().map(|variant| {
            let mut problems = Vec::new();
            self.explain(variant, value, pointer, &mut problems);
            problems.truncate(MAX_PROBLEMS + 1);
            (Some(variant), problems)
        });
        let closest = attempts.min_by_key(|(variant, problems)| {
            let required = variant.iter().flat_map(|each| fields(*each)).filter(|field| field.1);
            (problems.len(), Reverse(required.filter_map(|field| value.get(field.0)).count()))
        });
        closest.expect("some variant has the value's type")
    }

    fn explain(&mut self, rule: Rule, value: Value, pointer: &str, found: &mut Vec<Problem>) {
        match rule {
            _ if !rule.admits(value) => {
                let message = format!("expected {}, got {}", describe(rule), type_of(value));
                found.push(Problem::new(pointer, Code::WrongType, message));
            }
            Rule::Anything | Rule::Nothing => {}
            Rule::Scalar(_, checks) => {
                let broken = checks.iter().find(|check| !check.holds(value));
                found.extend(broken.map(|check| Problem::new(pointer, check.code(), format!("expected {check}"))));
            }
            Rule::Array(array) => self.array(array, value, pointer, found),
            Rule::Object(object) => self.object(object, value, pointer, found),
            Rule::Union(union) => {
                let place = (ptr::from_ref(union).addr(), value.spelling().as_ptr().addr());
                if !self.attempts.contains_key(&place) {
                    let (_, problems) = self.closest(union, value, pointer);
                    self.attempts.insert(place, problems);
                }
                found.extend_from_slice(&self.attempts[&place]);
            }
        }
    }

    fn array(&mut self, array: &Array, value: Value, pointer: &str, found: &mut Vec<Problem>) {
        let size = value.items().count();
        let room = (0..=array.prefix.len()).find(|index| matches!(array.item(*index), Rule::Nothing));
        if !array.size.contains(&(size as u32)) {
            found.push(bad_size(pointer, &array.size, size, "items"));
        } else if array.refuses_a_repeat(value) {
            found.push(Problem::new(pointer, Code::BadFormat, "expected an array with no item twice"));
        } else if let Some(room) = room.filter(|room| size > *room) {
            found.push(bad_size(pointer, &(0..=room as u32), size, "items"));
        }
        for (index, item) in value.items().enumerate().take(room.unwrap_or(size)) {
            if found.len() <= MAX_PROBLEMS && !self.judge.accepts(array.item(index), item) {
                self.explain(array.item(index), item, &format!("{pointer}/{index}"), found);
            }
        }
    }

    fn object(&mut self, object: &Object, value: Value, pointer: &str, found: &mut Vec<Problem>) {
        let size = value.members().count();
        if !object.size.contains(&(size as u32)) {
            found.push(bad_size(pointer, &object.size, size, "keys"));
        }
        for &Field(key, is_required, rule) in object.fields {
            if let Some(member) = value.get(key) {
                self.member(rule, key, member, pointer, found);
            } else if is_required {
                let message = format!("missing; expected {}", describe(rule));
                found.push(Problem::new(&under(pointer, key), Code::Missing, message));
            }
        }
        for (key, member) in value.children().filter(|(key, _)| object.field(key).is_none()) {
            self.member(object.rest, &key, member, pointer, found);
        }
    }

    fn member(&mut self, rule: Rule, key: &str, value: Value, pointer: &str, found: &mut Vec<Problem>) {
        if found.len() > MAX_PROBLEMS || self.judge.accepts(rule, value) {
            return;
        }
        match rule {
            Rule::Nothing => found.push(Problem::new(&under(pointer, key), Code::UnknownKey, "unknown key")),
            _ => self.explain(rule, value, &under(pointer, key), found),
        }
    }
}

pub fn type_of(value: Value) -> &'static str {
    match value.kind() {
        Kind::Null => "null",
        Kind::Boolean => "a boolean",
        Kind::Number => "a number",
        Kind::String | Kind::Overwritten => "a string",
        Kind::Array => "an array",
        Kind::Object => "an object",
    }
}

fn leaves(rule: Rule) -> Vec<Rule> {
    match rule {
        Rule::Union(union) => union.branches.iter().copied().flat_map(leaves).collect(),
        _ => vec![rule],
    }
}

fn fields(rule: Rule) -> &'static [Field] {
    match rule {
        Rule::Object(object) => object.fields,
        _ => &[],
    }
}

fn describe(rule: Rule) -> String {
    match rule {
        Rule::Anything => "any value".into(),
        Rule::Nothing => "no value".into(),
        Rule::Scalar(_, [listed @ (Check::Strings(_) | Check::Numbers(_))]) => listed.to_string(),
        Rule::Scalar(of_type, _) => of_type.in_words().into(),
        Rule::Array(_) => "an array".into(),
        Rule::Object(_) => "an object".into(),
        Rule::Union(_) => one_of(leaves(rule).into_iter().map(describe)),
    }
}

fn bad_tag(fields: &[&Field], tag: Option<Value>, pointer: &str) -> Problem {
    let expected = one_of(fields.iter().map(|field| describe(field.2)));
    match tag.map(Value::kind) {
        None => Problem::new(pointer, Code::Missing, format!("missing; expected {expected}")),
        Some(Kind::String) => Problem::new(pointer, Code::UnknownValue, format!("expected {expected}")),
        Some(_) => Problem::new(pointer, Code::WrongType, format!("expected {expected}")),
    }
}

fn bad_size(pointer: &str, allowed: &RangeInclusive<u32>, size: usize, things: &str) -> Problem {
    let message = match size < *allowed.start() as usize {
        true => format!("has {size} {things}; expected at least {}", allowed.start()),
        false => format!("has {size} {things}; expected at most {}", allowed.end()),
    };
    Problem::new(pointer, Code::BadLength, message)
}
