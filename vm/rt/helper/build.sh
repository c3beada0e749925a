#!/bin/sh
# Compiles the helper classes with the javac of JDK 17, and notes which source they came from.
set -e
cd "$(dirname "$0")"
out=$(mktemp -d)
javac -source 17 -target 17 -Xlint:-options -g:none -XDstringConcat=inline --patch-module java.base=src -d "$out" src/java/lang/*.java
mv "$out"/java/lang/*.class .
rm -r "$out"
sha256sum src/java/lang/*.java *.class > SHA256SUMS
