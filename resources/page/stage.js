// The stage arranges a frame's pictures in the room that the screen has, and draws them.

const LEAST_SCALE = 10 / 11; // the smallest type is then 10 px
const MOST_SCALE = 1.75;
const PROSE_SHARE = 0.24; // of the screen's height, where the text and the pictures share it
const SVG = "http://www.w3.org/2000/svg";
const workbench = document.createElementNS(SVG, "svg");

// Marks that are there already stay, so that the browser lays out and paints only what moved.
// A plot's marks come between the opening and the closing tag of an <svg> that clips them.
function draw(parent, pieces) {
  const spare = new Map(), wanted = [];
  for (const node of parent.children) spare.set(node.piece, [...(spare.get(node.piece) ?? []), node]);
  for (const piece of pieces) {
    if (piece === "</svg>") break;
    const node = spare.get(piece)?.shift() ?? made(piece);
    if (piece.startsWith("<svg")) draw(node, pieces);
    wanted.push(node);
  }
  for (const node of [...spare.values()].flat()) node.remove();
  let following = parent.firstChild;
  for (const node of wanted) {
    if (node === following) following = node.nextSibling;
    else parent.insertBefore(node, following);
  }
}

function made(piece) {
  workbench.innerHTML = piece;
  return Object.assign(workbench.firstChild, { piece });
}

// Returns the number of columns in which these tiles come out largest, and their scale.
function bestGrid(tiles, width, height) {
  let best = { scale: -Infinity };
  for (let columns = 1; columns <= tiles.length; columns++) {
    const widths = Array(columns).fill(0);
    tiles.forEach((tile, index) => (widths[index % columns] = Math.max(widths[index % columns], tile.width)));
    const across = widths.reduce((sum, each) => sum + each);
    const down = Math.ceil(tiles.length / columns) * tiles[0].height;
    const scale = Math.min(width / across, height / down, MOST_SCALE);
    if (scale > best.scale) best = { columns, scale };
  }
  return best;
}

// Returns the first layout that shows the most panels legibly, with the chosen one among them. Tabs reach the others.
function arrangement(layouts, chosen, width, height, tabsHeight) {
  let best = null, smallest = null;
  layouts.forEach((tiles, layout) => {
    for (let count = tiles.length; count >= 1; count--) {
      const first = Math.min(chosen - (chosen % count), tiles.length - count), share = count / tiles.length;
      const grid = bestGrid(tiles.slice(first, first + count), width, height - (share < 1 ? tabsHeight : 0));
      smallest = { layout, first, count, share, ...grid };
      if (grid.scale >= LEAST_SCALE && share > (best?.share ?? 0)) best = smallest;
    }
  });
  if (best) return best;
  const { layout, first } = smallest, tile = layouts[layout][first];
  if (!tile.title) return smallest; // a whole figure with no tiles, as in a notebook, can only shrink
  return { ...smallest, scale: Math.min(LEAST_SCALE, width / tile.width) };
}

class Stage {
  constructor(section, redraw) {
    this.section = section;
    this.redraw = redraw;
    this.element = section.querySelector(".stage");
    this.tabs = section.querySelector(".tabs");
    this.figure = section.querySelector("figure");
    this.chosen = Number(section.dataset.panel ?? 0);
  }

  // Measures the room with the stage empty. Where it lies under the text, it may take some of the text's height.
  room() {
    const prose = this.section.querySelector(".prose");
    let spare = 0;
    if (getComputedStyle(this.element).getPropertyValue("--under-prose").trim() === "1") {
      const wanted = [...prose.children].reduce((sum, child) => sum + child.offsetHeight, 16);
      spare = prose.clientHeight - Math.min(wanted, PROSE_SHARE * innerHeight);
    }
    return [this.element.clientWidth, this.element.clientHeight + spare];
  }

