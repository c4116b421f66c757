//! Prints the tool calls and the text of an Apex log, and reports each invalid line:
//!
//!     agent-events vendor events --family apex --lang rust
//!     cargo run < ../logs/apex.jsonl

use std::io::stdin;
use std::process::ExitCode;

use events::Text;
use events::apex::{self, Event};

fn main() -> ExitCode {
    let (mut pieces, mut status) = (Vec::new(), ExitCode::SUCCESS);
    for result in apex::parser().allow_unknown(true).read(stdin().lock()) {
        match result {
            Ok(Event::TextDelta(delta)) => pieces.push(delta.text),
            // `{:?}` escapes whatever the agent wrote that a terminal would obey.
            Ok(Event::ToolCallComplete(call)) => println!("called {:?}", call.tool_name),
            Ok(Event::Unknown(event)) => println!("skipped {:?}", event.event_type),
            Ok(_) => {}
            Err(error) => {
                eprintln!("{error}");
                status = ExitCode::FAILURE;
            }
        }
    }
    // Collecting into a `Text` joins an emoji that was split between two events.
    println!("said {:?}", pieces.iter().collect::<Text>());
    status
}
