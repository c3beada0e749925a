package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// conditionLine is the marked line of repl/Debuggee.java.
const conditionLine = "7"

// reportREPL measures conditions against HotSpot with a JDI client, and how soon the REPL answers.
func reportREPL(w *workspace, binary string, options []string, _ int) error {
	classes := filepath.Join(w.scratch, "repl")
	sources, _ := filepath.Glob(filepath.Join(w.root, "bench", "repl", "*.java"))
	if err := w.compileOnce(classes, sources)(); err != nil {
		return err
	}
	debug := slices.Concat([]string{binary, "debug", "--jdk", w.jdk.Home}, options, []string{"-cp", classes, "Debuggee"})
	return errors.Join(reportConditions(w, classes, debug), reportAnswers(append(debug, "deep")))
}

func reportConditions(w *workspace, classes string, debug []string) error {
	jdi, err := measure(w.jdk.Tool("java"), "-cp", classes, "JdiClient", classes, conditionLine)
	if err != nil {
		return err
	}
	theirs, err := rate(jdi.output)
	if err != nil {
		return err
	}
	fmt.Printf("| false condition | checks a second | ratio |\n| --- | ---: | ---: |\n| HotSpot and JDI: `i == never` | %d | 1 |\n", theirs)
	for _, condition := range []string{"i == never", "Math.abs(i) == never"} {
		answers, err := askREPL(debug, "break Debuggee.java:"+conditionLine+" if "+condition, "continue")
		if err != nil {
			return err
		}
		ours, err := rate(answers[1].text)
		if err != nil {
			return err
		}
		fmt.Printf("| jdbg: `%s` | %d | %d |\n", condition, ours, ours/theirs)
	}
	fmt.Println()
	return nil
}

func rate(output string) (int64, error) {
	found := regexp.MustCompile(`rate ([1-9]\d*)`).FindStringSubmatch(output)
	if found == nil {
		return 0, fmt.Errorf("the loop did not finish: %s", output)
	}
	return strconv.ParseInt(found[1], 10, 64)
}

func reportAnswers(debug []string) error {
	rows := [][3]string{
		{"the program's first stream, with lambdas", "print words.stream().filter(w -> w.length() > 2).map(w -> w.toUpperCase()).toList()", `"WORDS"`},
		{"a second one", "print words.stream().mapToInt(w -> w.length()).sum()", "18"},
		{"a list of 10 million elements", "print huge", "size 10000000"},
		{"its last page", "dump huge from 9999950", "[9999999] = 7"},
		{"all of a stack of 10,000 frames", "bt 20000", "10002  Debuggee.main"},
	}
	commands := []string{"break Debuggee.bottom", "continue"}
	for _, row := range rows {
		commands = append(commands, row[1])
	}
	answers, err := askREPL(debug, commands...)
	if err != nil {
		return err
	}
	fmt.Println("| the REPL shows | ms |\n| --- | ---: |")
	for i, answer := range answers[2:] {
		if !strings.Contains(answer.text, rows[i][2]) {
			return fmt.Errorf("%s gave %.300s", rows[i][1], answer.text)
		}
		fmt.Printf("| %s | %.1f |\n", rows[i][0], answer.took.Seconds()*1000)
	}
	fmt.Println()
	return nil
}

type replAnswer struct {
	text string
	took time.Duration
}

// askREPL gives each command at its prompt, and times it to the next.
func askREPL(debug []string, commands ...string) (answers []replAnswer, err error) {
	cmd := exec.Command(debug[0], debug[1:]...)
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, in.Close(), cmd.Wait()) }()
	reader := bufio.NewReader(out)
	toPrompt := func() (string, error) {
		var text strings.Builder
		for !strings.HasSuffix(text.String(), "(jdbg) ") {
			word, err := reader.ReadString(' ')
			if text.WriteString(word); err != nil {
				return "", fmt.Errorf("%w after %s", err, text.String())
			}
		}
		return text.String(), nil
	}
	_, err = toPrompt()
	for _, command := range commands {
		start := time.Now()
		var text string
		if err == nil {
			_, err = io.WriteString(in, command+"\n")
		}
		if err == nil {
			text, err = toPrompt()
		}
		answers = append(answers, replAnswer{text, time.Since(start)})
	}
	return answers, err
}
