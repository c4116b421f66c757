package contract

import (
	"bytes"
	"encoding/json"
	"reflect"
	"sync"
)

// Option changes how Parse and Read take an event.
type Option struct {
	allowUnknown bool
	eventType    *string
}

// AllowUnknown keeps an event whose type the family does not have, as that family's *UnknownEvent.
func AllowUnknown() Option { return Option{allowUnknown: true} }

// WithType gives the type of an event that travels outside its body: in a header, a topic or an SSE line.
func WithType(eventType string) Option { return Option{eventType: &eventType} }

// Choice is the events that a value may be. It and Family are for generated code.
type Choice struct {
	// Events is the rule of one event, or of a union whose first accepting branch is the event.
	Events int
	// Verdict is a rule that must hold as well, unless the type was given outside a body with no tag.
	Verdict int
}

// Family is the table of a family's rules. E is its Event interface.
type Family[E any] struct {
	Rules  []Rule
	Tag    *string
	ByType map[string]Choice
	// Untyped is for a value that names no type, if that can be valid.
	Untyped *Choice
	Unknown func(eventType string, text json.RawMessage) E

	once sync.Once
}

func (f *Family[E]) open(text []byte) (*document, *InvalidEvent) {
	d := documents.Get().(*document)
	d.use(f.rules())
	return d, d.read(text)
}

func (f *Family[E]) rules() []Rule {
	f.once.Do(func() {
		for i := range f.Rules {
			f.Rules[i].prepare(f.Rules)
		}
	})
	return f.Rules
}

// Parse returns the event that text is, or an *InvalidEvent.
func (f *Family[E]) Parse(text []byte, options ...Option) (event E, _ error) {
	var all Option
	for _, option := range options {
		all.allowUnknown = all.allowUnknown || option.allowUnknown
		if option.eventType != nil {
			all.eventType = option.eventType
		}
	}
	d, err := f.open(text)
	defer d.release()
	if err != nil {
		return event, err
	}
	rule, unknown, err := f.judge(d, all.eventType)
	if unknown != nil && all.allowUnknown {
		return f.Unknown(*unknown, bytes.Clone(d.literal(0))), nil
	} else if err != nil {
		return event, err
	}
	pointer := reflect.New(reflect.TypeOf(f.Rules[rule].Struct).Elem())
	d.decodeObject(&f.Rules[rule], 0, pointer.Elem())
	return pointer.Interface().(E), nil
}

// judge returns the rule of the event that a document is. If its type is not known, that comes with the error.
func (f *Family[E]) judge(d *document, given *string) (rule int, unknown *string, _ *InvalidEvent) {
	if d.tokens[0].kind != Object {
		return 0, nil, invalid("", WrongType, "expected an object")
	}
	var tag node
	if f.Tag != nil {
		tag = d.member(0, *f.Tag)
	}
	var choice Choice
	var known bool
	switch {
	case given != nil:
		if choice, known = f.ByType[*given]; !known {
			return 0, given, invalid("", UnknownType, "unknown event type")
		} else if tag == 0 {
			choice.Verdict = 0
		}
	case tag == 0 && f.Untyped == nil:
		return 0, nil, invalid(step(*f.Tag), Missing, "missing; expected the event's type")
	case tag == 0:
		choice = *f.Untyped
	case d.tokens[tag].kind != String:
		return 0, nil, invalid(step(*f.Tag), WrongType, "expected a string")
	default:
		if choice, known = f.ByType[string(d.string(tag))]; !known {
			return 0, new(string(d.string(tag))), invalid(step(*f.Tag), UnknownType, "unknown event type")
		}
	}
	if faults := d.attempt(choice.Events, 0, false); len(faults) > 0 {
		return 0, nil, d.explain(faults)
	} else if !d.accepts(choice.Verdict, 0) {
		return 0, nil, invalid("", BadFormat, "matches more than one event, where the schema allows just one")
	}
	return d.leaf(choice.Events, 0), nil, nil
}

// Marshal returns a value of the rule's struct as one line of JSON, or an *InvalidEvent.
// For an event, eventType is its type.
func (f *Family[E]) Marshal(rule int, value any, eventType *string) ([]byte, error) {
	return f.write(rule, value, func(d *document) (err *InvalidEvent) {
		if faults := d.attempt(rule, 0, false); len(faults) > 0 {
			return d.explain(faults)
		} else if eventType != nil {
			_, _, err = f.judge(d, eventType)
		}
		return err
	})
}

// MarshalUnknown returns the text of an event of an unknown type as one line. A known type must be valid.
func (f *Family[E]) MarshalUnknown(eventType string, text json.RawMessage) ([]byte, error) {
	return f.write(0, text, func(d *document) *InvalidEvent {
		given := &eventType
		if f.Tag != nil && d.tokens[0].kind == Object && d.member(0, *f.Tag) != 0 {
			given = nil
		}
		if _, unknown, err := f.judge(d, given); unknown == nil {
			return err
		}
		return nil
	})
}

func (f *Family[E]) write(rule int, value any, check func(*document) *InvalidEvent) ([]byte, error) {
	e := encoder{rules: f.rules()}
	if e.encode(rule, reflect.ValueOf(value)); e.err != nil {
		return nil, e.err
	}
	line := asLine(e.text)
	d, err := f.open(line)
	defer d.release()
	if err == nil {
		err = check(d)
	}
	if err != nil {
		return nil, err
	}
	return line, nil
}

// Unmarshal replaces the struct of a rule with the value in text, or returns an *InvalidEvent.
func (f *Family[E]) Unmarshal(rule int, text []byte, pointer any) error {
	d, err := f.open(text)
	defer d.release()
	if err != nil {
		return err
	} else if faults := d.attempt(rule, 0, false); len(faults) > 0 {
		return d.explain(faults)
	}
	into := reflect.ValueOf(pointer).Elem()
	into.SetZero()
	d.decode(rule, 0, into)
	return nil
}

// MarshalEvent is the Marshal of a family's package.
func MarshalEvent(event json.Marshaler) ([]byte, error) {
	if event == nil || isNil(reflect.ValueOf(event)) {
		return nil, invalid("", WrongType, "expected an event, got nil")
	}
	return event.MarshalJSON()
}
