// Addresses live in the fragment, such as #/dashboards/ID?source=UPLOAD, so the back button follows them.

export function currentRoute() {
  const [path, query] = location.hash.replace(/^#\/?/, "").split("?");
  const [page, id = ""] = path.split("/");
  const params = new URLSearchParams(query);
  return { page: page || "chat", id, source: params.get("source") ?? "", params };
}

export function address(path, params = {}) {
  const query = String(new URLSearchParams(Object.entries(params).filter(([, value]) => value)));
  return `#/${path}${query && "?"}${query}`;
}

/** Shows the page at `target`, afresh if it is the one that is open. */
export function go(target = location.hash) {
  if (target === location.hash) dispatchEvent(new Event("hashchange"));
  else location.hash = target;
}
