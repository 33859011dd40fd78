import { session } from "../../shell/session";

export function AccountLinks() {
  return (
    <>
      <a href="/account/">Password and tokens</a>
      {session().administrator && <a href="/accounts/">Manage accounts</a>}
      <a href="/api-docs/">API reference</a>
    </>
  );
}
