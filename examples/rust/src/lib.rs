//! Checks events against the schemas that `agent-events vendor schemas` wrote.

use std::collections::{BTreeMap, HashMap};
use std::error::Error;

use include_dir::{Dir, include_dir};
use jsonschema::error::ValidationErrorKind as Kind;
use jsonschema::{ValidationError, Validator};
use serde_json::Value;

static VENDORED: Dir = include_dir!("$CARGO_MANIFEST_DIR/schemas");

/// What is wrong, by JSON pointer. A missing key points at itself.
pub type Problems = BTreeMap<String, String>;

/// A validator for each event of one family, by its type.
pub struct Contract(HashMap<String, Validator>);

impl Contract {
    pub fn load(family: &str) -> Result<Self, Box<dyn Error>> {
        let file = VENDORED
            .get_file(format!("{family}.schema.json"))
            .ok_or(format!("the family {family:?} is not vendored"))?;
        let bundle: Value = serde_json::from_slice(file.contents())?;
        let mut validators = HashMap::new();
        for branch in bundle["oneOf"].as_array().ok_or("not a bundle")? {
            let reference = branch["$ref"].as_str().ok_or("not a bundle")?;
            let mut event = bundle
                .pointer(&reference[1..])
                .ok_or("not a bundle")?
                .clone();
            event["definitions"] = bundle["definitions"].clone();
            let tag = event["properties"]["type"]["const"]
                .as_str()
                .ok_or("not a bundle")?;
            validators.insert(tag.to_owned(), jsonschema::draft7::new(&event)?);
        }
        Ok(Self(validators))
    }

    /// Uses the schema of the event's own type, where the whole bundle would complain about
    /// every other type too.
    pub fn check(&self, text: &[u8]) -> Problems {
        let event: Value = match serde_json::from_slice(text) {
            Ok(Value::Object(event)) => event.into(),
            Ok(_) => return only("", "expected an object"),
            Err(error) => return only("", format!("not JSON: {error}")),
        };
        match event["type"].as_str().and_then(|tag| self.0.get(tag)) {
            Some(validator) => validator
                .iter_errors(&event)
                .flat_map(|error| problems_of(&error))
                .collect(),
            None => only("/type", "missing or unknown event type"),
        }
    }
}

fn only(pointer: impl ToString, message: impl ToString) -> Problems {
    Problems::from([(pointer.to_string(), message.to_string())])
}

fn problems_of(error: &ValidationError) -> Problems {
    let here = error.instance_path();
    match error.kind() {
        Kind::Required { property } => {
            only(here.join(property.as_str().unwrap_or_default()), "missing")
        }
        Kind::AnyOf { context } | Kind::OneOfNotValid { context } => {
            closest(context, here.as_str())
        }
        // Unmasked, a message would quote a whole screenshot.
        _ => only(here, error.masked()),
    }
}

/// The branch of a union that the value was meant for: one of its own JSON type and tag,
/// and among those the one with the fewest problems.
fn closest(branches: &[Vec<ValidationError>], here: &str) -> Problems {
    let attempts = branches.iter().map(|errors| {
        let wrong_tag = errors
            .iter()
            .find(|error| matches!(error.kind(), Kind::Constant { .. }));
        let problems = match wrong_tag {
            Some(error) => only(error.instance_path(), "unknown variant"),
            None => errors.iter().flat_map(problems_of).collect(),
        };
        let distance = (
            problems.contains_key(here),
            wrong_tag.is_some(),
            problems.len(),
        );
        (distance, problems)
    });
    let closest = attempts.min_by_key(|(distance, _)| *distance);
    closest.expect("a union has branches").1
}
