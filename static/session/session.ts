import { batch, computed, signal } from "@preact/signals";
import { type Channel, channels, Unavailable } from "../api/channel";
import { messageOf, sleep } from "../api/http";
import { requestOf } from "../api/request";
import type { Inspection, Measured, Moment, Move, Run, Snapshot, TableName, Unit } from "../api/types";
import { LOGS } from "../api/types";
import { noteSpace } from "../space/space";
import { Logs } from "./logs";
import { extentOf, type Range, unionOf } from "./range";

/** How long the last run's values may stay up while the next is on its way; it keeps live solving from flickering. */
export const GRACE_MS = 200;
/** Computing time for one request of a far seek, and how long a move may take before the page says that it is working. */
const SLICE_MS = 250;
export const START: Moment = { unit: "update", count: 0 };
/** A moment beyond every run, so that a seek to it stops at the end. */
export const END: Moment = { unit: "iteration", count: Number.MAX_SAFE_INTEGER };

const hasReached = ({ clock, status }: Snapshot, at: Moment) => status !== "running" || clock[at.unit] >= at.count;

/** One run on the server: its socket, and its latest snapshot as signals. Every method resolves, to nothing on failure. */
export class Session {
  readonly snapshot = signal<Snapshot | null>(null);
  /** The run that `snapshot` belongs to. */
  readonly run = signal<Run | null>(null);
  /** The span of the values the run is heading for, which keeps the colour scale steady. */
  readonly range = computed(() => {
    const snapshot = this.snapshot.value;
    // Policy iteration first evaluates poor policies, whose values lie far outside that span.
    const detour = snapshot?.steps === undefined && snapshot?.clock.phase;
    return detour ? unionOf([this.goal.value, extentOf(snapshot.tables.values ?? [])]) : this.goal.value;
  });
  /** Why the server refused the run or the last request. */
  readonly error = signal<string | null>(null);
  /** Why a request is waiting: the server is busy or out of reach. */
  readonly delay = signal<string | null>(null);
  /** True while a request is out or waiting its turn. */
  readonly busy = computed(() => this.pending.value > 0);
  /** Set while a move takes long enough to be worth stopping, with the share that is done if that is known. */
  readonly working = signal<{ share?: number } | null>(null);
  /** If the run is an excerpt of a longer one, the episodes of that which came before. They count on screen only. */
  readonly earlier = signal(0);
  logs = new Logs();

  private readonly goal = signal<Range | null>(null);
  /** The server says it once, and every snapshot on show carries it. */
  private space: Snapshot["space"];
  private tables: TableName[];
  private channel?: Channel;
  /** The channel on which the server holds `run`. */
  private holder?: Channel;
  /** True while a new connection has yet to replay as far as the moment on show. */
  private behind = false;
  private readonly pending = signal(0);
  /** Settles when every request made so far has. */
  private queue: Promise<unknown> = Promise.resolve();
  /** The newest request of each kind, which replaces any of that kind that is still waiting. */
  private readonly newest = new Map<string | undefined, unknown>();
  private closed = false;
  private loads = 0;
  /** Counts interruptions, so that a move sees that it is no longer wanted. */
  private stops = 0;
  private graceTimer?: number;
  private workTimer?: number;

  constructor(tables: TableName[] = ["values", "known", "greedy"]) {
    this.tables = tables;
  }

