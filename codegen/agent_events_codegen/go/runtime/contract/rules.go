package contract

import (
	"reflect"
	"slices"
	"sync"
)

// Types is a set of JSON's types. It and the rest of this file are for generated code.
type Types uint8

// JSON's types. A number is an Integer or a Fraction.
const (
	Null Types = 1 << iota
	Boolean
	String
	Integer
	Fraction
	Array
	Object
	Any = Object<<1 - 1
)

// Rule says which values may stand at one place. Rules name each other by their index in the family's table,
// where rule 0 takes any value.
type Rule struct {
	Types    Types
	Expected string

	// For a scalar. Numbers are written as in JSON.
	Values                         []string
	Minimum, Maximum, Above, Below string
	MultipleOf                     []string
	Patterns                       []Pattern
	Excluded                       []int

	// Code points, items or keys.
	Shortest int
	Longest  *int

	// For an array or an object: the first items or the declared keys, and the rule of any others.
	Fields []Field
	Rest   int
	Unique bool

	// For a union. Its tag is a key that narrows its objects down.
	Branches  []int
	Exclusive bool
	Tag       *string
	Variants  []Variant

	// A nil pointer to the struct that holds the value, if one does.
	Struct any

	values, factors []Number
	bounds          [4]*Number
	fieldIndex      map[string]int
	byTag           map[string][]int
	byType          map[Types][]int
}

// Pattern is a regular expression that must be found in a string or, if it is Banned, must not.
type Pattern struct {
	Regexp string
	Banned bool

	finder func() func(text []byte) bool
}

// Field is a declared key, or one of the first items of an array.
type Field struct {
	Key      string
	Rule     int
	Required bool
	Held     Held

	index int // in the struct
}

// Held says how a struct holds a field.
type Held uint8

// The ways to hold a field.
const (
	AsValue   Held = iota
	AsMaybe        // in a Maybe
	AsOmitted      // it has one value, and a bool says that it is left out
	NotHeld        // it has one value and is required, or it has none
)

// Variant is a rule that a union comes down to, once the unions inside it are opened.
type Variant struct {
	Rule int
	// Where the union is an interface and the rule has no struct, a nil pointer to the struct that wraps it.
	Wrapper any
}

func (r *Rule) prepare(rules []Rule) {
	numbers := func(literals ...string) (numbers []Number) {
		for _, literal := range literals {
			numbers = append(numbers, numberIn([]byte(literal)))
		}
		return numbers
	}
	if r.Types&(Integer|Fraction) != 0 {
		r.values, r.factors = numbers(r.Values...), numbers(r.MultipleOf...)
	}
	for i, bound := range [...]string{r.Minimum, r.Above, r.Maximum, r.Below} {
		if bound != "" {
			r.bounds[i] = &numbers(bound)[0]
		}
	}
	for i, pattern := range r.Patterns {
		r.Patterns[i].finder = sync.OnceValue(pattern.compile)
	}
	r.fieldIndex = make(map[string]int, len(r.Fields))
	held := 0
	for i, field := range r.Fields {
		r.fieldIndex[field.Key], r.Fields[i].index = i, held
		if field.Held != NotHeld {
			held++
		}
	}
	if r.Branches != nil {
		r.byType = map[Types][]int{}
	}
	for _, branch := range r.Branches {
		for kind := Null; kind <= Object; kind <<= 1 {
			if rules[branch].Types&kind != 0 {
				r.byType[kind] = append(r.byType[kind], branch)
			}
		}
	}
	if r.Tag != nil {
		r.prepareTag(rules)
	}
}

// prepareTag finds, for each string that a branch lists for the tag, the branches that may take it.
func (r *Rule) prepareTag(rules []Rule) {
	r.byTag = map[string][]int{}
	var open []int
	for _, branch := range r.byType[Object] {
		var values []string
		if field := rules[branch].field(*r.Tag); field != nil {
			values = rules[field.Rule].Values
		}
		if values == nil {
			open = append(open, branch)
			for value, branches := range r.byTag {
				r.byTag[value] = append(branches, branch)
			}
		}
		for _, value := range values {
			if r.byTag[value] == nil {
				r.byTag[value] = slices.Clone(open)
			}
			r.byTag[value] = append(r.byTag[value], branch)
		}
	}
}

func (r *Rule) field(key string) *Field {
	if i := slices.IndexFunc(r.Fields, func(field Field) bool { return field.Key == key }); i >= 0 && r.Types == Object {
		return &r.Fields[i]
	}
	return nil
}

// pointerType is the type of the values that stand for the variant in an interface.
func (v Variant) pointerType(rules []Rule) reflect.Type {
	if v.Wrapper != nil {
		return reflect.TypeOf(v.Wrapper)
	}
	return reflect.TypeOf(rules[v.Rule].Struct)
}
