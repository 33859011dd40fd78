import type { Feature } from "../../shell/features";
import { AccountLinks } from "./AccountLinks";
import { AccountScreen } from "./AccountScreen";
import { AccountsScreen } from "./AccountsScreen";

export default {
  routes: [
    { path: "account", Screen: AccountScreen },
    { path: "accounts", Screen: AccountsScreen },
  ],
  slots: { accountMenu: AccountLinks },
} satisfies Feature;
