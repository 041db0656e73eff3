// Draw the page's diagrams. book.css inverts them for the dark theme.
mermaid.initialize({ startOnLoad: false, theme: "neutral", themeVariables: { textColor: "#111" } });
mermaid.run();
