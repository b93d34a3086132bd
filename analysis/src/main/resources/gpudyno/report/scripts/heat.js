// Plot.Heat: a figure for each pair of devices, in one hue so that only lightness counts.
(() => {
  const { FONT, css, muted, tooltip, axis } = kit;
  const BLUES = ["#f4f9fd", "#a9cfe8", "#0a5a96"];

  function Heat(plot, width, top) {
    const count = plot.devices.length;
    const across = (width - 44) / count;
    const longest = plot.cells.reduce((most, one) => Math.max(most, "value" in one ? one.text.length : 0), 5);
    const fontSize = Math.min(12, (across - 3) / (0.61 * longest));
    const depth = Math.min(32 * count, width);
    const cell = ({ from, to, value, text, flagged }) => ({
      value: [plot.devices.indexOf(to), plot.devices.indexOf(from), value ?? 0],
      lines: [
        `${plot.rows} ${from}, ${plot.columns.toLowerCase()} ${to}`,
        value === undefined ? text : `${text} ${plot.unit}`,
      ],
      label: {
        ...FONT,
        show: fontSize >= 7 && (flagged || value !== undefined),
        fontSize,
        fontWeight: flagged ? "bold" : "normal",
        formatter: () => text,
        color: value === undefined ? css("text") : value > 0.82 * plot.most ? "#fff" : "#000",
      },
      itemStyle: { borderColor: css(flagged ? "fail" : "card"), borderWidth: flagged ? 3 : Math.min(1, across / 20) },
    });
    // A frame must be drawn after its neighbours.
    const cells = [...plot.cells].sort((a, b) => a.flagged - b.flagged);
    const devices = { type: "category", data: plot.devices.map(String), splitLine: { show: false } };
    const hidden = { type: "continuous", show: false, seriesIndex: 1, inRange: { color: ["#8884", "#8884"] } };
    return {
      height: top + depth + 82,
      grid: { left: 42, right: 2, top: top + 42, height: depth },
      xAxis: axis(plot.columns, 24, { ...devices, position: "top" }),
      yAxis: axis(plot.rows, 28, { ...devices, inverse: true }),
      visualMap: [
        {
          seriesIndex: 0,
          min: 0,
          max: plot.most,
          inRange: { color: BLUES },
          orient: "horizontal",
          left: "center",
          bottom: 0,
          itemWidth: 10,
          itemHeight: 110,
          hoverLink: false,
          text: [`${Number(plot.most.toPrecision(4))} ${plot.unit}`, "0"],
          textStyle: muted,
        },
        hidden,
      ],
      series: [
        { type: "heatmap", progressive: 0, data: cells.filter((one) => "value" in one).map(cell) },
        { type: "heatmap", progressive: 0, data: cells.filter((one) => !("value" in one)).map(cell) },
      ],
      tooltip: tooltip("item", (item) => item.data.lines),
    };
  }

  kit.plots.Heat = Heat;
})();
