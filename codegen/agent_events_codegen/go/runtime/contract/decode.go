package contract

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
)

var (
	rawType    = reflect.TypeFor[json.RawMessage]()
	intType    = reflect.TypeFor[Int]()
	numberType = reflect.TypeFor[Number]()
)

// decode stores a value that the rule accepts in a zero Go value of the type that was generated for the rule.
func (d *document) decode(rule int, n node, into reflect.Value) {
	kind := d.tokens[n].kind
	switch goType := into.Type(); {
	case goType == rawType:
		into.SetBytes(bytes.Clone(d.literal(n)))
	case kind == Null:
	case into.Kind() == reflect.Pointer:
		into.Set(reflect.New(goType.Elem()))
		d.decode(rule, n, into.Elem())
	case into.Kind() == reflect.Interface:
		into.Set(d.variant(rule, n))
	case kind == String && d.tokens[n].escaped:
		d.scratch = appendUnquoted(d.scratch[:0], d.literal(n))
		into.SetString(string(d.scratch))
	case kind == String:
		into.SetString(string(d.string(n)))
	case kind == Boolean:
		into.SetBool(d.literal(n)[0] == 't')
	case kind == Object:
		d.decodeObject(&d.rules[d.leaf(rule, n)], n, into)
	case kind == Array:
		d.decodeArray(&d.rules[d.leaf(rule, n)], n, into)
	case goType == intType:
		*into.Addr().Interface().(*Int) = numberIn(d.literal(n)).whole()
	case goType == numberType:
		*into.Addr().Interface().(*Number) = numberIn(d.literal(n))
	case into.Kind() == reflect.Int64:
		into.SetInt(numberIn(d.literal(n)).whole().small)
	default:
		into.SetFloat(numberIn(d.literal(n)).value)
	}
}

// variant returns a pointer to a new struct that holds a value of a union.
func (d *document) variant(union int, n node) reflect.Value {
	leaf, variants := d.leaf(union, n), d.rules[union].Variants
	variant := variants[slices.IndexFunc(variants, func(v Variant) bool { return v.Rule == leaf })]
	pointer := reflect.New(variant.pointerType(d.rules).Elem())
	if variant.Wrapper != nil {
		d.decode(leaf, n, pointer.Elem().Field(0))
	} else {
		d.decode(leaf, n, pointer.Elem())
	}
	return pointer
}

// decodeField takes 0 for a field that is absent.
func (d *document) decodeField(field *Field, n node, holder reflect.Value) {
	switch {
	case field.Held == AsOmitted:
		holder.Field(field.index).SetBool(n == 0)
	case field.Held == NotHeld || n == 0:
	case field.Held == AsValue:
		d.decode(field.Rule, n, holder.Field(field.index))
	case d.tokens[n].kind == Null:
		holder.Field(field.index).Field(1).SetBool(true)
	default:
		d.decode(field.Rule, n, holder.Field(field.index).Field(0))
	}
}

// rest returns the map or the slice for what the rule does not declare. In a struct, it is the last field.
func rest(holder reflect.Value) reflect.Value {
	if holder.Kind() == reflect.Struct {
		return holder.Field(holder.NumField() - 1)
	}
	return holder
}

func (d *document) decodeObject(r *Rule, n node, into reflect.Value) {
	start, hasOthers := d.declared(r, n)
	for i := range r.Fields {
		d.decodeField(&r.Fields[i], d.slots[start+i], into)
	}
	d.slots = d.slots[:start]
	if !hasOthers && r.Struct != nil {
		return
	}
	others := reflect.MakeMap(rest(into).Type())
	raws, areRaw := others.Interface().(map[string]json.RawMessage) // the usual kind, which needs no reflection
	for key, value := range d.members(n) {
		if _, found := r.fieldIndex[string(d.string(key))]; found {
			continue
		} else if areRaw {
			raws[string(d.string(key))] = bytes.Clone(d.literal(value))
		} else {
			element := reflect.New(others.Type().Elem()).Elem()
			d.decode(r.Rest, value, element)
			others.SetMapIndex(reflect.ValueOf(string(d.string(key))), element)
		}
	}
	rest(into).Set(others)
}

func (d *document) decodeArray(r *Rule, n node, into reflect.Value) {
	if length := int(d.tokens[n].count) - len(r.Fields); length > 0 || r.Struct == nil {
		rest(into).Set(reflect.MakeSlice(rest(into).Type(), length, length))
	}
	for index, item := range d.items(n) {
		if index < len(r.Fields) {
			d.decodeField(&r.Fields[index], item, into)
		} else {
			d.decode(r.Rest, item, rest(into).Index(index-len(r.Fields)))
		}
	}
}
