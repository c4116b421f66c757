use std::collections::BTreeSet;
use std::error::Error;
use std::fs;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;
use validate_events::Contract;

/// Every schema-level vector passes, and the text-level ones that do not are those in known-gaps.txt.
#[test]
fn conformance() -> Result<(), Box<dyn Error>> {
    let mut gaps = BTreeSet::new();
    for file in fs::read_dir("schemas")? {
        let file = file?;
        let file_name = file.file_name().to_string_lossy().into_owned();
        let Some(family) = file_name.strip_suffix(".conformance.jsonl") else {
            continue;
        };
        let contract = Contract::load(family)?;
        for line in fs::read_to_string(file.path())?.lines() {
            let vector: Value = serde_json::from_str(line)?;
            let name = vector["name"].as_str().unwrap();
            let problems = match vector["text"].as_str() {
                Some(text) => contract.check(text.as_bytes()),
                None => {
                    contract.check(&BASE64_STANDARD.decode(vector["base64"].as_str().unwrap())?)
                }
            };
            if vector["level"] == "schema" {
                let expected = Vec::from_iter(vector["pointer"].as_str());
                assert_eq!(
                    Vec::from_iter(problems.keys()),
                    expected,
                    "{family}: {name}"
                );
            } else if vector["valid"] != problems.is_empty() {
                // A name gives the place, then the rule.
                gaps.insert(name.rsplit(": ").next().unwrap().to_owned());
            }
        }
    }
    assert_eq!(
        gaps,
        include_str!("../known-gaps.txt")
            .lines()
            .map(String::from)
            .collect()
    );
    Ok(())
}
