// Appended to SimCord's app.js. The block keeps these names out of that module's scope.
{
  const previewApp = document.getElementById("preview-app");
  const scrollArea = document.getElementById("channel-timeline");

  /** Store a picture's size on its message, which outlives a redraw. preview.css applies it. */
  function recordPictureSize({ target: image }) {
    if (!image.matches(".gallery-image, .attachment-image")) return;
    const { style } = image.closest(".channel-message");
    style.setProperty("--picture-width", `${image.naturalWidth}px`);
    style.setProperty("--picture-ratio", `${image.naturalWidth} / ${image.naturalHeight}`);
  }

  /** Return the element of the message that `action` created or edited, or null. */
  function findResponse(action) {
    // A deferred edit lists no message, since it applies to the one that was clicked.
    const id = action.outcomes.findLast((outcome) => outcome.messageId)?.messageId
      ?? action.target?.messageId;
    return scrollArea.querySelector(`.channel-message[data-message-id="${id}"]`);
  }

  /** Show as much of `message` as fits, and always its end, where the controls are. */
  function scrollToMessage(message) {
    const area = scrollArea.getBoundingClientRect();
    const { top, bottom } = message.getBoundingClientRect();
    scrollArea.scrollTop += Math.max(bottom - area.bottom, Math.min(top - area.top, 0));
    // SimCord restores its saved scroll anchor on each resize. These calls save the new one.
    timeline.begin();
    timeline.ready();
  }

  let isFirstRender = true;
  let handledRequestId = null;

  // SimCord keeps the scroll offset, so a panel that changes height can leave the viewport.
  function updateScrollPosition() {
    if (previewApp.getAttribute("aria-busy") === "true") return;
    // A reloaded page would start at the thread's opening post.
    if (isFirstRender) scrollArea.scrollTop = scrollArea.scrollHeight;
    isFirstRender = false;
    const { lastAction: action, publishedRevision } = window.simcordPreview;
    if (!action?.dispatched || action.requestId === handledRequestId) return;
    if (action.revision > publishedRevision) return;
    handledRequestId = action.requestId;
    const response = findResponse(action);
    if (response) scrollToMessage(response);
  }

  scrollArea.addEventListener("load", recordPictureSize, { capture: true });
  new MutationObserver(updateScrollPosition).observe(previewApp, { attributeFilter: ["aria-busy"] });
}
