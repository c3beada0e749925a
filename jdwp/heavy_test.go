//go:build heavy

package jdwp_test

import (
	"fmt"
	"testing"

	"jdbg/internal/javatest"
)

// eclipseJDI is what Eclipse and VS Code use, from Debian's libeclipse-jdt-debug-java.
var eclipseJDI = jdi{"org.eclipse.jdi.Bootstrap", []string{
	"/usr/share/java/eclipse-jdt-debug.jar", "/usr/share/java/eclipse-osgi.jar", "/usr/share/java/equinox-common.jar",
	"/usr/share/java/eclipse-core-runtime.jar", "/usr/share/java/equinox-registry.jar", "/usr/share/java/equinox-preferences.jar",
}}

func TestHeavyScenariosMatchHotSpotOnEachJDK(t *testing.T) {
	for _, jdk := range javatest.JDKs(t) {
		t.Run(fmt.Sprint(jdk.Feature), func(t *testing.T) {
			compareWithHotSpot(t, jdk, jdkJDI, "-Xmixed", "-Xint", "-Xcomp", "-XX:CollectEvery=65536")
		})
	}
}

func TestHeavyScenariosMatchHotSpotThroughEclipse(t *testing.T) {
	compareWithHotSpot(t, javatest.JDK(t), eclipseJDI, "-Xmixed")
}
