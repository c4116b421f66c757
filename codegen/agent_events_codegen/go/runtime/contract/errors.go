// Package contract has what every family shares: errors, options, numbers, and the code that checks events.
package contract

import (
	"fmt"
	"strconv"
	"strings"
)

// The limits of an event, which are the same in every language.
const (
	MaxEventBytes = 64 << 20
	MaxDepth      = 128
	MaxProblems   = 1000
)

// Code is the kind of a problem. Programs may rely on it; messages may be reworded.
type Code string

// The codes of problems.
const (
	NotJSON      Code = "not_json"
	CutOff       Code = "cut_off"
	TooDeep      Code = "too_deep"
	TooLarge     Code = "too_large"
	UnknownType  Code = "unknown_type"
	Missing      Code = "missing"
	WrongType    Code = "wrong_type"
	UnknownValue Code = "unknown_value"
	OutOfRange   Code = "out_of_range"
	BadFormat    Code = "bad_format"
	BadLength    Code = "bad_length"
	UnknownKey   Code = "unknown_key"
)

// Problem is one fault of an event. Its message quotes nothing from the event.
type Problem struct {
	// Pointer is the JSON pointer of the fault. A missing key points at the key itself.
	Pointer string `json:"pointer"`
	Code    Code   `json:"code"`
	Message string `json:"message"`
}

// String is safe to print: a pointer holds keys of the event, so it is cut short and escaped.
func (p Problem) String() string {
	if p.Pointer == "" {
		return p.Message
	}
	quoted := strconv.Quote(fmt.Sprintf("%.200s", p.Pointer))
	return quoted[1:len(quoted)-1] + ": " + p.Message
}

// InvalidEvent is the error for a text or a value that is not a valid event.
type InvalidEvent struct {
	// Problems has at least one problem, and at most MaxProblems.
	Problems []Problem `json:"problems"`
	// HasMore says that there are problems beyond those.
	HasMore bool `json:"has_more,omitempty"`
	// Line counts from 1. Only Read sets it.
	Line int `json:"line,omitempty"`
	// Raw is the line that Read could not take, unless it was too large.
	Raw []byte `json:"-"`

	endsEarly bool
}

func (e *InvalidEvent) Error() string {
	const shown = 10
	var reasons []string
	for _, problem := range e.Problems[:min(len(e.Problems), shown)] {
		reasons = append(reasons, problem.String())
	}
	if e.HasMore {
		reasons = append(reasons, fmt.Sprintf("and over %d more", len(e.Problems)-shown))
	} else if len(e.Problems) > shown {
		reasons = append(reasons, fmt.Sprintf("and %d more", len(e.Problems)-shown))
	}
	if e.Line > 0 {
		return fmt.Sprintf("line %d: %s", e.Line, strings.Join(reasons, "; "))
	}
	return strings.Join(reasons, "; ")
}

func invalid(pointer string, code Code, message string) *InvalidEvent {
	return &InvalidEvent{Problems: []Problem{{pointer, code, message}}}
}

func tooLarge() *InvalidEvent {
	return invalid("", TooLarge, fmt.Sprintf("larger than the limit of %d MiB", MaxEventBytes>>20))
}

func tooDeep(pointer string) *InvalidEvent {
	return invalid(pointer, TooDeep, fmt.Sprintf("nested deeper than %d levels", MaxDepth))
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

func step(key string) string {
	return "/" + pointerEscapes.Replace(key)
}
