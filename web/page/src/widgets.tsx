import type { ComponentChildren, RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** Handles the keys that are not being typed into something. The handler reports whether a key was its own. */
export function useKeys(handle: (key: string) => boolean) {
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent) => {
      const target = event.target as HTMLElement;
      const typing = target.matches("input[type=search], select") && !(event.key.startsWith("Arrow") && target.matches("input"));
      if (event.key === "Escape") target.blur();
      if (!typing && !event.ctrlKey && !event.metaKey && !event.altKey && handle(event.key)) event.preventDefault();
    };
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  });
}

/** Moves a selection in a list of some length with the up and down keys. */
export function useArrows(selected: number, length: number, select: (index: number) => void) {
  useKeys((key) => {
    const next = selected + (key === "ArrowDown" ? 1 : -1);
    if (key !== "ArrowDown" && key !== "ArrowUp") return false;
    if (next >= 0 && next < length) select(next);
    return true;
  });
}

export function useSize(element: RefObject<HTMLElement | null>) {
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const measure = () => setSize({ width: element.current?.clientWidth ?? 0, height: element.current?.clientHeight ?? 0 });
    const observer = new ResizeObserver(measure);
    if (element.current) observer.observe(element.current);
    measure();
    addEventListener("resize", measure);
    return () => {
      observer.disconnect();
      removeEventListener("resize", measure);
    };
  }, []);
  return size;
}

/** The height of a row of Rows, in pixels. page.css has it too. */
export const rowHeight = 22;

interface RowsProps { count: number; row: (index: number) => ComponentChildren; reveal: number; label: string; children?: ComponentChildren }

/** A list of any length, of which only the part in sight is drawn. It scrolls to show the row at reveal, when that changes. */
export function Rows({ count, row, reveal, label, children }: RowsProps) {
  const box = useRef<HTMLDivElement>(null);
  const { height } = useSize(box);
  const [top, setTop] = useState(0);
  useLayoutEffect(() => {
    const element = box.current;
    if (!element) return;
    const y = reveal * rowHeight - element.scrollTop;
    if (reveal >= 0 && (y < 2 * rowHeight || y > element.clientHeight - 4 * rowHeight)) element.scrollTop = reveal * rowHeight - element.clientHeight / 3;
    setTop(element.scrollTop);
  }, [reveal, count > reveal]);
  const spare = 12;
  const first = Math.max(0, Math.min(count, Math.floor(top / rowHeight)) - spare);
  const shown = Math.min(count - first, Math.ceil(height / rowHeight) + 2 * spare);
  return (
    <div class="rows" ref={box} role="list" aria-label={label} onScroll={(event) => setTop(event.currentTarget.scrollTop)}>
      <div style={{ height: `${count * rowHeight}px`, paddingTop: `${first * rowHeight}px` }}>
        {Array.from({ length: shown }, (_, i) => row(first + i))}
        {children}
      </div>
    </div>
  );
}

export function Panel(props: { title: ComponentChildren; aside?: ComponentChildren; class: string; children: ComponentChildren }) {
  return (
    <section class={`panel ${props.class}`}>
      <h2>{props.title}<span>{props.aside}</span></h2>
      {props.children}
    </section>
  );
}

export function Toggle({ on, set, children }: { on: boolean; set: (on: boolean) => void; children: ComponentChildren }) {
  return <label class="toggle"><input type="checkbox" checked={on} onChange={() => set(!on)} />{children}</label>;
}

export const Tier = ({ tier }: { tier: string }) => <span class="tier" data-tier={tier}>{tier}</span>;

/** Joins the class names that apply. */
export const classes = (...names: (string | false | undefined)[]) => names.filter(Boolean).join(" ");

export const plural = (n: number, one: string, many = `${one}s`) => `${n.toLocaleString("en")} ${n === 1 ? one : many}`;

export const duration = (ms: number) => (ms >= 10000 ? `${(ms / 1000).toFixed(1)} s` : `${Number(ms.toFixed(ms >= 20 ? 0 : 2))} ms`);
