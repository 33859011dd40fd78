/** "Mar 4, 2027", in the reader's time zone. */
export function day(moment: string): string {
  return new Date(moment).toLocaleDateString("en", { dateStyle: "medium" });
}

export function timeOfDay(moment: string): string {
  return new Date(moment).toLocaleTimeString("en", { timeStyle: "short", hourCycle: "h23" });
}

/** "today" or "yesterday", and else the day. */
export function recentDay(moment: string): string {
  const yesterday = new Date();
  yesterday.setDate(yesterday.getDate() - 1);
  if (day(moment) === day(new Date().toISOString())) return "today";
  return day(moment) === day(yesterday.toISOString()) ? "yesterday" : day(moment);
}
