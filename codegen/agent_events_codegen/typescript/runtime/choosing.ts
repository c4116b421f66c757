/** Whose event it is, where several families are in play. */

import { InvalidEvent } from "./errors.js";
import { fieldOf } from "./explain.js";
import { explainType, type Family, type Kind } from "./family.js";
import { isObject, type JsonObject, own } from "./rules.js";

/** A value that obeys the text rules, and where it came from. */
export interface Input {
  value: unknown;
  raw: unknown;
  exactFor(family: Family): unknown;
  /** Its type, where that stands outside the body. */
  type: string | undefined;
}

/** Serves one stream, whose earlier events say whose the later ones are. */
export class Chooser {
  private previous: Family | undefined;
  private readonly families: readonly Family[];
  /** Those that the stream has shown through a type of their own. */
  private readonly shown = new Set<Family>();

  constructor(families: readonly Family[]) {
    this.families = families;
  }

  /** The family that must judge the input, or undefined if none has its type. */
  choose(input: Input): Family | undefined {
    if (this.families.length === 1) return this.families[0];
    const owners = this.owners(input);
    const shown = owners.filter((family) => this.shown.has(family));
    const candidates = shown.length ? shown : owners;
    if (owners.length === 1) this.shown.add(owners[0]!);
    const chosen = candidates.length > 1 ? this.best(candidates, input) : candidates[0];
    this.previous = chosen ?? this.previous;
    return chosen;
  }

  /** The error for an input that no family has. */
  explain({ value, raw, type }: Input): InvalidEvent {
    const types = this.families.flatMap((family) => family.types);
    return explainType(value, raw, { tag: this.tagOf(value), types }, type);
  }

  /** The type that an input of no family names, if it is an object that names one. */
  unknownType({ value, type }: Input): string | undefined {
    const named = isObject(value) && (type ?? own(value, this.tagOf(value)));
    return typeof named === "string" ? named : undefined;
  }

  private tagOf(value: unknown): string | undefined {
    const tags = this.families.map(({ tag }) => tag).filter((tag) => tag !== undefined);
    return tags.find((tag) => isObject(value) && Object.hasOwn(value, tag)) ?? tags[0];
  }

  /** Those that have the input's type. Where it names none, those that accept it as it is. */
  private owners({ value, type, exactFor }: Input): Family[] {
    const named = (family: Family) => type ?? family.typeNamed(value);
    const owners = this.families.filter(
      (family) => named(family) !== undefined && family.has(named(family)!),
    );
    if (owners.length || type !== undefined) return owners;
    return this.families.filter((family) => family.kindOf(value, undefined, exactFor(family)));
  }

  private best(candidates: Family[], input: Input): Family {
    const { value, raw, type, exactFor } = input;
    const verdicts = candidates.map((family) => ({
      family,
      kind: family.kindOf(value, type, exactFor(family)),
    }));
    const accepted = verdicts.filter(({ kind }) => kind);
    if (accepted.length === 1) return accepted[0]!.family;
    const ranked = (accepted.length ? accepted : verdicts).map(({ family, kind }) => ({
      family,
      rank: [
        ...(kind ? [undeclared(family, kind, input)] : distance(family, input)),
        +(family !== this.previous),
      ],
    }));
    const [first, second] = ranked.sort((a, b) => compare(a.rank, b.rank));
    if (!accepted.length || compare(first!.rank, second!.rank)) return first!.family;
    const names = ranked.filter(({ rank }) => !compare(rank, first!.rank)).map(({ family }) => family.name);
    const message = `it fits ${names.join(" and ")} equally well; use the functions of its family's own module`;
    throw new InvalidEvent([{ pointer: "", code: "ambiguous", message }], raw, accepted[0]!.kind![0]);
  }
}

function undeclared(family: Family, kind: Kind, { value, exactFor }: Input): number {
  let count = 0;
  for (const [, shape, object] of family.objects(kind, exactFor(family) ?? value))
    if (shape.name && !shape.rest) count += Object.keys(object).filter((key) => !fieldOf(shape, key)).length;
  return count;
}

/** How many of its own keys a family does not declare, and how many problems it finds. */
function distance(family: Family, { value, raw, type, exactFor }: Input): number[] {
  const declarations = (key: string) => family.fields(type ?? family.typeNamed(value)!, key);
  const strangers = Object.keys((value ?? {}) as JsonObject).filter(
    (key) => !declarations(key).some(Boolean),
  );
  return [strangers.length, family.explain(value, exactFor(family), raw, type).problems.length];
}

function compare(ranks: number[], others: number[]): number {
  return ranks.map((rank, at) => rank - others[at]!).find(Boolean) ?? 0;
}
