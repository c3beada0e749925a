module jdbg

go 1.26.0

require golang.org/x/sys v0.50.0

require (
	github.com/go-delve/liner v1.2.2-1
	golang.org/x/arch v0.33.0
)

require github.com/mattn/go-runewidth v0.0.3 // indirect
