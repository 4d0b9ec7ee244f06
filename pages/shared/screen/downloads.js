// Handles clicks on the buttons of downloads.py: fetches the file from download_route.py, and saves
// it or shows the error. The click does not reach Streamlit, so it causes no script run.

const KEY_PREFIX = "st-key-download_";
const OBJECT_URL_LIFETIME_MS = 60_000;
const pendingTokens = new Set();

// Notices are outside Streamlit's elements, so they persist after a menu or page closes.
const notices = document.createElement("div");
notices.className = "ps download-notices";
document.body.append(notices);

function showNotice(message, kind) {
  const notice = document.createElement("div");
  notice.className = `notice ${kind}`;
  notice.role = kind === "problem" ? "alert" : "status";
  notice.textContent = message;
  notices.append(notice);
  return notice;
}

function showError(message) {
  const notice = showNotice(message, "problem");
  const button = document.createElement("button");
  button.textContent = "Dismiss";
  button.onclick = () => notice.remove();
  notice.append(button);
}

function saveBlob(blob, fileName) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(blob);
  link.download = fileName;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), OBJECT_URL_LIFETIME_MS);
}

async function downloadFile(token) {
  for (const notice of notices.querySelectorAll(".problem")) notice.remove();
  const progress = showNotice("Making the file…", "note");
  pendingTokens.add(token);
  try {
    const response = await fetch(`downloads/${token}`, { method: "POST" });
    if (response.ok) {
      saveBlob(await response.blob(), decodeURIComponent(response.headers.get("X-File-Name")));
    } else {
      showError(`The file was not saved. ${await response.text()}`);
    }
  } catch (error) {
    showError(
      `The file was not saved. The connection to Phrasescope failed (${error.message}). ` +
        "Check that it is running, and try again.",
    );
  } finally {
    pendingTokens.delete(token);
    progress.remove();
  }
}

addEventListener(
  "click",
  (event) => {
    const container = event.target.closest("button")?.closest(`[class*="${KEY_PREFIX}"]`);
    if (!container) return;
    event.stopPropagation();
    const token = container.className.match(`${KEY_PREFIX}(\\w+)`)[1];
    if (event.detail <= 1 && !pendingTokens.has(token)) downloadFile(token);
  },
  true,
);
