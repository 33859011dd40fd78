/** Looks up a name that a user chose. A field may be called "constructor". */
export function own<Value>(values: Record<string, Value>, name: string): Value | undefined {
  return Object.hasOwn(values, name) ? values[name] : undefined;
}
