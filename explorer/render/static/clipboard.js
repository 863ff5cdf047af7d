// Copies `text`, and `html` if it is given. Call it from a click or a key press. Throws if the browser refuses.
// Unlike navigator.clipboard, execCommand also works over plain HTTP and in a cross-site frame.
function copyToClipboard(text, html) {
  const onCopy = (event) => {
    event.clipboardData.setData("text/plain", text);
    if (html) event.clipboardData.setData("text/html", html);
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  const selectedElement = document.body.appendChild(Object.assign(document.createElement("span"), { textContent: "." }));
  getSelection().selectAllChildren(selectedElement); // Safari copies only if there is a selection
  addEventListener("copy", onCopy, true);
  const isCopied = document.execCommand("copy");
  removeEventListener("copy", onCopy, true);
  selectedElement.remove();
  if (!isCopied) throw new Error("The browser rejected the copy command.");
}

// Copies a grid of strings as tab-separated text and as a bordered HTML table.
// The first row and the columns with indices `textColumns` are text; the other cells are numbers.
function copyGrid({ title, rows, textColumns, notes }) {
  // A spreadsheet evaluates text that starts with one of these, even after a quote. An invisible word joiner prevents it.
  const escapeFormula = (text) => text.replace(/[\s\p{Cc}]/gu, " ").replace(/^(?= *[=+\-@"'])/, "\u2060");
  const table = Object.assign(document.createElement("table"), { border: 1, cellPadding: 3, style: "border-collapse:collapse" });
  rows.forEach((texts, rowIndex) => {
    const row = table.insertRow();
    texts.forEach((text, columnIndex) => {
      const cell = row.appendChild(document.createElement(rowIndex ? "td" : "th"));
      const isText = !rowIndex || textColumns.includes(columnIndex);
      cell.textContent = isText ? escapeFormula(text) : text.replace("−", "-");
      // The text format, in Excel's and LibreOffice's syntax, keeps a value such as 1-2 or 007 unconverted.
      cell.setAttribute("style", `border:1px solid #000;${isText ? "mso-number-format:'\\@'" : "text-align:right"}`);
      if (isText) cell.setAttribute("sdnum", "1033;0;@");
    });
  });
  const lines = Array.from(table.rows, (row) => Array.from(row.cells, (cell) => cell.textContent).join("\t"));
  const renderParagraph = (textContent) => Object.assign(document.createElement("p"), { textContent }).outerHTML;
  const html = ['<meta charset="utf-8">', renderParagraph(title), table.outerHTML, ...notes.map(renderParagraph)];
  copyToClipboard([title, ...lines, ...notes].join("\n"), html.join(""));
}

// The app may evaluate this script more than once.
if (!window.c45GridCopy) {
  window.c45GridCopy = true;
  document.addEventListener("click", (event) => {
    const button = event.target.closest?.("[data-grid]");
    if (!button) return;
    copyGrid(JSON.parse(button.dataset.grid));
    button.dataset.label ??= button.textContent;
    button.textContent = button.dataset.copied;
    setTimeout(() => (button.textContent = button.dataset.label), 2000);
  });
}
