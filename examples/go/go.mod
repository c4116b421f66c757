module example.com/tool-calls

go 1.26

require agentevents v0.0.0

require github.com/go-json-experiment/json v1.27.2 // indirect

replace agentevents => ./events
