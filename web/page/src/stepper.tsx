import { useRef, useState } from "preact/hooks";
import { Bytecode, Source, breakpointAt, toggleBreakpoint } from "./code";
import { CompilerPanel, MemoryPanel } from "./machine";
import { describe } from "./opcodes";
import type { State } from "./protocol";
import { type Live, useAnswer } from "./session";
import { Locals, Operands, useSlotsBefore } from "./slots";
import { Panel, Tier, classes, useArrows, useKeys } from "./widgets";

function Frames({ session, state }: Live) {
  const { frames, threads } = state;
  const choose = (frame: number) => session.look({ frame, browsing: null });
  useArrows(session.focus.frame, frames.length, choose);
  return (
    <Panel class="frames" title="Frames" aside={state.depth > frames.length && `the innermost ${frames.length} of ${state.depth}`}>
      <select aria-label="Thread" value={state.thread} disabled={threads.length === 0} onChange={(event) => session.look({ thread: Number(event.currentTarget.value), frame: 0, browsing: null })}>
        {threads.map((thread) => <option value={thread.id}>{thread.name} ({thread.state})</option>)}
      </select>
      <div class="entries" role="group" aria-label="Frames">
        {frames.map((frame, i) => (
          <button class={classes(i === session.focus.frame && "chosen", frame.library && "library")} onClick={() => choose(i)}
            title={frame.compiled ? "This frame ran as machine code. It was moved to the interpreter so that you can look into it." : undefined}>
            <code>{frame.name}</code><small>{frame.position}</small><Tier tier={frame.tier} />
          </button>
        ))}
      </div>
    </Panel>
  );
}

function Breakpoints({ session, state }: Live) {
  return (
    <Panel class="breakpoints" title="Breakpoints">
      {state.breakpoints.length === 0 && <p class="hint">Click a line number, or an instruction's offset.</p>}
      <ul aria-label="Breakpoints">
        {state.breakpoints.map(({ id, place, hits, sites }) => (
          <li>
            <code title={place}>{place}</code><small>{sites.length === 0 ? "no code yet" : `${hits}×`}</small>
            <button class="quiet" aria-label={`Clear ${place}`} onClick={() => session.act("clear", { breakpoint: id })}>×</button>
          </li>
        ))}
      </ul>
    </Panel>
  );
}

function Idle({ session, state }: Live) {
  const advice = {
    running: "The program is running. Pause it to look inside.",
    paused: state.stops === 0 ? "The machine is ready. Step, and it loads the main class and stops at its first instruction." : "This thread is in no method.",
    ended: `The program has ended. ${state.canRestart ? "Restart it to step through it." : ""}`,
  };
  return (
    <div class="panel idle empty">
      <p>{advice[state.phase]}</p>
      <p><button onClick={() => session.look({ view: "failures" })}>Class failures</button> <button onClick={() => session.look({ view: "classes" })}>Browse the classes</button></p>
    </div>
  );
}

/** While the program runs, its last stop stays in view, so that a step does not flash. */
function useLastStop(state: State): State {
  const last = useRef(state);
  if (state.phase !== "running") last.current = state;
  return last.current;
}

export function Stepper(live: Live) {
  const { session, state } = live, { browsing } = session.focus, stop = useLastStop(state);
  const frame = stop.frames[stop.slots?.frame ?? 0], classId = browsing?.class ?? frame?.class;
  const { answer: owner } = useAnswer(live, "class", classId === undefined ? null : { class: classId }, `${state.stops} ${state.compiler[0]?.millis ?? 0}`);
  const methodId = browsing ? (browsing.method ?? owner?.methods.at(-1)?.id) : frame?.method;
  const { answer: method } = useAnswer(live, "method", methodId === undefined ? null : { method: methodId }, state.stops);
  const [linked, link] = useState(0);
  const before = useSlotsBefore(stop);
  const at = frame?.method === method?.id ? frame : undefined;
  const current = method?.instructions.find((instruction) => instruction.offset === at?.offset);
  const next = stop.slots?.frame === 0 ? current : undefined;
  const tier = owner?.methods.find((member) => member.id === method?.id)?.tier;
  useKeys((key) => {
    if (key === "b" && at) toggleBreakpoint(live, breakpointAt(live, at.method, at.offset), { method: at.method, offset: at.offset });
    return key === "b";
  });
  return (
    <main class={classes("stepper", state.phase)}>
      <div class="column left">
        <Frames session={session} state={{ ...state, frames: stop.frames, depth: stop.depth }} />
        <Breakpoints {...live} />
      </div>
      {!owner ? <Idle {...live} /> : (
        <>
          <Panel class="source" title="Source" aside={owner.file}>
            <Source live={live} owner={owner} method={method} at={frame?.class === owner.id && at ? at : undefined} linked={linked} link={link} />
          </Panel>
          <Panel class="bytecode" title="Bytecode" aside={tier && <Tier tier={tier} />}>
            <select aria-label="Method" title={method?.declaration} value={method?.id} onChange={(event) => session.look({ browsing: { class: owner.id, method: Number(event.currentTarget.value) } })}>
              {owner.methods.map(({ id, name, tier }) => <option value={id}>{name}{id !== method?.id && ` · ${tier}`}</option>)}
            </select>
            {method && <Bytecode key={method.id} live={live} method={method} at={at} linked={linked} link={link} />}
            {current && <p class="lesson"><small>{next ? "Next" : "In progress"}</small><code>{current.mnemonic}</code>{describe(current)}</p>}
          </Panel>
        </>
      )}
      <div class="column right">
        {stop.slots && method && at ? (
          <>
            <Operands slots={stop.slots} before={before} method={method} next={next} />
            <Locals slots={stop.slots} before={before} method={method} next={next} />
          </>
        ) : <div class="panel empty">Each call has a frame, with slots for its local variables and a stack for the values that it is working on.</div>}
      </div>
      <MemoryPanel memory={state.memory} />
      <CompilerPanel {...live} />
    </main>
  );
}
