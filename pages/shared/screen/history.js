// Limits the browser's history to one new entry per user action.
//
// Streamlit calls pushState for every write to st.query_params, and once more for a page change.
// Only the first call after an input event pushes. All others, including those during a page load,
// replace the current entry.

const pushState = history.pushState.bind(history);
let canPush = false;

history.pushState = (...entry) => {
  if (canPush) pushState(...entry);
  else history.replaceState(...entry);
  canPush = false;
};

function allowPush(event) {
  // A pointer's click (detail > 0) was counted at pointerdown. A screen reader sends only the click.
  if (event.type !== "click" || event.detail === 0) canPush = true;
}

for (const type of ["pointerdown", "click", "keydown", "input", "drop"]) {
  addEventListener(type, allowPush, true);
}
addEventListener("popstate", () => (canPush = false));
