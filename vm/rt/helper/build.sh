#!/bin/sh
# Compiles the helper class with the javac of JDK 17, and notes which source it came from.
set -e
cd "$(dirname "$0")"
out=$(mktemp -d)
javac -source 17 -target 17 -Xlint:-options -g:none -XDstringConcat=inline --patch-module java.base=src -d "$out" src/java/lang/VMHelper.java
mv "$out/java/lang/VMHelper.class" .
rm -r "$out"
sha256sum src/java/lang/VMHelper.java VMHelper.class > SHA256SUMS
