package classfile

import (
	"cmp"
	"slices"
)

// LineFinder returns a function that answers as LineAt does, without reading the whole table for each offset.
func (c *Code) LineFinder() func(bci int) int {
	lines := c.Lines()
	slices.SortStableFunc(lines, func(a, b Line) int { return cmp.Compare(a.BCI, b.BCI) })
	return func(bci int) int {
		switch i, exact := slices.BinarySearchFunc(lines, bci, func(entry Line, bci int) int { return entry.BCI - bci }); {
		case exact:
			return lines[i].Line
		case i > 0:
			return lines[i-1].Line
		}
		return -1
	}
}
