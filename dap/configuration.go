package dap

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"jdbg/internal/listen"
	"jdbg/vm/options"
)

// settings are the fields that launch and attach share. Fields that jdbg does not know are the editor's own.
type settings struct {
	SourcePaths []string `json:"sourcePaths"`
	JustMyCode  *bool    `json:"justMyCode"`
	NoDebug     bool     `json:"noDebug"`
}

func (s *settings) justMyCode() bool { return s.JustMyCode == nil || *s.JustMyCode }

type attachConfig struct {
	settings
	HostName string          `json:"hostName"`
	Port     json.RawMessage `json:"port"` // a number, or a string of one
}

func (c *attachConfig) address() (string, error) {
	port := strings.Trim(string(c.Port), `"`)
	if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 {
		return "", errors.New(`"port" needs the number, from 1 to 65535, that jdbg run --dap listens on`)
	}
	return net.JoinHostPort(cmp.Or(c.HostName, listen.Loopback), port), nil
}

type launchConfig struct {
	settings
	Program     string             `json:"program"`
	Recording   string             `json:"recording"`
	MainClass   string             `json:"mainClass"`
	ClassPaths  []string           `json:"classPaths"`
	ModulePaths []string           `json:"modulePaths"`
	Args        json.RawMessage    `json:"args"`
	VMArgs      json.RawMessage    `json:"vmArgs"`
	Cwd         string             `json:"cwd"`
	Env         map[string]*string `json:"env"`
	Console     string             `json:"console"`
	StopOnEntry bool               `json:"stopOnEntry"`
	JavaHome    string             `json:"javaHome"`
}

// terminal returns the kind of terminal that the program wants, or "".
func (c *launchConfig) terminal() (string, error) {
	switch c.Console {
	case "", "internalConsole":
		return "", nil
	case "integratedTerminal", "externalTerminal":
		return strings.TrimSuffix(c.Console, "Terminal"), nil
	}
	return "", fmt.Errorf(`"console" must be internalConsole, integratedTerminal or externalTerminal, not %q`, c.Console)
}

// javaArgs returns the command line that the configuration stands for.
func (c *launchConfig) javaArgs() ([]string, error) {
	vmArgs, vmErr := words("vmArgs", c.VMArgs)
	args, argsErr := words("args", c.Args)
	main, mainErr := c.main()
	if err := cmp.Or(vmErr, argsErr, mainErr); err != nil {
		return nil, err
	}
	for _, option := range [][2]string{
		{"--jdk", c.JavaHome},
		{"-cp", strings.Join(c.ClassPaths, string(os.PathListSeparator))},
		{"-p", strings.Join(c.ModulePaths, string(os.PathListSeparator))},
	} {
		if option[1] != "" {
			vmArgs = append(vmArgs, option[:]...)
		}
	}
	return slices.Concat(vmArgs, main, args), nil
}

func (c *launchConfig) main() ([]string, error) {
	switch extension := filepath.Ext(c.Program); {
	case c.Program == "" && c.MainClass == "":
		return nil, errors.New(`say what to run, in "mainClass" or "program"`)
	case c.Program != "" && c.MainClass != "":
		return nil, errors.New(`give "mainClass" or "program", not both`)
	case strings.HasSuffix(c.MainClass, ".java"): // as other Java debuggers allow
		return existing("mainClass", c.MainClass)
	case strings.HasPrefix(c.MainClass, "-") || strings.HasPrefix(c.MainClass, "@"):
		return nil, fmt.Errorf(`"mainClass" needs the name of a class, not %q`, c.MainClass)
	case len(c.ModulePaths) > 0 && strings.Contains(c.MainClass, "/"):
		return []string{"-m", c.MainClass}, nil
	case len(c.ModulePaths) > 0 && c.MainClass != "":
		return []string{"--add-modules", "ALL-MODULE-PATH", c.MainClass}, nil
	case c.MainClass != "":
		return []string{c.MainClass}, nil
	case extension == ".jar":
		return existing("program", c.Program, "-jar")
	case extension == ".java":
		return existing("program", c.Program)
	}
	return nil, fmt.Errorf(`"program" needs a .java or .jar file, not %q`, c.Program)
}

func existing(field, file string, before ...string) ([]string, error) {
	file, err := filepath.Abs(file)
	if err == nil {
		_, err = os.Stat(file)
	}
	if err != nil {
		return nil, fmt.Errorf("%q: %w", field, err)
	}
	return append(before, file), nil
}

// words reads a list of strings, or one string that it splits as java splits JDK_JAVA_OPTIONS.
func words(field string, value json.RawMessage) ([]string, error) {
	var list []string
	if decode(value, &list) == nil {
		return list, nil
	}
	var line string
	if decode(value, &line) != nil {
		return nil, fmt.Errorf("%q needs a string or a list of strings", field)
	}
	list, ok := options.SplitWords(line)
	if !ok {
		return nil, fmt.Errorf("%q has a quote that is not closed", field)
	}
	return list, nil
}

// enter gives this process the program's working directory and environment, until leave is called, even if it fails.
func (c *launchConfig) enter() (leave func(), err error) {
	directory, _ := os.Getwd() // if it has been removed, there is no going back to it
	environment := os.Environ()
	leave = func() {
		_ = os.Chdir(directory)
		os.Clearenv()
		for _, variable := range environment {
			name, value, _ := strings.Cut(variable, "=")
			_ = os.Setenv(name, value)
		}
	}
	if err := os.Chdir(cmp.Or(c.Cwd, ".")); err != nil {
		return leave, fmt.Errorf(`"cwd": %w`, err)
	}
	for name, value := range c.Env {
		if err = os.Unsetenv(name); value != nil {
			err = os.Setenv(name, *value)
		}
		if err != nil {
			return leave, fmt.Errorf(`"env": %q: %w`, name, err)
		}
	}
	return leave, nil
}
