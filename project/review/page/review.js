
// The review page. The server decides everything; this shows its cards and sends what is pressed.

const POLL_MILLISECONDS = 2000;
// Each state's section and badge.
const STATES = {
  new: ["New", "new"],
  open: ["Still open", "open"],
  flaky: ["Flaky", "flaky"],
  not_judged: ["Not judged", "not judged"],
  on_base: ["Also on the base branch", "also on the base"],
  minor: ["Minor", "minor"],
  known: ["Decided", "known"],
  intended: ["Decided", "intended"],
  not_a_bug: ["Decided", "not a bug"],
};

const byId = (id) => document.getElementById(id);
const make = (tag, textContent, more) => Object.assign(document.createElement(tag), { textContent }, more);
const fromTemplate = (id) => byId(id).content.cloneNode(true);
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const token = new URLSearchParams(location.search).get("token");
const cards = new Map(); // Their elements, by key.
let results = "";
let revision = 0;
let unreachable = false;

function say(text, bad = false) {
  Object.assign(byId("said"), { textContent: text, className: bad ? "bad" : "" });
}

async function ask(method, path, fields) {
  const query = new URLSearchParams({ results, ...fields });
  const headers = { Authorization: `Bearer ${token}` };
  const sent = method === "GET" ? fetch(`${path}?${query}`, { headers }) : fetch(path, { method, headers, body: query });
  const response = await sent.catch(() => {
    throw new Error("The server does not answer. Is glitchwatch review still running?");
  });
  if (!response.ok) throw new Error(await response.text());
  return method === "GET" ? response.json() : response.text();
}

// Showing.

function decisionRow({ id, what, about, by, when }, withAbout) {
  const row = make("li", withAbout ? `${about}: ` : "");
  const undo = make("button", "Undo");
  Object.assign(undo.dataset, { action: "undo", id });
  row.append(make("b", what), make("span", ` by ${by}, ${new Date(when).toLocaleString()}`, { className: "soft" }), undo);
  return row;
}

function showActions(card) {
  const { bug, decided, intended, can_play, ticket, again, decisions } = card.facts;
  const action = (name) => card.querySelector(`[data-action=${name}]`);
  action("intended").textContent = intended;
  action("intended").hidden = decided || !intended;
  action("not_a_bug").hidden = action("known").hidden = decided || !bug;
  action("name").hidden = !bug;
  action("again").hidden = !can_play;
  action("again").disabled = again?.running ?? false;
  action("known").querySelector("input").defaultValue = ticket;
  card.querySelector(".again").textContent = again?.text ?? "";
  card.querySelector(".decisions").replaceChildren(...decisions.map((one) => decisionRow(one, false)));
}

function showCard(card, facts) {
  if (JSON.stringify(card.facts) === JSON.stringify(facts)) return;
  card.facts = facts;
  card.classList.toggle("decided", facts.decided);
  card.querySelector(".number").textContent = facts.bug ? `Bug ${facts.bug}` : "Test";
  card.querySelector(".title").textContent = facts.title;
  card.querySelector(".where").textContent = facts.where;
  const ticket = facts.state === "known" ? `: ${facts.ticket}` : "";
  Object.assign(card.querySelector(".badge"), { className: `badge ${facts.state}`, textContent: STATES[facts.state][1] + ticket });
  if (!card.opened) return;
  showActions(card);
  if (card.details) ask("GET", "card", { key: facts.key }).then((details) => showFacts(card, details), () => {});
}

function showFacts(card, details) {
  card.details = details;
  const builds = card.querySelector(".builds");
  builds.hidden = !details.builds;
  builds.querySelector("span").innerHTML = details.builds;
  const row = ([name, fact]) => {
    const cells = make("tr", "");
    cells.append(make("th", name), make("td", fact));
    return cells;
  };
  builds.querySelector(".facts").replaceChildren(...(details.facts ?? []).map(row));
}

