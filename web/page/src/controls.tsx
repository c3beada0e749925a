import type { Step } from "./protocol";
import type { Live } from "./session";
import { Toggle, useKeys } from "./widgets";

interface Control {
  name: string;
  key: string;
  help: string;
  icon: string;
  enabled: (live: Live) => boolean;
  act: (live: Live) => void;
}

const paused = ({ state }: Live) => state.phase === "paused";

const hasPast = (live: Live) => paused(live) && live.state.timeline !== null;

const step = (step: Step, back = false) => ({ session, state }: Live) => {
  session.act("step", { thread: state.thread, step, back, intoLibrary: session.focus.intoLibrary });
};

/** The buttons that move the program. Each icon is a path in a square of 16. */
export const controls: Control[] = [
  { name: "Continue", key: "c", help: "Run until the next breakpoint", icon: "M4 2.5v11l9-5.5z", enabled: paused, act: ({ session }) => session.act("continue", {}) },
  { name: "Pause", key: "p", help: "Stop wherever the program is", icon: "M5.5 3v10M10.5 3v10", enabled: ({ state }) => state.phase === "running", act: ({ session }) => session.act("pause", {}) },
  { name: "Instruction", key: "i", help: "Run one bytecode instruction", icon: "M2 8h8M7 4.5 10.5 8 7 11.5M13.5 3.5v9", enabled: paused, act: step("instruction") },
  { name: "Line", key: "n", help: "Run to the next line, over calls", icon: "M2 9a6 5.5 0 0 1 11.5-1.5M14 3.5v4.5H9.5M8 13v.01", enabled: paused, act: step("over") },
  { name: "Into", key: "s", help: "Run to the next line, into calls", icon: "M8 1.5v8M4.5 6.5 8 10l3.5-3.5M8 14v.01", enabled: paused, act: step("into") },
  { name: "Out", key: "o", help: "Run until this method returns", icon: "M8 10V2M4.5 5 8 1.5 11.5 5M8 14v.01", enabled: paused, act: step("out") },
  { name: "Back", key: "z", help: "Go back to the line before, over calls", icon: "M14 9a6 5.5 0 0 0-11.5-1.5M2 3.5v4.5h4.5M8 13v.01", enabled: hasPast, act: step("over", true) },
  { name: "Reverse", key: "x", help: "Run backwards to the last breakpoint", icon: "M12 2.5v11l-9-5.5z", enabled: hasPast, act: ({ session }) => session.act("reverse", {}) },
  { name: "Restart", key: "r", help: "Start the program again, stopped", icon: "M2.5 8a5.5 5.5 0 1 0 1.7-4M3.5 1.5v3.2h3.2", enabled: ({ state }) => state.canRestart, act: ({ session }) => session.act("restart", {}) },
];

export function Controls(live: Live) {
  const { session } = live;
  const enabled = (control: Control) => !session.lost && control.enabled(live);
  useKeys((key) => {
    const control = controls.find((candidate) => candidate.key === key);
    if (control && enabled(control)) control.act(live);
    return control !== undefined;
  });
  return (
    <div class="controls" role="toolbar">
      {controls.map((control) => (
        <button title={control.help} aria-label={control.name} disabled={!enabled(control)} onClick={() => control.act(live)}>
          <svg viewBox="0 0 16 16"><path d={control.icon} /></svg>{control.name}<kbd>{control.key}</kbd>
        </button>
      ))}
      <span class="problem" role="alert">{session.problem}</span>
      <Toggle on={session.focus.intoLibrary} set={(intoLibrary) => session.look({ intoLibrary })}>Include the JDK</Toggle>
    </div>
  );
}
