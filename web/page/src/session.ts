import { useEffect, useState } from "preact/hooks";
import type { Commands, State } from "./protocol";

interface Message { id?: number; result?: unknown; error?: string }

/** What the user has chosen to look at. */
export interface Focus {
  view: string;
  /** 0 is the thread that stopped. */
  thread: number;
  frame: number;
  intoLibrary: boolean;
  /** Code to show in place of the frame's. */
  browsing: { class: number; method?: number } | null;
}

const pollMillis = 700;

/** The connection to jdbg, the machine's latest state, and the user's focus. Views read it, and draw again when it says so. */
export class Session {
  state: State | null = null;
  focus: Focus;
  problem = "";
  lost = false;

  private readonly socket = new WebSocket(`ws://${location.host}/socket${location.search}`);
  private readonly pending = new Map<number, (message: Message) => void>();
  private lastId = 0;
  private refreshing = false;
  private stale = false;

  constructor(view: string, private readonly draw: () => void) {
    this.focus = { view, thread: 0, frame: 0, intoLibrary: false, browsing: null };
    this.socket.onmessage = (event) => {
      const message = JSON.parse(event.data as string) as Message;
      if (message.id === undefined) void this.refresh();
      else this.pending.get(message.id)?.(message);
    };
    this.socket.onopen = () => {
      // Memory and the compiler change without an event, and so does a program that the REPL resumes.
      const poll = setInterval(() => void (document.hidden || this.refresh()), pollMillis);
      this.socket.addEventListener("close", () => clearInterval(poll));
      void this.refresh();
    };
    this.socket.onclose = () => {
      this.lost = true;
      draw();
    };
  }

  ask<C extends keyof Commands>(command: C, args: Commands[C][0]): Promise<Commands[C][1]> {
    const id = ++this.lastId;
    return new Promise((resolve, reject) => {
      this.pending.set(id, ({ result, error }) => {
        this.pending.delete(id);
        if (error === undefined) resolve(result as Commands[C][1]);
        else reject(new Error(error));
      });
      this.socket.send(JSON.stringify({ id, command, ...args }));
    });
  }

  /** Asks for a change, and shows why if it is refused. */
  act<C extends keyof Commands>(command: C, args: Commands[C][0]): void {
    this.problem = "";
    void this.ask(command, args)
      .catch((error: unknown) => (this.problem = (error as Error).message))
      .then(() => this.refresh());
  }

  look(change: Partial<Focus>): void {
    this.focus = { ...this.focus, ...change };
    this.draw();
    void this.refresh();
  }

  private async refresh(): Promise<void> {
    this.stale = true;
    if (this.refreshing || this.socket.readyState !== WebSocket.OPEN) return;
    for (this.refreshing = true; this.stale; ) {
      this.stale = false;
      const { thread, frame, intoLibrary } = this.focus;
      const state = await this.ask("state", { thread, frame, intoLibrary }).catch(() => null); // there is none between two runs
      if (!state) continue;
      if (this.state && (state.stops !== this.state.stops || state.run !== this.state.run)) {
        this.focus = { ...this.focus, thread: 0, frame: 0, browsing: null };
        this.stale ||= thread !== 0 || frame !== 0;
      }
      this.state = state;
      this.draw();
    }
    this.refreshing = false;
  }
}

/** What a view is given. */
export interface Live { session: Session; state: State }

/** Asks again whenever the arguments or the version change, and keeps the last answer meanwhile. Null arguments ask nothing. */
export function useAnswer<C extends keyof Commands>({ session, state }: Live, command: C, args: Commands[C][0] | null, version: unknown = 0) {
  const [outcome, setOutcome] = useState<{ answer?: Commands[C][1]; error?: string }>({});
  useEffect(() => {
    let wanted = true;
    const settle = (next: typeof outcome) => {
      if (wanted) setOutcome(next);
    };
    if (args === null) settle({});
    else session.ask(command, args).then((answer) => settle({ answer }), (error: unknown) => settle({ error: (error as Error).message }));
    return () => void (wanted = false);
  }, [command, JSON.stringify(args), state.run, state.timeline?.jumps, version]);
  return outcome;
}

/** A version that changes whenever the classes' history may have. */
export const historyVersion = (state: State) => `${state.history} ${state.stops} ${state.phase}`;
