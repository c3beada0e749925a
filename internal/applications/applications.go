// Package applications lists the real programs, from Debian's packages, that
// the heavy tests and the benchmarks run on jdbg and on HotSpot.
//
// Each has a folder in testdata/applications with its input, and with the Java
// sources that drive it if it is a library. All print the same on every run.
package applications

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"jdbg/vm/classpath"
)

// Application is a program and the work that it is given.
type Application struct {
	Name string
	jars string // in /usr/share/java
	args string // in which $DIR is the application's folder, and $ROOT the repository
}

// All is every application.
func All() []Application {
	return []Application{
		{"javac", "", "Compile $ROOT/bench/programs"},
		{"h2", "h2", "Ledger"},
		{"rhino", "js", "org.mozilla.javascript.tools.shell.Main -version 200 $DIR/script.js"},
		{"clojure", "clojure spec.alpha core.specs.alpha", "clojure.main $DIR/script.clj"},
		{"jackson", "jackson-core jackson-databind jackson-annotations", "Orders"},
		{"junit", "junit-jupiter-api junit-jupiter-engine junit-jupiter-params junit-platform-commons junit-platform-engine " +
			"junit-platform-launcher opentest4j apiguardian-api univocity-parsers", "Launch"},
		{"spring", "spring3-core spring3-beans spring3-context spring3-aop spring3-expression commons-logging", "Shop"},
		{"tomcat", "tomcat10-embed-core tomcat10-annotations-api", "--add-opens java.base/java.lang=ALL-UNNAMED " +
			"--add-opens java.base/sun.security.tools.keytool=ALL-UNNAMED " +
			"--add-opens java.base/java.io=ALL-UNNAMED --add-opens java.rmi/sun.rmi.transport=ALL-UNNAMED Server"},
	}
}

// Soak is Tomcat over H2, which serves for ever. It takes a folder to work in, and one that holds its plug-in.
func Soak() Application {
	return Application{"soak", "tomcat10-embed-core tomcat10-annotations-api h2", "Store"}
}

// Prepare compiles the application's sources into the folder classes, and returns what follows `java` to run it.
// That folder takes its temporary files too.
func (a Application) Prepare(jdk classpath.JDK, root, classes string) ([]string, error) {
	dir := filepath.Join(root, "testdata", "applications", a.Name)
	entries := []string{classes, dir}
	for jar := range strings.FieldsSeq(a.jars) {
		entries = append(entries, "/usr/share/java/"+jar+".jar")
	}
	args := []string{"-cp", strings.Join(entries, ":")}
	if sources, _ := filepath.Glob(filepath.Join(dir, "*.java")); len(sources) > 0 {
		javac := exec.Command(jdk.Tool("javac"), slices.Concat(args, []string{"-encoding", "UTF-8", "-g", "-parameters", "-d", classes}, sources)...)
		if output, err := javac.CombinedOutput(); err != nil {
			return nil, fmt.Errorf("cannot compile %s (.ci/run lists the packages that it needs): %w\n%s", a.Name, err, output)
		}
	}
	args = append(args, "-Djava.io.tmpdir="+classes)
	places := strings.NewReplacer("$DIR", dir, "$ROOT", root)
	for arg := range strings.FieldsSeq(a.args) {
		args = append(args, places.Replace(arg))
	}
	return args, nil
}
