// What a program does with the package, beyond what the vectors try.
package usage

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"reflect"
	"strings"
	"sync"
	"testing"
	"testing/iotest"

	"agentevents/apex"
	"agentevents/awkward"
	"agentevents/contract"
)

func equal(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

// outcome is the text, or else the pointer and the code of the first problem.
func outcome(text []byte, err error) string {
	if invalid, ok := errors.AsType[*contract.InvalidEvent](err); ok {
		return invalid.Problems[0].Pointer + " " + string(invalid.Problems[0].Code)
	}
	return string(text)
}

func parse[T any](t *testing.T, text string) T {
	t.Helper()
	event, err := awkward.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return event.(T)
}

func TestValuesHaveTheirTypes(t *testing.T) {
	scalars := parse[*awkward.Scalars](t, `{"kind":"scalars","surely":3.0,"small":1,"small":2e1,"SMALL":[ 1 ],
		"any_size":123456789012345678901234567890,"price":19.99,"maybe":null,"free":null}`)
	huge, _ := new(big.Int).SetString("123456789012345678901234567890", 10)
	equal(t, scalars, &awkward.Scalars{
		Surely: new(contract.IntOf(3)), Small: new(int64(20)), AnySize: new(contract.BigInt(huge)),
		Price: new(contract.NumberOf(19.99)), Maybe: contract.Maybe[*string]{Null: true},
		Free: json.RawMessage("null"), Extra: map[string]json.RawMessage{"SMALL": json.RawMessage("[ 1 ]")},
	})
	_, fits := scalars.AnySize.Int64()
	equal(t, fits, false)
	equal(t, parse[*awkward.Unions](t, `{"kind":"unions","scalar":true,"open_word":"low"}`), &awkward.Unions{
		Scalar: &awkward.UnionsScalarBoolean{Value: true}, OpenWord: new(awkward.UnionsOpenWordLow),
	})
}

func TestAnEventDoesNotShareTheCallersBytes(t *testing.T) {
	text := []byte(`{"type":"tool-result","toolCallId":"1","toolName":"ls","result":[1],"more":2}`)
	event, _ := apex.Parse(text)
	want := string(text)
	clear(text)
	equal(t, outcome(apex.Marshal(event)), want)
}

func TestWritingChecks(t *testing.T) {
	loop := &awkward.Tree{}
	loop.Children = []*awkward.Tree{loop, loop}
	extra := func(key, value string) awkward.Event {
		return &awkward.TwinA{Extra: map[string]json.RawMessage{key: json.RawMessage(value)}}
	}
	for want, event := range map[string]awkward.Event{
		`{"kind":"scalars","surely":null}`:             &awkward.Scalars{},
		`{"kind":"containers","tree":{"children":[]}}`: &awkward.Containers{Tree: &awkward.Tree{}},
		`{"kind":"unions","loose":{"t":"x","x":0}}`:    &awkward.Unions{Loose: &awkward.UnionsLooseX{}},
		`{"kind":"names","id":"\u2028\u009b\n"}`:       &awkward.StreamEvent{ID: new("\u2028\u009b\n")},
		`{"kind":"twin","a":0,"x":[1,"\ud83d"]}`:       extra("x", "[1,\n \"\\ud83d\"]"),
		"/y not_json":                                  extra("y", `1,"a":2`),
		"/z not_json":                                  extra("z", `1e999`),
		"/a unknown_key":                               extra("a", "1"),
		"/small out_of_range":                          &awkward.Scalars{Small: new(int64(256))},
		"/ratio not_json":                              &awkward.Scalars{Ratio: new(contract.NumberOf(math.NaN()))},
		"/id not_json":                                 &awkward.StreamEvent{ID: new("\xff")},
		"/flag unknown_value":                          &awkward.StreamEvent{Flag: new(awkward.StreamFlag("TRUE"))},
		"/sum/left missing":                            &awkward.Unions{Sum: &awkward.Sum2{}},
		"/row/0 missing":                               &awkward.Containers{Row: &awkward.ContainersRow{Rest: []contract.Number{{}}}},
		"/tree too_deep":                               &awkward.Containers{Tree: loop},
		" too_large":                                   &awkward.StreamEvent{ID: new(strings.Repeat("a", contract.MaxEventBytes))},
		" wrong_type":                                  (*awkward.TwinA)(nil),
	} {
		equal(t, outcome(awkward.Marshal(event)), want)
	}
	equal(t, outcome(apex.Marshal(&apex.UnknownEvent{Type: "new", JSON: []byte(`{"type":"text-delta"}`)})), "/text missing")
}

func TestEncodingJSONChecksToo(t *testing.T) {
	var holder struct{ Delta apex.TextDeltaEvent }
	equal(t, outcome(nil, json.Unmarshal([]byte(`{"Delta":{"type":"text-delta","TEXT":"a"}}`), &holder)), "/text missing")
	equal(t, json.Unmarshal([]byte(`{"Delta":{"type":"text-delta","text":"a"}}`), &holder), nil)
	equal(t, outcome(json.Marshal(holder)), `{"Delta":{"type":"text-delta","text":"a"}}`)
}

func TestHalvesOfAnEmojiCanBeJoined(t *testing.T) {
	var text string
	for event := range apex.Read(strings.NewReader(`{"type":"text-delta","text":"a\t\ud83d"}
		{"type":"text-delta","text":"\ude00\ud83d\ude00\ud83d"}`)) {
		text += event.(*apex.TextDeltaEvent).Text
	}
	equal(t, contract.Clean(text), "a\t😀😀\ufffd")
}

func TestReadAccountsForEveryLine(t *testing.T) {
	const good = `{"type":"text-delta","text":"a"}`
	read := func(r io.Reader) (seen []string) {
		for event, err := range apex.Read(r) {
			if invalid, ok := errors.AsType[*contract.InvalidEvent](err); ok {
				seen = append(seen, fmt.Sprintf("%d %s %s", invalid.Line, invalid.Problems[0].Code, invalid.Raw))
			} else if err != nil {
				seen = append(seen, err.Error())
			} else {
				seen = append(seen, event.EventType())
			}
		}
		return seen
	}
	log := "\ufeff" + good + "\r\n\r\n \t\n  " + good + "\n{\n" + strings.Repeat("x", contract.MaxEventBytes+9) + "\n" + good + "\n{\"ty"
	equal(t, read(strings.NewReader(log)), []string{"text-delta", "text-delta", "5 not_json {", "6 too_large ", "text-delta", `8 cut_off {"ty`})
	equal(t, read(io.MultiReader(strings.NewReader(good+"\n"), iotest.ErrReader(errors.New("gone")))), []string{"text-delta", "gone"})
}

func TestErrorsAreBoundedAndQuoteNoText(t *testing.T) {
	_, err := awkward.Parse([]byte(`{"kind":"containers","holes":[`+strings.Repeat("1,", 5000)+`1]}`), contract.WithType("containers"))
	invalid := err.(*contract.InvalidEvent)
	equal(t, []any{len(invalid.Problems), invalid.HasMore, invalid.Problems[999].Pointer}, []any{1000, true, "/holes/999"})
	for _, text := range []string{`{"counts":{"\u001b[2J":"secret"}}`, `{"holes":[secret]}`, `{"kind":"secret"}`} {
		_, err := awkward.Parse([]byte(text), contract.WithType("containers"))
		equal(t, strings.Contains(err.Error(), "secret") || strings.Contains(err.Error(), "\x1b"), false)
	}
}

func TestNestedUnionsEndInTime(t *testing.T) {
	nested := func(innermost string) []byte {
		return []byte(`{"kind":"unions","sum":` + strings.Repeat(`{"b":1,"left":`, 120) + innermost + strings.Repeat("}", 121))
	}
	event, err := awkward.Parse(nested("1"))
	equal(t, err, nil)
	equal(t, event.EventType(), "unions")
	_, err = awkward.Parse(nested("null"), contract.WithType("unions"))
	equal(t, outcome(nil, err), "/sum"+strings.Repeat("/left", 120)+" wrong_type")
}

func TestGoroutinesMayShareThePackage(t *testing.T) {
	var group sync.WaitGroup
	for n := range 200 {
		group.Go(func() {
			text := fmt.Sprintf(`{"type":"text-delta","text":"%d\n"}`, n)
			event, _ := apex.Parse([]byte(text))
			equal(t, outcome(apex.Marshal(event)), text)
		})
	}
	group.Wait()
}
