package contract

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A fault is a problem whose pointer and message have not been written yet. Most are dropped before that.
type fault struct {
	at       node
	key      *string // a key of that node, for one that is missing
	code     Code
	expected string
}

type place struct {
	rule int
	at   node
}

// checker is the part of a document that judges it. It stops once it has `limit` faults.
type checker struct {
	rules  []Rule
	faults []fault
	limit  int
	// Only the verdict counts, so that a union need not look for its closest variant.
	hasty bool
	// A stack of the nodes of the declared keys, for each object that is being walked.
	slots []node
	// Nested unions would otherwise judge a place once for every choice above it.
	choices  map[place]int
	closests map[place][]fault
}

func (d *document) use(rules []Rule) {
	d.rules, d.closests = rules, nil
	clear(d.choices)
}

func (d *document) accepts(rule int, n node) bool {
	return len(d.attempt(rule, n, true)) == 0
}

// attempt returns the faults of a value. They are good until the next check.
func (d *document) attempt(rule int, n node, hasty bool) []fault {
	start, limit, wasHasty := len(d.faults), d.limit, d.hasty
	if d.limit, d.hasty = start+MaxProblems+1, hasty; hasty {
		d.limit = start + 1
	}
	d.check(rule, n)
	found := d.faults[start:]
	d.faults, d.limit, d.hasty = d.faults[:start], limit, wasHasty
	return found
}

func (d *document) isFull() bool { return len(d.faults) >= d.limit }

func (d *document) report(f fault) {
	if !d.isFull() {
		d.faults = append(d.faults, f)
	}
}

func (d *document) check(rule int, n node) {
	switch r, kind := &d.rules[rule], d.tokens[n].kind; {
	case rule == 0 || d.isFull():
	case r.Types&kind == 0:
		d.report(fault{n, nil, WrongType, r.Expected})
	case r.Branches != nil:
		d.checkUnion(rule, n)
	case kind == Object:
		d.checkObject(r, n)
	case kind == Array:
		d.checkArray(r, n)
	default:
		if code := d.scalarFault(r, n); code != "" {
			d.report(fault{n, nil, code, r.Expected})
		}
	}
}

func (r *Rule) takesLength(length int) bool {
	return length >= r.Shortest && (r.Longest == nil || length <= *r.Longest)
}

// declared pushes the value of each of the rule's fields, or 0, on d.slots. It returns where they start.
func (d *document) declared(r *Rule, object node) (start int, hasOthers bool) {
	start = len(d.slots)
	d.slots = append(d.slots, make([]node, len(r.Fields))...)
	for key, value := range d.members(object) {
		if i, found := r.fieldIndex[string(d.string(key))]; found {
			d.slots[start+i] = value
		} else {
			hasOthers = true
		}
	}
	return start, hasOthers
}

func (d *document) checkObject(r *Rule, n node) {
	start, hasOthers := d.declared(r, n)
	if !r.takesLength(int(d.tokens[n].count)) {
		d.report(fault{n, nil, BadLength, r.Expected})
	}
	for i := 0; i < len(r.Fields) && !d.isFull(); i++ {
		if field, value := &r.Fields[i], d.slots[start+i]; value != 0 {
			d.checkMember(field.Rule, value)
		} else if field.Required {
			d.report(fault{n, &field.Key, Missing, d.rules[field.Rule].Expected})
		}
	}
	d.slots = d.slots[:start]
	if hasOthers && r.Rest != 0 {
		for key, value := range d.members(n) {
			if _, found := r.fieldIndex[string(d.string(key))]; !found {
				d.checkMember(r.Rest, value)
			}
		}
	}
}

func (d *document) checkMember(rule int, n node) {
	if d.rules[rule].Types == 0 {
		d.report(fault{n, nil, UnknownKey, "no such key"})
	} else {
		d.check(rule, n)
	}
}

func (r *Rule) item(index int) int {
	if index < len(r.Fields) {
		return r.Fields[index].Rule
	}
	return r.Rest
}

func (d *document) checkArray(r *Rule, n node) {
	length := int(d.tokens[n].count)
	room := length
	for index := min(length-1, len(r.Fields)); index >= 0; index-- {
		if d.rules[r.item(index)].Types == 0 {
			room = index
		}
	}
	switch {
	case !r.takesLength(length):
		d.report(fault{n, nil, BadLength, r.Expected})
	case r.Unique && d.hasRepeat(n):
		d.report(fault{n, nil, BadFormat, "an array with no item twice"})
	case length > room:
		d.report(fault{n, nil, BadLength, fmt.Sprintf("an array of at most %d items", room)})
	}
	for index, item := range d.items(n) {
		if index == room || d.isFull() {
			break
		}
		d.check(r.item(index), item)
	}
}

func (d *document) hasRepeat(array node) bool {
	seen := map[string]bool{}
	for _, item := range d.items(array) {
		seen[d.canonical(item)] = true
	}
	return len(seen) < int(d.tokens[array].count)
}

// canonical is the same for two values just if they are equal.
func (d *document) canonical(n node) string {
	var parts []string
	switch d.tokens[n].kind {
	case String:
		return strconv.Quote(string(d.string(n)))
	case Integer:
		return numberIn(d.literal(n)).whole().String()
	case Fraction:
		return numberIn(d.literal(n)).String()
	case Array:
		for _, item := range d.items(n) {
			parts = append(parts, d.canonical(item))
		}
		return "[" + strings.Join(parts, ",") + "]"
	case Object:
		for key, value := range d.members(n) {
			parts = append(parts, d.canonical(key)+d.canonical(value))
		}
		slices.Sort(parts)
		return "{" + strings.Join(parts, ",") + "}"
	}
	return string(d.literal(n))
}

func (d *document) explain(faults []fault) *InvalidEvent {
	err := &InvalidEvent{HasMore: len(faults) > MaxProblems}
	for _, f := range faults[:min(len(faults), MaxProblems)] {
		problem := Problem{d.pointer(f.at), f.code, "expected " + f.expected}
		if f.key != nil {
			problem.Pointer, problem.Message = problem.Pointer+step(*f.key), "missing; "+problem.Message
		}
		err.Problems = append(err.Problems, problem)
	}
	return err
}
