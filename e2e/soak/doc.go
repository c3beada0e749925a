// Package soak tests that a server stays right, responsive and the same size for as long as it is debugged.
//
// Tomcat over H2 takes orders from a few customers, who check every answer. Meanwhile a debugger does whatever
// its seed says, and now and then hangs up. The test is heavy, and -soak sets how long it lasts:
//
//	go test -tags heavy -timeout 40m ./e2e/soak -v -soak 20m -seed 7
package soak