  /** Replaces the run. Of several loads in quick succession, only the newest waits its turn. */
  load(run: Run, at: Moment = START): Promise<Snapshot | undefined> {
    const load = ++this.loads;
    this.interrupt();
    const { stops } = this;
    this.graceTimer ??= setTimeout(() => this.show(null), GRACE_MS);
    return this.enqueue(undefined, async () => {
      const logs = new Logs();
      let space: Snapshot["space"];
      const snapshot = await this.withRetries(load, async (channel) => {
        this.holder = channel;
        this.behind = false;
        const start = this.startMessage(run, at, run.algorithm.name === "exact" ? [] : ["exact"]);
        // Only the arrival is shown, since an edit made on the way would be made at the wrong moment.
        return this.seekInSlices(channel, start, at, stops, (passed) => {
          logs.record(passed);
          // An edit keeps the states and actions.
          for (const { world } of [run, ...(run.edits ?? [])])
            if (world && passed.space) noteSpace(world, passed.space);
          space ??= passed.space;
        });
      }).catch((error) => {
        this.holder = undefined;
        this.run.value = null;
        this.show(null);
        throw error;
      });
      if (!snapshot) return undefined;
      this.logs = logs;
      this.space = space;
      batch(() => {
        this.run.value = run;
        this.goal.value = extentOf(snapshot.tables.exact ?? snapshot.tables.values ?? []);
        this.show(snapshot);
      });
      return snapshot;
    });
  }

  /** Sends a message that the server answers with a snapshot: advance, seek, back, until or look. */
  move(message: Move, kind?: string): Promise<Snapshot | undefined> {
    return this.enqueue(kind, async () => {
      if (message.type !== "look") this.expectWork();
      const snapshot = await this.ask<Snapshot>(this.withTables(message));
      if (snapshot) this.show(snapshot);
      return snapshot;
    });
  }

  /** Goes to a moment however far off, and shows the way there. It overrides earlier seeks and steps. */
  seek(at: Moment): Promise<Snapshot | undefined> {
    const stops = ++this.stops;
    return this.enqueue("seek", () => this.goTo(at, stops));
  }

  /** Goes one `unit` on from where earlier requests leave the run. */
  step(unit: Unit): Promise<Snapshot | undefined> {
    const { stops } = this;
    return this.enqueue(undefined, async () => {
      const clock = this.snapshot.peek()?.clock;
      return clock && stops === this.stops ? this.goTo({ unit, count: clock[unit] + 1 }, stops) : undefined;
    });
  }

  /** Chooses the tables that snapshots hold from now on. */
  include(tables: TableName[]): void {
    const missing = tables.some((name) => !this.tables.includes(name));
    this.tables = tables;
    if (missing) void this.move({ type: "look" }, "look");
  }

  /** With "latest", of the action last updated there rather than of the one that gives the cell its value. */
  explain(state: number, action?: number | "latest"): Promise<Inspection | undefined> {
    return this.enqueue("explain", () => this.ask<Inspection>({ type: "explain", state, action }));
  }

  measure(names: string[]): Promise<Measured | undefined> {
    return this.enqueue(undefined, () => this.ask<Measured>({ type: "curves", names }));
  }

  /** Ends the move in hand wherever it has got, and drops the steps that wait behind it. */
  interrupt(): void {
    this.stops++;
    this.endWork();
    if (this.busy.peek()) this.channel?.interrupt();
  }

  /** Gives up the connection. The next request makes another, and goes on from the same moment. */
  hangUp(): void {
    this.channel?.close();
  }

  close(): void {
    this.closed = true;
    this.channel?.close();
  }

  private show(snapshot: Snapshot | null): void {
    clearTimeout(this.graceTimer);
    this.graceTimer = undefined;
    if (snapshot) this.logs.record(Object.assign(snapshot, { space: this.space }));
    batch(() => {
      this.snapshot.value = snapshot;
      if (snapshot) this.error.value = null;
    });
  }

  private withTables(message: object, extra: TableName[] = []): object {
    return { ...message, include: [...new Set([...this.tables, ...extra, ...LOGS])] };
  }

  private startMessage(run: Run, at: Moment, extra?: TableName[]): object {
    return this.withTables({ type: "start", run: requestOf(run), at, binary: true }, extra);
  }

  private goTo(at: Moment, stops: number): Promise<Snapshot | undefined> {
    const load = this.loads;
    const show = (passed: Snapshot) => load === this.loads && this.show(passed);
    const rewinding = at.count < (this.snapshot.peek()?.clock[at.unit] ?? 0);
    this.expectWork();
    const seek = this.withTables({ type: "seek", at });
    return this.withRun((channel) => this.seekInSlices(channel, seek, at, stops, show), !rewinding);
  }

