import { Graph, layout } from "@dagrejs/dagre";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Link, Place } from "./protocol";
import { duration } from "./widgets";

interface Point { x: number; y: number }
interface Drawing { width: number; height: number; corners: Point[]; edges: { path: string; closes: boolean }[] }

export const placeText = (place: Place) => place.method + (place.file ? ` (${place.file}${place.line ? `:${place.line}` : ""})` : "");

/** Lays out boxes of known sizes, with the root on top. */
function arrange(chain: Link[], boxes: HTMLElement[]): Drawing {
  const margin = 16, loopRoom = chain.some((link) => link.closesCycle) ? 40 : 0;
  const graph = new Graph().setGraph({ rankalign: "top", nodesep: 24, ranksep: 24, marginx: margin + loopRoom, marginy: margin });
  const nodes = boxes.map((box) => ({ width: box.offsetWidth, height: box.offsetHeight, x: 0, y: 0 }));
  nodes.forEach((node, i) => graph.setNode(String(i), node));
  chain.forEach((link, i) => link.parent >= 0 && graph.setEdge(String(link.parent), String(i), {}));
  layout(graph);
  const edges = chain.flatMap((link, i) => {
    const from = nodes[link.parent], to = nodes[i], root = nodes[0];
    if (!from || !to || !root) return [];
    const start = from.y + from.height / 2, end = to.y - to.height / 2 - 2, bend = end - 14;
    const paths = [{ path: `M${from.x} ${start}V${bend}H${to.x}V${end}`, closes: false }];
    if (link.closesCycle) paths.push({ path: `M${to.x - to.width / 2} ${to.y}H${margin}V${root.y}H${root.x - root.width / 2 - 2}`, closes: true });
    return paths;
  });
  return {
    width: Math.max(...nodes.map((node) => node.x + node.width / 2)) + margin,
    height: Math.max(...nodes.map((node) => node.y + node.height / 2)) + margin,
    corners: nodes.map((node) => ({ x: Math.round(node.x - node.width / 2), y: Math.round(node.y - node.height / 2) })),
    edges,
  };
}

function Node({ link, corner }: { link: Link; corner?: Point }) {
  const loader = ["app", "platform", "bootstrap"].includes(link.loader ?? "app") ? "" : `loader ${link.loader ?? ""}`;
  const where = link.place?.file ? `${link.place.file}${link.place.line ? `:${link.place.line}` : ""}` : "";
  return (
    <article class={`node ${link.role}`} style={{ left: `${corner?.x ?? 0}px`, top: `${corner?.y ?? 0}px` }}>
      <h3>{link.title}</h3>
      {link.reason && <p class="reason">{link.reason}</p>}
      <p class="chips">
        {link.source && <span class="source">{link.source}</span>}
        {link.place && where && <span title={placeText(link.place)}>{where}</span>}
        {loader && <span>{loader}</span>}
        {link.thread && <span>thread {link.thread}</span>}
        {link.millis !== undefined && <span>at {duration(link.millis)}</span>}
      </p>
      {link.notes?.map((note) => <p class="note">{note}</p>)}
    </article>
  );
}

/** Draws a chain from its root cause down to its symptoms. The boxes are ordinary text, measured and then placed. */
export function ChainGraph({ chain }: { chain: Link[] }) {
  const box = useRef<HTMLDivElement>(null);
  const [drawing, setDrawing] = useState<Drawing>();
  useLayoutEffect(() => setDrawing(arrange(chain, [...(box.current?.querySelectorAll<HTMLElement>(".node") ?? [])])), [chain]);
  return (
    <div class="graph" ref={box} style={{ width: `${drawing?.width ?? 0}px`, height: `${drawing?.height ?? 0}px` }}>
      <svg aria-hidden="true">
        <marker id="arrow" viewBox="0 0 8 8" refX="7" refY="4" markerWidth="5" markerHeight="5" orient="auto"><path d="M0 0 8 4 0 8z" /></marker>
        {drawing?.edges.map((edge) => <path class={edge.closes ? "edge closes" : "edge"} d={edge.path} marker-end="url(#arrow)" />)}
      </svg>
      {chain.map((link, i) => <Node link={link} corner={drawing?.corners[i]} />)}
    </div>
  );
}
