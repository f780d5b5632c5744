"use strict";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const bytes = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));

// Hatched in black and white, which shows on any colour and leaves the fault's own to be seen.
function drawHeat(canvas) {
  if (canvas.dataset.drawn) return;
  canvas.dataset.drawn = "yes";
  const cells = bytes(canvas.dataset.cells);
  const columns = canvas.width;
  const side = Math.ceil(360 / columns);
  canvas.width *= side;
  canvas.height *= side;
  const context = canvas.getContext("2d");
  const image = context.createImageData(canvas.width, canvas.height);
  // Heat that is everywhere points nowhere.
  const least = cells.reduce((a, b) => Math.min(a, b));
  for (let y = 0; y < canvas.height; y++) {
    for (let x = 0; x < canvas.width; x++) {
      const stripe = (x + y) % 11;
      if (stripe > 3) continue;
      const heat = cells[Math.floor(y / side) * columns + Math.floor(x / side)] - least;
      const tone = stripe < 2 ? 255 : 0;
      if (heat > 64) image.data.set([tone, tone, tone, heat * 0.8], 4 * (y * canvas.width + x));
    }
  }
  context.putImageData(image, 0, 0);
}

// Until it is played, the clip shows the worst frame with nothing over it.
function drawPictures(card) {
  all(".heat", card).forEach(drawHeat);
  const worst = all("img", card).at(-1);
  const clip = card.querySelector(".clip");
  if (worst && clip) clip.style.backgroundImage = `url("${worst.src}")`;
  const holder = card.querySelector(".wipe");
  if (!holder) return;
  const pair = () => [".approved", ".tonight"].map((kind) => card.querySelector(kind).cloneNode());
  holder.prepend(...pair().reverse());
  card.querySelector(".both .clip")?.prepend(...pair());
}

function videoOf(card) {
  const holder = card.querySelector(".clip");
  if (holder?.querySelector("template")) {
    const file = new Blob([bytes(holder.querySelector("template").innerHTML)], { type: "video/mp4" });
    const video = document.createElement("video");
    Object.assign(video, { src: URL.createObjectURL(file), muted: true, loop: true, controls: true });
    video.onerror = () => (holder.textContent = "This browser cannot play H.264.");
    holder.replaceChildren(video);
    card.focus({ preventScroll: true });
  }
  return holder?.querySelector("video");
}

function play(card) {
  const video = videoOf(card);
  if (video) video.paused ? video.play().catch(() => {}) : video.pause();
}

function step(card, frames) {
  const video = videoOf(card);
  video?.pause();
  if (video) video.currentTime += frames / 30;
}

// The approved picture lies over tonight's, and shows to the left of the slider.

function wipe(card, percent) {
  card.querySelector(".slider").value = percent;
  card.querySelector(".wipe").style.setProperty("--at", `${percent}%`);
}

function flip(card) {
  const slider = card.querySelector(".slider");
  if (slider) wipe(card, slider.value === "100" ? 0 : 100);
}

// What each key does to the card that has the focus.
const mediaKeys = {
  p: play,
  f: flip,
  ",": (card) => step(card, -1),
  ".": (card) => step(card, 1),
  h: () => document.body.classList.toggle("no-heat"),
};

// Puts the focus on the card `by` places from this one, or on the first.
function moveAmong(shown, from, by) {
  const next = shown[Math.max(0, Math.min(shown.length - 1, shown.indexOf(from) + by))];
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "nearest" });
}

document.addEventListener("click", ({ target }) => {
  if (target.matches(".play, .flip")) (target.matches(".play") ? play : flip)(target.closest(".event"));
});

document.addEventListener("input", ({ target }) => {
  if (target.matches(".slider")) wipe(target.closest(".event"), target.value);
});
