package contract

import (
	"cmp"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// An encoder writes Go values as JSON. It refuses only what JSON cannot hold; the text is checked afterwards.
type encoder struct {
	rules []Rule
	text  []byte
	path  []string
	err   *InvalidEvent
}

var verbatim = append([]jsontext.Options{jsontext.PreserveRawStrings(true)}, lenient...)

func (e *encoder) refuse(code Code, message string) {
	var pointer strings.Builder
	for _, key := range e.path {
		pointer.WriteString(step(key))
	}
	e.err = cmp.Or(e.err, invalid(pointer.String(), code, message))
}

func (e *encoder) write(text string) { e.text = append(e.text, text...) }

func (e *encoder) quote(text string) {
	var ok bool
	if e.text, ok = appendQuoted(e.text, text); !ok {
		e.refuse(NotJSON, "a string that is not UTF-8")
	}
}

func (e *encoder) number(n Number) {
	if math.IsNaN(n.value) || math.IsInf(n.value, 0) {
		e.refuse(NotJSON, "NaN and Infinity are not JSON")
	}
	e.write(n.String())
}

// isNil tells whether a field that may be left out is. An interface may also hold a nil pointer.
func isNil(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Interface:
		return v.IsNil() || isNil(v.Elem())
	case reflect.Pointer, reflect.Slice, reflect.Map:
		return v.IsNil()
	}
	return false
}

// isCollection is true of the types whose nil is empty, where null is not allowed.
func isCollection(v reflect.Value) bool {
	return v.Kind() == reflect.Map || v.Kind() == reflect.Slice && v.Type() != rawType
}

func (e *encoder) encode(rule int, v reflect.Value) {
	switch r := &e.rules[rule]; {
	case e.err != nil:
	case len(e.path) > MaxDepth: // also ends a value that holds itself
		e.err = tooDeep(step(e.path[0]))
	case len(e.text) > MaxEventBytes:
		e.err = tooLarge()
	case isNil(v) && (r.Types&Null != 0 || !isCollection(v)):
		e.write("null")
	case v.Type() == rawType:
		if compact, err := jsontext.AppendFormat(e.text, v.Bytes(), verbatim...); err != nil {
			e.refuse(NotJSON, "a json.RawMessage that is not one JSON value")
		} else {
			e.text = compact
		}
	case v.Kind() == reflect.Pointer:
		e.encode(rule, v.Elem())
	case v.Kind() == reflect.Interface:
		e.encodeVariant(r, v.Elem())
	case v.Type() == intType:
		e.write(v.Interface().(Int).String())
	case v.Type() == numberType:
		e.number(v.Interface().(Number))
	case v.Kind() == reflect.String:
		e.quote(v.String())
	case v.Kind() == reflect.Bool:
		e.write(strconv.FormatBool(v.Bool()))
	case v.Kind() == reflect.Int64:
		e.write(strconv.FormatInt(v.Int(), 10))
	case v.Kind() == reflect.Float64:
		e.number(NumberOf(v.Float()))
	case r.Branches != nil: // of null and one container
		e.encode(r.Variants[slices.IndexFunc(r.Variants, func(v Variant) bool { return e.rules[v.Rule].Types != Null })].Rule, v)
	case r.Types == Object:
		e.encodeObject(r, v)
	default:
		e.encodeArray(r, v)
	}
}

func (e *encoder) encodeVariant(union *Rule, pointer reflect.Value) {
	i := slices.IndexFunc(union.Variants, func(v Variant) bool { return v.pointerType(e.rules) == pointer.Type() })
	if i < 0 {
		e.refuse(WrongType, "expected one of the union's own types, and got one that embeds it")
	} else if variant := union.Variants[i]; variant.Wrapper != nil {
		e.encode(variant.Rule, pointer.Elem().Field(0))
	} else {
		e.encode(variant.Rule, pointer)
	}
}

// held returns a field's Go value, which is not valid where the rule has only one, and whether it is present.
func (e *encoder) held(field *Field, holder reflect.Value) (v reflect.Value, present bool) {
	switch field.Held {
	case NotHeld:
		return v, field.Required && e.rules[field.Rule].Types != 0
	case AsOmitted:
		return v, !holder.Field(field.index).Bool()
	case AsMaybe:
		v = holder.Field(field.index)
		return v.Field(0), !isNil(v.Field(0)) || v.Field(1).Bool()
	}
	v = holder.Field(field.index)
	nilIsValue := isCollection(v) || e.rules[field.Rule].Types&Null != 0 && v.Type() != rawType
	return v, !isNil(v) || field.Required && nilIsValue
}

// member writes one key and value of an object, or one item of an array.
func (e *encoder) member(holder *Rule, key string, rule int, v reflect.Value) {
	if last := e.text[len(e.text)-1]; last != '{' && last != '[' {
		e.write(",")
	}
	if holder.Types == Object {
		e.quote(key)
		e.write(":")
	}
	e.path = append(e.path, key)
	switch r := &e.rules[rule]; {
	case v.IsValid():
		e.encode(rule, v)
	case r.Types == Null:
		e.write("null")
	case r.Types == String:
		e.quote(r.Values[0])
	default:
		e.write(r.Values[0])
	}
	e.path = e.path[:len(e.path)-1]
}

func (e *encoder) encodeObject(r *Rule, holder reflect.Value) {
	e.write("{")
	for i := range r.Fields {
		if v, present := e.held(&r.Fields[i], holder); present {
			e.member(r, r.Fields[i].Key, r.Fields[i].Rule, v)
		}
	}
	if e.rules[r.Rest].Types != 0 || r.Struct == nil {
		keys := rest(holder).MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
		for _, key := range keys {
			if _, found := r.fieldIndex[key.String()]; found {
				e.path = append(e.path, key.String())
				e.refuse(UnknownKey, "a declared key cannot go in Extra")
			}
			e.member(r, key.String(), r.Rest, rest(holder).MapIndex(key))
		}
	}
	e.write("}")
}

func (e *encoder) encodeArray(r *Rule, holder reflect.Value) {
	e.write("[")
	written := 0
	add := func(index int, v reflect.Value) {
		if written < index {
			e.path = append(e.path, strconv.Itoa(written))
			e.refuse(Missing, "missing, though a later item is set")
		}
		e.member(r, strconv.Itoa(index), r.item(index), v)
		written++
	}
	for i := range r.Fields {
		if v, present := e.held(&r.Fields[i], holder); present {
			add(i, v)
		}
	}
	if e.rules[r.Rest].Types != 0 || r.Struct == nil {
		for i := range rest(holder).Len() {
			add(len(r.Fields)+i, rest(holder).Index(i))
		}
	}
	e.write("]")
}
