// A conversation: its turns, the one in progress, and the box to ask in.
import { answerView } from "./answer.js";
import { wasStopped } from "./api.js";
import { composer } from "./composer.js";
import { button, fill, h } from "./dom.js";
import { pastTurns, savedView } from "./past.js";
import { load, problem, toast } from "./states.js";
import { progress } from "./steps.js";
import { bringIntoView, foldRefined } from "./refined.js";
import { welcome } from "./welcome.js";
import { language, t } from "./words.js";

const VIEW = { view: "true" };

/** Conversations with a question in progress, by id. It goes on while other pages are looked at. */
export const working = new Map();

const isSql = (text) => /^\s*(?:--|\/\*|\(*\s*select\s[^]*\bfrom\b|with\s+\S+[^]*\bas\s*\()/i.test(text);
const typedSql = (turn) => isSql(turn.question) || turn.question === (turn.answer ?? turn).sql;
const bubble = (text, sql) => h(sql ? "h2.asked.code" : "h2.asked", text);

/** A turn that was just stopped holds its conversation until the model or the database lets go. */
async function onceFree(send, signal) {
  for (let tries = 1; ; tries++) {
    try {
      return await send();
    } catch (error) {
      if (error.status !== 409 || tries === 15) throw error;
      await new Promise((resolve) => setTimeout(resolve, 1000));
      signal.throwIfAborted();
    }
  }
}

export function chatPage(source, route) {
  if (working.has(route.id)) {
    const { element } = working.get(route.id);
    requestAnimationFrame(() => element.querySelector(".turn:last-child").scrollIntoView());
    return element;
  }
  const { api } = source;
  let { id } = route;
  let running = null;
  const thread = h("div.thread");
  const spoken = h("p.unseen", { role: "status" });
  const box = composer(source, id, (question) => chat.ask(question), () => running?.abort());
  const element = h("div.chat", id && h("h1.unseen", t("Conversation")), thread, spoken, box.element);

  const chat = {
    source,
    ask: (question) => take(bubble(question, isSql(question)), (options, step) =>
      api.stream(`/conversations/${id}/stream`, { question }, step, options)),
    run: (sql, about) => take(bubble(sql, true), async (options) =>
      ({ ...await api.post(`/conversations/${id}/run`, { sql }, options), about })),
    correct,
    change,
    confirm: (turn) => api.post("/feedback/confirm", { conversation: id, turn }),
    remember: (question, sql) => api.post("/feedback/confirm", { question, sql }),
    unconfirm: (turn) => api.send("POST", "/feedback/undo", { body: { conversation: id, turn } }),
    marks: new Map(), // by a turn's number: what shows whether it is remembered
    updateMarks,
  };

  const topics = new Map(); // by a turn's number: the question that it, or the turn that it refines, was asked as
  function reply(turn) {
    const asked = typedSql(turn) ? "" : turn.answer.question || turn.question;
    return answerView(chat, { about: topics.get(turn.number), ...turn }, asked);
  }

  /** Adds the turn that `send` gives, for work that a panel or a dialog waits for. If it fails, the caller shows why. */
  async function addTurn(send, closed) {
    if (running) throw new Error(t("Wait for this answer, or stop it first."));
    running = new AbortController();
    const signal = closed ? AbortSignal.any([running.signal, closed]) : running.signal;
    box.setBusy(true);
    try {
      const done = await send(signal);
      const turn = article(done);
      thread.querySelector(".welcome")?.remove();
      thread.append(turn);
      foldRefined(thread);
      spoken.textContent = done.answer.text;
      dispatchEvent(new Event("conversations"));
      requestAnimationFrame(() => bringIntoView(thread, turn)); // once the panel that asked for it has closed
      return done.answer;
    } finally {
      running = null;
      box.setBusy(false);
    }
  }

  /** A change by chip or click. It adds a turn only if its query runs. */
  function change(body, about) {
    return addTurn(async (signal) => {
      const own = id || (await api.post("/conversations", undefined, { signal })).id;
      const done = await api.post(`/conversations/${own}/explore`, { ...body, language }, { query: VIEW, signal });
      if (!id) begin(own);
      return { ...done, about };
    });
  }

  function correct(turn, correction, closed) {
    return addTurn(async (signal) => {
      const send = () => api.post("/feedback/correct", { conversation: id, turn, correction }, { query: VIEW, signal });
      const answer = await onceFree(send, signal);
      const { turns } = await api.get(`/conversations/${id}/saved`, { limit: 1 }, signal);
      updateMarks();
      return { ...turns[0], answer };
    }, closed);
  }

  /** A question has one confirmed query, so feedback on one turn may change the mark of another. */
  async function updateMarks() {
    const { turns } = await api.get(`/conversations/${id}/saved`, { limit: 100 }).catch(() => ({ turns: [] }));
    for (const { number, remembered } of turns) chat.marks.get(number)?.(Boolean(remembered));
  }

  function begin(own) {
    id = own;
    box.setId(id);
    if (element.isConnected) history.pushState(null, "", source.link(`chat/${id}`));
  }

  function article(turn) {
    const isByHand = Number.isInteger(turn.refines);
    topics.set(turn.number, typedSql(turn) ? topics.get(turn.refines) : turn.question);
    const numbers = { "data-number": turn.number, "data-refines": turn.refines };
    const asked = turn.correction ? bubble(turn.correction, isSql(turn.correction)) : bubble(turn.question, typedSql(turn));
    return h("article.turn", numbers, !isByHand && asked, turn.answer ? reply(turn) : savedView(turn));
  }

  /** Starts a turn, unless one is in progress, and says whether it did. */
  function take(asked, send) {
    if (running) toast(t("Wait for this answer, or stop it first."));
    else perform(asked, send);
    return running?.asked === asked;
  }

  async function perform(asked, send) {
    running = Object.assign(new AbortController(), { asked });
    const { signal } = running;
    const [steps, known] = [progress(), Boolean(id)];
    let lost = false;
    const turn = h("article.turn", asked, steps.element);
    const again = () => take(asked, send) && turn.remove();
    thread.querySelector(".welcome")?.remove();
    thread.append(turn);
    box.setBusy(true);
    turn.scrollIntoView();
    try {
      if (!id) begin((await api.post("/conversations", undefined, { signal })).id);
      working.set(id, { id, element, source: source.id, title: asked.textContent });
      dispatchEvent(new Event("conversations"));
      const done = await onceFree(() => send({ query: VIEW, signal }, steps.add), signal);
      fill(turn, asked, reply(done)).dataset.number = done.number;
      spoken.textContent = done.answer.text;
    } catch (error) {
      // The server keeps a conversation from its first answer on, so a restart before that loses its id.
      lost = error.status === 404 && known && !thread.querySelector(".answer, .saved");
      const stopped = h("p.stopped", { role: "status" }, t("Stopped."), button(t("Ask again"), again, { look: "quiet", symbol: "refresh" }));
      fill(turn, asked, wasStopped(error) ? stopped : problem(error, again));
    } finally {
      steps.end();
      running = null;
      working.delete(id);
      box.setBusy(false);
      dispatchEvent(new Event("conversations"));
      turn.scrollIntoView();
    }
    if (lost) {
      id = "";
      again();
    }
  }

  function reopen() {
    const saved = thread.appendChild(h("div.past"));
    const left = new AbortController();
    route.signal.addEventListener("abort", () => working.has(id) || left.abort());
    // Results change the page's height. It stays at the last turn until the user does something.
    let isUntouched = true;
    for (const type of ["wheel", "pointerdown", "keydown"]) addEventListener(type, () => (isUntouched = false), { signal: route.signal });
    const onResult = () => {
      foldRefined(thread);
      if (isUntouched) saved.querySelector(".turn:last-child")?.scrollIntoView();
    };
    load(saved, async () => {
      const turns = await pastTurns(api, id, { article, reply, onResult, signal: left.signal });
      return turns.length ? turns : welcome(chat);
    }).then(onResult);
  }

  if (id) reopen();
  else thread.append(welcome(chat));
  return element;
}
