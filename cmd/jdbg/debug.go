package main

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"jdbg/debugger"
	"jdbg/debugger/launch"
	"jdbg/repl"
)

var replOptions = []option{
	{"--init", " FILE", "run the commands in a file first"},
	{"--source-path", " PATH", "look for source in these folders and jars too"},
}

// newREPL applies replOptions.
func newREPL(program *launch.Program, args arguments, env environment) repl.Config {
	session := repl.Config{Program: program, In: env.stdin, Out: env.stdout, Getenv: env.getenv, CommandFiles: args.given["--init"]}
	for _, path := range args.given["--source-path"] {
		session.SourcePath = append(session.SourcePath, filepath.SplitList(path)...)
	}
	for _, entry := range session.SourcePath {
		if _, err := os.Stat(entry); errors.Is(err, fs.ErrNotExist) {
			env.warn("--source-path names " + entry + ", which does not exist")
		}
	}
	return session
}

func debugCommand(args arguments, env environment) (int, error) {
	config, err := env.configureAlone(args)
	if err != nil {
		return 0, err
	}
	config.World.OwnsProcess = false // Ctrl-C is the REPL's
	program, err := launch.New(config)
	if err != nil {
		return 0, err
	}
	defer program.Close()
	program.Records = true
	session := newREPL(program, args, env)
	if config.Options.Web != "" {
		server, err := servePage(program, env, session.SourcePath...)
		if err != nil {
			return 0, err
		}
		defer server.Close()
		session.Share = func(s *debugger.Session) { server.Show(s, nil) }
	}
	return repl.Run(session)
}
