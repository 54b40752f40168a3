// A list that the server gives a page at a time.

import { call } from "./api.js";
import { button, h } from "./dom.js";
import { update } from "./state.js";
import { explain, t } from "./words.js";

const PAGE_SIZE = 25;
const LARGEST_PAGE = 1000;

export class Pages {
  items = null;
  total = null;
  error = null;
  loading = false;
  #next = "";
  #loads = 0;

  /** With `paged` false, the method gives everything at once. */
  constructor(method, field, request, paged = true) {
    Object.assign(this, { method, field, request, paged });
    this.reload();
  }

  /** Reads as many as are shown, so that the reader keeps their place. */
  reload() {
    const pageSize = Math.min(Math.max(this.items?.length ?? 0, PAGE_SIZE), LARGEST_PAGE);
    return this.#load(this.paged ? { pageSize } : {}, []);
  }

  async #load(page, before) {
    const load = ++this.#loads;
    this.loading = true;
    const response = await call(this.method, { ...this.request, ...page }).catch((error) => ({ error }));
    if (load !== this.#loads) return;
    Object.assign(this, { loading: false, error: response.error });
    if (!response.error) {
      this.items = [...before, ...response[this.field]];
      this.total = response.totalCount;
      this.#next = response.nextPageToken;
    }
    update();
  }

  draw(rows, whenEmpty) {
    const more = () => this.loading || this.#load({ pageSize: PAGE_SIZE, pageToken: this.#next }, this.items);
    return [
      this.items && h("ol", { class: "rows" }, rows(this.items)),
      !this.error && !this.items?.length && h("p", { class: "empty" }, this.items ? whenEmpty : t("loading")),
      this.error &&
        h(
          "p",
          { class: "problem" },
          explain(this.error),
          " ",
          button(t("retry"), () => this.reload()),
        ),
      this.#next && button(t("more"), more, { class: "more" }),
    ];
  }
}
