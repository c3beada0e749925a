module jdbg

go 1.27.0

require (
	github.com/go-delve/liner v1.2.2-1
	github.com/google/go-dap v0.12.0
	github.com/gorilla/websocket v1.5.3
	github.com/santhosh-tekuri/jsonschema/v6 v6.0.3
	golang.org/x/arch v0.34.0
	golang.org/x/sys v0.51.0
)

require (
	github.com/clipperhouse/uax29/v2 v2.7.1 // indirect
	github.com/mattn/go-runewidth v0.0.35 // indirect
	golang.org/x/text v0.45.0 // indirect
)

// npm packages can hold Go files.
ignore node_modules
