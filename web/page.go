package web

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"

	"jdbg/inspect/explain"
)

//go:generate npm --prefix page run build
var (
	//go:embed page/dist/page.js
	script string
	//go:embed page/dist/page.css
	style string
)

// The policy lets only this script and this style sheet act, and lets them reach nothing but the socket.
const document = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src '%s'; style-src '%s'; img-src data:; connect-src %s; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>jdbg</title>
<link rel="icon" href="data:,">
<style>%s</style>
</head>
<body>
<div id="page"></div>
<script type="application/json" id="report">%s</script>
<script>%s</script>
</body>
</html>
`

// WriteReport writes a report as one HTML file that needs nothing else.
func WriteReport(w io.Writer, report *explain.Report) error { return writePage(w, report) }

// writePage writes the page, which is live if it has no report.
func writePage(w io.Writer, report *explain.Report) error {
	data, err := json.Marshal(report) // which escapes <, so that no string can end the element
	if err != nil {
		return err
	}
	connect := "'none'"
	if report == nil {
		connect = "'self'"
	}
	_, err = fmt.Fprintf(w, document, hashSource(script), hashSource(style), connect, style, data, script)
	return err
}

func hashSource(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}
