import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Why } from "./failures";
import type { Atlas, AtlasClass, Span } from "./protocol";
import { type Live, historyVersion, useAnswer } from "./session";
import { duration, plural, useArrows, useKeys, useSize } from "./widgets";

const barHeight = 20, laneHeading = 26, axisHeight = 26, margin = 14;

/** Room is when the next bar in the same row starts. */
interface Bar extends Span { class: AtlasClass; jdk: boolean; y: number; room: number }
interface Chart { bars: Bar[]; lanes: { name: string; y: number }[]; height: number; whole: Range }
interface Range { start: number; end: number }

/** Gives each thread a lane, in which an initialiser lies below the one that started it. */
function arrange(atlas: Atlas, withJdk: boolean): Chart {
  const jdk = new Set(atlas.loaders.filter((loader) => loader.jdk).map((loader) => loader.id));
  const bars = atlas.classes
    .flatMap((c) => (c.initialization ? { ...c.initialization, class: c, jdk: jdk.has(c.loader), y: 0, room: Infinity } : []))
    .filter((bar) => withJdk || !bar.jdk || bar.class.state === "failed")
    .sort((a, b) => a.thread - b.thread || a.start - b.start || a.depth - b.depth);
  const chart: Chart = { bars, lanes: [], height: axisHeight, whole: { start: Infinity, end: 0 } };
  const lastInRow = new Map<number, Bar>();
  let open: Bar[] = [];
  bars.forEach((bar, i) => {
    if (bar.thread !== bars[i - 1]?.thread) {
      chart.lanes.push({ name: atlas.threads[bar.thread] ?? "", y: chart.height });
      open = [];
    }
    open = open.filter((outer) => outer.end > bar.start && outer.depth < bar.depth);
    bar.y = (chart.lanes.at(-1)?.y ?? 0) + laneHeading + open.length * barHeight;
    open.push(bar);
    const previous = lastInRow.get(bar.y);
    if (previous) previous.room = bar.start;
    lastInRow.set(bar.y, bar);
    chart.height = Math.max(chart.height, bar.y + barHeight + 8);
    chart.whole = { start: Math.min(chart.whole.start, bar.start), end: Math.max(chart.whole.end, bar.end + 0.001) };
  });
  chart.whole.end += (chart.whole.end - chart.whole.start) / 12; // for the last label
  return chart;
}

/** Converts between times and the canvas's pixels. */
function scale({ start, end }: Range, width: number) {
  const perMilli = (width - 2 * margin) / (end - start);
  return { x: (time: number) => margin + (time - start) * perMilli, time: (x: number) => start + (x - margin) / perMilli };
}

