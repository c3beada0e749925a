import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { ChainGraph, placeText } from "./graph";
import type { Explanation, Report } from "./protocol";
import { type Live, historyVersion, useAnswer } from "./session";
import { Toggle, classes, plural, useArrows } from "./widgets";

const kindName = (explanation: Explanation) => explanation.kind.replaceAll("-", " ");

export function ExplanationView({ explanation }: { explanation: Explanation }) {
  const { symptom, cause, chain, fixes, facts, thrown } = explanation;
  return (
    <div class={`explanation ${explanation.kind === "history" ? "history" : ""}`}>
      <div class="headline">
        <h2>{symptom}</h2>
        {explanation.kind !== "history" && <p><b>Root cause</b> {cause}</p>}
      </div>
      <div class="drawing"><ChainGraph chain={chain} /></div>
      <aside>
        {fixes && <section class="fix"><h3>Fix</h3>{fixes.map((fix) => <p>{fix}</p>)}</section>}
        {facts?.map(({ title, lines }) => <section><h3>{title}</h3><ul>{lines.map((line) => <li>{line}</li>)}</ul></section>)}
        {thrown && (
          <section>
            <h3>As first thrown</h3>
            {thrown.map((throwable, i) => (
              <details open={i === thrown.length - 1 && throwable.stack.length < 12}>
                <summary>{i > 0 && "Caused by: "}{throwable.class}{throwable.message && `: ${throwable.message}`}</summary>
                <ul class="trace">
                  {throwable.stack.map((place) => <li>at {placeText(place)}</li>)}
                  {throwable.omitted && <li>… {throwable.omitted} more</li>}
                </ul>
              </details>
            ))}
          </section>
        )}
      </aside>
    </div>
  );
}

export function Failures({ report, children }: { report: Report; children?: ComponentChildren }) {
  const [index, setIndex] = useState(0);
  const { explanations, harmless } = report;
  const chosen = explanations[index] ?? explanations[0];
  useArrows(index, explanations.length, setIndex);
  return (
    <main class="failures">
      {(explanations.length !== 1 || children) && (
        <div class="list">
          {explanations.map((explanation, i) => (
            <button class={classes(explanation === chosen && "chosen", explanation.harmless && "harmless")} onClick={() => setIndex(i)}>
              <small>{kindName(explanation)}{explanation.harmless && ", harmless"}</small>
              {explanation.cause}
            </button>
          ))}
          {harmless > 0 && <p>{plural(harmless, "other event")} did no harm, such as a library's probe for an optional class.</p>}
          {children}
        </div>
      )}
      {chosen ? <ExplanationView explanation={chosen} /> : <p class="empty">No class failure to explain.</p>}
    </main>
  );
}

export function LiveFailures(live: Live) {
  const [all, setAll] = useState(false);
  const { answer, error } = useAnswer(live, "report", { all }, historyVersion(live.state));
  if (!answer) return <p class="empty">{error}</p>;
  return <Failures report={answer}>{(all || answer.harmless > 0) && <Toggle on={all} set={setAll}>Show the harmless ones</Toggle>}</Failures>;
}

/** Explains one class, or whatever goes by a name. */
export function Why({ live, about }: { live: Live; about: { class: number } | { name: string } }) {
  const { answer, error } = useAnswer(live, "why", about, `${live.state.stops} ${live.state.phase}`);
  return (
    <div class="why">
      {"class" in about && <button class="open" onClick={() => live.session.look({ view: "stepper", browsing: about })}>Show its code</button>}
      {error && <p class="empty">{error}</p>}
      {answer?.map((explanation) => <ExplanationView explanation={explanation} />)}
    </div>
  );
}
