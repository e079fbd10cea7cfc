// A written report. The server gives a whole page; its text is shown here, and none of its scripts run.
import { keepDrawn, loadPlotly } from "./chart.js";
import { button, h } from "./dom.js";
import { download } from "./download.js";
import { attempt, load } from "./states.js";
import { t } from "./words.js";

function showQuery(event) {
  const link = event.target.closest("a[href^='#']");
  if (!link) return;
  event.preventDefault(); // the fragment is the app's address
  const query = document.getElementById(link.hash.slice(1));
  query.open = true;
  query.querySelector("summary").focus();
}

export function reportPage({ api }, { id, signal }) {
  const page = h("div.page");
  load(page, async () => {
    const file = await (await api.send("GET", `/reports/${id}`, { signal })).text();
    const written = new DOMParser().parseFromString(file, "text/html");
    const report = h("article.report", { onclick: showQuery }, [...written.querySelector("main").children]);
    const plots = [...report.querySelectorAll(".plot")];
    if (plots.length) await loadPlotly();
    for (const plot of plots) {
      const { data, layout } = JSON.parse(plot.nextElementSibling.textContent);
      keepDrawn(plot, data, layout);
    }
    const save = button(t("Download"), () => attempt(save, () => download(new Response(file), written.title, "html")), { symbol: "download" });
    return [h("div.split", button(t("Back"), () => history.back(), { look: "quiet", symbol: "left" }), save), report];
  });
  return page;
}
