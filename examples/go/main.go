// Command validate-events checks a JSON Lines file against the vendored schemas of one family:
//
//	go generate && go run . FAMILY FILE
package main

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
)

const maxEventBytes = 64 << 20

func main() {
	if len(os.Args) != 3 {
		fmt.Fprintln(os.Stderr, "usage: validate-events FAMILY FILE")
		os.Exit(2)
	}
	invalid, err := validate(os.Args[1], os.Args[2])
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
	if invalid > 0 {
		os.Exit(1)
	}
}

func validate(family, name string) (invalid int, err error) {
	contract, err := Load(family)
	if err != nil {
		return 0, err
	}
	file, err := os.Open(name)
	if err != nil {
		return 0, err
	}
	defer file.Close()

	lines := bufio.NewScanner(file)
	lines.Buffer(nil, maxEventBytes+len("\r\n"))
	number, events := 1, 0
	for ; lines.Scan(); number++ {
		line := lines.Bytes()
		if number == 1 {
			line = bytes.TrimPrefix(line, []byte("\ufeff"))
		}
		if len(bytes.Trim(line, " \t\r")) == 0 {
			continue
		}
		events++
		problems := contract.Check(line)
		if len(problems) > 0 {
			invalid++
		}
		for _, problem := range problems {
			// A pointer can hold keys of the event, so it is quoted for the terminal's sake.
			fmt.Printf("%s:%d: %.200q: %s\n", name, number, problem.Pointer, problem.Message)
		}
	}
	if err := lines.Err(); err != nil {
		return 0, fmt.Errorf("%s:%d: cannot read a line of at most 64 MiB: %w", name, number, err)
	}
	fmt.Printf("%d events, %d invalid\n", events, invalid)
	return invalid, nil
}
