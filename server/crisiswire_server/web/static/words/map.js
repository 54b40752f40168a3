// Phrases for the map, in English and Chinese.

export const MAP = {
  mapKeys: ["Map. Arrow keys move it, plus and minus zoom.", "地图。方向键移动，加号和减号缩放。"],
  zoomIn: ["Zoom in", "放大"],
  zoomOut: ["Zoom out", "缩小"],
  fit: ["Show all", "显示全部"],
  fitOutside: ["Show all ({#0} outside)", "显示全部（{#0} 项在范围外）"],
  drawArea: ["Draw an area", "框选区域"],
  useView: ["Use this view", "选定当前范围"],
  areaBriefing: ["Briefing for this area", "查看该区域简报"],
  exactSpot: ["Exact spot", "准确位置"],
  roughPlace: ["Somewhere in the ring", "圈内某处"],
  somewhereIn: ["Somewhere in {0}", "{0}某处"],
  somewhereAmong: ["{0} and {#1} more {1|place|places}", "{0}及另外 {#1} 处"],
  noPosition: ["No position", "位置不明"],
  allPlaced: ["Everything is on the map.", "所有内容均已显示在地图上。"],
  casesShown: ["of the first {#0} of {#1} cases", "仅含 {#1} 个工单中的前 {#0} 个"],
  placeCount: ["{#0} places", "{#0} 个地点"],
  callCount: ["{#0} {0|call|calls}", "{#0} 条求助"],
  figureCount: ["{#0} {0|figure|figures}", "{#0} 项数字"],
  statusCount: ["{#0} {0|status|statuses}", "{#0} 项状态"],
  km: ["{#0} km", "{#0} 公里"],
  metres: ["{#0} m", "{#0} 米"],
  mapCredit: [
    "Outlines: GSHHG. Names: GeoNames. Borders are approximate.",
    "轮廓：GSHHG；地名：GeoNames。边界仅供示意。",
  ],
};
