//! Reads JSON Lines.

use std::io::{self, BufRead, ErrorKind};

use serde::de::IgnoredAny;

use super::{Code, InvalidEvent, MAX_EVENT_BYTES, Parser, ReadError};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Gives an event or an error for each line that is not blank. It holds one line at a time.
pub struct Reader<'a, R, E: 'static> {
    parser: Parser<'a, E>,
    /// None once it has ended.
    source: Option<R>,
    text: Vec<u8>,
    line: u64,
    follows_return: bool,
}

impl<'a, R: BufRead, E> Reader<'a, R, E> {
    pub(crate) fn new(parser: Parser<'a, E>, source: R) -> Self {
        Self { parser, source: Some(source), text: Vec::new(), line: 0, follows_return: false }
    }

    /// The number of the line that was read last, counting from 1.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// Puts the next line in `text`, or as much of it as shows that it is too large.
    fn read_line(&mut self) -> io::Result<()> {
        self.text.clear();
        while let Some(source) = &mut self.source {
            let chunk = match source.fill_buf() {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                chunk => chunk?,
            };
            if chunk.is_empty() {
                self.source = None;
                self.line += u64::from(!self.text.is_empty());
                break;
            }
            if std::mem::take(&mut self.follows_return) && chunk[0] == b'\n' {
                source.consume(1);
                continue;
            }
            let end = memchr::memchr2(b'\n', b'\r', chunk);
            let part = &chunk[..end.unwrap_or(chunk.len())];
            if self.text.len() <= MAX_EVENT_BYTES + BYTE_ORDER_MARK.len() {
                self.text.extend_from_slice(part);
            }
            self.follows_return = end.is_some_and(|end| chunk[end] == b'\r');
            let used = part.len() + usize::from(end.is_some());
            source.consume(used);
            if end.is_some() {
                self.line += 1;
                break;
            }
        }
        Ok(())
    }
}

impl<R: BufRead, E> Iterator for Reader<'_, R, E> {
    type Item = Result<E, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.source.is_some() {
            if let Err(error) = self.read_line() {
                self.source = None;
                return Some(Err(ReadError::Io(error)));
            }
            // Files that were joined with `cat` have a mark at the start of each.
            let text = self.text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&self.text);
            let is_too_large = text.len() > MAX_EVENT_BYTES;
            if !is_too_large && text.iter().all(|byte| matches!(byte, b' ' | b'\t')) {
                continue;
            }
            return Some(self.parser.parse(text).map_err(|mut error| {
                if !is_too_large {
                    if self.source.is_none() && is_cut_off(text) {
                        error = InvalidEvent::at("", Code::CutOff, "the log ends before this event does");
                    }
                    error.raw = text.into();
                }
                error.line = Some(self.line);
                ReadError::Invalid(error)
            }));
        }
        None
    }
}

fn is_cut_off(text: &[u8]) -> bool {
    serde_json::from_slice::<IgnoredAny>(text).is_err_and(|error| error.is_eof())
}
