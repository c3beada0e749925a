// Package editors holds the VS Code extension, and the tests that drive real editors.
package editors
