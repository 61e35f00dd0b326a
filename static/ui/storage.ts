/** A value that outlasts a reload. The key holds the format's version, so no version overwrites another's. */
export class Stored<Value> {
  private readonly key: string;

  constructor(name: string, version: number) {
    this.key = `bellmanlab.${name}.v${version}`;
  }

  /** The value, or null if there is none, storage is blocked, or `check` throws. */
  read(check: (value: Value) => Value | null = (value) => value): Value | null {
    try {
      const text = localStorage.getItem(this.key);
      return text === null ? null : check(JSON.parse(text));
    } catch {
      return null;
    }
  }

  /** False if storage is blocked or full. */
  write(value: Value): boolean {
    try {
      localStorage.setItem(this.key, JSON.stringify(value));
      return true;
    } catch {
      return false;
    }
  }
}
