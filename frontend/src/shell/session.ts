/** What the server wrote into the shell about the signed-in user. */
export function session() {
  const data = document.getElementById("workspace")?.dataset ?? {};
  return data as Record<"user" | "administrator" | "icon" | "signOut" | "csrf", string>;
}
