package process

import (
	"bytes"
	"io/fs"
	"os"
	"strings"
	"time"

	"jdbg/vm/natives/bind"
	"jdbg/vm/rt"
)

func bindTimeZone(t *bind.Table) {
	t.Natives("java/util/TimeZone", bind.Methods{
		"getSystemTimeZoneID": func(c *rt.Call) error {
			if zone := c.World.Get("time zone", systemZone); zone != "" {
				return c.ReturnString(zone)
			}
			return c.ReturnRef(0)
		},
		"getSystemGMTOffsetID": func(c *rt.Call) error {
			return c.ReturnString(c.World.Get("time offset", func() string {
				return strings.TrimSuffix("GMT"+time.Now().In(localRules()).Format("Z07:00"), "Z")
			}))
		},
	})
}

// localRules also understands a TZ that spells its rules out, such as CET-1CEST. Go reads those only as the last line of a zone's file.
func localRules() *time.Location {
	name := os.Getenv("TZ")
	if _, err := time.LoadLocation(name); err == nil || strings.HasPrefix(name, ":") {
		return time.Local
	}
	header := "TZif2" + strings.Repeat("\x00", 31) + "\x00\x00\x00\x01\x00\x00\x00\x01" // no transitions, one zone, a name of one byte
	section := header + strings.Repeat("\x00", 7)
	if rules, err := time.LoadLocationFromTZData(name, []byte(section+section+"\n"+name+"\n")); err == nil {
		return rules
	}
	return time.Local
}

// systemZone returns the name of the host's time zone, or "".
func systemZone() string {
	const localTime = "/etc/localtime"
	zone := os.Getenv("TZ")
	if zone == "" {
		target, _ := os.Readlink(localTime)
		_, zone, _ = strings.Cut(target, "zoneinfo/")
	}
	if zone == "" {
		named, _ := os.ReadFile("/etc/timezone")
		zone = strings.TrimSpace(string(named))
	}
	if rules, err := os.ReadFile(localTime); zone == "" && err == nil {
		zone = zoneWith(rules)
	}
	return strings.TrimPrefix(strings.TrimPrefix(zone, ":"), "posix/")
}

// zoneWith finds the zone of which /etc/localtime is a copy.
func zoneWith(rules []byte) (zone string) {
	database := os.DirFS("/usr/share/zoneinfo")
	for _, root := range []string{"UTC", "."} { // UTC has many names
		_ = fs.WalkDir(database, root, func(name string, _ fs.DirEntry, _ error) error {
			if candidate, _ := fs.ReadFile(database, name); zone == "" && name != "localtime" && name != "posixrules" && bytes.Equal(candidate, rules) {
				zone = name
			}
			if zone != "" {
				return fs.SkipAll
			}
			return nil
		})
	}
	return zone
}
