// Draws table.py's rows. It sorts nothing: a click is sent to the server, which has every row.
export default function ({ data: bytes, parentElement, setTriggerValue }) {
  const data = JSON.parse(new TextDecoder().decode(bytes));
  const add = (parent, tag, properties = {}) =>
    parent.appendChild(Object.assign(document.createElement(tag), properties));
  const frame = parentElement.querySelector(".frame");
  const table = document.createElement("table");

  const head = add(add(table, "thead"), "tr");
  for (const { title, help = "", order } of [{ title: data.title }, ...data.columns]) {
    const cell = add(head, "th", { title: help, scope: "col", textContent: order ? "" : title });
    if (!order) continue;
    add(cell, "button", { textContent: title, onclick: () => setTriggerValue("order", order) });
    if (order === data.order) cell.ariaSort = data.is_rising ? "ascending" : "descending";
  }

  const body = add(table, "tbody");
  data.sides[0].forEach((_, number) => {
    const sides = data.sides.map((side) => side[number]);
    const row = add(body, "tr");
    const items = add(row, "td");
    sides.forEach((labels, side) => {
      if (side) items.append("→ ");
      for (const textContent of labels) {
        add(items, "span", { textContent, className: side ? "item then" : "item" });
        items.append(" ");
      }
    });
    for (const { cells } of data.columns) add(row, "td", { textContent: cells[number] });
    if (!data.can_pick) return;
    row.ariaSelected = number === data.selected;
    row.tabIndex = number === (data.selected ?? 0) ? 0 : -1;
    row.onclick = () => setTriggerValue("pick", sides);
    row.onkeydown = (event) => {
      const next = { ArrowDown: row.nextSibling, ArrowUp: row.previousSibling, Enter: row };
      if (!next[event.key]) return;
      event.preventDefault();
      next[event.key].focus();
      next[event.key].click();
    };
  });

  // The same rows stay where they were scrolled to. A link opens at its rule.
  const rows = JSON.stringify([data.sides, data.columns]);
  const top = frame.rows === rows ? frame.scrollTop : null;
  const hadFocus = frame.querySelector("tr:focus");
  frame.replaceChildren(table);
  frame.rows = rows;
  const selected = body.children[data.selected];
  const isFar = selected && selected.offsetTop + selected.offsetHeight > frame.clientHeight;
  frame.scrollTop = top ?? (isFar && frame.order === undefined ? selected.offsetTop - 100 : 0);
  frame.order = data.order;
  if (hadFocus) selected?.focus({ preventScroll: true });
}