  /** Sends a message that heads for `at`, then seeks on in short slices until it is there or is stopped. */
  private async seekInSlices(
    channel: Channel,
    first: object,
    at: Moment,
    stops: number,
    see: (passed: Snapshot) => unknown,
  ) {
    let before: Snapshot | undefined;
    for (let message = first; ; message = { type: "seek", at }) {
      const snapshot = await channel.ask<Snapshot>({ ...message, budget_ms: SLICE_MS });
      see(snapshot);
      // A single update can outlast the server's time limit, which the snapshot's notes then say.
      const stuck = snapshot.clock.update === before?.clock.update;
      if (hasReached(snapshot, at) || stuck || stops !== this.stops) return snapshot;
      const last = at.unit === "iteration" ? Math.min(at.count, snapshot.total ?? END.count) : at.count;
      const far = last < END.count && last - (before ?? snapshot).clock[at.unit] > 1;
      this.working.value = { share: far ? snapshot.clock[at.unit] / last : undefined };
      before = snapshot;
    }
  }

  private ask<Reply>(message: object): Promise<Reply | undefined> {
    return this.withRun((channel) => channel.ask<Reply>(message));
  }

  /** Makes a request about the present run. With `fromHere`, a new connection first replays to the moment on show. */
  private async withRun<Reply>(request: (channel: Channel) => Promise<Reply>, fromHere = true) {
    const run = this.run.peek();
    const { loads: load, stops } = this;
    if (!run) return undefined;
    const record = (passed: Snapshot) => this.logs.record(passed);
    const reply = await this.withRetries(load, async (channel) => {
      const count = this.snapshot.peek()?.clock.update;
      if (count === undefined) return undefined;
      if (this.holder !== channel) {
        record(await channel.ask<Snapshot>(this.startMessage(run, START)));
        this.holder = channel;
        this.behind = count > 0;
      }
      if (this.behind && fromHere) {
        const at: Moment = { unit: "update", count };
        if (this.delay.peek()) this.delay.value = "Reconnected. Replaying the run up to this moment…";
        const replayed = await this.seekInSlices(channel, { type: "seek", at }, at, stops, record);
        // The page keeps its moment, and the next request takes the replay up again.
        if (!hasReached(replayed, at)) return undefined;
      }
      const answer = await request(channel);
      this.behind = false;
      return answer;
    });
    return load === this.loads ? reply : undefined;
  }

  private expectWork(): void {
    this.workTimer ??= setTimeout(() => {
      this.working.value ??= {};
    }, SLICE_MS);
  }

  private endWork(): void {
    clearTimeout(this.workTimer);
    this.workTimer = undefined;
    this.working.value = null;
  }

  /** Tries until the server answers, or the run that `load` counts has been replaced. */
  private async withRetries<Reply>(load: number, attempt: (channel: Channel) => Promise<Reply>) {
    try {
      for (let wait = 0.25; load === this.loads && !this.closed; wait = Math.min(1.5 * wait, 2)) {
        if (!this.channel || this.channel.closed) this.channel = channels.open();
        try {
          return await attempt(this.channel);
        } catch (error) {
          if (!(error instanceof Unavailable)) throw error;
          this.delay.value = error.message;
          await sleep(error.retryAfter ?? wait);
        }
      }
      return undefined;
    } finally {
      this.delay.value = null;
    }
  }

  /** Runs `work` in its turn, unless by then it or its run has been replaced. */
  private enqueue<Result>(kind: string | undefined, work: () => Promise<Result>): Promise<Result | undefined> {
    const { loads } = this;
    this.newest.set(kind, work);
    this.pending.value = this.pending.peek() + 1;
    const wanted = () => loads === this.loads && !this.closed && (!kind || this.newest.get(kind) === work);
    const result = this.queue.then(async () => {
      try {
        return wanted() ? await work() : undefined;
      } catch (error) {
        this.error.value = messageOf(error);
        return undefined;
      } finally {
        this.endWork();
        this.pending.value--;
      }
    });
    this.queue = result;
    return result;
  }
}