/** Paints the part of the chart that is in sight, which starts at top. */
function paint(canvas: HTMLCanvasElement, chart: Chart, range: Range, top: number, chosen?: number) {
  const { clientWidth: width, clientHeight: height } = canvas, style = getComputedStyle(canvas);
  const colour = (name: string) => style.getPropertyValue(`--${name}`);
  const colours = { line: colour("line"), faint: colour("faint"), text: colour("text"), jdk: colour("bar-jdk"), own: colour("bar-own"), failed: colour("bar-failed"), initialising: colour("bar-busy") };
  [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
  const pen = canvas.getContext("2d") as CanvasRenderingContext2D, { x } = scale(range, width);
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = `12px ${style.fontFamily}`;
  const rough = (range.end - range.start) / 8, power = 10 ** Math.floor(Math.log10(rough));
  const tick = power * (rough / power > 5 ? 10 : rough / power > 2 ? 5 : 2);
  for (let time = Math.ceil(range.start / tick) * tick; time < range.end; time += tick) {
    pen.fillStyle = colours.line;
    pen.fillRect(Math.round(x(time)), 0, 1, height);
    pen.fillStyle = colours.faint;
    pen.fillText(`${Number(time.toFixed(4))} ms`, x(time) + 5, 17 - top);
  }
  for (const lane of chart.lanes) {
    pen.fillStyle = colours.line;
    pen.fillRect(0, lane.y - top, width, 1);
    pen.fillStyle = colours.text;
    pen.fillText(`thread ${lane.name}`, margin, lane.y - top + 18);
  }
  for (const bar of chart.bars) {
    const left = Math.max(0, x(bar.start)), right = Math.min(width, x(bar.end)), y = bar.y - top, { state, name } = bar.class;
    if (right < left || y < -barHeight || y > height) continue;
    pen.fillStyle = state === "failed" || state === "initialising" ? colours[state] : bar.jdk ? colours.jdk : colours.own;
    pen.fillRect(left, y, Math.max(2, right - left - 1), barHeight - 2);
    pen.fillStyle = pen.strokeStyle = colours.text;
    if (bar.class.id === chosen) pen.strokeRect(left, y, Math.max(2, right - left - 1), barHeight - 2);
    // A label may run on past a short bar, as far as the next.
    const letters = (Math.min(width, x(bar.room)) - left - 10) / 7.3;
    if (bar.jdk && right - left < 30) pen.fillStyle = colours.faint;
    if (letters > 4) pen.fillText(name.slice(name.lastIndexOf(".") + 1).slice(0, letters), left + 5, y + 13);
  }
}

function Lanes({ chart, chosen, choose }: { chart: Chart; chosen?: number; choose: (id: number) => void }) {
  const box = useRef<HTMLDivElement>(null), canvas = useRef<HTMLCanvasElement>(null), dragged = useRef(0);
  const size = useSize(box);
  const [zoomed, setZoomed] = useState<Range>();
  const [top, setTop] = useState(0);
  const [hovered, setHovered] = useState<Bar>();
  const range = zoomed ?? chart.whole, length = range.end - range.start, { x, time } = scale(range, size.width);
  useLayoutEffect(() => {
    if (canvas.current) paint(canvas.current, chart, range, top, chosen);
  }, [chart, range, top, chosen, size]);

  const zoom = (factor: number, about = range.start + length / 2) => {
    if (length * factor >= chart.whole.end - chart.whole.start) setZoomed(undefined);
    else if (length * factor > 0.01) setZoomed({ start: about - (about - range.start) * factor, end: about + (range.end - about) * factor });
  };
  const pan = (share: number) => setZoomed({ start: range.start + share * length, end: range.end + share * length });
  const barAt = ({ offsetX, offsetY }: MouseEvent) =>
    chart.bars.find((bar) => offsetY + top >= bar.y && offsetY + top < bar.y + barHeight && offsetX >= x(bar.start) - 1 && offsetX <= x(bar.end) + 2);
  useKeys((key) => {
    const moves: Record<string, () => void> = { "+": () => zoom(0.6), "=": () => zoom(0.6), "-": () => zoom(1 / 0.6), "0": () => zoom(Infinity), ArrowLeft: () => pan(-0.2), ArrowRight: () => pan(0.2) };
    moves[key]?.();
    return key in moves;
  });
  return (
    <>
      <div class="lanes" ref={box} onScroll={(event) => setTop(event.currentTarget.scrollTop)}>
        <div style={{ height: `${Math.max(chart.height, size.height)}px` }}>
          <canvas ref={canvas} role="img" aria-label={`${plural(chart.bars.length, "initialiser")} on ${plural(chart.lanes.length, "thread")}`} style={{ height: `${size.height}px` }}
            onWheel={(event) => {
              if (!event.ctrlKey && chart.height > size.height) return;
              event.preventDefault();
              zoom(Math.exp(event.deltaY / 400), time(event.offsetX));
            }}
            onMouseDown={() => (dragged.current = 0)}
            onMouseMove={(event) => {
              dragged.current += Math.abs(event.movementX);
              if (event.buttons) pan(-event.movementX / size.width);
              else setHovered(barAt(event));
            }}
            onClick={(event) => {
              const bar = barAt(event);
              if (bar && dragged.current < 4) choose(bar.class.id);
            }} />
        </div>
      </div>
      <p class="legend">
        <span class="own">the program's</span><span class="jdk">the JDK's</span><span class="busy">still running</span><span class="failed">failed</span>
        <b>{hovered ? `${hovered.class.name}: ${duration(hovered.end - hovered.start)}` : "Each bar is a <clinit>; those below it are the ones that it set off. Scroll to zoom, drag to pan, click to explain."}</b>
      </p>
    </>
  );
}

export function Initialization(live: Live) {
  const { answer: atlas } = useAnswer(live, "atlas", {}, historyVersion(live.state));
  const { intoLibrary } = live.session.focus;
  const chart = useMemo(() => atlas && arrange(atlas, intoLibrary), [atlas, intoLibrary]);
  const [chosen, setChosen] = useState<number>();
  const index = chart?.bars.findIndex((bar) => bar.class.id === chosen) ?? -1;
  useArrows(index, chart?.bars.length ?? 0, (i) => setChosen(chart?.bars[i]?.class.id));
  if (!chart) return null;
  if (chart.bars.length === 0) return <p class="empty">None of the program's classes has run an initialiser. “Include the JDK” shows the library's.</p>;
  return (
    <main class="initialization">
      <Lanes key={intoLibrary} chart={chart} chosen={chosen} choose={setChosen} />
      {chosen !== undefined && <Why live={live} about={{ class: chosen }} />}
    </main>
  );
}
