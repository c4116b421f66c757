package contract

import (
	"bytes"
	"iter"
	"strconv"
)

func (d *document) literal(n node) []byte {
	return d.text[d.tokens[n].start:d.tokens[n].end]
}

// string may return a part of the text itself.
func (d *document) string(n node) []byte {
	literal := d.literal(n)
	if d.tokens[n].escaped {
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
	if d.hasPlainlyNoRepeat(object) {
		return
	}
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

// hasPlainlyNoRepeat spares a small object the map.
func (d *document) hasPlainlyNoRepeat(object node) bool {
	const mostKeys = 16
	for key := object + 1; key < d.tokens[object].next; key = d.tokens[key+1].next {
		if d.tokens[key].escaped || d.tokens[object].count > mostKeys {
			return false
		}
		for earlier := object + 1; earlier < key; earlier = d.tokens[earlier+1].next {
			if bytes.Equal(d.literal(earlier), d.literal(key)) {
				return false
			}
		}
	}
	return true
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
