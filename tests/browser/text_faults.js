// Lists visible text that is cut off, or that covers other text.
() => {
  const root = document.fullscreenElement ?? document.body;
  const [faults, boxes] = [[], []];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const hidden = ".gb-sketched .gb-plot, .modebar, option, [aria-hidden=true]:not(.gb-ticks), canvas *";
  while (walker.nextNode()) {
    const [node, text] = [walker.currentNode, walker.currentNode.data.trim()];
    const owner = node.parentElement;
    if (!text || owner.closest(hidden) || !owner.checkVisibility({ opacityProperty: true, visibilityProperty: true })) continue;
    if (owner.closest(".gb-chart") && text.endsWith("…")) faults.push(`shortened: ${text}`);
    const range = document.createRange();
    range.selectNodeContents(node);
    const size = Number.parseFloat(getComputedStyle(owner).fontSize);
    for (const line of range.getClientRects()) {
      // A line's box is taller than its letters.
      const upright = line.height < 2 * size;
      const [dx, dy] = upright ? [0.5, line.height / 2 - 0.42 * size] : [line.width / 2 - 0.42 * size, 0.5];
      let box = { left: line.left + dx, right: line.right - dx, top: line.top + dy, bottom: line.bottom - dy };
      let scrolls = false;
      for (let frame = owner; frame && frame !== root.parentElement && box; frame = frame.parentElement) {
        const { overflowX, overflowY, contain } = getComputedStyle(frame);
        if (overflowX === "visible" && overflowY === "visible" && !/strict|paint/.test(contain)) continue;
        const edge = frame.getBoundingClientRect();
        // One pixel across means that it is meant for screen readers.
        if (edge.width <= 1) box = null;
        else if (box.left < edge.left || box.right > edge.right || box.top < edge.top || box.bottom > edge.bottom) {
          scrolls ||= /auto|scroll/.test(overflowY) && !frame.matches(".gb-sentence");
          if (!scrolls) faults.push(`cut: ${text}`);
          box = null;
        }
      }
      if (box) boxes.push({ ...box, text, node });
    }
  }
  boxes.forEach((a, k) => {
    for (const b of boxes.slice(k + 1)) {
      const meet = a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
      if (meet && a.node !== b.node) faults.push(`overlap: ${a.text} | ${b.text}`);
    }
  });
  for (const field of root.querySelectorAll("input[role=combobox], select")) {
    if (field.checkVisibility() && field.scrollWidth > field.clientWidth + 1) faults.push(`cut: ${field.value}`);
  }
  return faults;
};
