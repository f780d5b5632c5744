"use strict";

// The command that approves what was picked, for a POSIX shell.

const quoted = (word) => (/^[\w./=,+@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
const picked = new Set();

function pick(button) {
  if (!button) return;
  const { test } = button.dataset;
  if (!picked.delete(test)) picked.add(test);
  for (const one of all(".approve")) one.setAttribute("aria-pressed", picked.has(one.dataset.test));
  const panel = document.getElementById("approving");
  const asPath = (path) => (path.startsWith("-") ? `./${path}` : path);
  const [results, folder] = [panel.dataset.results, panel.dataset.folder].map(asPath);
  const words = [...picked].some((name) => name.startsWith("-"))
    ? ["--baseline", folder, "--", results, ...picked]
    : [results, ...picked, "--baseline", folder];
  document.getElementById("approve-command").textContent = `glitchwatch approve ${words.map(quoted).join(" ")}`;
  panel.hidden = picked.size === 0;
}

document.addEventListener("click", ({ target }) => {
  if (target.matches(".approve")) pick(target);
  if (target.id !== "copy-command") return;
  getSelection().selectAllChildren(document.getElementById("approve-command"));
  document.execCommand("copy");
});

document.addEventListener("keydown", ({ target, key, ctrlKey, metaKey, altKey }) => {
  const card = target.closest(".event");
  if (!card || ctrlKey || metaKey || altKey || target.matches(".name")) return;
  if (key === "a") pick(card.querySelector(".approve"));
});
