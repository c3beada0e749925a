import { useState } from "preact/hooks";
import type { Live } from "./session";

/** The recording, as a slider. Letting go of it moves the program there. */
export function History({ session, state }: Live) {
  const [dragged, setDragged] = useState<{ tick: number; stops: number } | null>(null);
  const { timeline } = state;
  if (!timeline) return null;
  const tick = dragged?.stops === state.stops ? dragged.tick : timeline.now;
  const read = (event: Event) => (event.currentTarget as HTMLInputElement).valueAsNumber;
  const past = tick === timeline.now ? timeline.past : tick < timeline.end;
  const distance = timeline.end - tick < 2 ? "a few instructions" : `${(timeline.end - tick).toLocaleString("en")} ticks`;
  return (
    <label class={`history ${past ? "past" : ""}`}>
      <input
        type="range" aria-label="Timeline" min={timeline.start} max={timeline.end} value={tick}
        disabled={session.lost || state.phase !== "paused"}
        onInput={(event) => setDragged({ tick: read(event), stops: state.stops })}
        onChange={(event) => session.act("goto", { tick: read(event) })}
      />
      <output>{past ? `${distance} ago` : "the present"}</output>
    </label>
  );
}
