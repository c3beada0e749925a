package breakpoints

import (
	"slices"
	"testing"
)

func TestSourceMapsGiveFilesAndLines(t *testing.T) {
	m := parseSourceMap([]byte("SMAP\r\nhello_jsp.java\r\nJSP\r\n*S JSP\r\n*F\r\n+ 0 hello.jsp\r\nweb/hello.jsp\r\n1 footer.jsp\r\n*L\r\n1,5:53\r\n6:58,3\r\n2#1,2:61,2\r\nnonsense\r\n*E\r\n"))
	if want := []string{"hello_jsp.java", "hello.jsp", "footer.jsp"}; !slices.Equal(m.files, want) {
		t.Errorf("the files are %q", m.files)
	}
	const footer = 1 << 32
	for line, want := range map[int]int{52: -1, 53: 1, 57: 5, 58: 6, 60: 6, 61: footer + 2, 63: footer + 3, 65: -1} {
		if got := mapLine(m.strata[m.preferred], line); got != want {
			t.Errorf("line %d maps to %d, want %d", line, got, want)
		}
	}
}
