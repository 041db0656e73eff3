// Draw the page's diagrams, and draw them again when the reader changes the theme.
const diagrams = [...document.querySelectorAll("pre.mermaid")].map((node) => [node, node.textContent]);
let drawn = 0;

async function draw() {
  const dark = document.documentElement.dataset.theme === "dark";
  mermaid.initialize({ startOnLoad: false, theme: dark ? "dark" : "neutral" });
  for (const [node, source] of diagrams) {
    node.innerHTML = (await mermaid.render(`diagram-${drawn++}`, source)).svg;
  }
}

new MutationObserver(draw).observe(document.documentElement, { attributeFilter: ["data-theme"] });
draw();
