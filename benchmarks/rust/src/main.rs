//! Times `parse` beside the `jsonschema` crate followed by serde's decode into structs.
//!
//! The peer reads the tag first, so that it tries one definition and one struct. It runs both on a
//! `serde_json::Value` and on the text itself, and the quicker of the two counts.

use std::collections::HashMap;
use std::fs;
use std::hint::black_box;
use std::time::Instant;

use jsonschema::Validator;
use jsonschema::json::{JsonText, Node, Object};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

#[allow(dead_code)]
mod peer_types;

const ROUNDS: usize = 41;

struct Decoder {
    event_type: &'static str,
    definition: &'static str,
    from_value: fn(Value),
    from_text: fn(&[u8]),
}

const fn decoder<T: DeserializeOwned>(event_type: &'static str, definition: &'static str) -> Decoder {
    Decoder {
        event_type,
        definition,
        from_value: |value| drop(black_box(serde_json::from_value::<T>(value).unwrap())),
        from_text: |text| drop(black_box(serde_json::from_slice::<T>(text).unwrap())),
    }
}

struct Peer(HashMap<&'static str, (Validator, Validator<JsonText>, &'static Decoder)>);

impl Peer {
    fn new(family: &str, decoders: &'static [Decoder]) -> Self {
        let bundle: Value = serde_json::from_slice(&fs::read(format!("events/{family}.schema.json")).unwrap()).unwrap();
        let by_type = decoders.iter().map(|decoder| {
            let mut schema = bundle["definitions"][decoder.definition].clone();
            schema["definitions"] = bundle["definitions"].clone();
            schema["$schema"] = json!("http://json-schema.org/draft-07/schema#");
            let of_values = jsonschema::options().should_validate_formats(false).build(&schema);
            let of_texts = jsonschema::options_for::<JsonText>().should_validate_formats(false).build(&schema);
            (decoder.event_type, (of_values.unwrap(), of_texts.unwrap(), decoder))
        });
        Self(by_type.collect())
    }

    fn through_a_value(&self, text: &[u8]) {
        let value: Value = serde_json::from_slice(text).unwrap();
        let (validator, _, decoder) = &self.0[value["type"].as_str().unwrap()];
        assert!(validator.is_valid(&value));
        (decoder.from_value)(value);
    }

    fn on_the_text(&self, text: &[u8]) {
        let document = JsonText::parse(text).unwrap();
        let (_, tag) = document.root().as_object().unwrap().members().find(|(key, _)| *key == "type").unwrap();
        let (_, validator, decoder) = &self.0[&*tag.as_string().unwrap()];
        assert!(validator.is_valid(document.root()));
        (decoder.from_text)(text);
    }
}

fn race(family: &str, ours: &dyn Fn(&[u8]), decoders: &'static [Decoder]) {
    let peer = Peer::new(family, decoders);
    for workload in ["small", "mixed", "nested"] {
        let log = fs::read_to_string(format!("workloads/{family}.{workload}.jsonl")).unwrap();
        let lines = Vec::from_iter(log.lines().map(str::as_bytes));
        let seconds = |work: &dyn Fn(&[u8])| {
            let start = Instant::now();
            lines.iter().for_each(|line| work(black_box(line)));
            start.elapsed().as_secs_f64()
        };
        let (mut our_best, mut peer_best) = (f64::MAX, f64::MAX);
        for _ in 0..ROUNDS {
            our_best = our_best.min(seconds(ours));
            peer_best = peer_best.min(seconds(&|text| peer.through_a_value(text)));
            peer_best = peer_best.min(seconds(&|text| peer.on_the_text(text)));
        }
        println!("{family} {workload} {our_best} {peer_best}");
    }
}

macro_rules! races {
    ($($family:ident)*) => {$(
        let ours = |text: &[u8]| drop(black_box(events::$family::parse(text).unwrap()));
        race(stringify!($family), &ours, peer_types::$family::DECODERS);
    )*};
}

fn main() {
    races!(apex mobilerun pandaagi);
}
