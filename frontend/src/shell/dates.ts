/** "Mar 4, 2027", in the reader's time zone. */
export function day(moment: string): string {
  return new Date(moment).toLocaleDateString("en", { dateStyle: "medium" });
}

export function timeOfDay(moment: string): string {
  return new Date(moment).toLocaleTimeString("en", { timeStyle: "short", hourCycle: "h23" });
}
