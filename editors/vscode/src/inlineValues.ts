import * as vscode from "vscode";

/** Matches comments, literals and members, which it skips, and captures each other name that is not called. */
const token = /\/\/.*|\/\*.*?\*\/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\.\s*[\p{L}\d_$]+|[\p{L}\d_$]+\s*\(|([\p{L}\d_$]+)/gu;

/** Marks the names from the start of the method to where it stopped. VS Code shows those that are variables in scope. */
export async function provideInlineValues(
  document: vscode.TextDocument,
  visible: vscode.Range,
  context: vscode.InlineValueContext,
): Promise<vscode.InlineValue[]> {
  const session = vscode.debug.activeDebugSession;
  if (session?.type !== "jdbg") {
    return [];
  }
  const { scopes } = (await session.customRequest("scopes", { frameId: context.frameId })) as { scopes: { line?: number }[] };
  const stopped = context.stoppedLocation.end.line;
  // Protocol lines count from 1, and the parameters are usually on the line before the first statement.
  const first = Math.max((scopes[0]?.line ?? stopped) - 2, visible.start.line);
  const values: vscode.InlineValue[] = [];
  for (let line = first; line <= Math.min(stopped, visible.end.line); line++) {
    for (const { 1: name, index } of document.lineAt(line).text.matchAll(token)) {
      if (name && name !== "this") {
        values.push(new vscode.InlineValueVariableLookup(new vscode.Range(line, index, line, index + name.length), name));
      }
    }
  }
  return values;
}
