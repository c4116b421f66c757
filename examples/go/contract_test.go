package main

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

type vector struct {
	Name, Level, Text, Pointer string
	Base64                     []byte
	Valid                      bool
}

func linesOf(t *testing.T, file string) []string {
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(text)), "\n")
}

// Every schema-level vector passes, and the text-level ones that do not are those in known-gaps.txt.
func TestConformance(t *testing.T) {
	files, _ := filepath.Glob("schemas/*.conformance.jsonl")
	gaps := map[string]bool{}
	for _, file := range files {
		contract, err := Load(strings.TrimSuffix(filepath.Base(file), ".conformance.jsonl"))
		if err != nil {
			t.Fatal(err)
		}
		for _, line := range linesOf(t, file) {
			var v vector
			if err := json.Unmarshal([]byte(line), &v); err != nil {
				t.Fatal(err)
			}
			problems := contract.Check(append(v.Base64, v.Text...))
			agrees := v.Valid == (len(problems) == 0)
			if v.Level == "text" {
				if !agrees {
					parts := strings.Split(v.Name, ": ") // the place, then the rule
					gaps[parts[len(parts)-1]] = true
				}
			} else if !agrees || !v.Valid && (len(problems) > 1 || problems[0].Pointer != v.Pointer) {
				t.Errorf("%s: %s: got %v", file, v.Name, problems)
			}
		}
	}
	found, known := slices.Sorted(maps.Keys(gaps)), slices.Sorted(slices.Values(linesOf(t, "known-gaps.txt")))
	if !slices.Equal(found, known) {
		t.Errorf("the gaps are %q, but known-gaps.txt lists %q", found, known)
	}
}
