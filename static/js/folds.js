// A fold that holds only a link fetches what that page shows when it is first opened. If it can't, the link stays.
document.addEventListener(
  "toggle",
  async ({ target: fold }) => {
    if (!fold.open || !fold.hasAttribute("data-fetched") || fold.ariaBusy) return;
    const link = fold.querySelector("a");
    fold.ariaBusy = "true";
    const response = await fetch(link.href, { redirect: "error" }).catch(() => null);
    const page = response?.ok ? await response.text().catch(() => "") : "";
    const detail = new DOMParser().parseFromString(page, "text/html").querySelector("#detail");
    if (detail) {
      link.parentElement.replaceWith(...detail.childNodes);
      fold.removeAttribute("data-fetched");
    }
    fold.ariaBusy = null;
  },
  { capture: true },
);