  arrange(layouts) {
    const prose = this.section.querySelector(".prose"), scrolled = prose?.scrollTop;
    this.figure.hidden = this.tabs.hidden = true;
    const [width, height] = this.room();
    const tabsHeight = parseFloat(getComputedStyle(this.tabs).height);
    const { layout, first, count, share, columns, scale } = arrangement(layouts, this.chosen, width, height, tabsHeight);
    if (layouts[layout] !== this.tiles) this.build(layouts[layout]);
    this.layout = layout;
    this.tiles.forEach((tile, index) => {
      const isShown = first <= index && index < first + count, svg = this.figure.children[index];
      svg.classList.toggle("away", !isShown);
      svg.style.width = `${scale * tile.width}px`;
      this.tabs.children[index].setAttribute("aria-pressed", isShown);
    });
    this.figure.style.setProperty("--columns", columns);
    this.section.classList.toggle("tiled", Boolean(this.tiles[0].title));
    this.figure.hidden = false;
    this.tabs.hidden = share === 1;
    if (prose) prose.scrollTop = scrolled;
  }

  build(tiles) {
    this.tiles = tiles;
    this.figure.innerHTML = tiles.map((tile) => `<svg role="img" viewBox="0 0 ${tile.width} ${tile.height}"/>`).join("");
    this.tabs.replaceChildren(...tiles.map((tile, index) => {
      const tab = Object.assign(document.createElement("button"), { textContent: tile.title });
      tab.addEventListener("click", () => {
        this.chosen = index;
        this.redraw();
        tab.focus();
      });
      return tab;
    }));
  }

  // Panels that are away are drawn too, since they are printed.
  show(frame, pieces) {
    frame.pictures[this.layout].forEach((picture, index) => {
      const svg = this.figure.children[index];
      draw(svg, picture.pieces.map((piece) => pieces[piece]).values());
      svg.setAttribute("aria-label", pieces[picture.about]);
    });
  }

  // Returns where each frame of a row has the probe, point or cursor of a plot in this picture, for those that move.
  tracks(svg, row) {
    const tile = [...this.figure.children].indexOf(svg), tracks = new Map();
    row.forEach((frame, stop) => {
      for (const grip of frame.pictures[this.layout][tile].grips) {
        const plot = String(grip.box[0]) + String(Math.round(grip.box[1] / 60)); // a longer status may lower it a little
        tracks.set(plot, [...(tracks.get(plot) ?? []), { ...grip, stop }]);
      }
    });
    return [...tracks.values()].filter((track) => track.some(({ x, y }) => x !== track[0].x || y !== track[0].y));
  }

  markGrips(row) {
    for (const svg of this.figure.children) svg.classList.toggle("grip", this.tracks(svg, row).length > 0);
  }

  // Lets a pointer in such a plot drag the frames, by going to the one whose grip is nearest.
  onDrag(currentRow, move, rest) {
    let drag = null;
    const pointIn = (svg, event) => new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
    const follow = (event) => {
      if (!drag) return;
      const { x, y } = pointIn(drag.svg, event);
      const distance = (grip) => Math.hypot(grip.x - x, (grip.y ?? y) - y);
      move(drag.track.reduce((nearest, grip) => (distance(grip) < distance(nearest) ? grip : nearest)).stop);
    };
    this.figure.addEventListener("pointerdown", (event) => {
      const svg = event.target.closest("figure > svg");
      if (!svg || event.button) return;
      const { x, y } = pointIn(svg, event);
      const track = this.tracks(svg, currentRow()).find(([{ box: [left, top, width, height] }]) =>
        left <= x && x <= left + width && top <= y && y <= top + height);
      if (!track) return;
      drag = { svg, track };
      svg.setPointerCapture(event.pointerId);
      event.preventDefault();
      follow(event);
    });
    this.figure.addEventListener("pointermove", follow);
    for (const ending of ["pointerup", "pointercancel"]) {
      this.figure.addEventListener(ending, () => {
        if (drag) rest();
        drag = null;
      });
    }
  }
}
