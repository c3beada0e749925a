// The extension holds no debugging logic. It completes a launch configuration, starts `jdbg dap`, and tells it when
// code has changed.

import * as fs from "node:fs";
import * as vscode from "vscode";
import { Builder } from "./builder";
import { ClassFailures } from "./classFailures";
import { resolveConfiguration } from "./configuration";
import { HotSwap } from "./hotSwap";
import { provideInlineValues } from "./inlineValues";

export function activate(context: vscode.ExtensionContext): void {
  const builder = new Builder(context.asAbsolutePath("resources/classpath.gradle"));
  const hotSwap = new HotSwap(builder);
  context.subscriptions.push(
    builder,
    hotSwap,
    new ClassFailures(),
    vscode.debug.registerDebugConfigurationProvider("jdbg", {
      // F5 with no launch.json gives an empty configuration.
      resolveDebugConfiguration: (_folder, config) =>
        config.type ? config : { ...config, type: "jdbg", request: "launch", name: "jdbg", program: "${file}" },
      resolveDebugConfigurationWithSubstitutedVariables: (folder, config) => resolveConfiguration(config, folder, builder),
    }),
    vscode.debug.registerDebugAdapterDescriptorFactory("jdbg", {
      createDebugAdapterDescriptor: () => new vscode.DebugAdapterExecutable(findBinary(context), ["dap"]),
    }),
    vscode.languages.registerInlineValuesProvider("java", { provideInlineValues }),
    vscode.commands.registerCommand("jdbg.hotSwap", () => {
      hotSwap.swapActive();
    }),
  );
}

function findBinary(context: vscode.ExtensionContext): string {
  const binary = vscode.workspace.getConfiguration("jdbg").get<string>("path", "") || context.asAbsolutePath("bin/jdbg");
  try {
    fs.accessSync(binary, fs.constants.X_OK);
  } catch {
    throw new Error(`There is no jdbg program at ${binary}. Set "jdbg.path" to the jdbg binary, or clear it to use the extension's own.`);
  }
  return binary;
}
