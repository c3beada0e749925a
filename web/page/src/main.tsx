// The page is live, or else a report that carries its data. To add to the live one, add a line to views or controls.
import { type ComponentType, render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Classes } from "./classes";
import { Controls, controls } from "./controls";
import { Failures, LiveFailures } from "./failures";
import { History } from "./history";
import { Initialization } from "./initialization";
import type { Report } from "./protocol";
import { type Live, Session } from "./session";
import { Stepper } from "./stepper";
import { useKeys } from "./widgets";

const views: { id: string; name: string; View: ComponentType<Live> }[] = [
  { id: "stepper", name: "Stepper", View: Stepper },
  { id: "failures", name: "Failures", View: LiveFailures },
  { id: "initialisation", name: "Initialisation", View: Initialization },
  { id: "classes", name: "Classes", View: Classes },
];

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

function toggleTheme() {
  const root = document.documentElement;
  const dark = (root.dataset.theme ?? (systemIsDark.matches ? "dark" : "light")) === "dark";
  root.dataset.theme = dark ? "light" : "dark";
  repaint();
}

/** A canvas does not follow the theme by itself. */
const repaint = () => dispatchEvent(new Event("resize"));
systemIsDark.addEventListener("change", repaint);

const ThemeButton = () => <button class="quiet" title="Light or dark (t)" aria-label="Light or dark" onClick={toggleTheme}>◐</button>;

function Help({ close }: { close: () => void }) {
  const keys = [
    ...controls.map((control) => [control.key, control.help]),
    ["b", "Set or clear a breakpoint on the current instruction"],
    ["↑ ↓", "Choose a frame, a failure or a class"],
    [`1 – ${views.length}`, "Switch view"],
    ["/", "Search for a class"],
    ["+ − ← → 0", "Zoom, pan and reset the timeline"],
    ["t", "Light or dark"],
  ];
  return (
    <div class="veil" onClick={close}>
      <dl class="help" aria-label="Keys">
        {keys.map(([key, help]) => <><dt><kbd>{key}</kbd></dt><dd>{help}</dd></>)}
      </dl>
    </div>
  );
}

function LivePage({ session }: { session: Session }) {
  const { state, focus } = session;
  const [help, setHelp] = useState(false);
  useEffect(() => history.replaceState(null, "", `#${focus.view}`), [focus.view]);
  useKeys((key) => {
    const view = views[Number(key) - 1];
    if (view) session.look({ view: view.id });
    else if (key === "/" && focus.view !== "classes") session.look({ view: "classes" });
    else if (key === "?" || key === "Escape") setHelp(key === "?" && !help);
    else if (key === "t") toggleTheme();
    else return false;
    return true;
  });
  if (!state) return <p class="empty">{session.lost ? "jdbg is not running." : "Starting the machine…"}</p>;
  document.title = `${state.program} · jdbg`;
  const View = views.find((view) => view.id === focus.view)?.View ?? Stepper;
  return (
    <>
      <header>
        <h1>jdbg <span>{state.program}</span></h1>
        <nav role="tablist">
          {views.map(({ id, name }) => <button role="tab" aria-selected={id === focus.view} onClick={() => session.look({ view: id })}>{name}</button>)}
        </nav>
        <span class={`phase ${session.lost ? "ended" : state.phase}`} role="status">{session.lost ? "jdbg has exited" : [state.phase, state.reason].filter(Boolean).join(state.phase === "ended" ? ", " : " ")}</span>
        <button class="quiet" title="Keys (?)" aria-label="Keys" onClick={() => setHelp(true)}>?</button>
        <ThemeButton />
      </header>
      <Controls session={session} state={state} />
      <History session={session} state={state} />
      <View key={state.run} session={session} state={state} />
      {help && <Help close={() => setHelp(false)} />}
    </>
  );
}

function ReportPage({ report }: { report: Report }) {
  document.title = `${report.program} · jdbg explain`;
  return (
    <>
      <header>
        <h1>jdbg <span>{report.program}</span></h1>
        <span class="phase">JDK {report.jdk}</span>
        <ThemeButton />
      </header>
      <Failures report={report} />
    </>
  );
}

const root = document.getElementById("page") as HTMLElement;
const report = JSON.parse(document.getElementById("report")?.textContent ?? "null") as Report | null;
if (report) {
  render(<ReportPage report={report} />, root);
} else {
  const draw = () => render(<LivePage session={session} />, root);
  const session = new Session(location.hash.slice(1) || "stepper", draw);
  draw();
}
