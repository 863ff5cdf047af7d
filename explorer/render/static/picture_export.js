// Saves the tree or the panel on screen as SVG or PNG, at a click on [data-picture="tree:svg"] and the like,
// and a chart for a report at a click on [data-chart].
// A copy of the card is laid out in full, off screen, and redrawn in plain shapes that any program can show.
// It needs no other script, and its names stay inside this block.
if (!window.c45PictureExport) {
  window.c45PictureExport = true;

  // Fonts that have the same widths on every system, since the picture cannot take the page's own along.
  const SANS = "Arial, Helvetica, 'Liberation Sans', sans-serif", SERIF = "'Times New Roman', Times, 'Liberation Serif', serif";
  const MIN_TREE_WIDTH = 380, MIN_PANEL_WIDTH = 640, MAX_SPACING = 36, MARGIN = 12, SLIDE_WIDTH = 1920;
  const GEOMETRY = { rect: ["x", "y", "width", "height", "rx"], circle: ["cx", "cy", "r"], ellipse: ["cx", "cy", "rx", "ry"], line: ["x1", "y1", "x2", "y2"] };
  const textContext = document.createElement("canvas").getContext("2d");
  const roundCoordinate = (number) => Math.round(number * 1000) / 1000;
  const queryAll = (root, selector) => [...root.querySelectorAll(selector)];
  const overrideStyle = (element, css) => (element.style.cssText += `;${css.replaceAll(";", " !important;")}`);

  // Laying the copy out

  // The layout reserves space for the nodes of later steps. Narrow each empty vertical strip to MAX_SPACING.
  const compactHorizontally = (svg) => {
    const getX = (part) => part.transform.baseVal[0].matrix.e;
    const spans = queryAll(svg, ".node, .share").map((part) => {
      const { x, width } = part.getBBox();
      return [getX(part) + x, getX(part) + x + width];
    });
    spans.sort((a, b) => a[0] - b[0]);
    const emptyStrips = [];
    let rightEdge = spans[0][1];
    for (const [left, right] of spans) {
      if (left - rightEdge > MAX_SPACING) emptyStrips.push({ from: rightEdge, excessWidth: left - rightEdge - MAX_SPACING });
      rightEdge = Math.max(rightEdge, right);
    }
    const shiftX = (x) => roundCoordinate(emptyStrips.reduce((to, { from, excessWidth }) => to - Math.min(excessWidth, Math.max(0, x - from)), x));
    for (const part of queryAll(svg, ".node, .share, .case-marker")) {
      const { e, f } = part.transform.baseVal[0].matrix;
      part.setAttribute("transform", `translate(${shiftX(e)} ${f})`);
    }
    for (const edge of queryAll(svg, ".edge, .flow-path path")) {
      edge.setAttribute("d", edge.getAttribute("d").replace(/(-?[\d.]+) (-?[\d.]+)/g, (_, x, y) => `${shiftX(Number(x))} ${y}`));
    }
  };

  const layOutTree = (copy) => {
    const svg = copy.querySelector("svg.tree");
    for (const part of queryAll(svg, ".outline, .not-grown")) part.remove();
    overrideStyle(svg, "position:static;display:block;margin:auto;transform:none;");
    for (const text of queryAll(svg, ".node > :is(.title, .detail)")) {
      const excess = text.getBBox().width / (text.parentNode.querySelector(".box").width.baseVal.value - 8);
      if (excess > 1) overrideStyle(text, `font-size:${parseFloat(getComputedStyle(text).fontSize) / excess}px;`);
    }
    compactHorizontally(svg);
    const drawn = svg.getBBox(), width = drawn.width + 2 * MARGIN, height = drawn.height + 2 * MARGIN;
    svg.setAttribute("viewBox", `${drawn.x - MARGIN} ${drawn.y - MARGIN} ${width} ${height}`);
    overrideStyle(svg, `width:${width}px;height:${height}px;`);
    overrideStyle(copy, `width:${Math.max(width, MIN_TREE_WIDTH)}px;font-size:16px;`);
    for (const part of queryAll(copy, ".body, .viewer")) overrideStyle(part, "flex:none;");
    for (const title of queryAll(copy, "h2")) overrideStyle(title, "flex:0 1 auto;max-width:none;");
    for (const legend of queryAll(copy, ".legend")) overrideStyle(legend, "display:flex;");
    for (const list of queryAll(copy, ".group-list")) overrideStyle(list, "display:block;");
  };

  const layOutPanel = (copy, card) => {
    let width = Math.max(card.offsetWidth, MIN_PANEL_WIDTH);
    overrideStyle(copy, `width:${width}px;`);
    // Undo what fitTables hid or wrapped.
    for (const table of queryAll(copy, "table")) table.classList.remove("condensed", "wrapped", "word-break");
    for (const cell of queryAll(copy, "td, th")) cell.hidden = false;
    for (const part of queryAll(copy, "td, th, .group span")) overrideStyle(part, "position:static;");
    for (const name of queryAll(copy, ".name")) {
      if (name.scrollWidth > name.clientWidth) overrideStyle(name, `white-space:normal;overflow-wrap:anywhere;min-width:${name.clientWidth}px;`);
    }
    const charts = queryAll(card, ".chart");
    queryAll(copy, ".chart").forEach((chart, position) => overrideStyle(chart, `min-height:${charts[position].offsetHeight}px;`));
    for (const part of queryAll(copy, "math, math *")) overrideStyle(part, `font-family:${SERIF};text-transform:none;`);
    for (const letter of queryAll(copy, "mi:not([mathvariant=normal])")) if (letter.textContent.length === 1) overrideStyle(letter, "font-style:italic;");
    for (const root of queryAll(copy, "msqrt")) overrideStyle(root, "padding-left:.7em;");
    const scrolling = queryAll(copy, ".body, .scroll, .choices, dd");
    for (const part of scrolling) overrideStyle(part, "flex:none;max-height:none;");
    for (let round = 0; round < 4; round++) {
      width += Math.max(...scrolling.map((part) => part.scrollWidth - part.clientWidth));
      overrideStyle(copy, `width:${width}px;`);
    }
  };

  const layOutChart = (copy) => {
    overrideStyle(copy, `width:${MIN_PANEL_WIDTH}px;font-size:16px;padding:${MARGIN}px;`);
    for (const part of queryAll(copy, ".section-switch, .roc ~ .note")) part.remove();
    for (const caption of queryAll(copy, ".picture-caption")) overrideStyle(caption, "display:flex;");
    for (const body of queryAll(copy, ".body")) overrideStyle(body, "display:flex;flex:none;");
    for (const roc of queryAll(copy, ".roc")) overrideStyle(roc, "max-width:none;max-height:none;height:35em;");
    for (const name of queryAll(copy, ".name")) overrideStyle(name, "white-space:normal;overflow-wrap:anywhere;max-width:16em;");
  };

  // With Streamlit's theme unset, .c45 has the light colours of a handout.
  const layOutForReport = (copy) => {
    copy.classList.add("c45");
    for (const name of ["text", "background", "primary"]) copy.style.setProperty(`--st-${name}-color`, "initial");
    (copy.matches(".tree-card") ? layOutTree : layOutChart)(copy);
  };

  // Drawing it

  const addSvgElement = (parent, name, attributes) => {
    const element = document.createElementNS("http://www.w3.org/2000/svg", name);
    for (const [key, value] of Object.entries(attributes)) {
      if (value !== undefined) element.setAttribute(key, typeof value === "number" ? roundCoordinate(value) : value);
    }
    return parent ? parent.appendChild(element) : element;
  };

  // A computed colour is rgb(0-255 …) or, if it was mixed, color(srgb 0-1 …).
  const toPaintAttributes = (property, colour) => {
    const [red, green, blue, alpha = 1] = colour.match(/[\d.]+(e-\d+)?/g)?.map(Number) ?? [];
    if (blue === undefined || !alpha) return { [property]: "none" };
    const scale = colour.startsWith("color(") ? 255 : 1;
    const hex = [red, green, blue].map((channel) => Math.round(channel * scale).toString(16).padStart(2, "0")).join("");
    return { [property]: `#${hex}`, [`${property}-opacity`]: alpha < 1 ? alpha : undefined };
  };
  const extractColour = (css) => css.match(/(rgba?|color)\([^)]*\)/)[0];
  const isVisibleColour = (colour) => toPaintAttributes("fill", colour).fill !== "none";

  const addText = (output, text, style, { x, top, height }, attributes) => {
    textContext.font = `${style.fontStyle} ${style.fontWeight} 100px ${style.fontFamily}`;
    const { fontBoundingBoxAscent: ascent, fontBoundingBoxDescent: descent } = textContext.measureText("x");
    addSvgElement(output, "text", {
      x,
      y: top + (height * ascent) / (ascent + descent),
      "font-size": parseFloat(style.fontSize),
      "font-family": style.fontFamily.includes("Times") ? SERIF : SANS,
      "font-weight": style.fontWeight >= 600 ? "bold" : undefined,
      "font-style": style.fontStyle === "italic" ? "italic" : undefined,
      ...attributes,
    }).textContent = text;
  };

  const drawShape = (output, shape, style) => {
    const matrix = shape.getScreenCTM(), name = shape.localName;
    const transform = `matrix(${[..."abcdef"].map((key) => roundCoordinate(matrix[key])).join(" ")})`;
    const fill = toPaintAttributes("fill", style.fill), isStroked = isVisibleColour(style.stroke);
    if (style.fillOpacity < 1) fill["fill-opacity"] = style.fillOpacity;
    const stroke = isStroked && {
      ...toPaintAttributes("stroke", style.stroke),
      "stroke-width": parseFloat(style.strokeWidth),
      "stroke-linejoin": style.strokeLinejoin,
      "stroke-dasharray": style.strokeDasharray === "none" ? undefined : style.strokeDasharray.replaceAll("px", ""),
    };
    if (name === "text") {
      const { x, y, width, height } = shape.getBBox(), anchor = style.textAnchor;
      const position = { x: x + width * { start: 0, middle: 0.5, end: 1 }[anchor], top: y, height };
      // Not every program knows paint-order, so a halo is a text of its own.
      for (const paint of isStroked ? [{ fill: "none", ...stroke }, fill] : [fill]) {
        addText(output, shape.textContent, style, position, { ...paint, transform, "text-anchor": anchor });
      }
    } else if (shape.points) {
      // Their frame is stretched, which must not stretch the line.
      const points = Array.from(shape.points, (point) => point.matrixTransform(matrix));
      addSvgElement(output, name, { points: points.map(({ x, y }) => `${roundCoordinate(x)},${roundCoordinate(y)}`).join(" "), ...fill, ...stroke });
    } else if (isStroked || fill.fill !== "none") {
      const geometry = GEOMETRY[name]?.map((key) => [key, shape[key].baseVal.value]) ?? [["d", shape.getAttribute("d")]];
      addSvgElement(output, name, { ...Object.fromEntries(geometry), transform, ...fill, ...stroke });
    }
  };

  const drawBorders = (output, { x, y, width, height }, style, rx) => {
    const sides = { Top: [x, y, width, 0], Bottom: [x, y + height, width, 0], Left: [x, y, 0, height], Right: [x + width, y, 0, height] };
    const drawn = Object.keys(sides).filter((side) => parseFloat(style[`border${side}Width`]) && isVisibleColour(style[`border${side}Color`]));
    const getStroke = (side) => ({
      ...toPaintAttributes("stroke", style[`border${side}Color`]),
      "stroke-width": parseFloat(style[`border${side}Width`]),
      "stroke-dasharray": { dashed: "5 3", dotted: "2 2" }[style[`border${side}Style`]],
    });
    if (drawn.length === 4) return addSvgElement(output, "rect", { x, y, width, height, rx, fill: "none", ...getStroke("Top") });
    for (const side of drawn) {
      const [x1, y1, dx, dy] = sides[side], stroke = getStroke(side);
      const inward = (stroke["stroke-width"] / 2) * (side === "Top" || side === "Left" ? 1 : -1);
      const start = dx ? [x1, y1 + inward] : [x1 + inward, y1];
      addSvgElement(output, "path", { d: `M${start.map(roundCoordinate).join(" ")}l${roundCoordinate(dx)} ${roundCoordinate(dy)}`, ...stroke });
    }
  };

  const drawHatching = (output, { x, y, width, height }, colour) => {
    let d = "";
    for (let offset = 4; offset < width + height; offset += 8.5) {
      const right = Math.min(offset, width), dy = Math.min(offset, height);
      d += `M${[x + right, y + offset - right, x + offset - dy, y + dy].map(roundCoordinate).join(" ")}`;
    }
    addSvgElement(output, "path", { d, ...toPaintAttributes("stroke", colour), "stroke-width": 2 });
  };

  const drawBox = (output, box, style) => {
    const { x, y, width, height } = box, radius = style.borderTopLeftRadius;
    if (!width || !height) return;
    const rx = Math.min(parseFloat(radius) * (radius.endsWith("%") ? width / 100 : 1), width / 2, height / 2) || undefined;
    if (isVisibleColour(style.backgroundColor)) addSvgElement(output, "rect", { x, y, width, height, rx, ...toPaintAttributes("fill", style.backgroundColor) });
    if (style.backgroundImage.startsWith("repeating")) drawHatching(output, box, extractColour(style.backgroundImage));
    if (style.boxShadow.includes("inset")) {
      // The style sheets use these as a line down one side, or all round.
      const [dx, , , spread] = style.boxShadow.match(/-?[\d.]+px/g).map(parseFloat), colour = extractColour(style.boxShadow);
      if (spread) addSvgElement(output, "rect", { x, y, width, height, fill: "none", ...toPaintAttributes("stroke", colour), "stroke-width": spread });
      else addSvgElement(output, "rect", { x: dx > 0 ? x : x + width + dx, y, width: Math.abs(dx), height, ...toPaintAttributes("fill", colour) });
    }
    drawBorders(output, box, style, rx);
  };

  // A legend's sample of a line or a bar is a ::before, which cannot be measured.
  const drawLegendSample = (output, key) => {
    const style = getComputedStyle(key, "::before"), [line] = key.getClientRects();
    const height = (parseFloat(style.height) || 0) + parseFloat(style.borderTopWidth);
    const middle = line.y + Math.min(line.height, 1.3 * parseFloat(style.fontSize)) / 2;
    drawBox(output, { x: line.x, y: middle - height / 2, width: parseFloat(style.width), height }, style);
  };

  // The lines that MathML draws by itself: a fraction's bar and a root's sign.
  const drawMathRule = (output, element, style) => {
    const box = element.getBoundingClientRect(), size = parseFloat(style.fontSize);
    const [first, second] = [...element.children].map((child) => child.getBoundingClientRect());
    const stroke = { fill: "none", ...toPaintAttributes("stroke", style.color), "stroke-width": size / 18 };
    if (element.localName === "msqrt") {
      const points = [[-0.65, 0.6], [-0.5, 0.55], [-0.3, 1], [-0.05, 0]].map(([x, y]) => [first.x + x * size, box.y + y * box.height]);
      addSvgElement(output, "path", { d: `M${points.flat().map(roundCoordinate).join(" ")}H${roundCoordinate(box.right)}`, ...stroke });
    } else if (parseFloat(element.getAttribute("linethickness")) !== 0) {
      // An empty space sits on the baseline, and the bar is level with a minus sign.
      const probe = element.parentNode.insertBefore(document.createElementNS(element.namespaceURI, "mspace"), element);
      const level = probe.getBoundingClientRect().y - 0.23 * size;
      probe.remove();
      const y = level > first.bottom && level < second.top ? level : (first.bottom + second.top) / 2;
      addSvgElement(output, "line", { x1: Math.min(first.x, second.x) - 1, x2: Math.max(first.right, second.right) + 1, y1: y, y2: y, ...stroke });
    }
  };

  // A text's lines, as the browser has broken them.
  const splitLines = (node, keepsSpaces) => {
    const range = new Range(), lines = [];
    const measureRange = (start, end) => (range.setStart(node, start), range.setEnd(node, end), range.getBoundingClientRect());
    const start = keepsSpaces ? 0 : node.data.search(/\S/), textBox = measureRange(start, node.length);
    if (range.getClientRects().length === 1) return [{ text: node.data.slice(start), box: textBox }];
    for (const { 0: character, index } of node.data.matchAll(/./gsu)) {
      const box = measureRange(index, index + character.length), line = lines.at(-1);
      if (line && (!character.trim() || box.top < line.box.top + line.box.height / 2)) {
        line.text += character;
        if (character.trim() && box.x < line.box.x) line.box = box; // right-to-left text
      } else if (character.trim()) lines.push({ text: character, box });
    }
    return lines;
  };

  const drawTextNode = (output, node, style) => {
    const frame = style.overflowY === "hidden" && node.parentElement.getBoundingClientRect(), keepsSpaces = style.whiteSpace.startsWith("pre");
    for (const { text, box } of splitLines(node, keepsSpaces)) {
      if (frame && box.top + box.height / 2 > frame.bottom) continue; // a label that overflows its bar
      const spaced = keepsSpaces ? text.trimEnd().replaceAll(" ", "\u00a0") : text.trimEnd();
      addText(output, spaced, style, box, toPaintAttributes("fill", style.color));
    }
  };

  const drawElement = (parent, element) => {
    const style = getComputedStyle(element);
    if (style.display === "none" || style.visibility === "hidden" || element.matches("defs, details:not([open]) > :not(summary)")) return;
    const output = style.opacity < 1 ? addSvgElement(parent, "g", { opacity: style.opacity }) : parent;
    if (element instanceof SVGGeometryElement || element instanceof SVGTextElement) return drawShape(output, element, style);
    if (!(element instanceof SVGElement)) for (const box of element.getClientRects()) drawBox(output, box, style);
    if (element.matches(".key")) drawLegendSample(output, element);
    if (element.matches("mfrac, msqrt")) drawMathRule(output, element, style);
    for (const child of [...element.childNodes]) {
      if (child instanceof Element) drawElement(output, child);
      else if (child instanceof Text && child.data.trim()) drawTextNode(output, child, style);
    }
  };

  const renderPicture = (card, layOut) => {
    // Beside the card, the same styles apply to it. It is gone again before the page is next painted.
    const copy = card.parentNode.appendChild(card.cloneNode(true));
    try {
      overrideStyle(copy, `position:fixed;inset:0 auto auto 0;height:auto;max-height:none;border:0;border-radius:0;background:var(--background);font-family:${SANS};`);
      for (const control of queryAll(copy, ".tools, .actions, .pager button, button.link, [popover], .slides, title")) control.remove();
      for (const part of queryAll(copy, ".hovered")) part.classList.remove("hovered");
      for (const part of queryAll(copy, "pre")) overrideStyle(part, `font-family:${SANS};`);
      layOut(copy, card);
      const box = copy.getBoundingClientRect(), width = Math.floor(box.width), height = Math.floor(box.height);
      const svg = addSvgElement(null, "svg", { width, height, viewBox: `${roundCoordinate(box.x)} ${roundCoordinate(box.y)} ${width} ${height}` });
      addSvgElement(svg, "title", {}).textContent = card.getAttribute("aria-label");
      drawElement(svg, copy);
      return { width, height, source: new XMLSerializer().serializeToString(svg) };
    } finally {
      copy.remove();
    }
  };

  // Streamlit keeps its theme in the layout's template and in these three properties.
  const renderPlot = async ({ data, layout }) => {
    const width = 900, height = 540 + 9 * data.length; // a row of the legend holds about three traces
    const axis = { automargin: true, showline: true, ticks: "outside", gridcolor: "#e3e5e9", title: { standoff: 12 } };
    // The page explains some marks in a caption. A picture has none, so everything with a name goes in the legend.
    const addToLegend = (part) => (part.name ? { ...part, showlegend: true } : part);
    const reportLayout = {
      ...layout,
      shapes: layout.shapes?.map(addToLegend),
      template: { layout: { xaxis: axis, yaxis: axis } },
      paper_bgcolor: "#fff", plot_bgcolor: "#fff", font: { color: "#1d2330", family: SANS },
      legend: { ...layout.legend, maxheight: height }, // a picture cannot scroll
      margin: { l: 24, r: 24, t: 24, b: 24 },
    };
    const url = await window.Plotly.toImage({ data: data.map(addToLegend), layout: reportLayout }, { format: "svg", width, height });
    return { width, height, source: decodeURIComponent(url.slice(url.indexOf(",") + 1)) };
  };

  // Saving it

  const toSvgBlob = ({ source }) => new Blob(['<?xml version="1.0" encoding="UTF-8"?>\n', source], { type: "image/svg+xml" });

  const toPngBlob = async ({ source, width, height }) => {
    const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(source)}` });
    await image.decode();
    // A canvas that is too large for the browser gives nothing, and then a smaller one has to do.
    for (let scale = Math.max(2, Math.ceil(SLIDE_WIDTH / Math.max(width, height))); scale > 0.05; scale *= 0.75) {
      const canvas = Object.assign(document.createElement("canvas"), { width: width * scale, height: height * scale });
      canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
      const png = await new Promise((resolve) => canvas.toBlob(resolve));
      if (png) return png;
    }
  };

  const savePicture = async (picture, fileName) => {
    const href = URL.createObjectURL(fileName.endsWith(".png") ? await toPngBlob(picture) : toSvgBlob(picture));
    Object.assign(document.createElement("a"), { href, download: fileName }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };

  document.addEventListener("click", async (event) => {
    const button = event.target.closest?.("[data-chart]"), chart = button && document.querySelector(button.dataset.chart);
    if (!chart || event.detail > 1) return;
    savePicture(chart.matches(".card") ? renderPicture(chart, layOutForReport) : await renderPlot(chart), button.dataset.file);
  });

  document.addEventListener("click", (event) => {
    const button = event.target.closest?.("[data-picture]");
    if (!button || event.detail > 1) return;
    const [part, format] = button.dataset.picture.split(":");
    const tree = queryAll(document, ".tree-card").find((card) => card.offsetWidth), stage = tree?.parentElement;
    const card = part === "tree" ? tree : (stage?.querySelector(".panel.on") ?? stage?.querySelector(".card:not(.tree-card)"));
    if (!card) return;
    const step = document.querySelector(".step-controls input")?.value;
    const name = [button.closest("[data-stem]")?.dataset.stem, step && `step-${step}`, part].filter(Boolean).join("-");
    savePicture(renderPicture(card, part === "tree" ? layOutTree : layOutPanel), `${name}.${format}`);
  });
}
