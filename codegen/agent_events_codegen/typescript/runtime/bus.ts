/** A typed, synchronous event emitter in which no listener can fail the emitter or another listener. */

import { quoted, suggestion } from "./display.js";
import { logging, type OnError, shielded } from "./failures.js";
import type { JsonObject } from "./rules.js";

export interface BusOptions {
  /** Takes what a listener throws or rejects with, and the event's type. Logs by default. */
  onError?: OnError;
}

/** The keys that take a child's id, with the event types that declare them. */
export type IdKeys = readonly (readonly [keys: readonly string[], types: readonly string[]])[];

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
  private readonly types: readonly string[];
  private readonly idKeys: IdKeys;
  private readonly onError: OnError;

  constructor(types: readonly string[], idKeys: IdKeys, options: BusOptions = {}) {
    this.types = types;
    this.idKeys = idKeys;
    this.onError = options.onError ?? logging("a listener failed on");
  }

  /** `parent.attachChild(child, id)`, or nothing where there is no parent. */
  static attachChild<Events>(child: Bus<Events>, parent: Bus<Events> | undefined, id: string): void {
    parent?.attachChild(child, id);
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
        const forwarded = this.forwarded(type, own, id);
        if (forwarded && bus.spread(type, forwarded)) heard = true;
      };
      shielded(relay, payload, type, this.onError);
    }
    return heard;
  }

  /** Fills the ids that are missing or empty, so the innermost wins. Where others have ids, one with none stays. */
  private forwarded(type: string, payload: JsonObject, id: string): JsonObject | undefined {
    if (!this.idKeys.length) return payload;
    const keys = this.idKeys.find(([, types]) => types.includes(type))?.[0];
    return keys && { ...payload, ...Object.fromEntries(keys.map((key) => [key, payload[key] || id])) };
  }

  private reaches(other: Bus<Events>): boolean {
    return other === this || this.parents.some(({ bus }) => bus.reaches(other));
  }

  private listOf(event: unknown): readonly Registration[] {
    return this.listeners.get(event) ?? [];
  }

  private add(event: unknown, registration: Registration): this {
    if (!this.types.includes(event as string)) {
      throw new RangeError(`unknown event type ${quoted(event)}${suggestion(String(event), this.types)}`);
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
