// Command tool-calls lists the tool calls of an Apex log, and reports its invalid lines.
//
//	agent-events vendor events --family apex --lang go
//	go run . < ../logs/apex.jsonl
package main

import (
	"fmt"
	"os"

	"agentevents/apex"
	"agentevents/contract"
)

func main() {
	status := 0
	for event, err := range apex.Read(os.Stdin, contract.AllowUnknown()) {
		if err != nil {
			fmt.Fprintln(os.Stderr, err)
			status = 1
		}
		// Text from a log is quoted, so that it cannot command the terminal.
		switch event := event.(type) {
		case *apex.ToolCallCompleteEvent:
			fmt.Printf("call %q\n", event.ToolName)
		case *apex.ToolResultEvent:
			fmt.Printf("result of %q, %d bytes\n", event.ToolName, len(event.Result))
		case *apex.UnknownEvent:
			fmt.Printf("unknown event %q\n", event.Type)
		}
	}
	os.Exit(status)
}
