// What the server says. The Go types are in web/state.go and inspect/explain.

export interface Place { method: string; offset: number; file?: string; line?: number }

export interface Link {
  parent: number;
  reason?: string;
  role: "root" | "step" | "failed" | "caught" | "symptom" | "waiting";
  title: string;
  closesCycle?: boolean;
  class?: string;
  place?: Place;
  source?: string;
  loader?: string;
  thread?: string;
  millis?: number;
  notes?: string[];
}

export interface Explanation {
  kind: string;
  symptom: string;
  cause: string;
  harmless?: boolean;
  times: number;
  chain: Link[];
  thrown?: { class: string; message?: string; stack: Place[]; omitted?: number }[];
  facts?: { title: string; lines: string[] }[];
  fixes?: string[];
}

export interface Report { program: string; jdk: string; explanations: Explanation[]; harmless: number }

export interface Span { thread: number; start: number; end: number; depth: number }
export interface AtlasLoader { id: number; parent: number; name: string; jdk: boolean; notes: string[] }
export interface AtlasClass { id: number; name: string; loader: number; source: number; state: string; initialization?: Span }
export interface Atlas { loaders: AtlasLoader[]; sources: string[]; threads: string[]; classes: AtlasClass[]; now: number }

export interface Site { class: number; method: number; offset: number; line: number }
export interface Frame extends Site { name: string; position: string; tier: string; library: boolean; compiled: boolean }
export interface Value { slot: number; width: number; name: string; type: string; text: string }
export interface Slots { frame: number; locals: Value[]; operands: Value[]; note: string }
export interface Breakpoint { id: number; place: string; sites: Site[]; hits: number }
export interface Memory { spaces: { name: string; used: number }[]; used: number; max: number; young: number; full: number }
export interface Compilation { millis: number; class: number; method: number; name: string; tier: string; loop: number; inlined: number; discarded: string }

export interface State {
  program: string;
  jdk: string;
  run: number;
  canRestart: boolean;
  phase: "running" | "paused" | "ended";
  reason: string;
  stops: number;
  history: number;
  timeline: { start: number; now: number; end: number; past: boolean; jumps: number } | null;
  threads: { id: number; name: string; state: string }[];
  thread: number;
  frames: Frame[];
  depth: number;
  slots: Slots | null;
  breakpoints: Breakpoint[];
  memory: Memory;
  compiler: Compilation[];
}

export interface Class { id: number; name: string; file: string; source: string[] | null; methods: { id: number; name: string; tier: string }[] }

export interface Instruction {
  offset: number;
  line: number;
  bytes: string;
  mnemonic: string;
  operands: string;
  pops: number;
  pushes: number;
  target: number;
  local: number;
}

export interface Method {
  id: number;
  declaration: string;
  maxStack: number;
  maxLocals: number;
  instructions: Instruction[];
  handlers: { start: number; end: number; target: number; type: string }[];
}

export type Step = "instruction" | "into" | "over" | "out";

/** Each command's arguments and result. */
export interface Commands {
  state: [{ thread: number; frame: number; intoLibrary: boolean }, State];
  class: [{ class: number }, Class];
  method: [{ method: number }, Method];
  report: [{ all: boolean }, Report];
  atlas: [object, Atlas];
  why: [{ class: number } | { name: string }, Explanation[]];
  continue: [object, null];
  pause: [object, null];
  step: [{ thread: number; step: Step; intoLibrary: boolean; back: boolean }, null];
  reverse: [object, null];
  goto: [{ tick: number }, null];
  break: [{ class: number; line: number } | { method: number; offset: number }, null];
  clear: [{ breakpoint: number }, null];
  restart: [object, null];
}
