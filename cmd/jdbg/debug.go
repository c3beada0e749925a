package main

import (
	"fmt"
	"path/filepath"
	"strings"

	"jdbg/debugger"
	"jdbg/debugger/launch"
	"jdbg/repl"
)

const debugUsage = "[--init FILE] [--source-path PATH] JAVA_ARGS"

// debugCommand runs the REPL. Its own options come first.
func debugCommand(args []string, env environment) int {
	session := repl.Config{In: env.stdin, Out: env.stdout, Getenv: env.getenv}
	for len(args) > 0 {
		option, value, joined := strings.Cut(args[0], "=")
		if option != "--init" && option != "--source-path" {
			break
		}
		if args = args[1:]; !joined && len(args) == 0 {
			return fail(fmt.Errorf("%s needs a value", option), env)
		} else if !joined {
			value, args = args[0], args[1:]
		}
		if option == "--init" {
			session.CommandFiles = append(session.CommandFiles, value)
		} else {
			session.SourcePath = append(session.SourcePath, filepath.SplitList(value)...)
		}
	}
	config, err := configure(args, env)
	if err != nil {
		return fail(err, env)
	}
	config.World.OwnsProcess = false // Ctrl-C is the REPL's
	if session.Program, err = launch.New(config); err != nil {
		return fail(err, env)
	}
	defer session.Program.Close()
	session.Program.Records = true
	if config.Options.Web != "" {
		server, err := servePage(session.Program, env, session.SourcePath...)
		if err != nil {
			return fail(err, env)
		}
		defer server.Close()
		session.Share = func(s *debugger.Session) { server.Show(s, nil) }
	}
	status, err := repl.Run(session)
	if err != nil {
		return fail(err, env)
	}
	return status
}
