import { useMemo } from "preact/hooks";
import { describe } from "./opcodes";
import type { Breakpoint, Class, Instruction, Method, Site } from "./protocol";
import type { Live } from "./session";
import { Rows, classes, rowHeight } from "./widgets";

const keywords = "abstract assert boolean break byte case catch char class continue default do double else enum extends false final finally float for if implements import " +
  "instanceof int interface long native new null package private protected public record return short static super switch synchronized this throw throws true try var void volatile while";
const token = new RegExp(String.raw`(\/\/.*|\/\*.*?(?:\*\/|$)|^\s*\*(?:[ /].*|$))|("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])+')|\b(${keywords.replaceAll(" ", "|")})\b|\b(\d[\w.]*)`, "g");

const packages = /\b(?:[a-z]\w*\.)+(?=[A-Z])/g;

/** Colours a line of Java by itself, which is right for all but the middle of a text block. */
function colour(line: string) {
  const longest = 1000, parts = [];
  let end = 0;
  for (const match of line.slice(0, longest).matchAll(token)) {
    const kind = ["comment", "string", "keyword", "number"].find((_, i) => match[i + 1] !== undefined);
    parts.push(line.slice(end, match.index), <span class={kind}>{match[0]}</span>);
    end = match.index + match[0].length;
  }
  return [...parts, line.slice(end)];
}

/** Clears the breakpoint that is there, or else sets one. */
export function toggleBreakpoint({ session }: Live, there: Breakpoint | undefined, place: { class: number; line: number } | { method: number; offset: number }) {
  if (there) session.act("clear", { breakpoint: there.id });
  else session.act("break", place);
}

export const breakpointAt = ({ state }: Live, method: number, offset: number) =>
  state.breakpoints.find((breakpoint) => breakpoint.sites.some((site) => site.method === method && site.offset === offset));

interface CodeProps { live: Live; at?: Site; linked: number; link: (line: number) => void }

export function Source({ live, at, linked, link, owner, method }: CodeProps & { owner: Class; method?: Method }) {
  const lines = owner.source;
  if (!lines) return <p class="empty">The source of {owner.name} was not found. The bytecode does not need it.</p>;
  const isOnLine = (breakpoint: Breakpoint, line: number) =>
    `/${breakpoint.place}`.endsWith(`/${owner.file}:${line}`) || breakpoint.sites.some((site) => site.class === owner.id && site.line === line);
  const row = (i: number) => {
    const line = i + 1, there = live.state.breakpoints.find((breakpoint) => isOnLine(breakpoint, line));
    return (
      <div key={line} role="listitem" class={classes("row", line === at?.line && "current", line === linked && "linked")} onMouseEnter={() => link(line)} onMouseLeave={() => link(0)}>
        <button class={classes("gutter", there && (there.sites.length > 0 ? "set" : "pending"))} aria-label={`Breakpoint at line ${line}`} aria-pressed={there !== undefined}
          onClick={() => toggleBreakpoint(live, there, { class: owner.id, line })}>{line}</button>
        <code>{colour(lines[i] ?? "")}</code>
      </div>
    );
  };
  return <Rows label="Source" count={lines.length} row={row} reveal={(at?.line ?? method?.instructions[0]?.line ?? 0) - 1} />;
}

/** Gives each branch a track in the margin, the shortest nearest to the code. */
function routeJumps(instructions: Instruction[]) {
  const most = 400, rowOf = new Map(instructions.map((instruction, i) => [instruction.offset, i]));
  const jumps = instructions
    .flatMap(({ target }, from) => (target < 0 ? [] : { from, to: rowOf.get(target) ?? from, track: 0 }))
    .slice(0, most)
    .map((jump) => ({ ...jump, low: Math.min(jump.from, jump.to), high: Math.max(jump.from, jump.to) }))
    .sort((a, b) => a.high - a.low - (b.high - b.low));
  jumps.forEach((jump, i) => {
    const crossed = jumps.slice(0, i).filter((other) => other.low <= jump.high && other.high >= jump.low);
    while (crossed.some((other) => other.track === jump.track)) jump.track++;
  });
  return jumps;
}

export function Bytecode({ live, at, linked, link, method }: CodeProps & { method: Method }) {
  const { instructions } = method, current = instructions.findIndex((instruction) => instruction.offset === at?.offset);
  const jumps = useMemo(() => routeJumps(instructions), [instructions]);
  if (instructions.length === 0) return <p class="empty">This method has no bytecode: it is native or abstract.</p>;
  const row = (i: number) => {
    const { offset, line, mnemonic, operands, bytes } = instructions[i] as Instruction, there = breakpointAt(live, method.id, offset);
    const starts = line !== instructions[i - 1]?.line, handler = method.handlers.find((candidate) => candidate.target === offset);
    return (
      <div key={offset} role="listitem" class={classes("row", i === current && "current", line === at?.line && "same-line", line === linked && "linked", starts && "starts")}
        title={`${mnemonic} ${operands}\nbytes ${bytes}\n${describe(instructions[i] as Instruction)}`} onMouseEnter={() => link(line)} onMouseLeave={() => link(0)}>
        <button class={classes("gutter", there && "set")} aria-label={`Breakpoint at offset ${offset}`} aria-pressed={there !== undefined}
          onClick={() => toggleBreakpoint(live, there, { method: method.id, offset })}>{offset}</button>
        <code class="mnemonic">{mnemonic}</code>
        <code class="operands">{operands.startsWith('"') ? operands : operands.replace(packages, "")}</code>
        <small>{handler && `catches ${handler.type} from ${handler.start}–${handler.end} · `}{starts && line > 0 && `line ${line}`}</small>
      </div>
    );
  };
  const y = (index: number) => (index + 0.5) * rowHeight, right = 30;
  return (
    <Rows label="Bytecode" count={instructions.length} row={row} reveal={Math.max(0, current)}>
      <svg class="jumps" aria-hidden="true">
        {jumps.map(({ from, to, track }) => (
          <path class={classes(from === current && "taken")} d={`M${right} ${y(from)}H${right - 9 - 5 * (track % 5)}V${y(to)}H${right}m-4-3l4 3-4 3`} />
        ))}
      </svg>
    </Rows>
  );
}
