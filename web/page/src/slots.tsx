import { useRef } from "preact/hooks";
import type { Instruction, Method, Slots, State, Value } from "./protocol";
import { Panel, classes } from "./widgets";

/** Returns the slots that the same frame had at the stop before, to show what has changed. */
export function useSlotsBefore(state: State): Slots | undefined {
  const seen = useRef<{ stops: number; frame: string; now: Slots; before?: Slots }>(null);
  const { slots, stops } = state;
  if (!slots) return undefined;
  const frame = `${state.thread} ${state.depth - slots.frame} ${state.frames[slots.frame]?.method ?? 0}`, last = seen.current;
  const before = last?.frame !== frame ? undefined : last.stops === stops ? last.before : last.now;
  seen.current = { stops, frame, now: slots, before };
  return before;
}

const isNew = (value: Value, before?: Value[]) => before !== undefined && !before.some((old) => old.slot === value.slot && old.text === value.text && old.type === value.type);

interface Props { slots: Slots; before?: Slots; method: Method; next?: Instruction }

/** The stack grows upwards, through as many cells as the method declares. A long or a double takes two. */
export function Operands({ slots, before, method, next }: Props) {
  const height = slots.operands.reduce((sum, value) => sum + value.width, 0), mostEmpty = 8;
  return (
    <Panel class="operands-panel" title="Operand stack" aside={`${height} of ${method.maxStack} slots`}>
      <ol class="stack" aria-label="Operand stack">
        {slots.operands.map((value) => {
          const popped = next !== undefined && value.slot - method.maxLocals >= height - next.pops;
          return (
            <li key={`${value.slot} ${value.text}`} class={classes("cell", value.width > 1 && "wide", isNew(value, before?.operands) && "changed", popped && "used")}>
              <small>{value.type}</small><code title={value.text}>{value.text}</code><em>{popped && "popped next"}</em>
            </li>
          );
        })}
        {Array.from({ length: Math.min(mostEmpty, method.maxStack - height) }, () => <li class="cell vacant" aria-hidden="true" />)}
      </ol>
    </Panel>
  );
}

export function Locals({ slots, before, method, next }: Props) {
  const cells = [];
  for (let slot = 0; slot < method.maxLocals; slot++) {
    const value = slots.locals.find((local) => local.slot === slot), used = next?.local === slot;
    cells.push(
      <li key={`${slot} ${value?.text ?? ""}`} class={classes("cell", !value && "vacant", value && value.text.length > 10 && "long", value && isNew(value, before?.locals) && "changed", used && "used")}>
        <i>{value?.width === 2 ? `${slot}–${slot + 1}` : slot}</i>
        {value && <><b>{value.name}</b><small>{value.type}</small><code title={value.text}>{value.text}</code></>}
        <em>{used && (next.mnemonic.includes("load") ? "read next" : "written next")}</em>
      </li>,
    );
    if (value?.width === 2) slot++;
  }
  return (
    <Panel class="locals-panel" title="Local slots" aside={<span class="key">changed since the last stop</span>}>
      <ol class="locals" aria-label="Local slots">{cells}</ol>
      {slots.note && <p class="hint">{slots.note}</p>}
    </Panel>
  );
}
