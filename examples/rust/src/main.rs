//! Checks a JSON Lines file against the vendored schemas of one family:
//!
//!     agent-events vendor schemas && cargo run -- FAMILY FILE

use std::error::Error;
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write, stdout};
use std::process::ExitCode;

use validate_events::Contract;

const MAX_LINE_BYTES: usize = (64 << 20) + "\r\n".len();

fn main() -> ExitCode {
    let outcome = match &std::env::args().collect::<Vec<_>>()[..] {
        [_, family, name] => validate(family, name),
        _ => Err("usage: validate-events FAMILY FILE".into()),
    };
    match outcome {
        Ok(0) => ExitCode::SUCCESS,
        Ok(_) => ExitCode::from(1),
        Err(error) => {
            eprintln!("{error}");
            ExitCode::from(2)
        }
    }
}

/// Prints each problem, and returns the number of invalid events.
fn validate(family: &str, name: &str) -> Result<usize, Box<dyn Error>> {
    let contract = Contract::load(family)?;
    let mut file = BufReader::new(File::open(name).map_err(|error| format!("{name}: {error}"))?);
    let (mut events, mut invalid) = (0, 0);
    for number in 1.. {
        let mut line = Vec::new();
        match (&mut file)
            .take(MAX_LINE_BYTES as u64 + 1)
            .read_until(b'\n', &mut line)?
        {
            0 => break,
            1..=MAX_LINE_BYTES => {}
            _ => return Err(format!("{name}:{number}: the line is longer than 64 MiB").into()),
        }
        let text = match line.strip_prefix("\u{feff}".as_bytes()) {
            Some(rest) if number == 1 => rest,
            _ => &line,
        };
        if text.iter().all(|byte| b" \t\r\n".contains(byte)) {
            continue;
        }
        let problems = contract.check(text);
        events += 1;
        invalid += usize::from(!problems.is_empty());
        for (pointer, message) in problems {
            // A pointer can hold keys of the event, so it is quoted for the terminal's sake.
            let pointer: String = pointer.chars().take(200).collect();
            writeln!(stdout(), "{name}:{number}: {pointer:?}: {message}")?;
        }
    }
    writeln!(stdout(), "{events} events, {invalid} invalid")?;
    Ok(invalid)
}
