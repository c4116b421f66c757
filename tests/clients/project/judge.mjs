// What the package makes of one vector. Node and the browser both run this.
export function judge(family, { text, base64 }) {
  const source = text ?? Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const verdict = { isValid: family.isValid(source) };
  try {
    const event = family.parse(source);
    const guards = Object.keys(family).filter((name) => /^is.+Event$/.test(name) && family[name](event));
    return { ...verdict, guards, line: family.stringify(event) };
  } catch (error) {
    if (!(error instanceof family.InvalidEvent)) throw error;
    return { ...verdict, problems: error.problems };
  }
}
