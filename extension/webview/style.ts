import type cytoscape from "cytoscape";

const FONT_SIZE = 13;

/** The map's look in the current theme. A canvas cannot use CSS variables, so they are read. */
export function themedStyle(): cytoscape.StylesheetJson {
  const computed = getComputedStyle(document.body);
  const colour = (name: string) => computed.getPropertyValue(`--vscode-${name}`).trim();
  const text = colour("editor-foreground");
  const accent = colour("focusBorder");
  return [
    {
      selector: "node",
      style: {
        label: "data(label)",
        shape: "round-rectangle",
        width: (node: cytoscape.NodeSingular) => widthOf(String(node.data("label")), computed) + 16,
        height: 26,
        color: text,
        "font-family": computed.fontFamily,
        "font-size": FONT_SIZE,
        "text-valign": "center",
        "background-color": colour("editor-background"),
        "border-color": text,
        "border-opacity": 0.4,
        "border-width": 1,
      },
    },
    {
      selector: "node[kind != 'file']",
      style: { shape: "rectangle", "background-color": colour("editorWidget-background") },
    },
    { selector: "node[kind = 'group']", style: { "border-style": "dashed" } },
    {
      selector: "node[?core]",
      style: { "border-color": colour("charts-red"), "border-opacity": 1, "border-width": 1.5 },
    },
    {
      selector: "node[?isSubject]",
      style: {
        color: colour("button-foreground"),
        "background-color": colour("button-background"),
      },
    },
    {
      selector: "edge",
      style: {
        width: (edge: cytoscape.EdgeSingular) => 1 + Math.log10(Number(edge.data("imports"))),
        opacity: 0.35,
        "curve-style": "straight",
        "line-color": text,
        "target-arrow-color": text,
        "target-arrow-shape": "triangle",
        "arrow-scale": 0.8,
        events: "no",
      },
    },
    // Leaving on the right and arriving on the left keeps lines off the neighbouring boxes.
    {
      selector: "edge.sideways",
      style: { "source-endpoint": "50% 0", "target-endpoint": "-50% 0" },
    },
    { selector: "edge[?minor]", style: { visibility: "hidden" } },
    { selector: "node.faded", style: { opacity: 0.35 } },
    { selector: "edge.faded", style: { opacity: 0.08 } },
    {
      selector: "node.current",
      style: { "border-color": accent, "border-opacity": 1, "border-width": 2.5 },
    },
    {
      selector: "edge.current",
      style: {
        visibility: "visible",
        opacity: 0.9,
        "line-color": accent,
        "target-arrow-color": accent,
      },
    },
  ];
}

const ruler = document.createElement("canvas").getContext("2d");

function widthOf(label: string, { fontFamily }: CSSStyleDeclaration): number {
  if (!ruler) {
    return label.length * FONT_SIZE;
  }
  ruler.font = `${FONT_SIZE}px ${fontFamily}`;
  return ruler.measureText(label).width;
}
