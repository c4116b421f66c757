//! Writes compact JSON on one line.

use std::char;
use std::fmt::{Display, Write};

use super::{Code, Encode, InvalidEvent, Map, Object, Text};

#[derive(Default)]
pub struct Writer {
    text: String,
    /// The first thing that JSON text cannot show, and so the verdict would miss.
    fault: Option<InvalidEvent>,
    /// Where each object starts, and the name of its type.
    #[cfg(test)]
    pub objects: Vec<(usize, &'static str)>,
}

impl Writer {
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The text, with every character escaped that some reader takes for a line end or a command.
    pub fn finish(self) -> Result<String, InvalidEvent> {
        if let Some(fault) = self.fault {
            return Err(fault);
        }
        let is_unsafe = |c| matches!(c, '\u{7f}'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if !self.text.contains(is_unsafe) {
            return Ok(self.text);
        }
        let mut line = String::new();
        for character in self.text.chars() {
            match is_unsafe(character) {
                true => _ = write!(line, "\\u{:04x}", u32::from(character)),
                false => line.push(character),
            }
        }
        Ok(line)
    }

    pub fn literal(&mut self, json: impl Display) {
        _ = write!(self.text, "{json}");
    }

    pub fn string(&mut self, text: &str) {
        self.text += &quoted(text);
    }

    pub fn text(&mut self, text: &Text) {
        if !text.has_halves() {
            return self.string(text);
        }
        self.text.push('"');
        for each in char::decode_utf16(text.to_utf16()) {
            match each.map(|character| quoted(character.encode_utf8(&mut [0; 4]))) {
                Ok(quoted) => self.text += &quoted[1..quoted.len() - 1],
                Err(half) => self.literal(format_args!("\\u{:04x}", half.unpaired_surrogate())),
            }
        }
        self.text.push('"');
    }

    pub fn array<T: Encode>(&mut self, prefix: &[Option<&dyn Encode>], rest: &[T]) {
        let mut after_gap = prefix.iter().skip_while(|item| item.is_some());
        if after_gap.next().is_some() && (after_gap.any(Option::is_some) || !rest.is_empty()) {
            self.refuse(Code::Missing, "a tuple lacks an item before a later one".into());
        }
        self.text.push('[');
        for item in prefix.iter().flatten().copied().chain(rest.iter().map(|item| item as _)) {
            item.write(self);
            self.text.push(',');
        }
        self.close(']');
    }

    /// `values` has an entry for each of the rule's fields.
    pub fn object<T: Encode>(&mut self, rule: &Object, values: &[Option<&dyn Encode>], extra: &Map<T>) {
        #[cfg(test)]
        self.objects.push((self.text.len(), rule.name));
        self.text.push('{');
        for (field, value) in rule.fields.iter().zip(values) {
            if let Some(value) = value {
                self.member(field.0, *value);
            }
        }
        for (key, value) in extra {
            if let Some(field) = rule.field(key) {
                let message = format!("the extra keys of {} hold its own key {:?}", rule.name, field.0);
                self.refuse(Code::UnknownKey, message);
            }
            self.member(key, value);
        }
        self.close('}');
    }

    fn member(&mut self, key: &str, value: &dyn Encode) {
        self.string(key);
        self.text.push(':');
        value.write(self);
        self.text.push(',');
    }

    fn close(&mut self, bracket: char) {
        if self.text.ends_with(',') {
            self.text.pop();
        }
        self.text.push(bracket);
    }

    fn refuse(&mut self, code: Code, message: String) {
        self.fault.get_or_insert(InvalidEvent::at("", code, message));
    }
}

fn quoted(text: &str) -> String {
    serde_json::to_string(text).expect("every str is a JSON string")
}
