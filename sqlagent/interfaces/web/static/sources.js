// What can be asked: the database, and each uploaded file, alone or with the database.
import { client } from "./api.js";
import { address } from "./routes.js";

export let sources = [];

function source(id, details) {
  const link = (path, params) => address(path, { source: id, ...params });
  return { notes: [], ...details, id, symbol: id ? "file" : "database", api: client(id), link };
}

export async function loadSources() {
  const api = client();
  const { uploads } = await api.get("/uploads");
  // Files can still be asked while the database is down, and its own pages say what is wrong.
  const { name } = await api.get("/schema", { limit: 1 }).catch(() => ({}));
  const database = source("", { name: name || "database" });
  const joined = (upload) => source(upload.with_database, { name: `${upload.name} + ${database.name}`, notes: upload.notes, joined: true });
  sources = [database, ...uploads.flatMap((upload) => [source(upload.id, upload), joined(upload)])];
}

export const findSource = (id) => sources.find((each) => each.id === id);
