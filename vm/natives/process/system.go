package process

import (
	"os"
	"os/user"
	"slices"
	"strconv"

	"jdbg/vm/natives/bind"
	"jdbg/vm/rt"
	"jdbg/vm/sys"
)

// bindSystem binds what the library asks about the process's container and its user. It reads the cgroup files itself.
func bindSystem(t *bind.Table) {
	t.Natives("jdk/internal/platform/CgroupMetrics", bind.Methods{
		"isUseContainerSupport": bind.Constant(rt.Bool(true)),
		"isContainerized0":      func(c *rt.Call) error { return c.ReturnBool(c.World.Get("container", sys.InContainer)) },
		"getTotalMemorySize0":   func(c *rt.Call) error { return c.ReturnLong(c.World.Get("memory", sys.PhysicalMemory)) },
		"getTotalSwapSize0":     func(c *rt.Call) error { return c.ReturnLong(c.World.Get("swap", sys.TotalSwap)) },
	})
	t.Natives("com/sun/security/auth/module/UnixSystem", bind.Methods{"getUnixInfo": func(c *rt.Call) error {
		ids := c.World.Get("identity", func() []int64 {
			var ids []int64
			groups, _ := os.Getgroups()
			for _, id := range slices.Concat([]int{os.Getuid(), os.Getgid()}, groups) {
				ids = append(ids, int64(id))
			}
			return ids
		})
		self := c.Fields(0)
		self.Set("uid", rt.Long(ids[0]))
		self.Set("gid", rt.Long(ids[1]))
		self.SetRef("groups", c.NewPrimitives('J', ids[2:]))
		if name := c.World.Get("user name", func() string { return userName(uint32(ids[0])) }); name != "" {
			self.SetRef("username", c.NewString(name))
		}
		return nil
	}})
}

// userName returns "" for a user who has none.
func userName(uid uint32) string {
	if found, err := user.LookupId(strconv.FormatUint(uint64(uid), 10)); err == nil {
		return found.Username
	}
	return ""
}