async function showSighting(card, sighting) {
  const { key } = card.facts;
  const media = card.querySelector(".media");
  try {
    const details = await ask("GET", "card", { key, sighting });
    media.innerHTML = details.media || " "; // The server has escaped what is in it.
    if (details.has_recording) {
      const src = `recording?${new URLSearchParams({ token, results, key })}`;
      media.append(make("video", "", { src, controls: true, muted: true, preload: "metadata" }));
    }
    drawPictures(card);
    card.querySelector(".causes").replaceChildren(...details.causes.map((cause) => make("li", cause)));
    card.querySelector(".line").textContent = details.line ?? "";
    const which = card.querySelector(".which");
    which.replaceChildren(...details.sightings.map((name, i) => new Option(`${i + 1} of ${details.sightings.length}: ${name}`)));
    Object.assign(which, { selectedIndex: sighting, hidden: details.sightings.length < 2 });
    showFacts(card, details);
  } catch (error) {
    media.replaceChildren(make("p", error.message, { className: "bad" }));
  }
}

// A card gets its buttons and pictures only once it comes near the screen.
function openCard(card) {
  if (card.opened) return card.opened;
  nearing.unobserve(card);
  card.querySelector(".body").append(fromTemplate("body"));
  showActions(card);
  return (card.opened = showSighting(card, 0));
}

const nearing = new IntersectionObserver(
  (entries) => entries.filter((entry) => entry.isIntersecting).forEach((entry) => openCard(entry.target)),
  { rootMargin: "900px" },
);

// A card stays where it is when it is decided, so that nothing moves under the reader's hand.
function layOut(board) {
  nearing.disconnect();
  cards.clear();
  const sections = new Map();
  for (const { key, state } of board.cards) {
    const [name] = STATES[state];
    if (!sections.has(name)) sections.set(name, make("section", "", { className: "kind" })).get(name).append(make("h2", name));
    const card = fromTemplate("card").firstElementChild;
    card.id = `bug-${key}`;
    cards.set(key, sections.get(name).appendChild(card));
    nearing.observe(card);
  }
  byId("sections").replaceChildren(...sections.values());
}

function showHeadline(board) {
  const waiting = board.cards.filter(({ state }) => ["new", "open", "flaky", "not_judged"].includes(state));
  const bugs = waiting.filter(({ bug }) => bug).length;
  const parts = [bugs && `${counted(bugs, "bug")} to decide on`, waiting.length - bugs && `${counted(waiting.length - bugs, "test")} not judged`];
  const decided = board.cards.some((card) => card.decided);
  const rest = board.passed || decided ? "Nothing to decide on" : board.verdict;
  const headline = parts.filter(Boolean).join(", ") || rest;
  Object.assign(byId("headline"), { textContent: headline, className: board.passed ? "good" : waiting.length ? "bad" : "" });
  document.title = `glitchwatch: ${headline}`;
  const caution = board.is_previous ? " These are the previous results: the last check has not finished." : "";
  const commit = decided ? " Commit the folder glitchwatch to share what was decided." : "";
  byId("verdict").textContent = `${board.verdict}${caution}${commit}`;
  byId("notes").textContent = board.notes.length ? board.notes.map((note) => `${note[0].toUpperCase()}${note.slice(1)}.`).join(" ") : board.tags;
}

function showBoard(board) {
  const same = board.results === results && board.cards.length === cards.size && board.cards.every(({ key }) => cards.has(key));
  if (results && board.results !== results) say("Another check has finished. These are its results.");
  results = board.results;
  if (!same) layOut(board);
  for (const facts of board.cards) showCard(cards.get(facts.key), facts);
  if (!same) filter(byId("filter").value);
  showHeadline(board);
  const earlier = byId("earlier");
  earlier.hidden = board.earlier.length === 0;
  earlier.querySelector("summary").textContent = `${counted(board.earlier.length, "decision")} on what this check did not show`;
  earlier.querySelector("ul").replaceChildren(...board.earlier.reverse().map((one) => decisionRow(one, true)));
}

async function refresh() {
  try {
    const answer = await ask("GET", "cards", { since: revision });
    if (unreachable) say("");
    unreachable = false;
    if (answer.revision <= revision) return;
    revision = answer.revision;
    showBoard(answer.board);
  } catch (error) {
    unreachable = true;
    results ? say(error.message, true) : (byId("headline").textContent = error.message);
  }
}

