import type { Compilation, Memory } from "./protocol";
import type { Live } from "./session";
import { Panel, Tier, classes, duration, plural } from "./widgets";

function size(bytes: number) {
  const power = Math.min(3, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${Number((bytes / 1024 ** power).toPrecision(3))} ${["B", "KB", "MB", "GB"][power] ?? ""}`;
}

const purposes: Record<string, string> = {
  eden: "New objects. A young collection empties it.",
  survivors: "Objects that have outlived one young collection.",
  objects: "Objects that have outlived more. Only a full collection frees them.",
  classes: "Class objects, which never move.",
  "class metadata": "Layouts and dispatch tables.",
  "static fields": "Those of primitive type.",
  "static references": "Static fields and constants that refer to objects.",
  profiles: "What the baseline compiler counts, for the optimising one.",
  stacks: "The room set aside for each thread's frames.",
  "direct memory": "Direct buffers, and the JDK's modules, which are mapped from disk.",
};

export function MemoryPanel({ memory }: { memory: Memory }) {
  // On a linear scale, the largest region would hide the rest.
  const largest = Math.sqrt(Math.max(...memory.spaces.map((space) => space.used)));
  return (
    <Panel class="memory" title="Memory" aside={`heap ${size(memory.used)} of ${size(memory.max)} · ${memory.young} young and ${plural(memory.full, "full collection")}`}>
      <dl>
        {memory.spaces.map(({ name, used }) => (
          <div title={purposes[name]}>
            <dt>{name === "objects" ? "old objects" : name}</dt>
            <dd><span style={{ width: `${(100 * Math.sqrt(used)) / largest}%` }} /></dd>
            <dd>{size(used)}</dd>
          </div>
        ))}
      </dl>
    </Panel>
  );
}

function happening({ discarded, loop, inlined }: Compilation) {
  if (discarded) return `deoptimised: ${discarded}`;
  return `compiled${loop >= 0 ? ` for the loop at ${loop}` : ""}${inlined > 0 ? `, inlining ${plural(inlined, "call")}` : ""}`;
}

export function CompilerPanel({ session, state }: Live) {
  return (
    <Panel class="compiler" title="Compiler" aside="newest first">
      {state.compiler.length === 0 && <p class="hint">Every method starts in the interpreter. One that runs often is compiled, quickly at first and then well, and goes back if an assumption fails.</p>}
      <ol aria-label="Compiler">
        {state.compiler.map((event) => (
          <li class={classes(event.discarded !== "" && "discarded")} onClick={() => session.look({ browsing: { class: event.class, method: event.method } })}>
            <small>{duration(event.millis)}</small><Tier tier={event.tier} /><code>{event.name}</code><span>{happening(event)}</span>
          </li>
        ))}
      </ol>
    </Panel>
  );
}
