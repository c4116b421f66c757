module bench

go 1.26

require (
	events v0.0.0
	github.com/santhosh-tekuri/jsonschema/v6 v6.0.3
)

replace events => ./events
