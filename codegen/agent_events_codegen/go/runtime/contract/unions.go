package contract

import (
	"slices"
	"strconv"
	"strings"
)

const none = -1

// choose returns the first branch of a union that accepts a value, or none if the union does not.
func (d *document) choose(union int, n node) int {
	r, kind := &d.rules[union], d.tokens[n].kind
	branches := d.candidates(r, n)
	remember := len(branches) > 1 && kind&(Array|Object) != 0
	if remember {
		if chosen, found := d.choices[place{union, n}]; found {
			return chosen
		}
	}
	chosen := none
	for _, branch := range branches {
		if !d.accepts(branch, n) {
			continue
		}
		if chosen != none {
			chosen = none
			break
		}
		if chosen = branch; !r.Exclusive {
			break
		}
	}
	if remember {
		d.choices[place{union, n}] = chosen
	}
	return chosen
}

// candidates leaves out branches that the value's type or tag rules out.
func (d *document) candidates(r *Rule, n node) []int {
	if r.Tag != nil && d.tokens[n].kind == Object {
		if tag := d.member(n, *r.Tag); d.tokens[tag].kind == String {
			if branches, found := r.byTag[string(d.string(tag))]; found {
				return branches
			}
		}
	}
	return r.byType[d.tokens[n].kind]
}

// leaf returns the rule, itself no union, that a valid value is of.
func (d *document) leaf(rule int, n node) int {
	for d.rules[rule].Branches != nil {
		if branches := d.candidates(&d.rules[rule], n); len(branches) == 1 {
			rule = branches[0]
		} else {
			rule = d.choose(rule, n)
		}
	}
	return rule
}

func (d *document) checkUnion(union int, n node) {
	switch {
	case d.choose(union, n) != none:
	case d.hasty:
		d.report(fault{})
	default:
		for _, f := range d.closest(union, n) {
			d.report(f)
		}
	}
}

// closest returns the faults by one of the variants of the value's type and tag: the one with the fewest,
// then with the most required keys present, then the first.
func (d *document) closest(union int, n node) (best []fault) {
	if known, found := d.closests[place{union, n}]; found {
		return known
	}
	r := &d.rules[union]
	var variants []int
	for _, variant := range r.Variants {
		if d.rules[variant.Rule].Types&d.tokens[n].kind == 0 {
			continue
		} else if d.accepts(variant.Rule, n) {
			return []fault{{n, nil, BadFormat, "a match of just one variant, and it matches more"}}
		}
		variants = append(variants, variant.Rule)
	}
	if r.Tag != nil && d.tokens[n].kind == Object {
		tagged := slices.DeleteFunc(slices.Clone(variants), func(rule int) bool { return !d.takesTag(rule, *r.Tag, n) })
		if len(tagged) == 0 {
			return []fault{d.badTag(variants, r.Tag, n)}
		}
		variants = tagged
	}
	mostPresent := 0
	for _, variant := range variants {
		faults, present := slices.Clone(d.attempt(variant, n, false)), d.requiredPresent(variant, n)
		if best == nil || len(faults) < len(best) || len(faults) == len(best) && present > mostPresent {
			best, mostPresent = faults, present
		}
	}
	if d.closests == nil {
		d.closests = map[place][]fault{}
	}
	d.closests[place{union, n}] = best
	return best
}

func (d *document) takesTag(rule int, tag string, object node) bool {
	field := d.rules[rule].field(tag)
	if field == nil {
		return true
	} else if value := d.member(object, tag); value != 0 {
		return d.accepts(field.Rule, value)
	}
	return !field.Required
}

func (d *document) badTag(variants []int, tag *string, object node) fault {
	const mostListed = 12
	var listed []string
	for _, variant := range variants {
		for _, value := range d.rules[d.rules[variant].field(*tag).Rule].Values {
			if !slices.Contains(listed, strconv.Quote(value)) {
				listed = append(listed, strconv.Quote(value))
			}
		}
	}
	if len(listed) > mostListed {
		listed = append(listed[:mostListed], "and more")
	}
	expected := "one of " + strings.Join(listed, ", ")
	switch value := d.member(object, *tag); {
	case value == 0:
		return fault{object, tag, Missing, expected}
	case d.tokens[value].kind == String:
		return fault{value, nil, UnknownValue, expected}
	default:
		return fault{value, nil, WrongType, expected}
	}
}

func (d *document) requiredPresent(rule int, n node) (present int) {
	for _, field := range d.rules[rule].Fields {
		if field.Required && d.tokens[n].kind == Object && d.member(n, field.Key) != 0 {
			present++
		}
	}
	return present
}
