//! What the vectors cannot show: the types that a user sees, events made by hand, and the reader.

use std::io::{self, BufReader, Read};

use events::apex::{self, AppAnalysisProgressEvent, ErrorEvent, Event, TextDeltaEvent};
use events::awkward::{self, Containers, Lists, Tree};
use events::{Code, Integer, InvalidEvent, Json, Number, ReadError, Text, UnknownEvent};

const GOOD: &str = r#"{"type":"text-delta","text":"hi"}"#;

fn first(error: InvalidEvent) -> (String, Code) {
    (error.problems[0].pointer.clone(), error.problems[0].code)
}

fn delta(json: &str) -> Text {
    match apex::parse(format!(r#"{{"type":"text-delta","text":"{json}"}}"#)) {
        Ok(Event::TextDelta(event)) => event.text,
        other => panic!("{other:?}"),
    }
}

/// For each item: the line, and the code of its first problem.
fn outcomes(source: impl Read, buffer: usize) -> Vec<(u64, Option<Code>)> {
    let mut reader = apex::read(BufReader::with_capacity(buffer, source));
    let outcome = || {
        let code = reader.next()?.err().map(|error| match error {
            ReadError::Invalid(error) => error.problems[0].code,
            ReadError::Io(error) => panic!("{error}"),
        });
        Some((reader.line(), code))
    };
    std::iter::from_fn(outcome).collect()
}

#[test]
fn writes_an_event_made_by_hand_on_one_line() {
    let event = TextDeltaEvent { subagent_id: Some("w".into()), ..TextDeltaEvent::new("a\n\u{2028}\u{9b}") };
    let line = r#"{"type":"text-delta","text":"a\n\u2028\u009b","subagentId":"w"}"#;
    assert_eq!(Event::from(event).to_json().unwrap(), line);
    let indented = Event::from(ErrorEvent::new("{\n \"a\": 1,\n \"a\": [ ]\n}".parse::<Json>().unwrap()));
    assert_eq!(indented.to_json().unwrap(), r#"{"type":"error","error":{"a":[]}}"#);
}

#[test]
fn refuses_to_write_what_it_would_not_read_back() {
    let negative = Event::from(AppAnalysisProgressEvent::new(-1, 0));
    assert_eq!(first(negative.to_json().unwrap_err()), ("/totalApps".into(), Code::OutOfRange));

    let mut shadowed = TextDeltaEvent::new("real");
    shadowed.extra.insert("text".into(), r#""other""#.parse().unwrap());
    assert_eq!(first(Event::from(shadowed).to_json().unwrap_err()).1, Code::UnknownKey);

    let json = r#"{"type":"text-delta"}"#.parse().unwrap();
    let disguised = Event::Unknown(UnknownEvent { event_type: "new".into(), json });
    assert_eq!(first(disguised.to_json().unwrap_err()), ("/text".into(), Code::Missing));

    let row = awkward::ContainersRow { item1: None, rest: vec![1.into()] };
    let gap = awkward::Event::from(Containers { row: Some(row), ..Containers::new() });
    assert_eq!(first(gap.to_json().unwrap_err()).1, Code::Missing);

    let row = awkward::ContainersRow { item1: Some("a".into()), rest: vec![f64::NAN.into()] };
    let nan = awkward::Event::from(Containers { row: Some(row), ..Containers::new() });
    assert_eq!(first(nan.to_json().unwrap_err()).1, Code::NotJson);
}

#[test]
fn keeps_absent_and_null_apart_in_types_that_hold_themselves() {
    let text = r#"{"kind":"containers","lists":[[]],"tree":{"children":[{"children":[]}],"next":null}}"#;
    let Ok(awkward::Event::Containers(event)) = awkward::parse(text) else { panic!() };
    let tree = event.tree.as_ref().unwrap();
    assert_eq!(tree.next, Some(None));
    assert_eq!(*tree.children[0], Tree::new(vec![]));
    assert_eq!(event.lists, Some(Lists(vec![Lists(vec![])])));
}

#[test]
fn gives_each_key_a_readable_name_of_its_own() {
    let text = r#"{"kind":"names","id":"1","_id":"2","type":"3","@type":"4","+1":"5","größe":"6","extra":"7"}"#;
    let Ok(awkward::Event::Stream(it)) = awkward::parse(text) else { panic!() };
    let fields = [it.id, it.underscore_id, it.r#type, it.at_type, it.plus_1, it.größe, it.extra_];
    assert_eq!(fields.into_iter().flatten().collect::<Text>(), "1234567");
}

#[test]
fn joins_the_halves_of_an_emoji() {
    let halves = [delta(r"a\ud83d"), delta(r"\ude00")];
    assert_eq!(halves[0].as_str(), "a\u{fffd}");
    assert_eq!(halves.iter().collect::<Text>(), "a😀");
}

#[test]
fn compares_numbers_exactly() {
    let ordered = ["-99999999999999999999999", "-99999999999999999999", "-1", "0", "18446744073709551615"];
    let ordered = ordered.map(|digits| digits.parse::<Integer>().unwrap());
    assert!(ordered.windows(2).all(|pair| pair[0] < pair[1] && pair[1] > pair[0]));
    assert_eq!((ordered[4].as_i64(), ordered[4].as_u64()), (None, Some(u64::MAX)));
    assert_eq!(Number::from(1u64 << 53), 9007199254740992.0);
    assert_ne!(Number::from((1u64 << 53) + 1), 9007199254740992.0);
}

#[test]
fn takes_the_last_of_a_repeated_key_however_it_is_spelt() {
    assert_eq!(apex::parse(r#"{"type":"x","text":1,"t\u0065xt":"hi","type":"text-delta"}"#), apex::parse(GOOD));
    assert!(!apex::is_valid(r#"{"type":"tool-result","toolName":"a","toolName":"a"}"#));
}

#[test]
fn stands_in_what_serde_json_reads_and_writes() {
    let text = r#"[{"type":"text-delta","text":"\ud83d","n":123456789012345678901234567890}]"#;
    let events: Vec<Event> = serde_json::from_str(text).unwrap();
    assert_eq!(serde_json::to_string(&events).unwrap(), text);
    assert!(serde_json::from_str::<Vec<Event>>(r#"[{"type":"text-delta"}]"#).is_err());
}

#[test]
fn judges_nested_unions_in_little_time() {
    for (leaf, is_valid) in [("1", true), ("null", false)] {
        let sum = format!("{}{leaf}{}", r#"{"left":"#.repeat(126), r#","b":1}"#.repeat(126));
        assert_eq!(awkward::parse(format!(r#"{{"kind":"unions","sum":{sum}}}"#)).is_ok(), is_valid);
    }
}

#[test]
fn an_error_is_short_and_shows_no_text_of_the_event() {
    let members = Vec::from_iter((0..1001).map(|n| format!(r#""\u001b[2J{n}":"secret""#))).join(",");
    let line = format!(r#"{{"kind":"containers","counts":{{{members}}}}}"#);
    let Some(Err(ReadError::Invalid(error))) = awkward::read(line.as_bytes()).next() else { panic!() };
    assert_eq!((error.problems.len(), error.has_more, &error.raw[..]), (1000, true, line.as_bytes()));
    let shown = format!("{error} {error:?}");
    assert!(shown.len() < 2000 && !shown.contains("secret") && !shown.contains('\u{1b}'), "{shown}");
}

#[test]
fn reads_lines_as_people_save_them_in_pieces_of_any_size() {
    let log = format!("\u{feff}{GOOD}\r\n\r\n \t{GOOD}\r{{}}\n \n{}", &GOOD[..20]);
    for buffer in [1, 2, 7, 4096] {
        let expected = [(1, None), (3, None), (4, Some(Code::Missing)), (6, Some(Code::CutOff))];
        assert_eq!(outcomes(log.as_bytes(), buffer), expected);
    }
}

#[test]
fn goes_on_after_a_line_that_is_too_large() {
    let log = [&b"x".repeat(65 << 20), &b"\n"[..], GOOD.as_bytes()].concat();
    assert_eq!(outcomes(&log[..], 1 << 16), [(1, Some(Code::TooLarge)), (2, None)]);
}

#[test]
fn ends_after_the_source_fails() {
    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("unplugged"))
        }
    }
    let results = Vec::from_iter(apex::read(BufReader::new(GOOD.as_bytes().chain(&b"\n"[..]).chain(Broken))));
    assert!(matches!(results[..], [Ok(_), Err(ReadError::Io(_))]));
}
