package contract

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"strconv"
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
	settled    bool // for an object, that its repeated keys have been merged
}

// A document is a text that obeys the text rules, cut into tokens.
type document struct {
	text    []byte
	tokens  []token
	buffer  bytes.Buffer
	decoder jsontext.Decoder
	checker
}

var documents = sync.Pool{New: func() any { return new(document) }}

// With AllowInvalidUTF8, jsontext takes an escaped half. The bytes themselves are checked first.
var lenient = []jsontext.Options{jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)}

func (d *document) release() {
	const mostKept = 1 << 20
	if len(d.text) <= mostKept {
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
	if err := d.readValue(0, 1); err != nil {
		return err
	}
	if rest := bytes.TrimLeft(text[d.tokens[0].end:], " \t\r\n"); len(rest) > 0 {
		return invalid("", NotJSON, fmt.Sprintf("not JSON at byte %d: text follows the value", len(text)-len(rest)))
	}
	return nil
}

func (d *document) readValue(parent node, level int) *InvalidEvent {
	self := node(len(d.tokens))
	if kind := d.decoder.PeekKind(); kind == '{' || kind == '[' {
		return d.readContainer(parent, level, kind)
	}
	literal, err := d.decoder.ReadValue()
	if err != nil {
		return syntaxError(err)
	}
	end := int32(d.decoder.InputOffset())
	d.tokens = append(d.tokens, token{start: end - int32(len(literal)), end: end, parent: parent, next: self + 1})
	switch kind := &d.tokens[self].kind; literal[0] {
	case '"':
		*kind = String
	case 't', 'f':
		*kind = Boolean
	case 'n':
		*kind = Null
	default:
		*kind = Integer
		if len(literal) > 300 || !isDigits(literal) {
			number := numberIn(literal)
			if math.IsInf(number.value, 0) {
				return invalid(string(d.decoder.StackPointer()), NotJSON, "a number that overflows a double")
			} else if !number.isWhole() {
				*kind = Fraction
			}
		}
	}
	return nil
}

func (d *document) readContainer(parent node, level int, opening jsontext.Kind) *InvalidEvent {
	self, kind, closing := node(len(d.tokens)), Array, jsontext.Kind(']')
	if opening == '{' {
		kind, closing = Object, '}'
	}
	if _, err := d.decoder.ReadToken(); err != nil {
		return syntaxError(err)
	}
	if level > MaxDepth {
		for key := range d.decoder.StackPointer().Tokens() {
			return tooDeep(step(key))
		}
	}
	start, count := int32(d.decoder.InputOffset())-1, int32(0)
	d.tokens = append(d.tokens, token{})
	for ; d.decoder.PeekKind() != closing; count++ {
		if kind == Object {
			key := node(len(d.tokens))
			if err := d.readValue(self, level); err != nil {
				return err
			}
			if d.tokens[key].link = key + 1; d.isEscaped(key) && !utf8.Valid(d.string(key)) {
				return invalid(string(d.decoder.StackPointer().Parent()), NotJSON, "a key holds half of a surrogate pair")
			}
		}
		member := len(d.tokens)
		if err := d.readValue(self, level+1); err != nil {
			return err
		}
		d.tokens[member].link = count
	}
	if _, err := d.decoder.ReadToken(); err != nil {
		return syntaxError(err)
	}
	d.tokens[self] = token{start, int32(d.decoder.InputOffset()), parent, node(len(d.tokens)), count, 0, kind, false}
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

func (d *document) literal(n node) []byte {
	return d.text[d.tokens[n].start:d.tokens[n].end]
}

func (d *document) isEscaped(n node) bool {
	return bytes.IndexByte(d.literal(n), '\\') >= 0
}

// string may return a part of the text itself.
func (d *document) string(n node) []byte {
	literal := d.literal(n)
	if d.isEscaped(n) {
		return appendUnquoted(nil, literal)
	}
	return literal[1 : len(literal)-1]
}

func (d *document) items(array node) iter.Seq2[int, node] {
	return func(yield func(int, node) bool) {
		for index, n := 0, array+1; n < d.tokens[array].next && yield(index, n); index++ {
			n = d.tokens[n].next
		}
	}
}

// members yields each key of an object once, with its last value.
func (d *document) members(object node) iter.Seq2[node, node] {
	return func(yield func(key, value node) bool) {
		d.settle(object)
		for key := object + 1; key < d.tokens[object].next; key = d.tokens[key+1].next {
			if value := d.tokens[key].link; value != 0 && !yield(key, value) {
				return
			}
		}
	}
}

func (d *document) member(object node, name string) node {
	for key, value := range d.members(object) {
		if string(d.string(key)) == name {
			return value
		}
	}
	return 0
}

// settle lets the first of a repeated key stand for the last value, and the others for none.
func (d *document) settle(object node) {
	if d.tokens[object].settled {
		return
	}
	d.tokens[object].settled = true
	first := map[string]node{}
	for key := object + 1; key < d.tokens[object].next; key = d.tokens[key+1].next {
		if earlier, repeats := first[string(d.string(key))]; repeats {
			d.tokens[earlier].link, d.tokens[key].link = key+1, 0
			d.tokens[object].count--
		} else {
			first[string(d.string(key))] = key
		}
	}
}

func (d *document) pointer(n node) string {
	if n == 0 {
		return ""
	}
	parent := d.tokens[n].parent
	if d.tokens[parent].kind == Object {
		return d.pointer(parent) + step(string(d.string(n-1)))
	}
	return d.pointer(parent) + "/" + strconv.Itoa(int(d.tokens[n].link))
}
