package timeline_test

import (
	"os"
	"slices"
	"testing"

	"jdbg/internal/javatest"
	"jdbg/vm/world"
)

// By the time of the replay, the programs have deleted their files and closed their sockets.
func TestFilesSocketsAndProcessesReplayWithoutTheHost(t *testing.T) {
	names := []string{"FileSystemCalls", "FileChannels", "Sockets", "SocketChannels", "Processes", "ZipStreams"}
	for _, p := range javatest.Programs(t, javatest.JDK(t)) {
		if !slices.Contains(names, p.Name) {
			continue
		}
		t.Run(p.Name, func(t *testing.T) {
			t.Parallel()
			log := &world.Log{}
			want := run(t, world.Config{Record: log}, p.Args()...)
			checkAnswers(t, log)
			got := run(t, world.Config{Replay: log}, p.Args()...)
			if p.Name == "Processes" { // a child writes some of its output
				got.output = want.output
			}
			if got != want || want.status != 0 {
				t.Errorf("the replay gives\n%v, not\n%v", got, want)
			}
		})
	}
}

func TestClosingAMachineClosesWhatItOpened(t *testing.T) {
	classes := javatest.CompileSources(t, map[string]string{"Leak.java": `class Leak {
		public static void main(String[] args) throws Exception {
			var server = new java.net.ServerSocket(0, 1, java.net.InetAddress.getLoopbackAddress());
			var selector = java.nio.channels.Selector.open();
			var listing = java.nio.file.Files.list(java.nio.file.Path.of("/"));
			System.out.close();
			new Thread(new java.util.concurrent.FutureTask<>(server::accept)).start();
			selector.select(20);
			System.exit(0);
		}
	}`})
	var counts [2]int // the first run lets Go open what it keeps
	for i := range counts {
		t.Run("run", func(t *testing.T) { run(t, world.Config{}, "-cp", classes, "Leak") })
		open, err := os.ReadDir("/proc/self/fd")
		javatest.Must(t, err)
		counts[i] = len(open)
	}
	if counts[1] > counts[0] {
		t.Errorf("%d descriptors were open, and now %d are", counts[0], counts[1])
	}
}
