package lang

import (
	"cmp"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"jdbg/vm/natives/bind"
	"jdbg/vm/rt"
	"jdbg/vm/world"
)

func bindProperties(table *bind.Table) {
	table.Natives("jdk/internal/util/SystemProps$Raw", bind.Methods{"vmProperties": vmProperties, "platformProperties": platformProperties})
}

func vmProperties(c *rt.Call) error {
	info := "mixed mode"
	if c.Compiler == nil {
		info = "interpreted mode"
	}
	libraryPath := "/usr/java/packages/lib:/usr/lib64:/lib64:/lib:/usr/lib"
	if first := os.Getenv("LD_LIBRARY_PATH"); first != "" {
		libraryPath = first + ":" + libraryPath
	}
	pairs := []string{
		"java.vm.specification.name", "Java Virtual Machine Specification",
		"java.vm.specification.vendor", "Oracle Corporation",
		"java.vm.specification.version", strconv.Itoa(c.JDK.Feature),
		"java.vm.name", "jdbg",
		"java.vm.vendor", "jdbg",
		"java.vm.version", c.JDK.Version,
		"java.vm.info", info,
		"jdk.debug", "release",
		"java.home", c.JDK.Home,
		"sun.boot.library.path", filepath.Join(c.JDK.Home, "lib"),
		"java.library.path", libraryPath,
		"java.class.path", "",
	}
	if c.Compiler != nil {
		pairs = append(pairs, "sun.management.compiler", "jdbg tiered compilers")
	}
	if len(c.Options.BootAppend) > 0 {
		pairs = append(pairs, "jdk.boot.class.path.append", strings.Join(c.Options.BootAppend, ":"))
	}
	for _, p := range launchOptions(c).Properties {
		pairs = append(pairs, p.Key, p.Value)
	}
	return c.ReturnRef(c.NewStrings(c.World.Get("vm properties", func() []string { return pairs })))
}

// platformProperties fills the array whose positions the class gives in constants such as _user_dir_NDX.
func platformProperties(c *rt.Call) error {
	raw := c.Code.Method.Class
	values := c.NewArray(c.Known.String, int(c.Static(raw, "FIXED_LENGTH").Int()))
	pairs := c.World.Get("platform properties", func() []string { return describePlatform(c.World) })
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i] == "user_dir" && pairs[i+1] == "" {
			return rt.Throw("java/lang/Error", "Properties init: Could not determine current working directory.")
		}
		if index := "_" + pairs[i] + "_NDX"; raw.FieldNamed(index) != nil && pairs[i+1] != "" {
			c.Heap.SetElement(values, int(c.Static(raw, index).Int()), c.NewString(pairs[i+1]))
		}
	}
	return c.ReturnRef(values)
}

func describePlatform(w *world.World) []string {
	var system unix.Utsname
	_ = unix.Uname(&system) // fails only on a bad pointer
	dir, _ := unix.Getwd()
	name, home := "?", cmp.Or(os.Getenv("HOME"), "?")
	if account, err := user.Current(); err == nil {
		name, home = account.Username, account.HomeDir
	}
	display, format, text := localeOf("LC_MESSAGES"), localeOf("LC_CTYPE"), localeOf("LC_CTYPE")
	pairs := []string{
		"display_language", display.language, "display_country", display.country,
		"format_language", format.language, "format_country", format.country,
		"file_encoding", text.encoding, "native_encoding", text.encoding, "sun_jnu_encoding", text.encoding,
		"file_separator", "/", "path_separator", ":", "line_separator", "\n", "java_io_tmpdir", "/tmp",
		"os_name", "Linux", "os_version", unix.ByteSliceToString(system.Release[:]),
		"os_arch", strings.Replace(runtime.GOARCH, "arm64", "aarch64", 1),
		"sun_arch_data_model", "64", "sun_cpu_endian", "little", "sun_io_unicode_encoding", "UnicodeLittle",
		"user_dir", dir, "user_home", home, "user_name", name,
	}
	for fd, stream := range []string{"stdin", "stdout", "stderr"} {
		if _, err := unix.IoctlGetTermios(w.HostFD(fd), unix.TCGETS); err == nil {
			pairs = append(pairs, "sun_"+stream+"_encoding", text.encoding, stream+"_encoding", text.encoding)
		}
	}
	return pairs
}

type locale struct{ language, country, encoding string }

// localeOf reads a category of the POSIX locale, such as en_GB.UTF-8, from the environment.
func localeOf(category string) locale {
	name, _, _ := strings.Cut(cmp.Or(os.Getenv("LC_ALL"), os.Getenv(category), os.Getenv("LANG"), "C"), "@")
	name, encoding, _ := strings.Cut(name, ".")
	if strings.EqualFold(encoding, "utf8") || strings.EqualFold(encoding, "utf-8") {
		encoding = "UTF-8"
	}
	switch {
	case name != "C" && name != "POSIX":
		language, country, _ := strings.Cut(name, "_")
		return locale{language, country, cmp.Or(encoding, "UTF-8")}
	case encoding == "":
		return locale{"en", "US", "ANSI_X3.4-1968"}
	}
	return locale{"en", "", encoding}
}
