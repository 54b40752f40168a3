// The token is kept for this tab alone, and travels in a header: there is no cookie for another site to ride on.

import { token } from "../core/api.js";
import { ask } from "./dialogs.js";
import { h } from "../core/dom.js";
import { t } from "../words/words.js";

export async function askForToken(refusal) {
  const field = { name: "secret", type: "password", required: true, pattern: " *[!-~]+ *", autocomplete: "off" };
  const problem = refusal && t(refusal.code === "UNAUTHENTICATED" ? "tokenUnknown" : "tokenCannotRead");
  const body = [
    h("p", null, t("tokenWanted")),
    problem && h("p", { class: "problem", role: "alert" }, problem),
    h("label", null, t("token"), h("input", field)),
  ];
  return (await ask({ title: t("signIn"), body, action: t("signIn"), cancellable: false })).secret.trim();
}

export function signOut() {
  token.forget();
  location.reload();
}
