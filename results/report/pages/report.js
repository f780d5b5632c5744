"use strict";

const numbers = (text) => text.split(" ").filter(Boolean).map((row) => row.split(",").map(Number));
const say = (text) => (document.getElementById("said").textContent = text);
const cards = all(".event");

// A page opened from a file may have no clipboard API.
function copyLine(card) {
  getSelection().selectAllChildren(card.querySelector(".line"));
  say(document.execCommand("copy") ? "Copied." : "Press Ctrl+C to copy.");
}

// Marks. They last through a reload, where the browser allows it.

const keyOf = ({ dataset }) =>
  ["glitchwatch", dataset.input, dataset.inspector, dataset.first, dataset.severity].join("\n");

function markOf(card) {
  const fine = card.classList.contains("excused");
  const name = card.querySelector(".name")?.value.trim();
  if (!fine && !name) return null;
  const { input, inspector, first, severity } = card.dataset;
  const event = { input, inspector, first_frame: Number(first), severity: Number(severity) };
  return fine ? { ...event, not_a_bug: true } : { ...event, category: name };
}

function setFine(card, fine) {
  card.classList.toggle("excused", fine);
  card.querySelector(".fine")?.setAttribute("aria-pressed", fine);
}

function countMarks() {
  const count = cards.filter(markOf).length;
  const button = document.getElementById("export");
  button.disabled = count === 0;
  button.textContent = count ? `Export ${count} mark${count > 1 ? "s" : ""}` : "Export marks";
}

function saveMark(card) {
  countMarks();
  try {
    localStorage.setItem(keyOf(card), JSON.stringify(markOf(card)));
  } catch {
    say("This browser will forget the marks on closing: export them.");
  }
}

function restoreMark(card) {
  try {
    const mark = JSON.parse(localStorage.getItem(keyOf(card)));
    if (mark?.not_a_bug) setFine(card, true);
    if (mark?.category) card.querySelector(".name").value = mark.category;
  } catch {
    // There is no storage, so nothing was saved.
  }
}

function toggleFine(card) {
  if (!card.querySelector(".fine")) return;
  setFine(card, !card.classList.contains("excused"));
  saveMark(card);
}

function exportMarks() {
  const marks = { kind: "marks", format: 1, marks: cards.map(markOf).filter(Boolean) };
  const href = URL.createObjectURL(new Blob([JSON.stringify(marks, null, 2)]));
  Object.assign(document.createElement("a"), { href, download: "marks.json" }).click();
  document.getElementById("next-step").hidden = false;
}

// Getting about.

function filter(text) {
  for (const card of cards) {
    const words = card.querySelector("h3").textContent + card.querySelector(".line").textContent;
    card.hidden = !words.toLowerCase().includes(text.toLowerCase());
  }
  for (const part of all(".kind, .entry")) part.hidden = !part.querySelector(".event:not([hidden])");
  for (const others of all(".entry details")) others.open = text !== "";
}

function move(from, by) {
  const shown = cards.filter((card) => !card.hidden && !card.closest("details:not([open])"));
  moveAmong(shown, from, by);
}

function onKey(event) {
  const card = event.target.closest(".event");
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("input:not(.slider)")) {
    if (event.key === "Enter" || event.key === "Escape") card ? card.focus() : move(null, 1);
    return;
  }
  const anywhere = {
    j: () => move(card, 1),
    k: () => move(card, -1),
    h: mediaKeys.h,
    "/": () => document.getElementById("filter").focus(),
  };
  const onCard = {
    ...mediaKeys,
    c: copyLine,
    o: () => {
      card.closest(".entry").querySelector("details")?.toggleAttribute("open");
      card.closest(".entry").querySelector(".event:not([hidden])").focus();
    },
    x: toggleFine,
    n: () => card.querySelector(".name")?.focus(),
  };
  const action = anywhere[event.key] ?? (card && onCard[event.key]);
  if (!action) return;
  event.preventDefault();
  action(card);
}

// Plots.

const LEFT = 44;

function clock(seconds, decimals) {
  const rest = (seconds % 60).toFixed(decimals).padStart(decimals ? 3 + decimals : 2, "0");
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return `${minutes}:${rest}`;
  return `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, "0")}:${rest}`;
}

class Plot {
  constructor(box) {
    this.box = box;
    this.svg = box.querySelector("svg");
    this.points = numbers(box.dataset.points);
    this.events = numbers(box.dataset.events);
    const times = this.points.map(([time]) => time);
    this.whole = [Math.min(...times), Math.max(...times) + 1e-3];
    this.show(...this.whole);
    box.onpointerdown = (event) => (this.pressed = event.clientX);
    box.onpointerup = (event) => this.release(event.clientX);
    box.ondblclick = () => this.show(...this.whole);
    box.onkeydown = (event) => this.onKey(event);
    new ResizeObserver(() => this.show(this.from, this.to)).observe(box);
  }

