// Downloads for the buttons that widgets.chart puts under each chart.
if (!window.minsupSaves) {
  window.minsupSaves = true;
  document.addEventListener("click", (event) => {
    const button = event.target.closest(".minsup-save button");
    if (!button) return;
    const plot = button.closest("[class*='st-key-chart-']").querySelector(".js-plotly-plot");
    const format = button.dataset.format;
    window.Plotly.downloadImage(plot, {
      format,
      filename: button.parentElement.dataset.name,
      width: plot.clientWidth,
      height: plot.clientHeight,
      scale: format === "png" ? 3 : 1,
    });
  });
}
