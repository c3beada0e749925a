package files

import (
	"os/user"
	"strconv"

	"golang.org/x/sys/unix"

	"jdbg/vm/natives/bind"
	"jdbg/vm/natives/host"
	"jdbg/vm/rt"
)

// accountMethods translates between the names and numbers of users and groups.
func accountMethods() bind.Methods {
	nameOf := func(op string, lookup func(id string) (string, error)) rt.Native {
		return bytesFrom(op, func(c *rt.Call) (string, error) {
			name, err := lookup(strconv.FormatUint(uint64(uint32(c.Int(0))), 10))
			if err != nil {
				return "", unix.ENOENT
			}
			return name, nil
		})
	}
	numberOf := func(op string, lookup func(name string) (string, error)) rt.Native {
		return func(c *rt.Call) error {
			return c.ReturnInt(c.World.Get(op, func() int32 {
				id, err := lookup(host.CString(c, 0))
				if err != nil {
					return -1
				}
				number, _ := strconv.ParseUint(id, 10, 32) // os/user has checked it
				return int32(number)
			}))
		}
	}
	return bind.Methods{
		"getpwuid": nameOf("getpwuid", field(user.LookupId, func(u *user.User) string { return u.Username })),
		"getgrgid": nameOf("getgrgid", field(user.LookupGroupId, func(g *user.Group) string { return g.Name })),
		"getpwnam": numberOf("getpwnam", field(user.Lookup, func(u *user.User) string { return u.Uid })),
		"getgrnam": numberOf("getgrnam", field(user.LookupGroup, func(g *user.Group) string { return g.Gid })),
	}
}

func field[T any](lookup func(string) (*T, error), pick func(*T) string) func(string) (string, error) {
	return func(key string) (string, error) {
		found, err := lookup(key)
		if err != nil {
			return "", err
		}
		return pick(found), nil
	}
}
