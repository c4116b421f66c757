package contract

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// Clean returns s as valid UTF-8.
//
// JSON may hold half of a surrogate pair, as when a stream splits an emoji. A string here keeps such a half
// as three bytes that UTF-8 does not allow (WTF-8), so that it can be written back. Clean joins two halves
// that stand together, and replaces any other with U+FFFD.
func Clean(s string) string {
	if utf8.ValidString(s) {
		return s
	}
	var units []uint16
	for len(s) > 0 {
		r, size := decodeRune(s)
		if utf16.IsSurrogate(r) {
			units = append(units, uint16(r))
		} else {
			units = utf16.AppendRune(units, r)
		}
		s = s[size:]
	}
	return string(utf16.Decode(units))
}

// decodeRune also takes half of a surrogate pair.
func decodeRune(s string) (rune, int) {
	if len(s) >= 3 && s[0] == 0xED && s[1]&0xE0 == 0xA0 && s[2]&0xC0 == 0x80 {
		return 0xD000 | rune(s[1]&0x3F)<<6 | rune(s[2]&0x3F), 3
	}
	return utf8.DecodeRuneInString(s)
}

// withoutHalves gives each half a private-use character, so that it is one code point to a length or a pattern.
func withoutHalves(text []byte) []byte {
	if utf8.Valid(text) {
		return text
	}
	var whole []byte
	for s := string(text); len(s) > 0; {
		r, size := decodeRune(s)
		if utf16.IsSurrogate(r) {
			r += 0x101000
		}
		whole, s = utf8.AppendRune(whole, r), s[size:]
	}
	return whole
}

// appendUnquoted appends the text of a well-formed JSON string. jsontext would lose a half.
func appendUnquoted(dst, literal []byte) []byte {
	if text, err := jsontext.AppendUnquote(dst, literal); err == nil {
		return text
	}
	rest := literal[1 : len(literal)-1]
	for {
		plain, escape, found := bytes.Cut(rest, []byte{'\\'})
		if dst = append(dst, plain...); !found {
			return dst
		}
		if escape[0] != 'u' {
			dst, rest = append(dst, "\"\\/\b\f\n\r\t"[strings.IndexByte(`"\/bfnrt`, escape[0])]), escape[1:]
			continue
		}
		r := hexRune(escape[1:])
		if rest = escape[5:]; bytes.HasPrefix(rest, []byte(`\u`)) {
			if pair := utf16.DecodeRune(r, hexRune(rest[2:])); pair != utf8.RuneError {
				r, rest = pair, rest[6:]
			}
		}
		if utf16.IsSurrogate(r) {
			dst = append(dst, 0xED, 0x80|byte(r>>6&0x3F), 0x80|byte(r&0x3F))
		} else {
			dst = utf8.AppendRune(dst, r)
		}
	}
}

func hexRune(digits []byte) rune {
	code, _ := strconv.ParseUint(string(digits[:4]), 16, 16)
	return rune(code)
}

// appendQuoted appends s as a JSON string. It fails on bytes that are neither UTF-8 nor a half.
func appendQuoted(dst []byte, s string) ([]byte, bool) {
	if quoted, err := jsontext.AppendQuote(dst, s); err == nil {
		return quoted, true
	}
	dst = append(dst, '"')
	for len(s) > 0 {
		r, size := decodeRune(s)
		switch {
		case r == utf8.RuneError && size == 1:
			return dst, false
		case r < ' ' || r == '"' || r == '\\' || utf16.IsSurrogate(r):
			dst = fmt.Appendf(dst, `\u%04x`, r)
		default:
			dst = append(dst, s[:size]...)
		}
		s = s[size:]
	}
	return append(dst, '"'), true
}

// asLine escapes, in compact JSON, each character that some reader takes for a line end or a command.
func asLine(text []byte) []byte {
	var line []byte
	for {
		at := bytes.IndexFunc(text, func(r rune) bool {
			return 0x7F <= r && (r <= 0x9F || 0x2028 <= r && r <= 0x202E || 0x2066 <= r && r <= 0x2069)
		})
		if at < 0 {
			return append(line, text...)
		}
		r, size := utf8.DecodeRune(text[at:])
		line, text = fmt.Appendf(append(line, text[:at]...), `\u%04x`, r), text[at+size:]
	}
}
