/** A typed, synchronous event emitter in which no listener can fail the emitter or another listener. */

import { excerpt, suggestion } from "./display.js";
import { logging, type OnError, shielded } from "./failures.js";
import type { JsonObject, Schema } from "./schema.js";

export interface BusOptions {
  /** Takes what a listener throws or rejects with, and the event's type. Logs by default. */
  onError?: OnError;
}

/** What a parent receives of a child's payload, if anything. A family may have one, in its forward.ts. */
export type Forward = (payload: JsonObject, childId: string, schema: Schema) => JsonObject | undefined;

interface Registration {
  handler: (payload: any) => unknown;
  once: boolean;
  spent?: true;
}

const logUnheard = (payload: JsonObject) => logging("nobody listens to")(payload.error, "error");

export class Bus<Events> {
  // Each list is replaced, never changed, so an emit runs the listeners that it began with.
  private readonly listeners = new Map<unknown, readonly Registration[]>();
  private parents: readonly { bus: Bus<Events>; id: string }[] = [];
  private readonly schemas: ReadonlyMap<unknown, Schema>;
  private readonly forward: Forward;
  private readonly onError: OnError;

  constructor(schemas: ReadonlyMap<unknown, Schema>, forward: Forward | undefined, options: BusOptions = {}) {
    this.schemas = schemas;
    this.forward = forward ?? ((payload) => payload);
    this.onError = options.onError ?? logging("a listener failed on");
  }

  on<K extends keyof Events>(event: K, handler: (payload: Events[K]) => void): this {
    return this.add(event, { handler, once: false });
  }

  once<K extends keyof Events>(event: K, handler: (payload: Events[K]) => void): this {
    return this.add(event, { handler, once: true });
  }

  /** Removes the latest registration of `handler`, if there is one. */
  off<K extends keyof Events>(event: K, handler: (payload: Events[K]) => void): this {
    return this.remove(
      event,
      this.listOf(event)
        .filter((each) => each.handler === handler)
        .at(-1),
    );
  }

  /** Of one event, or of all. Children stay attached. */
  removeAllListeners(event?: keyof Events): this {
    if (event === undefined) this.listeners.clear();
    else this.listeners.delete(event);
    return this;
  }

  /** Runs the listeners in order, here and on the buses above, and says whether there were any. Never throws. */
  emit<K extends keyof Events>(event: K, payload: Events[K]): boolean {
    const heard = this.spread(event as string, payload as JsonObject);
    if (!heard && event === "error") shielded(logUnheard, payload as JsonObject, "error", this.onError);
    return heard;
  }

  /** Forwards the events of `child` to this bus, as those of the sub-agent `id`. */
  attachChild(child: Bus<Events>, id: string): this {
    if (this.reaches(child))
      throw new RangeError("a bus cannot be attached to itself, or below its own child");
    if (!child.parents.some((parent) => parent.bus === this && parent.id === id)) {
      child.parents = [...child.parents, { bus: this, id }];
    }
    return this;
  }

  private spread(type: string, payload: JsonObject): boolean {
    const registrations = this.listOf(type);
    for (const registration of registrations) {
      if (registration.spent) continue; // by an emit inside this one
      if (registration.once) {
        registration.spent = true;
        this.remove(type, registration);
      }
      shielded(registration.handler, payload, type, this.onError);
    }
    let heard = registrations.length > 0;
    for (const { bus, id } of this.parents) {
      const relay = (own: JsonObject) => {
        const forwarded = this.forward(own, id, this.schemas.get(type) ?? {});
        if (forwarded && bus.spread(type, forwarded)) heard = true;
      };
      shielded(relay, payload, type, this.onError);
    }
    return heard;
  }

  private reaches(other: Bus<Events>): boolean {
    return other === this || this.parents.some(({ bus }) => bus.reaches(other));
  }

  private listOf(event: unknown): readonly Registration[] {
    return this.listeners.get(event) ?? [];
  }

  private add(event: unknown, registration: Registration): this {
    if (!this.schemas.has(event)) {
      const known = this.schemas.keys() as Iterable<string>;
      throw new RangeError(`unknown event type ${excerpt(event)}${suggestion(String(event), known)}`);
    }
    this.listeners.set(event, [...this.listOf(event), registration]);
    return this;
  }

  private remove(event: unknown, registration: Registration | undefined): this {
    this.listeners.set(
      event,
      this.listOf(event).filter((each) => each !== registration),
    );
    return this;
  }
}