// Acting.

// Resolves to whether it was done. What was typed stays until then.
async function send(card, path, fields) {
  if (card?.getAttribute("aria-busy") === "true") return false;
  card?.setAttribute("aria-busy", true);
  const by = byId("by").value;
  const outcome = await ask("POST", path, { key: card?.facts.key ?? "", by, ...fields }).then(
    (told) => [told, false],
    (error) => [error.message, true],
  );
  await refresh();
  say(...outcome);
  card?.removeAttribute("aria-busy");
  if (!by.trim() && outcome[1]) byId("by").focus();
  return !outcome[1];
}

async function copyTicket(card) {
  await openCard(card);
  try {
    await navigator.clipboard.writeText(card.details.ticket);
    say("The ticket is on the clipboard.");
  } catch {
    say("The browser did not let the ticket be copied.", true);
  }
}

const actions = {
  intended: (card) => send(card, "decide", { kind: "intended" }),
  not_a_bug: (card) => send(card, "decide", { kind: "not_a_bug" }),
  undo: (card, button) => send(card, "undo", { id: button.dataset.id }),
  again: (card) => send(card, "again", {}),
  copy: copyTicket,
};

document.addEventListener("click", ({ target }) => {
  if (!target.matches("button[data-action]")) return;
  const card = target.closest(".event");
  card?.focus({ preventScroll: true }); // The button may be about to go.
  actions[target.dataset.action](card, target);
});

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  const card = form.closest(".event");
  card.focus({ preventScroll: true });
  if (await send(card, "decide", { kind: form.dataset.action, text: form.querySelector("input").value })) form.reset();
});

// Getting about.

function filter(text) {
  for (const card of cards.values()) {
    const words = card.querySelector("h3").textContent + card.facts.where;
    card.hidden = !words.toLowerCase().includes(text.trim().toLowerCase());
  }
  for (const section of all(".kind")) section.hidden = !section.querySelector(".event:not([hidden])");
}

function move(from, by) {
  moveAmong([...cards.values()].filter((card) => !card.hidden), from, by);
}

function nextSighting(card) {
  const which = card.querySelector(".which");
  if (which.length > 1) showSighting(card, (which.selectedIndex + 1) % which.length);
}

const press = (name) => (card) => all(`button[data-action=${name}]:not([hidden])`, card).at(-1)?.click();
const typeIn = (name) => (card) => {
  const field = card.querySelector(`[data-action=${name}]:not([hidden]) input`);
  if (field) return field.focus();
  card.blur(); // Or each letter that was meant for the field would press a button.
  say(card.facts.bug ? "It has been decided on. Undo that first." : "A test takes no ticket or name.", true);
};
const anywhereKeys = { j: (card) => move(card, 1), k: (card) => move(card, -1), "/": () => byId("filter").focus() };
const cardKeys = {
  ...mediaKeys,
  i: press("intended"),
  x: press("not_a_bug"),
  u: press("undo"),
  c: press("copy"),
  r: press("again"),
  t: typeIn("known"),
  n: typeIn("name"),
  o: nextSighting,
};

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  const card = target.closest(".event");
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (target.matches("input:not(.slider)")) {
    if (key === "Escape" || (key === "Enter" && !card)) card ? card.focus() : move(null, 1);
    return;
  }
  const action = anywhereKeys[key] ?? (card && cardKeys[key]);
  // A key that is held down must not decide, or undo, one thing after another.
  if (!action || (event.repeat && "ixur".includes(key))) return;
  event.preventDefault();
  action(card);
});

document.addEventListener("focusin", ({ target }) => target.matches(".event") && openCard(target));

document.addEventListener("input", ({ target }) => {
  if (target.id === "filter") filter(target.value);
  if (target.id === "by") localStorage.setItem("glitchwatch name", target.value);
  if (target.matches(".which")) showSighting(target.closest(".event"), target.selectedIndex);
});

async function follow() {
  await refresh();
  setTimeout(follow, POLL_MILLISECONDS);
}

follow().then(() => byId(location.hash.slice(1))?.focus());
byId("by").value = localStorage.getItem("glitchwatch name") || byId("by").value;
