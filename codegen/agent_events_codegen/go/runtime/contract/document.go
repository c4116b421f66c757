package contract

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// A node is the index of a token. The whole text is node 0, so 0 elsewhere means none.
type node = int32

// A token is a value or a key. What an array or an object holds follows it, in the order of the text.
type token struct {
	start, end int32
	parent     node
	next       node  // the token after all that this one holds
	count      int32 // for a container, its members
	link       int32 // for an item, its index; for a key, the node of its last value
	kind       Types
	escaped    bool // for a string, that it has a backslash
	settled    bool // for an object, that its repeated keys have been merged
}

// A document is a text that obeys the text rules, cut into tokens.
type document struct {
	text    []byte
	tokens  []token
	scratch []byte
	buffer  bytes.Buffer
	decoder jsontext.Decoder
	checker
}

// No integer this short overflows a double.
const mostFiniteDigits = 308

var documents = sync.Pool{New: func() any { return &document{checker: checker{choices: map[place]int{}}} }}

// With AllowInvalidUTF8, jsontext takes an escaped half. The bytes themselves are checked first.
var lenient = []jsontext.Options{jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)}

func (d *document) release() {
	// One large event must not leave every later one a large map to clear.
	if len(d.text) <= 1<<20 && len(d.choices) <= 1<<10 {
		documents.Put(d)
	}
}

func (d *document) read(text []byte) *InvalidEvent {
	d.text, d.tokens = text, d.tokens[:0]
	switch {
	case len(text) > MaxEventBytes:
		return tooLarge()
	case !utf8.Valid(text) || bytes.IndexByte(text[:min(len(text), 2)], 0) >= 0:
		return invalid("", NotJSON, "not UTF-8; save it as UTF-8")
	}
	d.buffer = *bytes.NewBuffer(text)
	d.decoder.Reset(&d.buffer, lenient...)
	if err := d.readTokens(); err != nil {
		return err
	}
	if rest := bytes.TrimLeft(text[d.tokens[0].end:], " \t\r\n"); len(rest) > 0 {
		return invalid("", NotJSON, fmt.Sprintf("not JSON at byte %d: text follows the value", len(text)-len(rest)))
	}
	return nil
}

// readTokens reads one whole value.
func (d *document) readTokens() *InvalidEvent {
	var open node // the innermost container that has not ended
	for end, level := int32(0), 0; ; {
		if _, err := d.decoder.ReadToken(); err != nil {
			return syntaxError(err)
		}
		start := end
		for d.text[start] <= ' ' || d.text[start] == ',' || d.text[start] == ':' {
			start++
		}
		end = int32(d.decoder.InputOffset())
		if c := d.text[start]; c == '}' || c == ']' {
			closed := &d.tokens[open]
			if closed.end, closed.next = end, node(len(d.tokens)); c == '}' {
				closed.count /= 2
			}
			open, level = closed.parent, level-1
		} else if err := d.add(start, end, open, level); err != nil {
			return err
		} else if c == '{' || c == '[' {
			open, level = node(len(d.tokens)-1), level+1
		}
		if level == 0 {
			return nil
		}
	}
}

// add appends a token that lies within `level` containers, if it obeys the text rules.
func (d *document) add(start, end int32, parent node, level int) *InvalidEvent {
	self, literal := node(len(d.tokens)), d.text[start:end]
	d.tokens = append(d.tokens, token{start: start, end: end, parent: parent, next: self + 1})
	t, holder := &d.tokens[self], &d.tokens[parent]
	isKey := holder.kind == Object && holder.count%2 == 0
	if t.link = holder.count; level > 0 {
		holder.count++
	}
	switch literal[0] {
	case '"':
		if t.kind, t.escaped = String, bytes.IndexByte(literal, '\\') >= 0; isKey {
			if t.link = self + 1; t.escaped && !utf8.Valid(d.string(self)) {
				return invalid(d.pointer(parent), NotJSON, "a key holds half of a surrogate pair")
			}
		}
	case '{', '[':
		if t.kind = Array; literal[0] == '{' {
			t.kind = Object
		}
		if level == MaxDepth {
			return tooDeep("/" + strings.Split(d.pointer(self), "/")[1])
		}
	case 't', 'f':
		t.kind = Boolean
	case 'n':
		t.kind = Null
	default:
		if t.kind = Integer; len(literal) > mostFiniteDigits || !isDigits(literal) {
			if number := numberIn(literal); math.IsInf(number.value, 0) {
				return invalid(d.pointer(self), NotJSON, "a number that overflows a double")
			} else if !number.isWhole() {
				t.kind = Fraction
			}
		}
	}
	return nil
}

// syntaxError leaves out jsontext's own message, which quotes the text.
func syntaxError(err error) *InvalidEvent {
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok && !errors.Is(err, io.ErrUnexpectedEOF) {
		return invalid("", NotJSON, fmt.Sprintf("not JSON at byte %d", syntax.ByteOffset))
	}
	early := invalid("", NotJSON, "not JSON: the text ends before the value does")
	early.endsEarly = true
	return early
}
