// Fits tables and panels to the available space.

// A table that is too wide loses its least important columns, then wraps, and only then breaks its words.
function fitTables(root) {
  for (const table of root.querySelectorAll(".scroll > table:not(.rows, .cells)")) {
    const list = table.parentElement, isTooWide = () => list.scrollWidth > list.clientWidth + 1;
    if (table.classList.contains("condensed")) {
      table.classList.remove("condensed", "wrapped", "word-break");
      for (const cell of table.querySelectorAll("[hidden]")) cell.hidden = false;
    }
    if (!isTooWide()) continue;
    table.classList.add("condensed");
    for (const column of table.dataset.spare?.split(" ") ?? []) {
      if (isTooWide()) for (const row of table.rows) if (row.cells[column]) row.cells[column].hidden = true;
    }
    for (const className of ["wrapped", "word-break"]) if (isTooWide()) table.classList.add(className);
  }
}

// Show the second panel if the open one leaves enough height.
function showSecondPanel(root) {
  const column = root.querySelector(".panels:not(.all)");
  if (!column?.children[1]) return;
  column.classList.add("measuring");
  const freeHeight = column.clientHeight - column.firstElementChild.offsetHeight;
  column.classList.remove("measuring");
  column.classList.toggle("two", freeHeight > (column.children[1].matches(".cut") ? 290 : 170) * getRemScale());
}

function revealSelected(root) {
  for (const row of root.querySelectorAll(".scroll tr.selected")) {
    for (const list of [row.closest(".scroll"), row.closest(".body")].filter(Boolean)) {
      const overflow = row.getBoundingClientRect().bottom - list.getBoundingClientRect().bottom;
      if (overflow > 0) list.scrollTop += overflow + 1;
    }
  }
}
