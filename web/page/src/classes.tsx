import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Why } from "./failures";
import type { Atlas, AtlasClass } from "./protocol";
import { type Live, historyVersion, useAnswer } from "./session";
import { Rows, classes, plural, useArrows, useKeys } from "./widgets";

/** A row of the tree: a loader or a source, which folds, or a class. */
interface Row { key: string; depth: number; text: string; detail: string; kind: "loader" | "source" | "class"; open?: boolean; class?: AtlasClass }

function groupBy<T>(items: T[], keyOf: (item: T) => number) {
  const groups = new Map<number, T[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}

/** Flattens loaders, their sources and their classes. A search opens whatever has a match; otherwise the JDK's sources start folded. */
function flatten(atlas: Atlas, found: AtlasClass[], searching: boolean, flipped: Set<string>): Row[] {
  const byLoader = groupBy(found, (c) => c.loader), children = groupBy(atlas.loaders, (loader) => loader.parent);
  const rows: Row[] = [];
  const visit = (parent: number, depth: number) => {
    for (const loader of children.get(parent) ?? []) {
      const own = byLoader.get(loader.id) ?? [], key = `${loader.id}`, open = !flipped.has(key);
      rows.push({ key, depth, open, kind: "loader", text: loader.name, detail: [searching ? plural(own.length, "match", "matches") : plural(own.length, "class", "classes"), ...loader.notes].join(" · ") });
      for (const [source, members] of open ? groupBy(own, (c) => c.source) : []) {
        const sourceKey = `${key} ${atlas.sources[source] ?? ""}`, shown = (searching || !loader.jdk) !== flipped.has(sourceKey);
        rows.push({ key: sourceKey, depth: depth + 1, open: shown, kind: "source", text: atlas.sources[source] ?? "", detail: members.length.toLocaleString("en") });
        for (const c of shown ? members : []) rows.push({ key: `class ${c.id}`, depth: depth + 2, kind: "class", text: c.name, detail: c.state, class: c });
      }
      visit(loader.id, depth + 1);
    }
  };
  visit(-1, 0);
  return rows;
}

export function Classes(live: Live) {
  const { answer: atlas } = useAnswer(live, "atlas", {}, historyVersion(live.state));
  const [query, setQuery] = useState("");
  const [flipped, setFlipped] = useState(new Set<string>());
  const [about, setAbout] = useState<{ class: number } | { name: string }>();
  const input = useRef<HTMLInputElement>(null);
  const sorted = useMemo(() => atlas?.classes.toSorted((a, b) => (a.name < b.name ? -1 : 1)) ?? [], [atlas]);
  const wanted = query.trim().toLowerCase().replaceAll("/", ".");
  const rows = useMemo(() => {
    return atlas ? flatten(atlas, sorted.filter((c) => c.name.toLowerCase().includes(wanted)), wanted !== "", flipped) : [];
  }, [sorted, wanted, flipped]);
  const leaves = useMemo(() => rows.flatMap((row) => row.class?.id ?? []), [rows]);
  const chosen = about && "class" in about ? about.class : 0;
  useArrows(leaves.indexOf(chosen), leaves.length, (i) => setAbout({ class: leaves[i] ?? 0 }));
  useKeys((key) => key === "/" && (input.current?.select(), true));
  useLayoutEffect(() => input.current?.focus(), []);

  const choose = (row: Row) => {
    const next = new Set(flipped);
    if (row.class) setAbout({ class: row.class.id });
    else setFlipped(next.delete(row.key) ? next : next.add(row.key));
  };
  const draw = (i: number) => {
    const row = rows[i] as Row;
    return (
      <div key={row.key} role="listitem" class={classes("row", row.kind, row.class?.id === chosen && "chosen")} data-state={row.class?.state}
        style={{ paddingLeft: `${8 + 14 * row.depth}px` }} title={`${row.text}\n${row.detail}`} onClick={() => choose(row)}>
        <i>{row.class ? "●" : row.open ? "▾" : "▸"}</i><b>{row.text}</b><small>{row.detail}</small>
      </div>
    );
  };
  return (
    <main class="classes">
      <div class="tree">
        <input type="search" ref={input} value={query} aria-label="Search for a class" spellcheck={false}
          placeholder={`Search ${plural(sorted.length, "class", "classes")}; Enter asks why, loaded or not`}
          onInput={(event) => setQuery(event.currentTarget.value.replace(/^\//, ""))}
          onKeyDown={(event) => event.key === "Enter" && wanted !== "" && setAbout({ name: query.trim() })} />
        <Rows label="Loaders and classes" count={rows.length} row={draw} reveal={rows.findIndex((row) => row.class?.id === chosen)} />
      </div>
      {about ? <Why live={live} about={about} /> : <p class="empty">A loader asks its parent first, so it sees the classes of those above it. Choose a class to see why it was loaded.</p>}
    </main>
  );
}
