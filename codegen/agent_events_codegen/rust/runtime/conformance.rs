//! Runs the vectors in each `<family>.*conformance.jsonl` beside Cargo.toml.

use std::fmt::Debug;
use std::fs;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::error::under;
use super::json::canonical;
use super::recorder::record;
use super::{Code, Decode, Encode, InvalidEvent, Parser, Value, Writer};

const FAILURES_SHOWN: usize = 20;

type ToJson<E> = fn(&E) -> Result<String, InvalidEvent>;

pub fn run<E: Encode + Debug + PartialEq>(family: &str, parser: Parser<E>, to_json: ToJson<E>) {
    let (mut count, mut failures) = (0, Vec::new());
    for entry in fs::read_dir(".").unwrap() {
        let name = entry.unwrap().file_name().to_string_lossy().into_owned();
        if !name.starts_with(&format!("{family}.")) || !name.ends_with("conformance.jsonl") {
            continue;
        }
        let lines = fs::read_to_string(&name).unwrap();
        for line in lines.trim_start_matches('\u{feff}').lines().filter(|line| !line.trim().is_empty()) {
            let tape = record(line.as_bytes()).expect(&name);
            count += 1;
            if let Err(reason) = check(tape.root(), parser, to_json) {
                failures.push(format!("{name}: {}: {reason}", tape.root().get("name").unwrap().string()));
            }
        }
    }
    assert!(count > 0, "{family} has no vectors");
    let shown = failures[..failures.len().min(FAILURES_SHOWN)].join("\n");
    assert!(failures.is_empty(), "{} of {count} vectors failed:\n{shown}", failures.len());
}

fn check<E: Encode + Debug + PartialEq>(vector: Value, parser: Parser<E>, to_json: ToJson<E>) -> Result<(), String> {
    let string = |key| vector.get(key).map(Value::string);
    let is_set = |key| vector.get(key).is_some_and(bool::read);
    let text = match string("base64") {
        Some(encoded) => BASE64_STANDARD.decode(&*encoded).unwrap(),
        None => string("text").expect("a vector has text or base64").as_bytes().into(),
    };
    let event_type = string("type");
    let parser = event_type.as_ref().map_or(parser, |name| parser.event_type(name));
    same("is_valid", parser.is_valid(&text), parser.parse(&text).is_ok())?;
    let parser = match (parser.parse(&text), is_set("valid")) {
        (Ok(_), true) => parser,
        (Ok(_), false) => return Err("it was accepted".into()),
        (Err(error), true) => return Err(format!("it was refused: {error}")),
        (Err(error), false) => {
            check_problems(vector, &error)?;
            let lenient = parser.allow_unknown(true);
            if !is_set("unknown") && error.problems[0].code != Code::UnknownType {
                return same("kept as unknown", lenient.parse(&text).is_ok(), false);
            }
            lenient
        }
    };
    let event = parser.parse(&text).map_err(|error| error.to_string())?;
    let written = to_json(&event).map_err(|error| format!("not written: {error}"))?;
    let value = |text| canonical(record(text).unwrap().root());
    same("written", value(written.as_bytes()), value(&text))?;
    same("read again", parser.parse(&written).as_ref(), Ok(&event))?;
    check_types(vector, &event)
}

fn check_problems(vector: Value, error: &InvalidEvent) -> Result<(), String> {
    let found = error.problems.iter().map(|each| vec![each.pointer.clone(), each.code.to_string()]);
    let found = Vec::from_iter(found);
    if let Some(problems) = vector.get("problems") {
        let pair = |pair: Value| Vec::from_iter(pair.items().map(|each| each.string().into_owned()));
        same("problems", &found, &Vec::from_iter(problems.items().map(pair)))?;
    }
    let wanted = ["pointer", "code"].map(|key| vector.get(key).map(Value::string));
    let is_wanted = |each: &Vec<String>| {
        each.iter().zip(&wanted).all(|(part, wanted)| wanted.as_ref().is_none_or(|wanted| wanted == part))
    };
    match found.iter().any(is_wanted) {
        true => Ok(()),
        false => Err(format!("problems: got {found:?}, expected {wanted:?}")),
    }
}

/// Asks the typed event which struct wrote each of its objects.
fn check_types(vector: Value, event: &dyn Encode) -> Result<(), String> {
    let mut writer = Writer::default();
    event.write(&mut writer);
    let text = writer.as_str();
    let tape = record(text.as_bytes()).unwrap();
    let variants = vector.get("variants").into_iter().flat_map(Value::children);
    for (pointer, name) in variants.chain(vector.get("event").map(|name| ("".into(), name))) {
        let value = pointer.split('/').skip(1).try_fold(tape.root(), |value, step| {
            Some(value.children().find(|(key, _)| under("", key)[1..] == *step)?.1)
        });
        let offset = value.map(|value| value.spelling().as_ptr().addr() - text.as_ptr().addr());
        let chosen = writer.objects.iter().find(|(start, _)| Some(*start) == offset);
        same(&format!("the type at {pointer:?}"), chosen.map(|each| each.1), Some(&name.string()))?;
    }
    Ok(())
}

fn same<T: Debug + PartialEq>(what: &str, got: T, expected: T) -> Result<(), String> {
    match got == expected {
        true => Ok(()),
        false => Err(format!("{what}: got {got:?}, expected {expected:?}")),
    }
}
