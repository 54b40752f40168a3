// A list that the server gives a page at a time.

import { explain, t } from "../words/words.js";
import { call } from "./api.js";
import { button, h } from "./dom.js";
import { release } from "./steady.js";
import { update } from "./state.js";

const LARGEST_PAGE = 1000;

export class Pages {
  items = null;
  /** The answer that carried the first page, with its counts. */
  first = null;
  error = null;
  loading = false;
  #next = "";
  #loads = 0;

  /** With a `pageSize` of 0, the method gives everything at once. */
  constructor(method, field, request, pageSize = 25) {
    Object.assign(this, { method, field, request, pageSize });
  }

  /** Reads as many as are shown, so that the reader keeps their place. */
  reload(shown = update) {
    return this.#load([], "", Math.max(this.items?.length ?? 0, this.pageSize), shown);
  }

  /** Takes newer copies of the items that it has, and no others. */
  replace(newer, keyOf) {
    const byKey = new Map(newer.map((item) => [keyOf(item), item]));
    this.items &&= this.items.map((item) => byKey.get(keyOf(item)) ?? item);
  }

  async #load(items, pageToken, wanted, shown) {
    const load = ++this.#loads;
    let first = pageToken ? this.first : null;
    this.loading = true;
    try {
      do {
        const page = wanted ? { pageToken, pageSize: Math.min(wanted - items.length, LARGEST_PAGE) } : {};
        const response = await call(this.method, { ...this.request, ...page });
        items = [...items, ...response[this.field]];
        pageToken = response.nextPageToken;
        first ??= response;
      } while (pageToken && items.length < wanted);
      if (load !== this.#loads) return;
      Object.assign(this, { items, first, error: null, loading: false });
      this.#next = pageToken;
      shown();
    } catch (error) {
      if (load !== this.#loads) return;
      Object.assign(this, { error, loading: false });
      update();
    }
  }

  /** `rows` gives null for none. */
  draw(rows, whenEmpty) {
    const more = () => this.#load(this.items, this.#next, this.items.length + this.pageSize, release);
    const retry = button(t("retry"), () => this.reload(release));
    return [
      (this.items && rows(this.items)) ||
        (!this.error && h("p", { class: "empty" }, this.items ? whenEmpty : t("loading"))),
      this.error && h("p", { class: "problem" }, explain(this.error), " ", retry),
      this.#next && button(t("more"), more, { class: "more" }),
    ];
  }
}
