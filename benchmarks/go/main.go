// Times the generated Parse beside santhosh-tekuri/jsonschema followed by encoding/json.
//
// The peer validates against the event's own definition, which is far quicker than the whole bundle.
// It then decodes into a plain struct with the fields of ours, and drops unknown keys.
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"runtime"
	"strings"
	"syscall"
	"time"

	"events/apex"
	"events/contract"
	"events/mobilerun"
	"events/pandaagi"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

const rounds = 15

func main() {
	runtime.GOMAXPROCS(1)
	race("apex", apex.Parse)
	race("mobilerun", mobilerun.Parse)
	race("pandaagi", pandaagi.Parse)
}

type definition struct {
	schema *jsonschema.Schema
	plain  reflect.Type
}

func race[E interface{ EventType() string }](family string, parse func([]byte, ...contract.Option) (E, error)) {
	compiler, definitions := jsonschema.NewCompiler(), map[string]definition{}
	ours := func(line []byte) { must(parse(line)) }
	peer := func(line []byte) {
		value := must(jsonschema.UnmarshalJSON(bytes.NewReader(line)))
		own := definitions[value.(map[string]any)["type"].(string)]
		must(0, own.schema.Validate(value))
		must(0, json.Unmarshal(line, reflect.New(own.plain).Interface()))
	}
	for _, workload := range []string{"small", "mixed", "nested"} {
		content := must(os.ReadFile(fmt.Sprintf("workloads/%s.%s.jsonl", family, workload)))
		lines := bytes.Split(bytes.TrimSpace(content), []byte("\n"))
		for _, line := range lines {
			if event := must(parse(line)); definitions[event.EventType()].schema == nil {
				typed := reflect.TypeOf(event).Elem()
				schema := compiler.MustCompile(fmt.Sprintf("events/%s.schema.json#/definitions/%s", family, typed.Name()))
				definitions[event.EventType()] = definition{schema, plain(typed)}
			}
		}
		ourBest, peerBest := time.Hour, time.Hour
		for range rounds {
			ourBest, peerBest = min(ourBest, timed(ours, lines)), min(peerBest, timed(peer, lines))
		}
		fmt.Println(family, workload, ourBest.Seconds(), peerBest.Seconds())
	}
}

// plain is the type that a stock generator writes in place of ours: it has no methods, and a union is `any`.
func plain(ours reflect.Type) reflect.Type {
	switch {
	case ours == reflect.TypeFor[json.RawMessage]():
		return ours
	case ours == reflect.TypeFor[contract.Int]():
		return reflect.TypeFor[int64]()
	case ours == reflect.TypeFor[contract.Number]():
		return reflect.TypeFor[float64]()
	case strings.HasPrefix(ours.Name(), "Maybe["):
		return plain(ours.Field(0).Type)
	}
	switch ours.Kind() {
	case reflect.Interface:
		return reflect.TypeFor[any]()
	case reflect.Pointer:
		return reflect.PointerTo(plain(ours.Elem()))
	case reflect.Slice:
		return reflect.SliceOf(plain(ours.Elem()))
	case reflect.Map:
		return reflect.MapOf(ours.Key(), plain(ours.Elem()))
	case reflect.Struct:
		var fields []reflect.StructField
		for field := range ours.Fields() {
			if key, declared := field.Tag.Lookup("key"); declared {
				tag := reflect.StructTag(fmt.Sprintf("json:%q", key))
				fields = append(fields, reflect.StructField{Name: field.Name, Type: plain(field.Type), Tag: tag})
			}
		}
		return reflect.StructOf(fields)
	}
	return ours
}

func timed(work func([]byte), lines [][]byte) time.Duration {
	runtime.GC()
	start := cpuTime()
	for _, line := range lines {
		work(line)
	}
	return cpuTime() - start
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	must(0, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
