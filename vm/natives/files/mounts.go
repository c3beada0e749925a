package files

import (
	"os"
	"strings"

	"jdbg/vm/natives/bind"
	"jdbg/vm/natives/host"
	"jdbg/vm/rt"
)

func (f *files) nextMount(c *rt.Call) (string, error) {
	return c.World.Ask("getmntent", func() (string, error) { return f.mountTables.Get(c.Long(0)).take() })
}

func (f *files) bindMounts(t *bind.Table) {
	t.Natives("sun/nio/fs/LinuxNativeDispatcher", bind.Methods{
		"setmntent0": func(c *rt.Call) error {
			handle, err := c.World.Ask("setmntent", func() (int64, error) {
				text, err := os.ReadFile(host.CString(c, 0))
				if err != nil {
					return 0, host.Plain(err)
				}
				return f.mountTables.Add(&listing{items: strings.SplitAfter(string(text), "\n")}), nil
			})
			if err != nil {
				return unixError(err)
			}
			return c.ReturnLong(handle)
		},
		"endmntent": func(c *rt.Call) error {
			return c.World.Do("endmntent", func() error { f.mountTables.Remove(c.Long(0)); return nil })
		},
		"getmntent0": func(c *rt.Call) error {
			for {
				line, err := f.nextMount(c)
				if err != nil {
					return c.ReturnInt(-1)
				}
				if fields := strings.Fields(line); len(fields) >= 4 && fields[0][0] != '#' {
					for i, name := range []string{"name", "dir", "fstype", "opts"} {
						c.Fields(1).SetRef(name, c.NewBytes([]byte(unescapeMount(fields[i]))))
					}
					return c.ReturnInt(0)
				}
			}
		},
	})
}

// unescapeMount undoes the escapes of fstab(5).
func unescapeMount(field string) string {
	if !strings.Contains(field, `\`) {
		return field
	}
	return strings.NewReplacer(`\040`, " ", `\011`, "\t", `\012`, "\n", `\134`, `\`, `\\`, `\`).Replace(field)
}
