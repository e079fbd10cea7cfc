// Takes a chosen or dropped file to the server, asking first where it could be read in two ways.
import { client } from "./api.js";
import { choice, dialog } from "./dialogs.js";
import { fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { address, go } from "./routes.js";
import { loadSources } from "./sources.js";
import { toast } from "./states.js";
import { t } from "./words.js";

const MOST_BYTES = 50 * 2 ** 20;

// By the parameter that the server's refusal names.
const questions = () => ({
  date_order: [t("How are the dates written?"), { dmy: t("Day first: 03/04 is 3 April"), mdy: t("Month first: 03/04 is 4 March") }],
  decimal: [t("Which is the decimal mark?"), { ".": t("A point: 1,234 is over a thousand"), ",": t("A comma: 1,234 is a little over one") }],
});

function upload(file) {
  if (!/\.(csv|tsv|xlsx)$/i.test(file.name)) return toast(icon("alert"), t("“{}” is not a .csv, .tsv or .xlsx file.", file.name));
  if (file.size > MOST_BYTES) return toast(icon("alert"), t("“{}” is over 50 MB.", file.name));
  const asked = h("div.stack", h("p", file.name));

  async function submit(signal) {
    const answers = Object.fromEntries(new FormData(asked.closest("form")));
    try {
      const { id } = await client().post("/uploads", file, { query: { name: file.name, ...answers }, signal });
      await loadSources();
      go(address("", { source: id }));
    } catch (error) {
      const name = Object.keys(questions()).find((each) => !(each in answers) && error.message.includes(`${each}=`));
      if (!name) throw error;
      const [question, options] = questions()[name];
      const column = / in "(.+)" could /.exec(error.message)?.[1];
      asked.append(h("fieldset", h("legend", question), column && h("small", t("It cannot be told from the column “{}”.", column)),
        h("div.options", Object.entries(options).map(([value, text]) => choice("radio", name, value, false, text)))));
      asked.lastChild.querySelector("input").focus();
      return false;
    }
  }
  dialog({ title: t("Add a file"), content: asked, action: t("Read the file"), submit }).querySelector("form").requestSubmit();
}

export function chooseFile() {
  const input = h("input", { type: "file", accept: ".csv,.tsv,.xlsx", onchange: () => input.files[0] && upload(input.files[0]) });
  input.click();
}

/** A file may be dropped anywhere on the page, while `ready()`. */
export function acceptDrops(ready) {
  const veil = document.body.appendChild(h("div.veil", { hidden: true }));
  const hasFile = (event) => event.dataTransfer.types.includes("Files");
  addEventListener("dragover", (event) => {
    if (!hasFile(event)) return;
    event.preventDefault();
    if (ready() && veil.hidden) fill(veil, icon("upload"), t("Drop a CSV or Excel file here")).hidden = false;
  });
  addEventListener("dragleave", (event) => event.relatedTarget || (veil.hidden = true));
  addEventListener("drop", (event) => {
    if (!hasFile(event)) return;
    event.preventDefault();
    veil.hidden = true;
    const { files } = event.dataTransfer;
    if (files.length > 1) toast(icon("alert"), t("Drop one file at a time."));
    else if (ready() && files.length) upload(files[0]);
  });
}
