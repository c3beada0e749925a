module jdbg

go 1.26.0

require golang.org/x/sys v0.50.0

require (
	github.com/go-delve/liner v1.2.2-1
	golang.org/x/arch v0.33.0
)

require github.com/mattn/go-runewidth v0.0.3 // indirect

require (
	github.com/google/go-dap v0.12.0
	github.com/gorilla/websocket v1.5.3
	github.com/santhosh-tekuri/jsonschema/v6 v6.0.3
)

require golang.org/x/text v0.14.0 // indirect

// npm packages can hold Go files.
ignore node_modules
