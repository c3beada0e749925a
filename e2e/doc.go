// Package e2e tests the jdbg binary from outside, as its users run it. Where `java` can do the same thing, HotSpot
// gives the right answer.
package e2e