  x = (time) => LEFT + (this.width * (time - this.from)) / (this.to - this.from);

  timeAt(clientX) {
    const share = (clientX - this.box.getBoundingClientRect().left - LEFT) / this.width;
    return this.from + share * (this.to - this.from);
  }

  release(clientX) {
    const ends = [this.pressed, clientX].map((at) => this.timeAt(at));
    if (Math.abs(clientX - this.pressed) > 5) this.show(Math.min(...ends), Math.max(...ends));
    this.pressed = undefined;
  }

  onKey(event) {
    const quarter = (this.to - this.from) / 4;
    const moves = { "+": [1, -1], "=": [1, -1], "-": [-2, 2], ArrowLeft: [-1, -1], ArrowRight: [1, 1] };
    const [left, right] = moves[event.key] ?? [];
    if (!left || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    this.show(this.from + left * quarter, this.to + right * quarter);
    this.box.focus();
  }

  show(from, to) {
    const [first, last] = this.whole;
    const length = Math.min(Math.max(to - from, 0.3), last - first);
    this.from = Math.max(first, Math.min(from, last - length));
    this.to = this.from + length;
    this.width = Math.max(100, this.box.clientWidth - LEFT - 16);
    const scored = !Number.isNaN(this.points[0][1]);
    const top = scored ? 142 : 8;
    const longest = Math.ceil(Math.max(1, ...this.points.map((point) => point[2])));
    const threshold = 8 + 116 * (1 - this.box.dataset.threshold);
    this.svg.style.height = `${top + 62}px`;
    this.svg.innerHTML =
      (scored ? this.curve(1, 8, 116, 1, "") : "") +
      (scored ? `<path class="threshold" d="M${LEFT} ${threshold}h${this.width}"/>` : "") +
      this.curve(2, top, 40, longest, "ms") +
      this.bands(top + 32) +
      this.ticks(top + 57);
  }

  curve(column, top, height, most, unit) {
    const shown = this.points.filter(([time]) => time >= this.from && time <= this.to);
    const y = (point) => top + height * (1 - point[column] / most);
    const line = shown.map((point) => `${this.x(point[0]).toFixed(1)},${y(point).toFixed(1)}`);
    return `<path class="grid" d="M${LEFT} ${top}h${this.width}M${LEFT} ${top + height}h${this.width}"/>
      <text x="${LEFT - 6}" y="${top + 4}" text-anchor="end">${most}</text>
      <text x="${LEFT - 6}" y="${top + height + 4}" text-anchor="end">0 ${unit}</text>
      <polyline class="curve ${unit}" points="${line.join(" ")}"/>`;
  }

  bands(height) {
    const band = ([id, start, end]) => {
      const left = this.x(Math.max(start, this.from)) - 2;
      const width = this.x(Math.min(end, this.to)) + 2 - left;
      return `<a href="#e${id}"><title>Event ${id} at ${clock(start, 2)}</title>
        <rect class="band" x="${left}" y="8" width="${width}" height="${height}"/></a>`;
    };
    return this.events.filter(([, start, end]) => end >= this.from && start <= this.to).map(band).join("");
  }

  ticks(y) {
    const least = (this.to - this.from) / Math.max(2, this.width / 90);
    const round = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800];
    const tick = round.find((size) => size >= least) ?? 3600 * Math.ceil(least / 3600);
    const first = Math.ceil(this.from / tick);
    const times = Array.from({ length: Math.floor(this.to / tick) - first + 1 }, (_, i) => (first + i) * tick);
    const label = (time) => `<text x="${this.x(time)}" y="${y}" text-anchor="middle">${clock(time, tick < 1 ? 1 : 0)}</text>`;
    return times.map(label).join("");
  }
}

// Nothing is drawn until it comes near the screen.
const nearing = new IntersectionObserver(
  (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      nearing.unobserve(target);
      target.matches(".plot") ? new Plot(target) : drawPictures(target);
    }
  },
  { rootMargin: "600px" },
);
all(".plot, .event").forEach((element) => nearing.observe(element));

if (document.getElementById("export")) {
  cards.forEach(restoreMark);
  countMarks();
  document.getElementById("export").onclick = exportMarks;
}

if (cards.length > 0) {
  document.addEventListener("keydown", onKey);
  document.addEventListener("input", ({ target }) => {
    if (target.id === "filter") filter(target.value);
    if (target.matches(".name")) saveMark(target.closest(".event"));
  });
  document.addEventListener("click", ({ target }) => {
    ({ copy: copyLine, fine: toggleFine })[target.classList[0]]?.(target.closest(".event"));
  });
}
