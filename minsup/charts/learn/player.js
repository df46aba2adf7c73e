// Steps through a deck from deck.py, in the app and in a saved lesson. The text in the pictures
// is already escaped; every other text is set as text.
const MOVES = {
  ArrowLeft: -1, PageUp: -1, Home: -Infinity,
  ArrowRight: 1, PageDown: 1, End: Infinity,
};
const TYPING = "textarea, input:not(.seek, [aria-expanded=false]), [role=menu]";
// A presenter's remote sends Page Up and Page Down, which a one-line box has no use for.
const PAGING = "textarea, [role=combobox][aria-expanded=true], [role=menu]";
const SUBSCRIPTS = /([₀-₉ₖ₋]+)/;

export default function play({ data, parentElement }) {
  const deck = JSON.parse(data.deck);
  const { slides, code } = deck;
  const find = (name) => parentElement.querySelector(`.${name}`);
  const player = find("player");
  const isStill = code.length === 0;
  const place = isStill ? { index: 0 } : resumed(data, slides);
  const phone = matchMedia("(max-width: 800px)");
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
    const picture = slide.pages[page % slide.pages.length];
    find("picture").replaceChildren(...(phone.matches ? stacked : whole)(picture, deck));
    find("picture").setAttribute("aria-label", slide.text);
    find("more").hidden = slide.pages.length === 1;
    find("more").onclick = () => show(index, page + 1);
    find("save").onclick = () =>
      save(drawn(picture, deck), isStill ? deck.name : `${deck.name}-${index + 1}`);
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
    const isPaging = event.key.startsWith("Page");
    const busy = isPaging ? PAGING : isTabbing ? `${TYPING}, [role=radiogroup]` : TYPING;
    const isBusy = target.closest?.(busy);
    const isShortcut = event.altKey || event.ctrlKey || event.metaKey;
    if (isStill || isBusy || isShortcut || !(event.key in MOVES)) return;
    event.preventDefault();
    event.stopPropagation();
    // Leaving a box applies what was typed in it, and frees the arrows.
    if (target.matches?.(TYPING)) target.blur();
    show(place.index + MOVES[event.key]);
  }

  player.stop?.();
  player.stop = () => {
    clearTimeout(pending);
    phone.onchange = null;
    document.removeEventListener("keydown", onKey, true);
  };
  document.addEventListener("keydown", onKey, true);
  phone.onchange = () => show(place.index);
  player.classList.toggle("still", isStill);
  find("chapters").replaceChildren(...chapters);
  find("code").replaceChildren(...lines);
  find("code").classList.toggle("long", find("code").textContent.length > 420);
  find("seek").max = slides.length;
  find("seek").oninput = (event) => show(event.target.value - 1);
  find("back").onclick = () => show(place.index - 1);
  find("next").onclick = () => show(place.index + 1);
  find("expand").onclick = () =>
    document.fullscreenElement ? document.exitFullscreen() : player.requestFullscreen();
  show(place.index);
  return () => player.stop();
}

// Each topic's place outlives a change of options, so that their effect shows on the spot.
// The app says which step a link asked for: the address may still hold that of the last topic.
function resumed({ topic, step }, slides) {
  const place = ((window.minsupLearn ??= {})[topic] ??= { index: (parseInt(step) || 1) - 1 });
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

function drawn({ size: [width, height], panels }, { parts, frame }) {
  const shapes = panels.map(([x, y, , , numbers]) =>
    `<g transform="translate(${x} ${y})">${numbers.map((n) => parts[n]).join("")}</g>`).join("");
  return frame.replace(/\$(\w+)/g, (_, name) => ({ width, height, shapes })[name]);
}

// A picture shrinks to fit only while its type stays readable. After that it scrolls.
function sized(picture, deck) {
  const holder = document.createElement("div");
  holder.innerHTML = drawn(picture, deck);
  const [width, height] = picture.size.map((length) => `${length * deck.leastScale}px`);
  Object.assign(holder.firstChild.style, { minWidth: width, minHeight: height });
  holder.firstChild.setAttribute("preserveAspectRatio", "xMidYMin meet");
  return holder;
}

function whole(picture, deck) {
  return [sized(picture, deck).firstChild];
}

// On a phone each panel stands alone, so that they can go below one another.
function stacked({ panels }, deck) {
  return panels.map(([, , width, height, numbers]) => {
    const holder = sized({ size: [width + 4, height], panels: [[2, 0, 0, 0, numbers]] }, deck);
    Object.assign(holder.firstChild.style, { width: "100%", height: "auto" });
    holder.style.width = `${0.82 * (width + 4)}px`;
    return holder;
  });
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
