package main

import (
	"bytes"
	"embed"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

//go:generate agent-events vendor schemas
//go:embed schemas/*.schema.json
var bundles embed.FS

var (
	english       = message.NewPrinter(language.English)
	pointerEscape = strings.NewReplacer("~", "~0", "/", "~1")
)

// A Contract holds the schema of each event of one family, by its type.
type Contract map[string]*jsonschema.Schema

// A Problem is one fault, at a JSON pointer. A missing key points at itself.
type Problem struct {
	Pointer, Message string
	wrongTag         bool
}

// Load compiles a vendored family.
func Load(family string) (Contract, error) {
	text, err := bundles.ReadFile(path.Join("schemas", family+".schema.json"))
	if err != nil {
		return nil, fmt.Errorf("the family %q is not vendored", family)
	}
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("urn:bundle", document); err != nil {
		return nil, err
	}
	bundle, err := compiler.Compile("urn:bundle")
	if err != nil {
		return nil, err
	}
	contract := Contract{}
	for _, branch := range bundle.OneOf {
		contract[(*branch.Ref.Properties["type"].Const).(string)] = branch.Ref
	}
	return contract, nil
}

// Check lists what is wrong with one event. It uses the schema of the event's own type,
// where the whole bundle would complain about every other type too.
func (contract Contract) Check(text []byte) []Problem {
	if !utf8.Valid(text) { // encoding/json would replace the bad bytes
		return []Problem{{Message: "not UTF-8"}}
	}
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		return []Problem{{Message: "not JSON: " + err.Error()}}
	}
	event, isObject := value.(map[string]any)
	if !isObject {
		return []Problem{{Message: "expected an object"}}
	}
	tag, _ := event["type"].(string)
	schema, known := contract[tag]
	if !known {
		return []Problem{{Pointer: "/type", Message: fmt.Sprintf("missing or unknown event type %.60q", tag)}}
	}
	if err := schema.Validate(event); err != nil {
		return problemsOf(err.(*jsonschema.ValidationError))
	}
	return nil
}

func problemsOf(failure *jsonschema.ValidationError) (problems []Problem) {
	here := ""
	for _, step := range failure.InstanceLocation {
		here += "/" + pointerEscape.Replace(step)
	}
	switch cause := failure.ErrorKind.(type) {
	case *kind.Required:
		for _, key := range cause.Missing {
			problems = append(problems, Problem{Pointer: here + "/" + pointerEscape.Replace(key), Message: "missing"})
		}
	case *kind.AnyOf, *kind.OneOf:
		problems = closest(failure.Causes, here)
	case *kind.Schema, *kind.Reference, *kind.Group:
		for _, inner := range failure.Causes {
			problems = append(problems, problemsOf(inner)...)
		}
	case *kind.Pattern, *kind.Not: // the library's words would quote a whole screenshot
		problems = []Problem{{Pointer: here, Message: "does not match its pattern"}}
	default:
		_, wrongTag := cause.(*kind.Const)
		problems = []Problem{{here, cause.LocalizedString(english), wrongTag}}
	}
	// The library visits keys in no fixed order, and may blame one place twice.
	slices.SortStableFunc(problems, func(a, b Problem) int { return strings.Compare(a.Pointer, b.Pointer) })
	return slices.CompactFunc(problems, func(a, b Problem) bool { return a.Pointer == b.Pointer })
}

// closest picks the branch of a union that the value was meant for:
// one of its own JSON type and tag, and among those the one with the fewest problems.
func closest(branches []*jsonschema.ValidationError, here string) (best []Problem) {
	var least []int
	for _, branch := range branches {
		problems := problemsOf(branch)
		distance := []int{0, 0, len(problems)}
		for _, problem := range problems {
			if problem.Pointer == here {
				distance[0] = 1
			}
			if problem.wrongTag {
				distance[1] = 1
			}
		}
		if best == nil || slices.Compare(distance, least) < 0 {
			best, least = problems, distance
		}
	}
	for _, problem := range best {
		if problem.wrongTag { // no branch was meant, so this one's fields are beside the point
			return []Problem{{Pointer: problem.Pointer, Message: "unknown variant"}}
		}
	}
	return best
}
