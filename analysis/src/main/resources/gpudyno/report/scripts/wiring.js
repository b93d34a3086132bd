// Plot.Wiring: devices in a circle, and what joins them.
(() => {
  const { FONT, css, paint, tooltip } = kit;

  function Wiring(plot, width, top) {
    const side = Math.min(width - 50, plot.vertices.length > 2 ? 270 : 130);
    const graph = {
      type: "graph",
      layout: "circular",
      left: "center",
      top: top + 24,
      width: side,
      height: side,
      symbolSize: 30,
      label: { ...FONT, show: true, color: css("text") },
      data: plot.vertices.map(({ device, flagged, tip }) => ({
        name: String(device),
        lines: [tip],
        symbol: flagged ? "rect" : "circle",
        itemStyle: { color: css("card"), borderColor: css(flagged ? "fail" : "muted"), borderWidth: flagged ? 4 : 1.5 },
      })),
      edges: plot.edges.map(({ devices, mark, colour, width, tip }) => ({
        source: String(devices[0]),
        target: String(devices[1]),
        lines: [tip],
        lineStyle:
          mark === "thick"
            ? { color: css("fail"), width: 6, opacity: 1 }
            : { color: paint(colour), width, opacity: 1, type: mark === "dashed" ? "dashed" : "solid" },
      })),
    };
    return { height: top + side + 48, series: [graph], tooltip: tooltip("item", (item) => item.data.lines) };
  }

  kit.plots.Wiring = Wiring;
})();
