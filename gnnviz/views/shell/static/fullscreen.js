/** The whole document, so that what lies above it, such as the presenter view, stays on show. */
export function toggleFullScreen() {
  const change = document.fullscreenElement
    ? document.exitFullscreen()
    : document.documentElement.requestFullscreen?.();
  change?.catch(() => {}); // a frame may not be allowed to
}
