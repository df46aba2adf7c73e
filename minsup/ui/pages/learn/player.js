// Steps through a deck from minsup/charts/learn/deck.py. The server escapes the text in the
// pictures; every other text is set as text.
const MOVES = {
  ArrowLeft: -1, PageUp: -1, Home: -Infinity,
  ArrowRight: 1, PageDown: 1, End: Infinity,
};
const TYPING = "textarea, input:not(.seek, [aria-expanded=false]), [role=menu]";
const SUBSCRIPTS = /([₀-₉ₖ₋]+)/;

export default function ({ data, parentElement }) {
  const { slides, parts, code } = JSON.parse(data.deck);
  const find = (name) => parentElement.querySelector(`.${name}`);
  const player = find("player");
  const isStill = code.length === 0;
  const place = isStill ? { index: 0 } : resumed(data, slides);
  let pending;

  const starts = [...slides.keys()].filter((n) => slides[n].chapter !== slides[n - 1]?.chapter);
  const chapters = starts.map((start) =>
    Object.assign(element("button", slides[start].chapter), { onclick: () => show(start) }));
  const lines = code.map(([, words]) => {
    const line = element("li", words.trimStart());
    line.style.setProperty("--indent", words.search(/\S/));
    return line;
  });

  function show(wanted, page = 0) {
    const index = Math.min(Math.max(wanted, 0), slides.length - 1);
    const slide = slides[index];
    Object.assign(place, { index, slide });
    const svg = picture(slide.pages[page % slide.pages.length], parts, data.style);
    find("picture").innerHTML = svg;
    find("picture").firstChild.setAttribute("aria-label", slide.text);
    find("more").hidden = slide.pages.length === 1;
    find("more").onclick = () => show(index, page + 1);
    find("save").onclick = () => save(svg, isStill ? data.name : `${data.name}-${index + 1}`);
    find("sentence").replaceChildren(element("span", slide.text));
    find("place").textContent = `${index + 1} / ${slides.length}`;
    find("seek").value = index + 1;
    find("back").disabled = index === 0;
    find("next").disabled = index === slides.length - 1;
    lines.forEach((line, n) => line.setAttribute("aria-current", code[n][0] === slide.line));
    const chapter = starts.findLastIndex((start) => start <= index);
    chapters.forEach((button, n) => button.setAttribute("aria-current", n === chapter));
    find("chapters").scrollLeft = chapters[chapter].offsetLeft - chapters[0].offsetLeft - 100;
    clearTimeout(pending);
    // Browsers limit how often the address may change.
    if (!isStill) pending = setTimeout(() => putInAddress(index + 1), 150);
  }

  // Someone who reached a switch with the keyboard needs the arrows to work it.
  let isTabbing = false;
  function onKey(event) {
    isTabbing ||= event.key === "Tab";
    const target = event.composedPath()[0];
    const isBusy = target.closest?.(isTabbing ? `${TYPING}, [role=radiogroup]` : TYPING);
    const isShortcut = event.altKey || event.ctrlKey || event.metaKey;
    if (isStill || isBusy || isShortcut || !(event.key in MOVES)) return;
    event.preventDefault();
    event.stopPropagation();
    show(place.index + MOVES[event.key]);
  }

  player.stop?.();
  player.stop = () => {
    clearTimeout(pending);
    document.removeEventListener("keydown", onKey, true);
  };
  document.addEventListener("keydown", onKey, true);
  player.classList.toggle("still", isStill);
  find("chapters").replaceChildren(...chapters);
  find("code").replaceChildren(...lines);
  find("seek").max = slides.length;
  find("seek").oninput = (event) => show(event.target.value - 1);
  find("back").onclick = () => show(place.index - 1);
  find("next").onclick = () => show(place.index + 1);
  find("expand").onclick = () =>
    document.fullscreenElement ? document.exitFullscreen() : player.requestFullscreen();
  show(place.index);
  return () => player.stop();
}

// The place outlives a change of options, so that their effect shows on the spot.
function resumed({ topic, start }, slides) {
  const place = (window.minsupLearn ??= { topic, index: start - 1 });
  if (place.topic !== topic) Object.assign(place, { topic, index: 0, slide: null });
  const isAlike = (s) => s?.chapter === place.slide.chapter && s.line === place.slide.line;
  if (place.slide && !isAlike(slides[place.index]) && slides.some(isAlike)) {
    place.index = slides.findIndex(isAlike);
  }
  return place;
}

// Many fonts lack some subscript characters, so they become <sub>.
function element(tag, words) {
  const made = document.createElement(tag);
  words.split(SUBSCRIPTS).forEach((piece, n) => {
    const lowered = document.createElement("sub");
    lowered.textContent = piece.normalize("NFKC");
    made.append(n % 2 ? lowered : piece);
  });
  return made;
}

function picture({ size, panels }, parts, style) {
  const groups = panels.map(([x, y, numbers]) =>
    `<g transform="translate(${x} ${y})">${numbers.map((n) => parts[n]).join("")}</g>`);
  return `<svg xmlns="http://www.w3.org/2000/svg" class="learn" role="img"
    viewBox="0 0 ${size.join(" ")}" preserveAspectRatio="xMidYMin meet">
    <style>${style}</style>${groups.join("")}</svg>`;
}

function putInAddress(step) {
  const address = new URL(window.location);
  if (step > 1) address.searchParams.set("step", step);
  else address.searchParams.delete("step");
  window.history.replaceState(window.history.state, "", address);
}

function save(svg, name) {
  const link = document.createElement("a");
  link.href = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(svg)}`;
  link.download = `${name}.svg`;
  link.click();
}
